//! Colours that particles take from an image or a mesh.

use std::sync::Arc;

use glam::Vec4;
use motefx_effect::Stencil;

use super::common::pick;
use crate::modules::prelude::*;

/// Each lane's sRGB colour, with straight alpha.
pub type Colors<S> = [F<S>; 4];

pub fn set_color<S: Simd>(colors: &mut Colors<S>, lane: usize, color: Vec4) {
    [colors[0][lane], colors[1][lane], colors[2][lane], colors[3][lane]] = color.into();
}

pub fn unpack(color: [u8; 4]) -> Vec4 {
    Vec4::from(color.map(f32::from)) / 255.0
}

/// A colour in linear light, as the sRGB numbers that particles have.
pub fn to_srgb([red, green, blue, alpha]: [f32; 4]) -> Vec4 {
    let encode =
        |light: f32| if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055 };
    Vec4::new(encode(red), encode(green), encode(blue), alpha)
}

/// An image that repeats over a mesh. With none, it is white.
#[derive(Clone, Debug)]
pub struct Texture(pub Option<Arc<Stencil>>);

impl Texture {
    pub fn at(&self, uv: [f32; 2]) -> Vec4 {
        let Some(image) = &self.0 else { return Vec4::ONE };
        // The far edge of the first copy belongs to it, as a vertex there expects.
        let repeated = uv.map(|along| if along == 1.0 { along } else { along - along.floor() });
        let [width, height] = image.size().map(|side| side as usize);
        unpack(image.colors()[pick(repeated[1], height) * width + pick(repeated[0], width)])
    }
}

#[cfg(feature = "gpu")]
impl Uniform for Texture {
    fn write(&self, name: &'static str, _: &Scene<'_>, out: &mut Writer<'_>) {
        let (colors, [width, height]) = self.0.as_ref().map_or((&[][..], [0; 2]), |own| (own.colors(), own.size()));
        let rows = colors.chunks(4).map(|four| std::array::from_fn(|at| u32::from_le_bytes(four[at % four.len()])));
        let [first, _] = out.table(colors.len().div_ceil(4), rows);
        out.record(name, "MeshTexture", |out| out.whole("first", first).whole("width", width).whole("height", height));
        out.once(
            "fn texture_color(own: MeshTexture, uv: vec2f) -> vec4f {
                if own.width == 0u {
                    return vec4f(1.0);
                }
                let repeated = select(fract(uv), uv, uv == vec2f(1.0));
                let pixel = pick(repeated.y, own.height) * own.width + pick(repeated.x, own.width);
                let four = tables[own.first + pixel / 4u];
                return unpack4x8unorm(four[pixel % 4u]);
            }",
        );
    }
}
