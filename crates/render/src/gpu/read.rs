//! Brings words back from the device. Playing and drawing never do.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::GpuSimulator;
use crate::error::guarded;
use crate::{Error, resources};

/// Words that are on their way.
#[derive(Debug)]
pub(super) struct Reading {
    device: wgpu::Device,
    buffer: wgpu::Buffer,
    outcome: Arc<OnceLock<Result<(), wgpu::BufferAsyncError>>>,
}

impl Reading {
    pub(super) fn start(simulator: &GpuSimulator, source: &wgpu::Buffer, words: Range<u64>) -> Result<Self, Error> {
        let (device, bytes) = (&simulator.device, 4 * (words.end - words.start));
        guarded(device, || {
            let buffer = resources::buffer(device, "read-back", bytes.max(4), wgpu::BufferUsages::MAP_READ);
            let mut encoder = device.create_command_encoder(&Default::default());
            encoder.copy_buffer_to_buffer(source, 4 * words.start, &buffer, 0, bytes);
            simulator.queue.submit([encoder.finish()]);
            let outcome = Arc::new(OnceLock::new());
            let told = outcome.clone();
            buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(told.set(result)));
            Ok(Self { device: device.clone(), buffer, outcome })
        })
    }

    pub(super) fn has_arrived(&self) -> bool {
        self.device.poll(wgpu::PollType::Poll).is_err() || self.outcome.get().is_some()
    }

    /// Waits, unless they have arrived.
    pub(super) fn finish(self) -> Result<Vec<u32>, Error> {
        let failed = |error: &dyn std::error::Error| Error::Gpu(format!("particles could not be read back ({error})"));
        // One poll may not be enough, since another thread's can take the answer and be slow to hand it over.
        while self.outcome.get().is_none() {
            self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| failed(&error))?;
        }
        self.outcome.wait().as_ref().map_err(|error| failed(error))?;
        Ok(bytemuck::pod_collect_to_vec(&self.buffer.get_mapped_range(..).map_err(|error| failed(&error))?))
    }
}
