//! The uniforms of bindings.wgsl.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use motefx_effect::model::{Blend, Flipbook};
use motefx_sim::Geometry;

use super::draw::Draw;
use crate::{Light, Viewpoint};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Frame {
    pub(crate) view_from_world: [[f32; 4]; 4],
    pub(crate) clip_from_view: [[f32; 4]; 4],
    pub(crate) depth_decode: [f32; 4],
    pub(crate) size: [f32; 2],
    pub(crate) pixel_scale: f32,
    pub(crate) perspective: f32,
    pub(crate) light_direction: [f32; 4],
    pub(crate) light_color: [f32; 4],
    pub(crate) ambient: [f32; 4],
}

impl Frame {
    pub(super) fn new(viewpoint: &Viewpoint, light: &Light) -> Self {
        // Solving the projection for the distance gives (x * depth + z) / (y * depth + w). The signs are chosen to
        // make the divisor positive, so that the shader can keep it from reaching zero at an infinite far plane.
        let [_, _, [_, _, z_scale, w_scale], [_, _, z_offset, w_offset]] = viewpoint.clip_from_view;
        let sign = (w_scale * 0.5 - z_scale).signum();
        let toward_light = viewpoint.view() * Vec3::from(light.direction).normalize_or_zero().extend(0.0);
        Self {
            view_from_world: viewpoint.view_from_world,
            clip_from_view: viewpoint.clip_from_view,
            depth_decode: [w_offset, w_scale, -z_offset, -z_scale].map(|term| term * sign),
            size: viewpoint.extent().into(),
            pixel_scale: viewpoint.pixel_scale,
            perspective: f32::from(viewpoint.is_perspective()),
            light_direction: toward_light.into(),
            light_color: Vec3::from(light.color).extend(0.0).into(),
            ambient: Vec3::from(light.ambient).extend(0.0).into(),
        }
    }
}

/// Everything about one draw call. It begins with the call's indirect arguments, and is padded to the 256 bytes
/// that any device can offset a uniform by.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct Call {
    pub(crate) arguments: [u32; 4],
    pub(crate) first_instance: u32,
    pub(crate) count: u32,
    /// Records of an indirect draw that its earlier calls cover.
    pub(crate) skipped: u32,
    pub(crate) capacity: u32,
    pub(crate) indices_per_record: u32,
    pub(crate) records_per_instance: u32,
    pub(crate) first_record: u32,
    pub(crate) last_record: u32,
    pub(crate) first_detail: u32,
    pub(crate) frames: u32,
    pub(crate) stored_frames: u32,
    pub(crate) frame_after_last: u32,
    pub(crate) texture_transform: [[f32; 2]; 2],
    pub(crate) mask_transform: [[f32; 2]; 2],
    pub(crate) normal: [f32; 3],
    pub(crate) intensity: f32,
    pub(crate) pivot: [f32; 2],
    pub(crate) pixels: [f32; 2],
    pub(crate) aspect: f32,
    pub(crate) stretch: f32,
    pub(crate) soft_distance: f32,
    pub(crate) near_fade: f32,
    pub(crate) lighting: f32,
    pub(crate) distortion: f32,
    pub(crate) mask_strength: f32,
    pub(crate) erosion_softness: f32,
    pub(crate) coverage: f32,
    padding: [f32; 23],
}

pub(super) const CALL_BYTES: u64 = size_of::<Call>() as u64;
const _: () = assert!(CALL_BYTES == 256);

impl Call {
    /// The part that every call of a draw shares.
    pub(super) fn shading(draw: &Draw, stored_frames: u32) -> Self {
        let (layer, shading) = (draw.layer(), &draw.shading);
        let material = &layer.material;
        let frames = material.flipbook.as_ref().map_or(1, Flipbook::frame_count);
        Self {
            frames,
            stored_frames,
            frame_after_last: if layer.flipbook_loops { 0 } else { frames - 1 },
            texture_transform: [material.tiling, shading.texture_offset],
            mask_transform: [material.mask.as_ref().map_or([1.0; 2], |mask| mask.tiling), shading.mask_offset],
            normal: shading.normal,
            intensity: shading.intensity,
            pivot: if let Geometry::Billboard { pivot, .. } = layer.geometry { pivot } else { [0.0; 2] },
            pixels: if let Geometry::Sprite { pixels, .. } = layer.geometry { pixels } else { [0.0; 2] },
            aspect: shading.aspect,
            stretch: shading.stretch,
            soft_distance: shading.soft_distance,
            near_fade: shading.near_fade,
            lighting: shading.lighting,
            distortion: shading.distortion,
            mask_strength: shading.mask_strength,
            erosion_softness: shading.erosion_softness,
            coverage: f32::from(material.blend != Blend::Additive),
            ..Self::default()
        }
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
