//! The packed surfaces of an `ArrayMesh`, as Godot 3, 4.0 and 4.2 onwards each save them.

use std::f32::consts::PI;

use glam::{Quat, Vec2, Vec3, Vec4};
use half::f16;
use motefx_assets::MeshData;

use super::values::bytes;
use crate::error::{Found, Result};
use crate::fields::{Datum, Fields};

// The bits of a surface's format that say which arrays it has.
const NORMAL: u32 = 1;
const TANGENT: u32 = 2;
const COLOR: u32 = 3;
const UV: u32 = 4;
// Godot 4's flags.
const FLAT_4: u32 = 25;
const COMPRESSED: u32 = 29;
const SEPARATE_NORMALS: u32 = 35;
// Godot 3's flags. An array is compressed if the bit this far above its own is set.
const COMPRESSED_3: u32 = 9;
const FLAT_3: u32 = 18;
const OCTAHEDRAL: u32 = 21;

#[derive(Clone, Copy)]
enum Number {
    Float,
    Half,
    /// From 0 to 1.
    Short,
    Byte,
    /// From -1 to 1.
    SignedByte,
}

impl Number {
    fn size(self) -> usize {
        match self {
            Self::Float => 4,
            Self::Half | Self::Short => 2,
            Self::Byte | Self::SignedByte => 1,
        }
    }

    fn read(self, bytes: &[u8]) -> Option<f32> {
        Some(match self {
            Self::Float => f32::from_le_bytes(*bytes.first_chunk()?),
            Self::Half => f16::from_le_bytes(*bytes.first_chunk()?).to_f32(),
            Self::Short => f32::from(u16::from_le_bytes(*bytes.first_chunk()?)) / 65535.0,
            Self::Byte => f32::from(*bytes.first()?) / 255.0,
            Self::SignedByte => f32::from(bytes.first()?.cast_signed()) / 127.0,
        })
    }
}

/// Bytes that hold a row of the same length for each vertex.
struct Rows<'a>(&'a [u8], usize);

impl Rows<'_> {
    /// The `width` numbers at `offset` in each row. None if they do not fit.
    fn column(&self, offset: usize, number: Number, width: usize) -> Option<Vec<Vec4>> {
        let Self(bytes, count) = *self;
        let read = |row: &[u8]| {
            let mut vector = Vec4::ZERO;
            for index in 0..width {
                vector[index] = number.read(row.get(offset + index * number.size()..)?)?;
            }
            Some(vector)
        };
        let length = bytes.len().checked_div(count).filter(|&length| length > 0)?;
        bytes.chunks_exact(length).take(count).map(read).collect()
    }
}

fn from_octahedron(packed: Vec4) -> Vec3 {
    let flat = Vec2::new(packed.x, packed.y) * 2.0 - 1.0;
    let z = 1.0 - flat.abs().element_sum();
    (flat - flat.signum() * (-z).max(0.0)).extend(z).normalize_or(Vec3::Z)
}

struct Surface<'a> {
    fields: &'a Fields,
    format: u64,
    count: usize,
}

pub fn read(fields: &Fields) -> Result<Found<MeshData>> {
    let format = match fields.get("format") {
        Some(Datum::Text(digits)) => digits.parse().unwrap_or(0),
        _ => fields.number("format", 0.0)? as u64,
    };
    let surface = Surface { fields, format, count: fields.number("vertex_count", 0.0)? as usize };
    let is_old = fields.has("array_data");
    let vertices = match is_old {
        true => surface.godot_3(&bytes(fields, "array_data")?),
        false => surface.godot_4(&bytes(fields, "vertex_data")?, &bytes(fields, "attribute_data")?)?,
    };
    let Some(mut mesh) = vertices.filter(|mesh| mesh.positions.len() == surface.count) else {
        return Ok(Err("a surface has fewer vertices than it says".into()));
    };
    let packed = bytes(fields, if is_old { "array_index_data" } else { "index_data" })?;
    let indices: Vec<u32> = match packed.len().checked_div(fields.number("index_count", 0.0)? as usize) {
        None => (0..surface.count as u32).collect(),
        Some(4) => packed.as_chunks().0.iter().map(|&index| u32::from_le_bytes(index)).collect(),
        Some(_) => packed.as_chunks().0.iter().map(|&index| u16::from_le_bytes(index).into()).collect(),
    };
    // Godot's fronts are clockwise.
    mesh.triangles = match fields.whole("primitive", 3)?.saturating_sub(i32::from(is_old)) {
        3 => indices.as_chunks().0.iter().map(|&[a, b, c]| [a, c, b]).collect(),
        4 => {
            let strip = indices.array_windows().enumerate();
            strip.map(|(at, &[a, b, c])| if at % 2 == 0 { [a, c, b] } else { [a, b, c] }).collect()
        }
        _ => return Ok(Err("a surface is made of points or lines".into())),
    };
    Ok(Ok(mesh))
}

