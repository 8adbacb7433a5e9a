//! A frame's simulation waits to be submitted with the work that draws it, since a card idles between submissions.

use std::sync::{MutexGuard, Weak};

use super::GpuSimulator;
use super::page::{Page, lock};
use crate::Error;
use crate::error::guarded;

/// Work that is recorded and whose values are uploaded, and the pages that it is for.
#[derive(Debug)]
pub(super) struct Recorded {
    pub(super) commands: wgpu::CommandBuffer,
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
            _ = self.submit_locked(&mut recorded, []);
        }
        recorded
    }

    /// Submits what is recorded, and `then` after it.
    pub(super) fn submit_with(&self, then: impl IntoIterator<Item = wgpu::CommandBuffer>) -> Result<(), Error> {
        self.submit_locked(&mut lock(&self.shared.recorded), then)
    }

    pub(super) fn submit_locked(
        &self,
        recorded: &mut QueueLock<'_>,
        then: impl IntoIterator<Item = wgpu::CommandBuffer>,
    ) -> Result<(), Error> {
        let (commands, pages) = recorded.take().map(|own| (own.commands, own.pages)).unzip();
        submit(&self.device, &self.queue, commands.into_iter().chain(then))
            .inspect_err(|error| fail(&pages.unwrap_or_default(), error))
    }
}

fn submit(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    commands: impl Iterator<Item = wgpu::CommandBuffer>,
) -> Result<(), Error> {
    let mut commands = commands.peekable();
    if commands.peek().is_some() { guarded(device, || Ok(queue.submit(commands))).map(drop) } else { Ok(()) }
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
    /// The renderer's own, which read what those write.
    pub(crate) commands: Vec<wgpu::CommandBuffer>,
}

impl PendingWork {
    /// Takes the place of `queue.submit(commands)`, and puts the work before them in that one submission.
    ///
    /// # Errors
    /// If the device refuses any of it. The instances whose work was lost then move to the CPU.
    pub fn submit(mut self, commands: impl IntoIterator<Item = wgpu::CommandBuffer>) -> Result<(), Error> {
        // The game's iterator is not run under a lock.
        self.commands.extend(commands);
        self.flush()
    }

    fn flush(&mut self) -> Result<(), Error> {
        let last = self.simulators.pop_if(|last| last.queue == self.queue);
        self.simulators.drain(..).for_each(|earlier| drop(earlier.lock_queue()));
        match last {
            Some(last) => last.submit_with(self.commands.drain(..)),
            None => submit(&self.device, &self.queue, self.commands.drain(..)),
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
