//! Autodesk FBX, binary or text. Its materials, skins and animations are not read.

use std::collections::HashMap;

use glam::{Affine3A, DVec3, DVec4, Vec2};
use motefx_effect::Mesh;

use super::check_count;
use super::part::Part;
use super::polygon::triangulate;

/// The memory that reading a file may take, for its result and again for its work.
const MOST_BYTES: usize = 512 << 20;
const MOST_DEPTH: u32 = 256;

/// The meshes of an FBX file, each about its own pivot, in the file's axes and units.
pub struct Fbx(ufbx::SceneRoot);

impl Fbx {
    /// Reads a file, or says what is wrong with it.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let room = || ufbx::AllocatorOpts { memory_limit: MOST_BYTES, ..Default::default() };
        let options = ufbx::LoadOpts {
            temp_allocator: room(),
            result_allocator: room(),
            ignore_animation: true,
            ignore_embedded: true,
            skip_skin_vertices: true,
            node_depth_limit: MOST_DEPTH,
            file_format: ufbx::FileFormat::Fbx,
            pivot_handling: ufbx::PivotHandling::AdjustToPivot,
            target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
            target_unit_meters: 1.0,
            ..Default::default()
        };
        let damaged =
            |error: ufbx::Error| format!("the FBX file cannot be read ({}); export it again", error.description);
        ufbx::load_memory(bytes, options).map(Self).map_err(damaged)
    }

    /// The length of the file's unit.
    pub fn metres_per_unit(&self) -> f32 {
        self.0.settings.unit_meters as f32
    }

    fn meshes(&self) -> impl Iterator<Item = (&ufbx::Node, &ufbx::Mesh)> {
        self.0.nodes.iter().filter_map(|node| Some((&**node, &**node.mesh.as_ref()?)))
    }

    /// The name of each object that has a mesh.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.meshes().map(|(node, _)| &*node.element.name)
    }

    /// The mesh at this place among the [names](Self::names).
    pub fn mesh(&self, index: usize) -> Result<Mesh, String> {
        let (node, mesh) = self.meshes().nth(index).ok_or("the FBX file holds no mesh")?;
        part(mesh)?.transformed(affine(&node.geometry_to_node)).finish()
    }

    /// Every mesh where the scene puts it, in metres and with +Y up.
    pub(super) fn whole(&self) -> Result<Mesh, String> {
        let mut whole = Part::default();
        for (node, mesh) in self.meshes() {
            whole.append(part(mesh)?.transformed(affine(&node.geometry_to_world)))?;
        }
        whole.into_mesh()
    }
}

fn affine(matrix: &ufbx::Matrix) -> Affine3A {
    let ufbx::Matrix { m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23 } = *matrix;
    Affine3A::from_cols_array(&[m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23].map(|number| number as f32))
}

/// The file has values for each corner of each face. Corners that are alike become one vertex.
fn part(mesh: &ufbx::Mesh) -> Result<Part, String> {
    check_count(mesh.num_triangles)?;
    let vector = |own: ufbx::Vec3| DVec3::new(own.x, own.y, own.z).as_vec3();
    let (mut part, mut vertices) = (Part::default(), HashMap::new());
    for face in mesh.faces.iter().filter(|face| face.num_indices >= 3) {
        let corners = (face.index_begin as usize..).take(face.num_indices as usize).map(|corner| {
            let position = vector(mesh.vertex_position[corner]);
            let normal = mesh.vertex_normal.exists.then(|| vector(mesh.vertex_normal[corner]));
            let uv = mesh.vertex_uv.exists.then(|| mesh.vertex_uv[corner]);
            let uv = uv.map(|uv| Vec2::new(uv.x as f32, 1.0 - uv.y as f32));
            let color = mesh.vertex_color.exists.then(|| mesh.vertex_color[corner]);
            let color = color.map(|own| DVec4::new(own.x, own.y, own.z, own.w).as_vec4());
            let vectors = [position, normal.unwrap_or_default(), uv.unwrap_or_default().extend(0.0)];
            let vectors = vectors.map(|vector| vector.to_array().map(f32::to_bits));
            *vertices.entry((vectors, color.unwrap_or_default().to_array().map(f32::to_bits))).or_insert_with(|| {
                part.positions.push(position);
                part.normals.extend(normal);
                part.uvs.extend(uv);
                part.colors.extend(color);
                part.positions.len() as u32 - 1
            })
        });
        let corners: Vec<u32> = corners.collect();
        part.triangles.extend(triangulate(&corners, &part.positions)?);
    }
    Ok(part)
}
