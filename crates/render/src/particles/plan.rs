//! The calls of a prepared frame, and their recording.

use std::mem::offset_of;
use std::sync::Arc;

use super::geometry::Template;
use super::half::HalfPlan;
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
    /// The run that it is drawn in at half resolution, if it is.
    pub(super) run: Option<usize>,
}

/// What every call of a pass binds first.
pub(super) struct Frames {
    pub(super) plain: wgpu::BindGroup,
    /// The same with the batches of layered materials, if there are any.
    pub(super) layered: Option<wgpu::BindGroup>,
}

pub(super) struct Plan {
    pub(super) frames: Frames,
    pub(super) half: Option<(HalfPlan, Frames)>,
    /// The uniforms and indirect arguments of each step.
    pub(super) calls: wgpu::Buffer,
    pub(super) steps: Vec<Step>,
}

impl Plan {
    pub(super) fn record(&self, pass: &mut wgpu::RenderPass, wanted: impl Fn(&Step) -> bool) {
        let mut laid_over = None;
        for (index, step) in (0..).zip(&self.steps).filter(|(_, step)| wanted(step)) {
            if let Some(sums) = &step.sums {
                sums.record(pass);
                continue;
            }
            match (step.run, &self.half) {
                (Some(run), Some((half, _))) if laid_over.replace(run) != Some(run) => half.lay_over(pass, run),
                (Some(_), _) => {}
                (None, _) => self.draw(pass, index, step, &self.frames),
            }
            if let Some(clamping) = &step.clamping {
                pass.set_pipeline(clamping);
                step.bind(pass, index, &self.frames);
                pass.draw(0..3, 0..1);
            }
        }
    }

    /// Draws at half resolution the runs whose first draws are `wanted`, against the scene's depth as it is now.
    pub(super) fn record_runs(&self, encoder: &mut wgpu::CommandEncoder, wanted: impl Fn(usize) -> bool) {
        let Some((half, frames)) = &self.half else { return };
        let mut runs = (0..half.runs.len()).filter(|&run| wanted(half.runs[run].start)).peekable();
        if runs.peek().is_some() {
            half.shrink_depth(encoder);
        }
        for run in runs {
            let mut pass = half.begin_run(encoder, run);
            for (index, step) in (0..).zip(&self.steps).filter(|(_, step)| step.run == Some(run)) {
                self.draw(&mut pass, index, step, frames);
            }
        }
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, index: u64, step: &Step, frames: &Frames) {
        pass.set_pipeline(&step.pipeline);
        step.bind(pass, index, frames);
        if let Some(vertices) = &step.template.vertices {
            pass.set_vertex_buffer(0, vertices.slice(..));
        }
        if let Some(indices) = &step.template.indices {
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        }
        let arguments = index * CALL_BYTES + offset_of!(Call, arguments) as u64;
        match (step.counts, step.template.indices.is_some()) {
            (Some([indices, instances]), true) => pass.draw_indexed(0..indices, 0, 0..instances),
            (Some([vertices, instances]), false) => pass.draw(0..vertices, 0..instances),
            (None, true) => pass.draw_indexed_indirect(&self.calls, arguments),
            (None, false) => pass.draw_indirect(&self.calls, arguments),
        }
    }
}

impl Step {
    /// `index` is its place in the plan.
    fn bind(&self, pass: &mut wgpu::RenderPass, index: u64, frames: &Frames) {
        let offset = (index * CALL_BYTES) as u32;
        match self.layered_batch {
            Some(batch) => pass.set_bind_group(0, frames.layered.as_ref(), &[batch, offset]),
            None => pass.set_bind_group(0, &frames.plain, &[offset; 2]),
        }
        pass.set_bind_group(1, &self.material, &[]);
        pass.set_bind_group(2, &*self.records, &[]);
    }
}
