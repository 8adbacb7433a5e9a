//! Bakes on another thread, with progress to show.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Instant;

use eframe::egui_wgpu::RenderState;
use egui::Context;
use motefx_effect::Effect;
use motefx_effect::model::Camera;

use super::choices::{Choices, View};
use crate::job::Job;
use motefx_bake::{BakeError, Baked, Framing, bake};

/// What is baked, and the device that draws it.
pub struct Oven {
    /// With its assets embedded.
    pub effect: Effect,
    pub editor_camera: Option<Camera>,
    pub gpu: RenderState,
}

/// A bake under way. Dropping it cancels it.
pub struct Baking<T> {
    job: Job<Result<T, BakeError>>,
    progress: Arc<Progress>,
}

#[derive(Default)]
struct Progress {
    thousandths: AtomicU32,
    cancelled: AtomicBool,
}

impl<T> Drop for Baking<T> {
    fn drop(&mut self) {
        self.progress.cancelled.store(true, Relaxed);
    }
}

impl<T: Send + 'static> Baking<T> {
    /// Empties `slot` once its bake is done, and returns the result.
    pub fn take(slot: &mut Option<Self>) -> Option<Result<T, String>> {
        let result = slot.as_mut()?.job.take()?;
        *slot = None;
        Some(result.and_then(|baked| baked.map_err(|error| error.to_string())))
    }

    pub fn share(&self) -> f32 {
        self.progress.thousandths.load(Relaxed) as f32 / 1000.0
    }
}

impl Oven {
    /// Bakes as chosen, and then lets `finish` make something of the frames.
    pub fn start<T: Send + 'static>(
        &self,
        ctx: &Context,
        Choices { mut settings, view }: Choices,
        finish: impl FnOnce(Baked, &mut dyn FnMut(u32, u32) -> bool) -> Result<T, BakeError> + Send + 'static,
    ) -> Baking<T> {
        let mut effect = self.effect.clone();
        settings.framing = if view == View::Automatic { Framing::Automatic } else { Framing::Saved };
        if view == View::Editor {
            effect.camera.clone_from(&self.editor_camera);
        }
        let progress = Arc::new(Progress::default());
        let (shared, context, device, queue) =
            (progress.clone(), ctx.clone(), self.gpu.device.clone(), self.gpu.queue.clone());
        let job = Job::start(ctx, move || {
            let began = Instant::now();
            let report = |from: u32, span: u32, done: u32, total: u32| {
                shared
                    .thousandths
                    .store(from + (u64::from(span) * u64::from(done) / u64::from(total.max(1))) as u32, Relaxed);
                // On a slow adapter, a repaint for every frame would take longer than the bake.
                context.request_repaint_after_secs(
                    (5.0 * began.elapsed().as_secs_f32() / done.max(1) as f32).clamp(0.05, 1.5),
                );
                !shared.cancelled.load(Relaxed)
            };
            let baked = bake(&device, &queue, &effect, &settings, &mut |done, total| report(0, 900, done, total))?;
            finish(baked, &mut |done, total| report(900, 100, done, total))
        });
        Baking { job, progress }
    }
}
