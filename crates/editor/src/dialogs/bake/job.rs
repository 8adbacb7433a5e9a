//! Bakes on another thread, with progress to show.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Instant;

use eframe::egui_wgpu::RenderState;
use egui::Context;
use motefx_bake::{Destination, Error, SavedBakes, Settings, bake, bake_all};
use motefx_effect::Effect;
use motefx_effect::model::Camera;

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
    /// Does `work` with the device, the effect and a way to report progress. It makes its own renderer, so its pipelines
    /// are compiled on its thread.
    pub fn start<T: Send + 'static>(
        &self,
        ctx: &Context,
        work: impl FnOnce(&RenderState, &Effect, &mut dyn FnMut(f32) -> bool) -> Result<T, Error> + Send + 'static,
    ) -> BakeJob<T> {
        let progress = Arc::new(Progress::default());
        let (shared, context, gpu, effect) = (progress.clone(), ctx.clone(), self.gpu.clone(), self.effect.clone());
        let job = Job::start(ctx, move || {
            let began = Instant::now();
            work(&gpu, &effect, &mut |share| {
                let thousandths = (share * 1000.0) as u32;
                if shared.thousandths.swap(thousandths, Relaxed) != thousandths {
                    // On a slow adapter, a repaint for every frame would take longer than the bake.
                    context.request_repaint_after_secs((began.elapsed().as_secs_f32() / 4.0).clamp(0.05, 1.5));
                }
                !shared.cancelled.load(Relaxed)
            })
        });
        BakeJob { job, progress }
    }

    /// Bakes and writes. A destination that cannot be written to fails the job before it draws.
    pub fn write(&self, ctx: &Context, order: Order) -> BakeJob<SavedBakes> {
        self.start(ctx, move |RenderState { device, queue, .. }, effect, report| match &order {
            Order::Saved(jobs) => bake_all(device, queue, effect, jobs, report),
            Order::Chosen(job) => {
                let (settings, to) = &**job;
                to.check(settings)?;
                let baked = bake(device, queue, effect, settings, &mut |share| report(share * DRAWING_SHARE))?;
                let files = baked.write(to, &mut |share| report(DRAWING_SHARE + share * (1.0 - DRAWING_SHARE)))?;
                Ok(SavedBakes { files, notes: baked.notes, warnings: baked.warnings })
            }
        })
    }
}

/// What to bake, and where to.
#[derive(Clone)]
pub enum Order {
    /// To a file that the user has just named.
    Chosen(Box<(Settings, Destination)>),
    /// To the files that saved bakes name.
    Saved(Vec<(Settings, Destination)>),
}

impl Order {
    /// The same, replacing whatever is in the way.
    pub fn forced(mut self) -> Self {
        let jobs = match &mut self {
            Self::Chosen(job) => std::slice::from_mut(&mut **job),
            Self::Saved(jobs) => jobs,
        };
        jobs.iter_mut().for_each(|(_, to)| to.force = true);
        self
    }
}
