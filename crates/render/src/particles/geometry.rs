//! The indices and vertices that records are expanded over.

use std::sync::OnceLock;

use motefx_shader::{BaseMesh, BaseVertex};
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

    fn quads(device: &Device, queue: &Queue, pattern: &[u32]) -> Self {
        let quad = |quad| pattern.iter().map(move |corner| quad * 4 + corner);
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
    pub(super) fn get(&self, device: &Device, queue: &Queue, base: &BaseMesh, wire: bool) -> &Template {
        let of_mesh = |mesh: &BaseMesh, indices: &[u32]| {
            let vertices =
                filled_buffer(device, queue, "mesh", bytemuck::cast_slice(&mesh.vertices()), BufferUsages::VERTEX);
            Template::indexed(device, queue, Some(vertices), indices, 1)
        };
        match (base.is_quad(), wire) {
            (true, false) => self.filled.get_or_init(|| Template::quads(device, queue, &base.indices())),
            (true, true) => self.wire.get_or_init(|| Template::quads(device, queue, &[0, 1, 1, 3, 3, 2, 2, 0, 1, 2])),
            (false, false) => self.filled.get_or_init(|| of_mesh(base, &base.indices())),
            (false, true) => self.wire.get_or_init(|| {
                let (mesh, corners) = (base.unculled(), base.unculled().indices());
                let edges = corners.as_chunks::<3>().0.iter().flat_map(|&[a, b, c]| [a, b, b, c, c, a]);
                of_mesh(&mesh, &edges.collect::<Vec<_>>())
            }),
        }
    }
}
