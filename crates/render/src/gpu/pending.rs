//! A frame's simulation waits to be submitted with the work that draws it, since a card idles between submissions.

use std::sync::{MutexGuard, Weak};

use super::GpuSimulator;
use super::page::{Page, lock};
use crate::Error;
use crate::error::guarded;
use crate::particles::indirect::Filling;

/// A compute pass that can still be added to. Each further pass would make the card pause.
#[derive(Debug)]
pub(super) struct OpenPass {
    pub(super) pass: wgpu::ComputePass<'static>,
    encoder: wgpu::CommandEncoder,
}

impl OpenPass {
    pub(super) fn new(device: &wgpu::Device, timestamp_writes: Option<wgpu::ComputePassTimestampWrites>) -> Self {
        let mut encoder = device.create_command_encoder(&Default::default());
        let descriptor = wgpu::ComputePassDescriptor { label: Some("particles"), timestamp_writes };
        Self { pass: encoder.begin_compute_pass(&descriptor).forget_lifetime(), encoder }
    }

    fn finish(self) -> wgpu::CommandBuffer {
        drop(self.pass);
        self.encoder.finish()
    }
}

/// What reads the simulation's results, in this order.
#[derive(Debug, Default)]
pub(crate) struct LaterWork {
    pub(crate) filling: Option<Filling>,
    pub(crate) commands: Vec<wgpu::CommandBuffer>,
}

/// Work that is recorded and whose values are uploaded, and the pages that it is for.
#[derive(Debug)]
pub(super) struct Recorded {
    pub(super) open: OpenPass,
    pub(super) pages: Vec<Weak<Page>>,
}

/// The sole right to use a simulator's pages on the queue. A page's buffers are locked only after it.
pub(super) type QueueLock<'a> = MutexGuard<'a, Option<Recorded>>;

impl GpuSimulator {
    /// Submits what is recorded, so that all that is done under the lock comes after it.
    pub(super) fn lock_queue(&self) -> QueueLock<'_> {
        let mut recorded = lock(&self.shared.recorded);
        if recorded.is_some() {
            // A failure is left in its pages.
            _ = self.submit_locked(&mut recorded, LaterWork::default());
        }
        recorded
    }

    /// Submits what is recorded, and `then` after it.
    pub(super) fn submit_with(&self, then: LaterWork) -> Result<(), Error> {
        self.submit_locked(&mut lock(&self.shared.recorded), then)
    }

    pub(super) fn submit_locked(&self, recorded: &mut QueueLock<'_>, then: LaterWork) -> Result<(), Error> {
        let (open, pages) = recorded.take().map(|own| (own.open, own.pages)).unzip();
        submit(&self.device, &self.queue, open, then).inspect_err(|error| fail(&pages.unwrap_or_default(), error))
    }
}

fn submit(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    mut open: Option<OpenPass>,
    LaterWork { filling, commands }: LaterWork,
) -> Result<(), Error> {
    if open.is_none() && filling.is_none() && commands.is_empty() {
        return Ok(());
    }
    guarded(device, || {
        if let Some(filling) = filling {
            filling.record(&mut open.get_or_insert_with(|| OpenPass::new(device, None)).pass);
        }
        queue.submit(open.map(OpenPass::finish).into_iter().chain(commands));
        Ok(())
    })
}

pub(super) fn fail(pages: &[Weak<Page>], error: &Error) {
    pages.iter().filter_map(Weak::upgrade).for_each(|page| _ = page.failure.get_or_init(|| error.clone()));
}

/// The compute work that must come before a prepared frame is drawn. See [`Renderer::prepare_any_pending`].
///
/// If it is dropped, it is submitted by itself.
///
/// [`Renderer::prepare_any_pending`]: crate::Renderer::prepare_any_pending
#[derive(Debug)]
#[must_use = "submit the frame through it"]
pub struct PendingWork {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) simulators: Vec<GpuSimulator>,
    pub(crate) work: LaterWork,
}

impl PendingWork {
    /// Takes the place of `queue.submit(commands)`, and puts the work before them in that one submission.
    ///
    /// # Errors
    /// If the device refuses any of it. The instances whose work was lost then move to the CPU.
    pub fn submit(mut self, commands: impl IntoIterator<Item = wgpu::CommandBuffer>) -> Result<(), Error> {
        // The game's iterator is not run under a lock.
        self.work.commands.extend(commands);
        self.flush()
    }

    fn flush(&mut self) -> Result<(), Error> {
        let last = self.simulators.pop_if(|last| last.queue == self.queue);
        self.simulators.drain(..).for_each(|earlier| drop(earlier.lock_queue()));
        let work = std::mem::take(&mut self.work);
        match last {
            Some(last) => last.submit_with(work),
            None => submit(&self.device, &self.queue, None, work),
        }
    }
}

impl Drop for PendingWork {
    fn drop(&mut self) {
        if let Err(error) = self.flush() {
            log::warn!("the effects on the GPU were not drawn: {error}");
        }
    }
}
