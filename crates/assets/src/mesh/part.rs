//! Triangles on their way to becoming a mesh.

use std::collections::HashMap;

use glam::{Affine3A, Vec2, Vec3, Vec4};
use motefx_effect::Mesh;

use super::check_count;

/// A face that leans more than about 30 degrees from its neighbours' average keeps a hard edge.
const CREASE_COSINE: f32 = 0.86;

/// Triangles on their way to becoming a mesh.
///
/// Normals, texture coordinates and colours that do not match the positions in number count as missing.
#[derive(Default)]
pub struct Part {
    /// Each vertex's place.
    pub positions: Vec<Vec3>,
    /// Each vertex's normal.
    pub normals: Vec<Vec3>,
    /// From the image's top left.
    pub uvs: Vec<Vec2>,
    /// In linear light.
    pub colors: Vec<Vec4>,
    /// Vertex numbers, anticlockwise as seen from the front.
    pub triangles: Vec<[u32; 3]>,
}

impl Part {
    /// Adds another part, after giving it whatever it is missing.
    pub(super) fn append(&mut self, mut other: Self) -> Result<(), String> {
        if other.triangles.as_flattened().iter().any(|&index| index as usize >= other.positions.len()) {
            return Err("a triangle names a vertex that is not there; export the mesh again".into());
        }
        if other.uvs.len() != other.positions.len() {
            other.project_uvs();
        }
        if other.colors.len() != other.positions.len() {
            other.colors = vec![Vec4::ONE; other.positions.len()];
        }
        if other.normals.len() != other.positions.len() {
            other.work_out_normals();
        }
        let first = self.positions.len() as u32;
        self.positions.extend(other.positions);
        self.normals.extend(other.normals.iter().map(|normal| normal.normalize_or(Vec3::Y)));
        self.uvs.extend(other.uvs);
        self.colors.extend(other.colors.iter().map(|color| color.clamp(Vec4::ZERO, Vec4::ONE)));
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
        check_count(self.positions.len().max(self.triangles.len()))
    }

    /// The same triangles, moved. They keep their fronts if it mirrors them.
    pub fn transformed(mut self, transform: Affine3A) -> Self {
        let for_normals = transform.matrix3.inverse().transpose();
        self.positions.iter_mut().for_each(|position| *position = transform.transform_point3(*position));
        self.normals.iter_mut().for_each(|normal| *normal = for_normals * *normal);
        if transform.matrix3.determinant() < 0.0 {
            self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        self
    }

    /// The mesh, with whatever is missing worked out, or what is wrong with it.
    pub fn finish(self) -> Result<Mesh, String> {
        let mut whole = Self::default();
        whole.append(self)?;
        whole.into_mesh()
    }

    pub(super) fn into_mesh(self) -> Result<Mesh, String> {
        let arrays = |vectors: Vec<Vec3>| vectors.into_iter().map(Vec3::into).collect();
        let uvs = self.uvs.into_iter().map(Vec2::into).collect();
        let mut mesh = Mesh::new(arrays(self.positions), arrays(self.normals), uvs, self.triangles.into_flattened());
        if self.colors.iter().any(|&color| color != Vec4::ONE) {
            mesh = mesh.and_then(|mesh| mesh.with_colors(self.colors.into_iter().map(Vec4::into).collect()));
        }
        mesh.map_err(|error| error.to_string())
    }

    /// The least and the greatest corner of the box round it.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.positions.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &point| (low.min(point), high.max(point)))
    }

    /// Twice the triangle's area, along its normal.
    pub(super) fn face(&self, triangle: [u32; 3]) -> Vec3 {
        let [a, b, c] = triangle.map(|index| self.positions[index as usize]);
        (b - a).cross(c - a)
    }

    /// Stretches the texture over the part as seen along its thinnest axis.
    pub(super) fn project_uvs(&mut self) {
        let (low, high) = self.bounds();
        let extent = (high - low).max(Vec3::splat(f32::MIN_POSITIVE));
        let project = |position: &Vec3| {
            let share = (*position - low) / extent;
            match extent.min_element() {
                thinnest if thinnest == extent.z => Vec2::new(share.x, 1.0 - share.y),
                thinnest if thinnest == extent.y => Vec2::new(share.x, share.z),
                _ => Vec2::new(1.0 - share.z, 1.0 - share.y),
            }
        };
        self.uvs = self.positions.iter().map(project).collect();
    }

    /// Smooths gentle bends, and splits the vertices along sharp ones.
    fn work_out_normals(&mut self) {
        let mut averages = vec![Vec3::ZERO; self.positions.len()];
        for &triangle in &self.triangles {
            triangle.iter().for_each(|&index| averages[index as usize] += self.face(triangle));
        }
        let (mut split, mut indices) = (Self::default(), HashMap::new());
        for &triangle in &self.triangles {
            let face = self.face(triangle).normalize_or_zero();
            let corners = triangle.map(|index| {
                let average = averages[index as usize].normalize_or_zero();
                let normal = if average.dot(face) > CREASE_COSINE { average } else { face };
                *indices.entry((index, normal.to_array().map(f32::to_bits))).or_insert_with(|| {
                    split.positions.push(self.positions[index as usize]);
                    split.uvs.push(self.uvs[index as usize]);
                    split.colors.push(self.colors[index as usize]);
                    split.normals.push(normal);
                    split.normals.len() as u32 - 1
                })
            });
            split.triangles.push(corners);
        }
        *self = split;
    }
}
