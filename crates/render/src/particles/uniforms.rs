//! The uniforms of the particle shaders.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use motefx_shader::{MOST_ROWS, Shading};

use crate::{Light, Viewpoint};

/// The shaders' `View`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct View {
    pub(crate) view_from_world: [[f32; 4]; 4],
    pub(crate) clip_from_view: [[f32; 4]; 4],
    pub(crate) size: [f32; 2],
    pub(crate) pixel_scale: f32,
    pub(crate) perspective: f32,
    pub(crate) light_direction: [f32; 4],
    pub(crate) light_color: [f32; 4],
    pub(crate) ambient: [f32; 4],
}

impl View {
    pub(super) fn new(viewpoint: &Viewpoint, light: &Light) -> Self {
        let toward_light = viewpoint.view() * Vec3::from(light.direction).normalize_or_zero().extend(0.0);
        Self {
            view_from_world: viewpoint.view_from_world,
            clip_from_view: viewpoint.clip_from_view,
            size: viewpoint.extent().into(),
            pixel_scale: viewpoint.pixel_scale,
            perspective: f32::from(viewpoint.is_perspective()),
            light_direction: toward_light.into(),
            light_color: Vec3::from(light.color).extend(0.0).into(),
            ambient: Vec3::from(light.ambient).extend(0.0).into(),
        }
    }
}

/// The shaders' `Batch`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Batch {
    pub(crate) first_record: u32,
    pub(crate) first_detail: u32,
    pub(crate) has_scene_depth: u32,
    padding: u32,
    pub(crate) shading: Shading,
}

/// The most that a layered material's `Batch` takes.
pub(super) const LAYERED_BYTES: usize = 16 * (1 + MOST_ROWS);
const _: () = assert!(size_of::<Batch>() == 9 * 16, "engine.wgsl has this size");

impl Batch {
    /// Adds it to `bytes` with its extra rows, and returns where it begins.
    pub(super) fn add_with_rows(&self, rows: &[[f32; 4]], bytes: &mut Vec<u8>) -> u32 {
        let start = bytes.len().next_multiple_of(256);
        bytes.resize(start, 0);
        bytes.extend_from_slice(bytemuck::bytes_of(self));
        bytes.extend_from_slice(bytemuck::cast_slice(rows));
        start as u32
    }
}

/// Everything about one draw call. It is padded to a multiple of the 256 bytes that any device can offset a uniform by.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Call {
    pub(crate) batch: Batch,
    /// With the next, the arguments of an indirect draw.
    pub(crate) arguments: [u32; 4],
    pub(crate) first_instance: u32,
    pub(crate) count: u32,
    /// Records of an indirect draw that its earlier calls cover.
    pub(crate) skipped: u32,
    pub(crate) capacity: u32,
    pub(crate) indices_per_record: u32,
    pub(crate) records_per_instance: u32,
    /// Which buffer an indirect draw's count is in, from 1.
    pub(crate) source: u32,
    padding: [u8; USED_BYTES.next_multiple_of(256) - USED_BYTES],
}

const USED_BYTES: usize = size_of::<Batch>() + 11 * size_of::<u32>();
pub(super) const CALL_BYTES: u64 = size_of::<Call>() as u64;
const _: () = assert!(CALL_BYTES.is_multiple_of(256));

impl Call {
    /// The part that every call of a draw shares.
    pub(super) fn new(shading: Shading, indices_per_record: u32, has_scene_depth: bool) -> Self {
        let batch = Batch { shading, has_scene_depth: has_scene_depth.into(), ..Batch::zeroed() };
        Self { batch, indices_per_record, ..Self::zeroed() }
    }

    /// Makes it draw a piece of its draw. Returns the counts of indices and instances, unless it is indirect.
    pub(super) fn cover(&mut self, piece: &Range<u32>, most_per_instance: u32, indirect: bool) -> Option<[u32; 2]> {
        self.capacity = piece.end - piece.start;
        self.count = self.capacity;
        if indirect {
            (self.skipped, self.records_per_instance) = (piece.start, most_per_instance);
            return None;
        }
        // Even instances leave almost nothing over in the last one.
        let instances = self.count.div_ceil(most_per_instance);
        self.records_per_instance = self.count.div_ceil(instances);
        Some([self.records_per_instance * self.indices_per_record, instances])
    }
}
