//! A mesh that Unity has saved itself: vertex and index buffers, written in hexadecimal.

use glam::{Vec2, Vec4};
use motefx_assets::MeshData;
use motefx_effect::limits;

use super::node::Field;
use super::tree::mirrored;
use crate::error::Found;

const DAMAGED: &str = "its buffers are damaged; save it again from Unity";
/// Each stream of vertices begins on a multiple of this.
const ALIGNMENT: usize = 16;
const MOST_CHANNELS: usize = 14;

/// One attribute of the vertices.
struct Channel {
    stream: i64,
    offset: usize,
    format: i64,
    dimension: usize,
}

impl Channel {
    fn bytes_each(&self) -> usize {
        match self.format {
            2 | 3 | 6 | 7 => 1,
            1 | 4 | 5 | 8 | 9 => 2,
            _ => 4,
        }
    }

    fn number(&self, bytes: &[u8]) -> f32 {
        match (self.format, bytes) {
            (1, &[low, high]) => half::f16::from_le_bytes([low, high]).into(),
            (3, &[byte]) => f32::from(byte as i8) / 127.0,
            (5, &[low, high]) => f32::from(i16::from_le_bytes([low, high])) / 32767.0,
            (_, &[byte]) => f32::from(byte) / 255.0,
            (_, &[low, high]) => f32::from(u16::from_le_bytes([low, high])) / 65535.0,
            _ => bytes.try_into().map_or(0.0, f32::from_le_bytes),
        }
    }
}

fn bytes_of(field: Field) -> Found<Vec<u8>> {
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let pairs = field.text().as_bytes().as_chunks().0.iter();
    pairs.map(|&[high, low]| Some((digit(high)? * 16 + digit(low)?) as u8)).collect::<Option<_>>().ok_or(DAMAGED.into())
}

fn size(field: Field) -> usize {
    field.whole(0).clamp(0, u32::MAX.into()) as usize
}

pub fn read(mesh: Field) -> Found<MeshData> {
    let vertices = mesh.get("m_VertexData");
    let (count, data) = (size(vertices.get("m_VertexCount")), bytes_of(vertices.get("_typelessdata"))?);
    if count == 0 || data.is_empty() {
        return Err("it is empty or compressed; turn off its compression in Unity, or export it as an FBX".into());
    } else if count > limits::MESH_TRIANGLES {
        return Err(format!("it is over the limit of {} vertices; simplify it", limits::MESH_TRIANGLES));
    }
    let channels = vertices.get("m_Channels").items().take(MOST_CHANNELS).map(|channel| {
        let (format, dimension) = (channel.get("format").whole(0), size(channel.get("dimension")) & 7);
        // Before Unity 5 a colour was one value of four bytes.
        let dimension = if (format, dimension) == (2, 1) { 4 } else { dimension };
        Channel {
            stream: channel.get("stream").whole(0),
            offset: size(channel.get("offset")) & 0xff,
            format,
            dimension,
        }
    });
    let channels: Vec<_> = channels.collect();
    let stride = |stream: i64| {
        let own = channels.iter().filter(|channel| channel.stream == stream && channel.dimension > 0);
        own.map(|channel| channel.offset + channel.dimension * channel.bytes_each())
            .max()
            .unwrap_or(0)
            .next_multiple_of(4)
    };
    let attribute = |index: usize| -> Found<Vec<Vec4>> {
        let Some(channel) = channels.get(index).filter(|channel| channel.dimension > 0) else { return Ok(Vec::new()) };
        let before = (0..channel.stream.min(4)).map(|stream| (stride(stream) * count).next_multiple_of(ALIGNMENT));
        let (start, stride) = (before.sum::<usize>() + channel.offset, stride(channel.stream));
        let vertex = |vertex: usize| {
            let bytes = data.get(start + vertex * stride..)?.get(..channel.dimension * channel.bytes_each())?;
            let mut numbers = bytes.chunks(channel.bytes_each()).map(|bytes| channel.number(bytes));
            Some(Vec4::from_array(std::array::from_fn(|_| numbers.next().unwrap_or(1.0))))
        };
        (0..count).map(vertex).collect::<Option<_>>().ok_or(DAMAGED.into())
    };
    // Unity 2018 put tangents before colours.
    let color = if channels.len() > 8 { 3 } else { 2 };
    let vectors = |values: Vec<Vec4>| values.into_iter().map(|value| mirrored(value.truncate())).collect();
    Ok(MeshData {
        positions: vectors(attribute(0)?),
        normals: vectors(attribute(1)?),
        colors: attribute(color)?,
        uvs: attribute(color + 1)?.into_iter().map(|uv| Vec2::new(uv.x, 1.0 - uv.y)).collect(),
        triangles: triangles(mesh)?,
    })
}

fn triangles(mesh: Field) -> Found<Vec<[u32; 3]>> {
    let (buffer, width) =
        (bytes_of(mesh.get("m_IndexBuffer"))?, if mesh.get("m_IndexFormat").flag(false) { 4 } else { 2 });
    let mut triangles = Vec::new();
    for part in mesh.get("m_SubMeshes").items() {
        let (first, length) = (size(part.get("firstByte")), size(part.get("indexCount")) * width);
        let bytes = buffer.get(first..first + length).ok_or(DAMAGED)?.chunks(width);
        let base = size(part.get("baseVertex")) as u32;
        let index = |bytes: &[u8]| bytes.iter().rev().fold(0_u32, |index, &byte| index << 8 | u32::from(byte));
        let indices: Vec<u32> = bytes.map(|bytes| index(bytes).saturating_add(base)).collect();
        // Negating Z turns each face inside out, so its corners are reversed.
        match part.get("topology").whole(0) {
            0 => triangles.extend(indices.as_chunks().0.iter().map(|&[a, b, c]| [a, c, b])),
            2 => triangles.extend(indices.as_chunks().0.iter().flat_map(|&[a, b, c, d]| [[a, c, b], [a, d, c]])),
            _ => return Err("it is made of lines or points, and not of faces".into()),
        }
        if triangles.len() > limits::MESH_TRIANGLES {
            return Err(format!("it is over the limit of {} triangles; simplify it", limits::MESH_TRIANGLES));
        }
    }
    Ok(triangles)
}
