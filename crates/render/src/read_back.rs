//! Waits for a buffer's bytes to come back from the device.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use crate::Error;

/// A `MAP_READ` buffer whose bytes are on their way.
#[derive(Debug)]
pub(crate) struct ReadBack {
    device: wgpu::Device,
    buffer: wgpu::Buffer,
    outcome: Arc<OnceLock<Mapped>>,
}

type Mapped = Result<(), wgpu::BufferAsyncError>;

/// Gives an outcome even if it is never called. When configuring a surface fails, as it does if another thread
/// submits meanwhile, wgpu drops the callbacks of the buffers that it has just mapped.
struct Callback(Arc<OnceLock<Mapped>>);

impl Callback {
    fn call(self, result: Mapped) {
        self.0.get_or_init(|| result);
    }
}

impl Drop for Callback {
    fn drop(&mut self) {
        // A buffer that is not mapped after all gives an error when it is read.
        self.0.get_or_init(|| Ok(()));
    }
}

impl ReadBack {
    /// Asks for the buffer as the work that is already submitted leaves it.
    pub(crate) fn start(device: &wgpu::Device, buffer: &wgpu::Buffer) -> Self {
        let outcome = Arc::new(OnceLock::new());
        let callback = Callback(outcome.clone());
        buffer.map_async(wgpu::MapMode::Read, .., move |result| callback.call(result));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_callback_that_is_dropped_ends_the_wait_and_one_that_is_called_keeps_its_error() {
        let [dropped, called] = [Arc::default(), Arc::default()];
        drop(Callback(Arc::clone(&dropped)));
        Callback(Arc::clone(&called)).call(Err(wgpu::BufferAsyncError));
        assert_eq!((dropped.get(), called.get()), (Some(&Ok(())), Some(&Err(wgpu::BufferAsyncError))));
    }
}
