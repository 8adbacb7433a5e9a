//! The sRGB transfer function.

pub(crate) use motefx_shader::{COLOR_WGSL as WGSL, linear_from_srgb};

pub(crate) fn srgb_byte_from_linear(light: f32) -> u8 {
    (motefx_shader::srgb_from_linear(light) * 255.0 + 0.5) as u8
}
