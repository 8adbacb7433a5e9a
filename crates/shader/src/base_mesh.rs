//! The vertices that are drawn once for each record.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use motefx_effect::Mesh;

use crate::{Surface, Variant};

/// A vertex of a layer's base mesh. Give each field to the vertex shader as an attribute.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct BaseVertex {
    /// Where it is, for a particle of size 1.
    pub position: [f32; 3],
    /// Its normal.
    pub normal: [f32; 3],
    /// Its texture coordinates.
    pub uv: [f32; 2],
    /// Linear light and straight alpha, which multiply the particle's.
    pub color: [f32; 4],
    /// 1 if it is left out of mirrored particles, -1 if it is only for those, and otherwise 0. It is doubled on a face
    /// that is turned inside out.
    pub handedness: f32,
}

/// One copy of a mesh's faces.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Faces {
    inside_out: bool,
    handedness: f32,
}

const AS_GIVEN: Faces = Faces { inside_out: false, handedness: 0.0 };
const INSIDE_OUT: Faces = Faces { inside_out: true, handedness: 1.0 };
const FOR_MIRRORED: Faces = Faces { inside_out: true, handedness: -1.0 };

/// What is drawn once for each record: a quad, the polygon that it is trimmed to, a grid of quads, or a layer's mesh.
///
/// A mesh may be there two or three times, with either winding. One plain call that culls back faces then draws each
/// particle's far faces before its near ones, and a mirrored particle from outside.
#[derive(Clone, Debug, PartialEq)]
pub struct BaseMesh {
    mesh: Option<Arc<Mesh>>,
    copies: &'static [Faces],
}

impl BaseMesh {
    pub(crate) fn new(surface: &Surface<'_>, variant: Variant) -> Self {
        let mesh = surface.mesh;
        if surface.decal().is_some() {
            return Self::of(decal_box());
        } else if let Some(patch) = crate::patch::patch(surface) {
            return Self::of(Some(patch));
        } else if let Some(inside) = mesh.filter(|_| surface.faces() == motefx_effect::model::Faces::Back) {
            let copies = &[INSIDE_OUT, Faces { inside_out: false, handedness: -1.0 }];
            return Self { mesh: Some(inside.mesh.clone()), copies: &copies[..1 + usize::from(inside.may_mirror)] };
        }
        let may_mirror = mesh.is_some_and(|mesh| mesh.may_mirror);
        let copies: &[Faces] = match (variant.orders_faces(), may_mirror && variant.state().culls_back_faces) {
            (false, false) => &[AS_GIVEN],
            (false, true) => &[Faces { inside_out: false, handedness: 1.0 }, FOR_MIRRORED],
            (true, false) => &[INSIDE_OUT, AS_GIVEN],
            (true, true) => &[INSIDE_OUT, AS_GIVEN, FOR_MIRRORED],
        };
        Self { mesh: mesh.map(|mesh| mesh.mesh.clone()), copies }
    }

    pub(crate) fn of(mesh: Option<Arc<Mesh>>) -> Self {
        Self { mesh, copies: &[AS_GIVEN] }
    }

    /// How many triangles it has.
    pub fn triangle_count(&self) -> usize {
        self.mesh.as_ref().map_or(2, |mesh| mesh.indices().len() / 3 * self.copies.len())
    }

    /// Whether it is the plain quad.
    pub fn is_quad(&self) -> bool {
        self.mesh.is_none()
    }

    /// The same with each face once, for drawing with no culling.
    pub fn unculled(&self) -> Self {
        Self::of(self.mesh.clone())
    }

    /// Makes its vertices.
    pub fn vertices(&self) -> Vec<BaseVertex> {
        let plain = BaseVertex { normal: [0.0, 0.0, 1.0], color: [1.0; 4], ..Zeroable::zeroed() };
        let Some(mesh) = &self.mesh else {
            let corner = |[x, y]: [f32; 2]| BaseVertex { position: [x, y, 0.0], uv: [0.5 + x, 0.5 - y], ..plain };
            return [[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5], [0.5, 0.5]].map(corner).into();
        };
        let mut vertices = Vec::with_capacity(mesh.positions().len() * self.copies.len());
        for &Faces { inside_out, handedness } in self.copies {
            vertices.extend((0..mesh.positions().len()).map(|index| BaseVertex {
                position: mesh.positions()[index],
                normal: mesh.normals()[index].map(|part| if inside_out { -part } else { part }),
                uv: mesh.uvs()[index],
                color: mesh.colors().get(index).copied().unwrap_or(plain.color),
                handedness: if inside_out { 2.0 * handedness } else { handedness },
            }));
        }
        vertices
    }

    /// The indices of one copy of its faces, unless it is the plain quad.
    pub fn faces(&self) -> Option<&[u32]> {
        self.mesh.as_ref().map(|mesh| mesh.indices())
    }

    /// Makes its indices, three for each triangle.
    pub fn indices(&self) -> Vec<u32> {
        let Some(mesh) = &self.mesh else { return vec![0, 1, 2, 2, 1, 3] };
        let mut indices = Vec::with_capacity(mesh.indices().len() * self.copies.len());
        for (copy, faces) in self.copies.iter().enumerate() {
            let first = (copy * mesh.positions().len()) as u32;
            for &[a, b, c] in mesh.indices().as_chunks::<3>().0 {
                indices.extend((if faces.inside_out { [a, c, b] } else { [a, b, c] }).map(|index| first + index));
            }
        }
        indices
    }
}

/// A unit square that reaches 1 to each side along Z.
fn decal_box() -> Option<Arc<Mesh>> {
    let corner =
        |index: u8| [f32::from(index & 1) - 0.5, f32::from(index >> 1 & 1) - 0.5, f32::from(index >> 2) * 2.0 - 1.0];
    let sides = [[4, 5, 7, 6], [1, 0, 2, 3], [5, 1, 3, 7], [0, 4, 6, 2], [6, 7, 3, 2], [0, 1, 5, 4]];
    let indices = sides.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).collect();
    Mesh::new((0..8).map(corner).collect(), vec![[0.0, 0.0, 1.0]; 8], vec![[0.0; 2]; 8], indices).ok().map(Arc::new)
}