impl Surface<'_> {
    fn has(&self, bit: u32) -> bool {
        self.format >> bit & 1 == 1
    }

    fn godot_4(&self, vertices: &[u8], attributes: &[u8]) -> Result<Option<MeshData>> {
        let bounds = self.fields.numbers("aabb")?.and_then(|numbers| numbers.first_chunk()).unwrap_or(&[0.0; 6]);
        let uv_scale = self.fields.numbers("uv_scale")?.and_then(|numbers| numbers.first_chunk()).unwrap_or(&[0.0; 2]);
        Ok(self.unpack(vertices, Rows(attributes, self.count), bounds, Vec2::from(*uv_scale)))
    }

    fn unpack(&self, vertices: &[u8], attributes: Rows<'_>, bounds: &[f32; 6], uv_scale: Vec2) -> Option<MeshData> {
        let (is_compressed, mut mesh) = (self.has(COMPRESSED), MeshData::default());
        let (number, width) = match (self.has(FLAT_4), is_compressed) {
            (true, _) => (Number::Float, 2),
            (false, true) => (Number::Short, 4),
            (false, false) => (Number::Float, 3),
        };
        let size = number.size() * width;
        let (places, normals, offset) = match self.has(SEPARATE_NORMALS) {
            true => vertices
                .split_at_checked(size.checked_mul(self.count)?)
                .map(|(places, normals)| (places, normals, 0))?,
            false => (vertices, vertices, size),
        };
        let places = Rows(places, self.count).column(0, number, width)?;
        let (corner, extent) = (Vec3::from_slice(bounds), Vec3::from_slice(&bounds[3..]));
        let place = |it: &Vec4| if is_compressed { corner + it.truncate() * extent } else { it.truncate() };
        mesh.positions = places.iter().map(place).collect();
        if self.has(NORMAL) {
            let axes = Rows(normals, self.count).column(offset, Number::Short, 2)?.into_iter().map(from_octahedron);
            // A compressed vertex holds the turn of its whole frame, as an axis here and an angle after its place.
            let turned = |axis, place: &Vec4| Quat::from_axis_angle(axis, -(2.0 * place.w - 1.0).abs() * PI) * Vec3::Z;
            mesh.normals =
                axes.zip(&places).map(|(axis, place)| if is_compressed { turned(axis, place) } else { axis }).collect();
        }
        if self.has(COLOR) {
            mesh.colors = attributes.column(0, Number::Byte, 4)?;
        }
        if self.has(UV) {
            let number = if is_compressed { Number::Short } else { Number::Float };
            let uvs = attributes.column(4 * usize::from(self.has(COLOR)), number, 2)?;
            let scaled = |uv: Vec2| if is_compressed && uv_scale != Vec2::ZERO { (uv - 0.5) * uv_scale } else { uv };
            mesh.uvs = uvs.into_iter().map(|uv| scaled(Vec2::new(uv.x, uv.y))).collect();
        }
        Some(mesh)
    }

    fn godot_3(&self, vertices: &[u8]) -> Option<MeshData> {
        let (rows, mut mesh) = (Rows(vertices, self.count), MeshData::default());
        let is_small = |array: u32| self.has(array + COMPRESSED_3);
        let number = |array, small| if is_small(array) { small } else { Number::Float };
        let width = if self.has(FLAT_3) { 2 } else { 3 };
        mesh.positions = rows.column(0, number(0, Number::Half), width)?.into_iter().map(Vec4::truncate).collect();
        let mut offset = (number(0, Number::Half).size() * width).next_multiple_of(4);
        if self.has(OCTAHEDRAL) {
            // These normals are worked out again from the faces.
            let are_paired = self.has(TANGENT) && is_small(NORMAL) && is_small(TANGENT);
            offset += if are_paired { 4 } else { 4 * (usize::from(self.has(NORMAL)) + usize::from(self.has(TANGENT))) };
        } else {
            if self.has(NORMAL) {
                let normals = rows.column(offset, number(NORMAL, Number::SignedByte), 3)?;
                mesh.normals = normals.into_iter().map(Vec4::truncate).collect();
                offset += if is_small(NORMAL) { 4 } else { 12 };
            }
            offset += usize::from(self.has(TANGENT)) * if is_small(TANGENT) { 4 } else { 16 };
        }
        if self.has(COLOR) {
            mesh.colors = rows.column(offset, number(COLOR, Number::Byte), 4)?;
            offset += 4 * number(COLOR, Number::Byte).size();
        }
        if self.has(UV) {
            mesh.uvs =
                rows.column(offset, number(UV, Number::Half), 2)?.into_iter().map(|uv| Vec2::new(uv.x, uv.y)).collect();
        }
        Some(mesh)
    }
}
