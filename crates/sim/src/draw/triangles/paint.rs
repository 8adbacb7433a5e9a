//! Colours and texture coordinates: as much of a material as vertices can carry.

use std::sync::LazyLock;

use glam::{Vec3, Vec4};
use motefx_shader::{DetailRow, Feature, linear_from_srgb};

use super::{Lens, Vertex};
use crate::{Batch, Detail, Layer, Particle, Shading};

/// A gradient map cannot follow the texture's brightness here, so its colour at this brightness tints all of it.
const TYPICAL_BRIGHTNESS: f32 = 0.6;

/// Linear light at every 256th step of a 16-bit sRGB channel. A straight line between two is right to 0.00001.
static LIGHT: LazyLock<[f32; 257]> =
    LazyLock::new(|| std::array::from_fn(|step| linear_from_srgb(step as f32 * 256.0 / 65535.0)));

/// What is the same for every vertex of a batch.
pub(super) struct Paint<'a> {
    pub lens: &'a Lens,
    /// Whether the triangles stand for those of the shaders, which know more of what a texel gives.
    pub is_shaded: bool,
    layer: &'a Layer,
    shading: &'a Shading,
    light: &'a [f32; 257],
    tint: [f32; 3],
    corner_tints: Option<[Vec4; 4]>,
    /// The flipbook's columns and rows.
    grid: [u32; 2],
    frames: u32,
    is_cropped: bool,
    is_transposed: bool,
}

/// What is the same for every vertex of a record.
#[derive(Clone, Copy)]
pub(super) struct Style {
    color: [f32; 4],
    /// The flipbook's column and row.
    cell: [u32; 2],
    texture_offset: [f32; 2],
    /// What U and V are multiplied by, and what is then added.
    region: Vec4,
}

/// A row of a record's details, or one that is `further` on.
pub(super) fn row(details: &[Detail], row: DetailRow, further: usize) -> Vec4 {
    Vec4::from_slice(&bytemuck::cast_slice(details)[row.float() + 4 * further..])
}

impl<'a> Paint<'a> {
    pub fn new(batch: &'a Batch, extra_rows: &[[f32; 4]], lens: &'a Lens) -> Self {
        let (layer, shading) = (batch.layer(), &batch.shading);
        let flipbook = layer.material.flipbook.as_ref().filter(|_| layer.texture.is_some());
        let map = layer.material.gradient_map.as_ref().filter(|_| layer.geometry.has_area());
        let [red, green, blue, _] = map.map_or([1.0; 4], |map| map.gradient.min.sample(TYPICAL_BRIGHTNESS));
        Self {
            lens,
            is_shaded: false,
            layer,
            shading,
            light: &LIGHT,
            tint: [red, green, blue].map(|channel| linear_from_srgb(channel.clamp(0.0, 1.0)) * shading.intensity),
            corner_tints: layer.shader.corner_tints(extra_rows).map(|corners| corners.map(Vec4::from)),
            grid: flipbook.map_or([1; 2], |flipbook| [flipbook.columns, flipbook.rows]),
            frames: flipbook.map_or(1, |flipbook| flipbook.frame_count()),
            is_cropped: layer.shader.variant.has(Feature::Cropped),
            is_transposed: layer.shader.variant.has(Feature::Transposed),
        }
    }

    /// A sampler repeats the whole image, so one cell of several cannot.
    pub fn repeats(&self) -> [bool; 2] {
        [0, 1].map(|axis| self.layer.repeats[axis] && self.grid[axis] == 1)
    }

    /// The whole frame that a particle's `frame` is in.
    pub fn frame_number(&self, place: u16) -> u32 {
        // Just under one step more, so that a whole frame that was rounded down is still that frame.
        ((f32::from(place) + 0.98) / 65536.0 * self.frames as f32) as u32
    }

    /// The part of the texture that the record with these details shows.
    pub fn region(&self, details: &[Detail]) -> Vec4 {
        if self.is_cropped { row(details, DetailRow::Region, 0) } else { Vec4::new(1.0, 1.0, 0.0, 0.0) }
    }

    pub fn particle_style(&self, particle: &Particle, details: &[Detail]) -> Style {
        let style = self.style(particle.color, particle.life, self.frame_number(particle.frame), self.region(details));
        let own = self.shading.particle_scroll * f32::from(particle.random) / 65535.0;
        let [u, v] = style.texture_offset;
        Style { texture_offset: [u + own.max(0.0), v - own.min(0.0)], ..style }
    }

    pub fn style(&self, color: [u16; 4], life: u16, frame: u32, region: Vec4) -> Style {
        let [red, green, blue] = [0, 1, 2].map(|channel| {
            let (step, share) = (usize::from(color[channel] >> 8), f32::from(color[channel] & 0xff) / 256.0);
            (self.light[step] + (self.light[step + 1] - self.light[step]) * share) * self.tint[channel]
        });
        // Erosion and a dissolve become fades, so that a particle that relies on them does not vanish all at once.
        let material = &self.layer.material;
        let curves =
            [material.erosion.as_ref().map(|own| &own.curve), material.dissolve.as_ref().map(|own| &own.curve)];
        let curves = curves.into_iter().flatten().filter(|_| self.layer.geometry.has_area());
        let left: f32 =
            curves.map(|curve| 1.0 - curve.min.sample(f32::from(life) / 65535.0)[0].clamp(0.0, 1.0)).product();
        let frame = frame.min(self.frames - 1);
        Style {
            color: [red, green, blue, f32::from(color[3]) / 65535.0 * left],
            cell: [frame % self.grid[0], frame / self.grid[0]],
            texture_offset: [0, 1].map(|axis| self.shading.texture_offset[axis] + self.layer.material.offset[axis]),
            region,
        }
    }

    #[inline]
    pub fn vertex(&self, position: Vec3, uv: [f32; 2], style: &Style) -> Vertex {
        let mut color = style.color;
        if let Some([top_left, top_right, bottom_left, bottom_right]) = self.corner_tints {
            let [u, v] = uv.map(|along| along.clamp(0.0, 1.0));
            color = (Vec4::from(color) * top_left.lerp(top_right, u).lerp(bottom_left.lerp(bottom_right, u), v)).into();
        }
        if self.shading.near_fade > 0.0 {
            color[3] *= (self.lens.range(position) / self.shading.near_fade).clamp(0.0, 1.0);
        }
        let [u, v] = if self.is_transposed { [uv[1], uv[0]] } else { uv };
        let uv = [u * style.region.x + style.region.z, v * style.region.y + style.region.w];
        Vertex { position: position.into(), uv: [0, 1].map(|axis| self.place(axis, uv[axis], style)), color }
    }

    #[inline]
    fn place(&self, axis: usize, along: f32, style: &Style) -> f32 {
        let tiled = along * self.layer.material.tiling[axis] + style.texture_offset[axis];
        if self.grid[axis] == 1 {
            return tiled;
        }
        // What would leave its cell shows all of it instead, and a long strip runs to and fro within it.
        let within = if self.layer.repeats[axis] { 1.0 - (along.abs() % 2.0 - 1.0).abs() } else { tiled };
        (style.cell[axis] as f32 + within) / self.grid[axis] as f32
    }
}
