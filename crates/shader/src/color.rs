//! The sRGB transfer function.

/// WGSL for the same functions, and for `LUMINANCE` and `peak`.
pub const COLOR_WGSL: &str = include_str!("wgsl/color.wgsl");

/// Decodes one sRGB channel.
pub fn linear_from_srgb(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { libm::powf((value + 0.055) / 1.055, 2.4) }
}

/// Encodes one channel of linear light.
pub fn srgb_from_linear(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055 }
}
