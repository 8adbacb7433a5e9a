//! Draws whose counts stay on the device.

use std::mem::offset_of;

use super::draw::Place;
use super::uniforms::{CALL_BYTES, Call};
use super::variant::constants;
use crate::resources;

pub(crate) fn source() -> String {
    let bytes = [
        ("CALL_WORDS", size_of::<Call>()),
        ("ARGUMENTS", offset_of!(Call, arguments)),
        ("COUNT", offset_of!(Call, count)),
        ("SKIPPED", offset_of!(Call, skipped)),
        ("CAPACITY", offset_of!(Call, capacity)),
        ("INDICES_PER_RECORD", offset_of!(Call, indices_per_record)),
        ("RECORDS_PER_INSTANCE", offset_of!(Call, records_per_instance)),
    ];
    constants(bytes.map(|(name, bytes)| (name, bytes as u32 / 4))) + include_str!("arguments.wgsl")
}

/// Works out the arguments of indirect calls.
#[derive(Clone, Debug)]
pub(super) struct Arguments {
    pipeline: wgpu::ComputePipeline,
}

impl Arguments {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        let module = resources::shader(device, "draw arguments", &source());
        let pipeline = resources::compute_pipeline(device, "draw arguments", &module, None);
        Self { pipeline }
    }

    /// Copies each live count to its call in `calls`, and makes arguments of it. `counts` has an entry for each call.
    pub(super) fn fill(
        &self,
        device: &wgpu::Device,
        calls: &wgpu::Buffer,
        counts: &[Option<&Place>],
        timestamps: Option<&wgpu::QuerySet>,
    ) -> wgpu::CommandBuffer {
        let mut encoder = device.create_command_encoder(&Default::default());
        for (call, live) in (0..).zip(counts) {
            if let Some(live) = live {
                let destination = call * CALL_BYTES + offset_of!(Call, count) as u64;
                encoder.copy_buffer_to_buffer(&live.buffer, u64::from(live.first) * 4, calls, destination, 4);
            }
        }
        let size = wgpu::BufferSize::new(counts.len() as u64 * CALL_BYTES);
        let used = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: calls, offset: 0, size });
        let group = resources::group(device, &self.pipeline.get_bind_group_layout(0), [used]);
        let mut pass = resources::compute_pass(&mut encoder, timestamps, 2);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(counts.len().div_ceil(64) as u32, 1, 1);
        drop(pass);
        encoder.finish()
    }
}
