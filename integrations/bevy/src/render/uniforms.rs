//! The uniforms of engine.wgsl.

use bevy::pbr::{DistanceFog, FogFalloff};
use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};
use motefx_sim::DrawData;
use motefx_sim::motefx_shader::MOST_ROWS;

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Scene {
    pub(super) view_from_world: [f32; 16],
    pub(super) clip_from_view: [f32; 16],
    pub(super) size: [f32; 2],
    pub(super) pixel_scale: f32,
    pub(super) perspective: f32,
    pub(super) light_direction: [f32; 4],
    pub(super) light_color: [f32; 4],
    pub(super) ambient: [f32; 4],
    pub(super) fog: Fog,
}

/// Each of Bevy's falloffs sets some of these, and the rest stay 0.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Fog {
    color: [f32; 4],
    extinction: [f32; 3],
    squared: f32,
    inscattering: [f32; 3],
    linear_start: f32,
    linear_slope: f32,
    padding: [f32; 3],
}

impl Fog {
    pub(super) fn new(fog: &DistanceFog) -> Self {
        let clear = Self { color: fog.color.to_linear().to_f32_array(), ..default() };
        let even = |density| Self { extinction: [density; 3], inscattering: [density; 3], ..clear };
        match fog.falloff {
            FogFalloff::Linear { start, end } => {
                Self { linear_start: start, linear_slope: 1.0 / (end - start), ..clear }
            }
            FogFalloff::Exponential { density } => even(density),
            FogFalloff::ExponentialSquared { density } => Self { squared: 1.0, ..even(density) },
            FogFalloff::Atmospheric { extinction, inscattering } => {
                Self { extinction: extinction.into(), inscattering: inscattering.into(), ..clear }
            }
        }
    }

    pub(super) fn is_visible(&self) -> bool {
        self.color[3] > 0.0
    }
}

/// The greatest size of a `Batch`: its first record and first detail in one row, and then its shading.
pub(super) const BATCH_BYTES: usize = 16 * (1 + MOST_ROWS);

/// Lays out each batch's uniform, and notes where it begins.
pub(super) fn write_batches(data: &DrawData, bytes: &mut Vec<u8>, offsets: &mut Vec<u32>) {
    bytes.clear();
    offsets.clear();
    for batch in data.batches() {
        offsets.push(bytes.len() as u32);
        bytes.extend_from_slice(bytemuck::bytes_of(&[batch.records.start, batch.first_detail.unwrap_or(0), 0, 0]));
        bytes.extend_from_slice(bytemuck::bytes_of(&batch.shading));
        bytes.extend_from_slice(bytemuck::cast_slice(data.extra_rows(batch)));
        // Any device can offset a uniform by a multiple of 256 bytes.
        bytes.resize(bytes.len().next_multiple_of(256), 0);
    }
    // The last one is bound at the greatest size too.
    bytes.resize(bytes.len() + BATCH_BYTES, 0);
}
