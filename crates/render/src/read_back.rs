//! Waits for a buffer's bytes to come back from the device.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use crate::Error;

/// A `MAP_READ` buffer whose bytes are on their way.
#[derive(Debug)]
pub(crate) struct ReadBack {
    device: wgpu::Device,
    buffer: wgpu::Buffer,
    outcome: Arc<OnceLock<Result<(), wgpu::BufferAsyncError>>>,
}

impl ReadBack {
    /// Asks for the buffer as the work that is already submitted leaves it.
    pub(crate) fn start(device: &wgpu::Device, buffer: &wgpu::Buffer) -> Self {
        let outcome = Arc::new(OnceLock::new());
        let told = outcome.clone();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(told.set(result)));
        Self { device: device.clone(), buffer: buffer.clone(), outcome }
    }

    /// Whether [`Self::finish`] would return at once.
    pub(crate) fn has_arrived(&self) -> bool {
        self.poll(wgpu::PollType::Poll).is_err() || self.outcome.get().is_some()
    }

    /// Waits for the bytes and lends them to `read`. The buffer can then be used again.
    pub(crate) fn finish<T>(self, read: impl FnOnce(&[u8]) -> T) -> Result<T, Error> {
        // One poll may not be enough, since another thread's can take the answer and be slow to hand it over.
        while self.outcome.get().is_none() {
            self.poll(wgpu::PollType::wait_indefinitely())?;
            std::thread::yield_now();
        }
        self.outcome.wait().as_ref().map_err(failed)?;
        let result = read(&self.buffer.get_mapped_range(..).map_err(failed)?);
        self.buffer.unmap();
        Ok(result)
    }

    /// wgpu panics if it is a poll that finds the device lost.
    fn poll(&self, how: wgpu::PollType) -> Result<(), Error> {
        let polled = catch_unwind(AssertUnwindSafe(|| self.device.poll(how)));
        polled.map_err(|_| failed("the device was lost"))?.map(drop).map_err(failed)
    }
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::Gpu(format!("nothing could be read back from it ({cause})"))
}
