//! The calls of a prepared frame, and their recording.

use std::mem::offset_of;
use std::sync::Arc;

use super::geometry::Template;
use super::uniforms::{CALL_BYTES, Call};
use crate::gpu::splat::Sums;

pub(super) struct Step {
    /// Its draw's place in the list.
    pub(super) draw: usize,
    pub(super) shifts_scene: bool,
    pub(super) pipeline: Arc<wgpu::RenderPipeline>,
    pub(super) material: wgpu::BindGroup,
    pub(super) records: Arc<wgpu::BindGroup>,
    pub(super) template: Template,
    /// The counts of indices and instances, unless only the device knows them.
    pub(super) counts: Option<[u32; 2]>,
    /// Where a compute shader has drawn it already, only these are added.
    pub(super) sums: Option<Sums>,
    /// Where a layered material's `Batch` is. A plain one's is in its call.
    pub(super) layered_batch: Option<u32>,
    /// What is drawn over the whole target after it, to bring that back into range.
    pub(super) clamping: Option<Arc<wgpu::RenderPipeline>>,
}

pub(super) struct Plan {
    pub(super) frame: wgpu::BindGroup,
    /// The same with the batches of layered materials, if there are any.
    pub(super) layered_frame: Option<wgpu::BindGroup>,
    /// The uniforms and indirect arguments of each step.
    pub(super) calls: wgpu::Buffer,
    pub(super) steps: Vec<Step>,
}

impl Plan {
    pub(super) fn record(&self, pass: &mut wgpu::RenderPass, wanted: impl Fn(&Step) -> bool) {
        for (index, step) in (0..).zip(&self.steps).filter(|(_, step)| wanted(step)) {
            if let Some(sums) = &step.sums {
                sums.record(pass);
                continue;
            }
            let offset = index * CALL_BYTES;
            pass.set_pipeline(&step.pipeline);
            match step.layered_batch {
                Some(batch) => pass.set_bind_group(0, self.layered_frame.as_ref(), &[batch, offset as u32]),
                None => pass.set_bind_group(0, &self.frame, &[offset as u32; 2]),
            }
            pass.set_bind_group(1, &step.material, &[]);
            pass.set_bind_group(2, &*step.records, &[]);
            if let Some(vertices) = &step.template.vertices {
                pass.set_vertex_buffer(0, vertices.slice(..));
            }
            if let Some(indices) = &step.template.indices {
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            }
            match (step.counts, step.template.indices.is_some()) {
                (Some([indices, instances]), true) => pass.draw_indexed(0..indices, 0, 0..instances),
                (Some([vertices, instances]), false) => pass.draw(0..vertices, 0..instances),
                (None, true) => pass.draw_indexed_indirect(&self.calls, offset + offset_of!(Call, arguments) as u64),
                (None, false) => pass.draw_indirect(&self.calls, offset + offset_of!(Call, arguments) as u64),
            }
            if let Some(clamping) = &step.clamping {
                pass.set_pipeline(clamping);
                pass.draw(0..3, 0..1);
            }
        }
    }
}
