//! Records that are on the device, whoever put them there, and how they are cut to fit its bindings.

use std::ops::Range;
use std::sync::Arc;

use motefx_shader::STRIP_LOOKAHEAD;
use motefx_sim::{Detail, DrawData, Geometry, Layer, Particle, Program, Shading, StripPoint};

use crate::{Error, resources};

pub(crate) const RECORD_BYTES: u64 = 32;
const _: () = assert!(size_of::<Particle>() == 32 && size_of::<Detail>() == 32 && size_of::<StripPoint>() == 32);

/// DX12 cannot view more of a buffer than this, whatever limit is reported.
pub(crate) const LARGEST_BINDING: u64 = 1 << 29;

/// A place in a buffer, counted in its elements.
#[derive(Clone)]
pub(crate) struct Place {
    pub(crate) buffer: wgpu::Buffer,
    pub(crate) first: u32,
}

/// One entry of a draw list.
pub(crate) struct Draw<'a> {
    pub(crate) program: &'a Arc<Program>,
    pub(crate) layer_index: usize,
    pub(crate) shading: Shading,
    pub(crate) extra_rows: &'a [[f32; 4]],
    /// Strip points for a strip, and otherwise particles, in a `STORAGE` buffer of any size.
    pub(crate) records: Place,
    /// The details of each record, likewise.
    pub(crate) details: Option<Place>,
    /// How many records there are, or with `live` the most that there can be.
    pub(crate) count: u32,
    /// A `u32` in a `STORAGE` buffer that says how many to draw, as the simulation leaves it.
    /// The draw is then indirect.
    pub(crate) live: Option<Place>,
}

impl Draw<'_> {
    pub(crate) fn layer(&self) -> &Layer {
        &self.program.layers()[self.layer_index]
    }

    pub(crate) fn is_solid(&self) -> bool {
        self.layer().shader.variant.state().writes_depth
    }

    pub(crate) fn reads_depth(&self) -> bool {
        self.layer().shader.variant.state().reads_scene_depth
    }
}

/// The part of a buffer that a call binds.
#[derive(Clone, PartialEq)]
pub(super) struct Window {
    buffer: wgpu::Buffer,
    records: Range<u64>,
}

impl Window {
    pub(super) fn binding(&self) -> wgpu::BindingResource<'_> {
        let size = wgpu::BufferSize::new(u64::from(self.len()) * RECORD_BYTES);
        let offset = self.records.start * RECORD_BYTES;
        wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.buffer, offset, size })
    }

    pub(super) fn len(&self) -> u32 {
        (self.records.end - self.records.start) as u32
    }
}

/// Cuts draws into pieces that one binding can hold. Lengths are in records.
#[derive(Clone, Copy)]
pub(super) struct Splitter {
    binding: u64,
    alignment: u64,
}

impl Splitter {
    /// Records either side of a piece that its joins may read.
    const MARGIN: u64 = STRIP_LOOKAHEAD as u64 + 1;

    pub(super) fn new(limits: &wgpu::Limits) -> Self {
        Self {
            binding: limits.max_storage_buffer_binding_size.min(LARGEST_BINDING) / RECORD_BYTES,
            alignment: u64::from(limits.min_storage_buffer_offset_alignment).div_ceil(RECORD_BYTES),
        }
    }

    /// `stride` is the most elements of a buffer that one record takes.
    pub(super) fn pieces(self, count: u32, stride: u32) -> impl Iterator<Item = Range<u32>> {
        let room = self.binding.saturating_sub(self.alignment) / u64::from(stride);
        let longest = room.saturating_sub(2 * Self::MARGIN).max(1) as u32;
        (0..count).step_by(longest as usize).map(move |start| start..count.min(start.saturating_add(longest)))
    }

    /// What to bind for the piece that starts `skipped` records after `place`, and where in it the piece starts.
    pub(super) fn window(self, place: &Place, skipped: u32, stride: u32) -> (Window, u32) {
        let first = u64::from(place.first) + u64::from(skipped) * u64::from(stride);
        let held = place.buffer.size() / RECORD_BYTES;
        // Binding the whole buffer where it fits lets every draw share one group.
        let earliest = if held <= self.binding { 0 } else { first.saturating_sub(Self::MARGIN * u64::from(stride)) };
        let start = earliest / self.alignment * self.alignment;
        (
            Window { buffer: place.buffer.clone(), records: start..held.min(start + self.binding) },
            (first - start) as u32,
        )
    }
}

/// The buffers that the CPU simulator's records are copied to.
#[derive(Default)]
pub(super) struct Uploads {
    particles: Option<wgpu::Buffer>,
    details: Option<wgpu::Buffer>,
    strip_points: Option<wgpu::Buffer>,
}

impl Uploads {
    pub(super) fn upload<'a>(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        data: &'a DrawData,
    ) -> Result<Vec<Draw<'a>>, Error> {
        let write = |slot, bytes| write_growing(device, queue, slot, bytes, wgpu::BufferUsages::STORAGE);
        let particles = write(&mut self.particles, bytemuck::cast_slice(data.particles()))?;
        let details = write(&mut self.details, bytemuck::cast_slice(data.details()))?;
        let strip_points = write(&mut self.strip_points, bytemuck::cast_slice(data.strip_points()))?;
        let draws = data.batches().iter().map(|batch| {
            let is_strip = matches!(batch.layer().geometry, Geometry::Strip { .. });
            let buffer = if is_strip { &strip_points } else { &particles };
            Draw {
                program: &batch.program,
                layer_index: batch.layer_index,
                shading: batch.shading,
                extra_rows: data.extra_rows(batch),
                records: Place { buffer: buffer.clone(), first: batch.records.start },
                details: batch.first_detail.map(|first| Place { buffer: details.clone(), first }),
                count: batch.records.len() as u32,
                live: None,
            }
        });
        Ok(draws.collect())
    }
}

/// Writes `bytes` to the buffer in `slot`, which is replaced if it is too small.
pub(super) fn write_growing(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    slot: &mut Option<wgpu::Buffer>,
    bytes: &[u8],
    usage: wgpu::BufferUsages,
) -> Result<wgpu::Buffer, Error> {
    let needed = bytes.len() as u64;
    let buffer = match slot {
        Some(buffer) if buffer.size() >= needed => buffer,
        _ => {
            let limit = device.limits().max_buffer_size / RECORD_BYTES * RECORD_BYTES;
            if needed > limit {
                return Err(Error::Gpu(format!(
                    "the frame needs a buffer of {needed} bytes, and its limit is {limit}"
                )));
            }
            let size = (needed + needed / 2).max(1).next_multiple_of(1 << 14).min(limit);
            slot.insert(resources::buffer(device, "particle data", size, usage))
        }
    };
    if needed > 0 {
        queue.write_buffer(buffer, 0, bytes);
    }
    Ok(buffer.clone())
}
