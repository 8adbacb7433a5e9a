//! Bakes on another thread, with progress to show.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Instant;

use eframe::egui_wgpu::RenderState;
use egui::Context;
use motefx_bake::{Baked, Destination, Error, bake};
use motefx_effect::Effect;
use motefx_effect::model::Camera;

use super::choices::{CameraChoice, Choices};
use crate::job::Job;

/// The share of the progress bar that drawing takes. Writing takes the rest.
const DRAWING_SHARE: f32 = 0.9;

/// What is baked, and the device that draws it.
pub struct BakeInput {
    /// With its assets embedded.
    pub effect: Effect,
    pub viewport_camera: Option<Camera>,
    pub gpu: RenderState,
}

/// A bake under way. Dropping it cancels it.
pub struct BakeJob<T> {
    job: Job<Result<T, Error>>,
    progress: Arc<Progress>,
}

#[derive(Default)]
struct Progress {
    thousandths: AtomicU32,
    cancelled: AtomicBool,
}

impl<T> Drop for BakeJob<T> {
    fn drop(&mut self) {
        self.progress.cancelled.store(true, Relaxed);
    }
}

impl<T: Send + 'static> BakeJob<T> {
    /// Empties `slot` once its bake is done, and returns the result.
    pub fn take(slot: &mut Option<Self>) -> Option<Result<T, Error>> {
        let result = slot.as_mut()?.job.take()?;
        *slot = None;
        Some(result.map_err(Error::Failed).flatten())
    }

    pub fn share(&self) -> f32 {
        self.progress.thousandths.load(Relaxed) as f32 / 1000.0
    }
}

impl BakeInput {
    /// Bakes as chosen, and then lets `finish` make something of the frames. A `destination` that cannot be written to
    /// fails the job before it draws. The job makes its own renderer, so its pipelines are compiled on its thread.
    pub fn start<T: Send + 'static>(
        &self,
        ctx: &Context,
        choices: &Choices,
        destination: Option<Destination>,
        finish: impl FnOnce(Baked, &mut dyn FnMut(f32) -> bool) -> Result<T, Error> + Send + 'static,
    ) -> BakeJob<T> {
        let (mut effect, settings) = (self.effect.clone(), choices.settings());
        if choices.camera == CameraChoice::Viewport {
            effect.camera.clone_from(&self.viewport_camera);
        }
        let progress = Arc::new(Progress::default());
        let (shared, context, device, queue) =
            (progress.clone(), ctx.clone(), self.gpu.device.clone(), self.gpu.queue.clone());
        let job = Job::start(ctx, move || {
            destination.map_or(Ok(()), |destination| destination.check(&settings))?;
            let began = Instant::now();
            let report = |share: f32| {
                let thousandths = (share * 1000.0) as u32;
                if shared.thousandths.swap(thousandths, Relaxed) != thousandths {
                    // On a slow adapter, a repaint for every frame would take longer than the bake.
                    context.request_repaint_after_secs((began.elapsed().as_secs_f32() / 4.0).clamp(0.05, 1.5));
                }
                !shared.cancelled.load(Relaxed)
            };
            let baked = bake(&device, &queue, &effect, &settings, &mut |share| report(share * DRAWING_SHARE))?;
            finish(baked, &mut |share| report(DRAWING_SHARE + share * (1.0 - DRAWING_SHARE)))
        });
        BakeJob { job, progress }
    }
}
