//! The indices and vertices that records are expanded over.

use std::sync::OnceLock;

use motefx_shader::{BaseVertex, LayerShader};
use wgpu::{BufferUsages, Device, Queue};

use crate::resources::filled_buffer;

/// Quads in one instance. An instance for each quad would leave most of a GPU's lanes idle, and indices for every
/// quad would take more memory than the particles' positions do.
const QUADS_PER_INSTANCE: u32 = 4096;

pub(super) const MESH_VERTEX: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<BaseVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4, 4 => Float32],
};

/// What a call draws for each instance.
#[derive(Clone)]
pub(super) struct Template {
    pub(super) vertices: Option<wgpu::Buffer>,
    pub(super) indices: Option<wgpu::Buffer>,
    pub(super) indices_per_record: u32,
    pub(super) records_per_instance: u32,
}

impl Template {
    pub(super) const POINTS: Self =
        Self { vertices: None, indices: None, indices_per_record: 1, records_per_instance: 1 << 30 };

    /// Each has four `corners`, or sixteen if it is trimmed, and sixteen more round a hole.
    fn quads(device: &Device, queue: &Queue, corners: u32, pattern: &[u32]) -> Self {
        let quad = |quad| pattern.iter().map(move |corner| quad * corners + corner);
        let indices: Vec<u32> = (0..QUADS_PER_INSTANCE).flat_map(quad).collect();
        Self::indexed(device, queue, None, &indices, QUADS_PER_INSTANCE)
    }

    fn indexed(device: &Device, queue: &Queue, vertices: Option<wgpu::Buffer>, indices: &[u32], records: u32) -> Self {
        Self {
            vertices,
            indices: Some(filled_buffer(device, queue, "indices", bytemuck::cast_slice(indices), BufferUsages::INDEX)),
            indices_per_record: indices.len() as u32 / records,
            records_per_instance: records,
        }
    }
}

/// Quads or a mesh, filled or as lines. Each form is made when it is first drawn.
#[derive(Default)]
pub(super) struct Templates {
    filled: OnceLock<Template>,
    wire: OnceLock<Template>,
}

impl Templates {
    /// One value of this type serves only one base mesh.
    pub(super) fn get(&self, device: &Device, queue: &Queue, layer: &LayerShader, wire: bool) -> &Template {
        (if wire { &self.wire } else { &self.filled }).get_or_init(|| {
            let mesh = if wire { layer.base_mesh.unculled() } else { layer.base_mesh.clone() };
            let (vertices, mut indices) = (mesh.vertices(), mesh.indices());
            if wire {
                indices = indices.as_chunks::<3>().0.iter().flat_map(|&[a, b, c]| [a, b, b, c, c, a]).collect();
            }
            if !layer.variant.reads_base_vertices() {
                return Template::quads(device, queue, vertices.len() as u32, &indices);
            }
            let vertices = filled_buffer(device, queue, "mesh", bytemuck::cast_slice(&vertices), BufferUsages::VERTEX);
            Template::indexed(device, queue, Some(vertices), &indices, 1)
        })
    }
}
