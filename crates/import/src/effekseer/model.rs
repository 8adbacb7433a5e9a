//! Meshes from `.efkmodel` files.

use glam::Vec3;
use motefx_effect::{Components, Mesh, limits};

use super::read::Bytes;
use crate::error::Found;

const NEWEST_VERSION: u32 = 6;

/// A mesh as Effekseer has it: its colours are sRGB, and its front faces wind clockwise.
#[derive(Default)]
pub struct Model {
    pub positions: Vec<Vec3>,
    /// Those that are zero are taken from the triangles.
    pub normals: Vec<Vec3>,
    pub uvs: Vec<[f32; 2]>,
    pub colors: Vec<Components>,
    pub triangles: Vec<[u32; 3]>,
}

impl Model {
    /// The first frame of a file, and how many it has.
    pub fn read(file: &[u8]) -> Found<(Self, u32)> {
        motefx_effect::check_lfs_pointer(file)?;
        let mut bytes = Bytes(file);
        match bytes.whole() {
            Some(version @ 0..=NEWEST_VERSION) => Self::first_frame(version, &mut bytes).ok_or_else(|| {
                format!("it is cut short, or is over the limit of {} triangles or vertices", limits::MESH_TRIANGLES)
            }),
            _ => Err("it is not an .efkmodel file of a known version; open the effect in Effekseer to make one".into()),
        }
    }

    fn first_frame(version: u32, bytes: &mut Bytes<'_>) -> Option<(Self, u32)> {
        let count = |bytes: &mut Bytes<'_>| bytes.whole().filter(|&count| count as usize <= limits::MESH_TRIANGLES);
        // A scale that the runtime ignores, and a count of copies.
        bytes.take(if version == 2 || version >= 5 { 8 } else { 4 })?;
        let (frames, mut model) = (if version >= 5 { bytes.whole()? } else { 1 }, Self::default());
        for _ in 0..count(bytes)? {
            model.positions.push(bytes.floats()?.into());
            model.normals.push(bytes.floats()?.into());
            bytes.floats::<6>()?;
            model.uvs.push(bytes.floats()?);
            bytes.take(if version >= 6 { 8 } else { 0 })?;
            model.colors.push(if version >= 1 { bytes.array()? } else { [255; 4] }.map(|byte| f32::from(byte) / 255.0));
        }
        for _ in 0..count(bytes)? {
            model.triangles.push([bytes.whole()?, bytes.whole()?, bytes.whole()?]);
        }
        Some((model, frames))
    }

    pub fn into_mesh(self) -> Found<Mesh> {
        let indices: Vec<u32> = self.triangles.iter().flat_map(|&[a, b, c]| [a, c, b]).collect();
        let mut sums = vec![Vec3::ZERO; self.positions.len()];
        for corners in indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|index| index as usize)) {
            if let [Some(&a), Some(&b), Some(&c)] = corners.map(|index| self.positions.get(index)) {
                corners.iter().for_each(|&index| sums[index] += (b - a).cross(c - a));
            }
        }
        let normals =
            self.normals.iter().zip(sums).map(|(given, sum)| given.normalize_or(sum.normalize_or(Vec3::Y)).into());
        let positions = self.positions.iter().map(Vec3::to_array).collect();
        let light =
            |value: f32| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4).min(1.0) };
        let mut mesh = Mesh::new(positions, normals.collect(), self.uvs, indices);
        if self.colors.iter().any(|color| *color != [1.0; 4]) {
            let colors =
                self.colors.iter().map(|&[red, green, blue, alpha]| [light(red), light(green), light(blue), alpha]);
            mesh = mesh.and_then(|mesh| mesh.with_colors(colors.collect()));
        }
        mesh.map_err(|error| crate::Error::first_of(error).to_string())
    }
}
