//! Draws whose counts stay on the device.

use std::mem::offset_of;
use std::ops::Range;

use super::draw::Place;
use super::uniforms::{CALL_BYTES, Call};
use super::variant::constants;
use crate::resources;

pub(crate) fn source() -> String {
    let bytes = [
        ("CALL_WORDS", size_of::<Call>()),
        ("ARGUMENTS", offset_of!(Call, arguments)),
        ("COUNT", offset_of!(Call, count)),
        ("SOURCE", offset_of!(Call, source)),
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
    layout: wgpu::BindGroupLayout,
}

impl Arguments {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        let module = resources::shader(device, "draw arguments", &source());
        let pipeline = resources::compute_pipeline(device, "draw arguments", &module, None);
        Self { layout: pipeline.get_bind_group_layout(0), pipeline }
    }

    /// The work that reads each live count into its call in `calls`, and makes arguments of it.
    pub(super) fn fill(&self, device: &wgpu::Device, calls: &wgpu::Buffer, sources: &Sources) -> Filling {
        let dispatch = |(counts, span): &(wgpu::Buffer, Range<u64>)| {
            let (offset, size) = (span.start * CALL_BYTES, wgpu::BufferSize::new((span.end - span.start) * CALL_BYTES));
            let used = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: calls, offset, size });
            let group = resources::group(device, &self.layout, [used, counts.as_entire_binding()]);
            (group, (span.end - span.start).div_ceil(64) as u32)
        };
        Filling { pipeline: self.pipeline.clone(), dispatches: sources.0.iter().map(dispatch).collect() }
    }
}

/// It is not recorded yet, so that it can join the simulation's pass.
#[derive(Debug)]
pub(crate) struct Filling {
    pipeline: wgpu::ComputePipeline,
    /// Each with its count of workgroups.
    dispatches: Vec<(wgpu::BindGroup, u32)>,
}

impl Filling {
    pub(crate) fn record(&self, pass: &mut wgpu::ComputePass) {
        pass.set_pipeline(&self.pipeline);
        for (group, workgroups) in &self.dispatches {
            pass.set_bind_group(0, group, &[]);
            pass.dispatch_workgroups(*workgroups, 1, 1);
        }
    }
}

/// The buffers that hold a frame's live counts, each with the calls from the first that reads it to the last.
#[derive(Default)]
pub(super) struct Sources(Vec<(wgpu::Buffer, Range<u64>)>);

impl Sources {
    /// Tells each call where its count is, if that is on the device.
    pub(super) fn assign<'a>(calls: &mut [Call], counts: impl Iterator<Item = Option<&'a Place>>) -> Self {
        let mut sources = Vec::<(wgpu::Buffer, Range<u64>)>::new();
        for ((index, call), live) in (0..).zip(calls).zip(counts) {
            let Some(live) = live else { continue };
            let place = sources.iter().rposition(|(buffer, _)| *buffer == live.buffer).unwrap_or_else(|| {
                sources.push((live.buffer.clone(), index..index));
                sources.len() - 1
            });
            (call.source, call.count, sources[place].1.end) = (place as u32 + 1, live.first, index + 1);
        }
        Self(sources)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
