//! Pixels as a mipmapped array texture, with a layer for each frame so that none bleeds into another.

use std::sync::LazyLock;

use super::Pixels;
use crate::color::{linear_from_srgb, srgb_byte_from_linear};
use crate::resources;

/// What an image's numbers mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    /// sRGB colour with straight alpha.
    Straight,
    /// sRGB colour that is said to be multiplied by alpha.
    Premultiplied,
    /// Numbers that are not colours.
    Data,
}

/// How an image is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Form {
    pub(crate) content: Content,
    /// Columns and rows.
    pub(crate) grid: [u32; 2],
    pub(crate) frames: u32,
}

impl Form {
    pub(crate) fn whole(content: Content) -> Self {
        Self { content, grid: [1; 2], frames: 1 }
    }
}

/// Colour is stored multiplied by alpha in linear light, so filtering gives clear texels no say in it.
pub(crate) fn upload(device: &wgpu::Device, queue: &wgpu::Queue, pixels: &Pixels, form: Form) -> wgpu::TextureView {
    let limits = device.limits();
    let layers = form.frames.min(limits.max_texture_array_layers);
    let is_color = form.content != Content::Data;
    let mut level = Level::cut(pixels, form, layers);
    if form.content == Content::Straight || form.content == Content::Premultiplied && pixels.is_plainly_straight() {
        level.premultiply();
    }
    while level.width.max(level.height) > limits.max_texture_dimension_2d as usize {
        level = level.halved(is_color);
    }

    let format = if is_color { wgpu::TextureFormat::Rgba8UnormSrgb } else { wgpu::TextureFormat::Rgba8Unorm };
    let size = [level.width as u32, level.height as u32];
    let mut descriptor = resources::texture_descriptor("particle texture", size, format, wgpu::TextureUsages::COPY_DST);
    descriptor.size.depth_or_array_layers = layers;
    descriptor.mip_level_count = descriptor.size.max_mips(descriptor.dimension);
    let texture = device.create_texture(&descriptor);
    for mip in 0..descriptor.mip_level_count {
        if mip > 0 {
            level = level.halved(is_color);
        }
        resources::write_level(queue, &texture, mip, &level.rgba);
    }
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}

/// Tables between sRGB bytes and light in 16 bits.
struct Transfer {
    light: [u32; 256],
    srgb: Vec<u8>,
}

static TRANSFER: LazyLock<Transfer> = LazyLock::new(|| Transfer {
    light: std::array::from_fn(|byte| (linear_from_srgb(byte as f32 / 255.0) * 65535.0 + 0.5) as u32),
    srgb: (0..=u16::MAX).map(|light| srgb_byte_from_linear(f32::from(light) / 65535.0)).collect(),
});

/// One mip level of every frame, one frame after another.
struct Level {
    width: usize,
    height: usize,
    rgba: Vec<u8>,
}

impl Level {
    fn cut(pixels: &Pixels, form: Form, layers: u32) -> Self {
        let [sheet_width, sheet_height] = pixels.size.map(|side| side as usize);
        let [columns, rows] = form.grid.map(|cells| cells as usize);
        let (width, height) = ((sheet_width / columns).max(1), (sheet_height / rows).max(1));
        let mut rgba = Vec::with_capacity(width * height * layers as usize * 4);
        for layer in 0..layers {
            let cell = (layer * form.frames).div_ceil(layers) as usize;
            let (left, top) = (cell % columns * sheet_width / columns, cell / columns * sheet_height / rows);
            for y in top..top + height {
                rgba.extend_from_slice(&pixels.rgba[(y * sheet_width + left) * 4..][..width * 4]);
            }
        }
        Self { width, height, rgba }
    }

    fn premultiply(&mut self) {
        let (light, srgb) = (&TRANSFER.light, TRANSFER.srgb.as_slice());
        for texel in self.rgba.as_chunks_mut::<4>().0 {
            let [red, green, blue, alpha] = *texel;
            let scaled = |channel: u8| srgb[((light[channel as usize] * alpha as u32 + 127) / 255) as usize];
            *texel = [scaled(red), scaled(green), scaled(blue), alpha];
        }
    }

    /// Averages by area, so that an odd side neither loses its last texel nor shifts.
    fn halved(&self, is_color: bool) -> Self {
        let (across, down) = (footprints(self.width), footprints(self.height));
        let identity = std::array::from_fn(|byte| byte as u32 * 257);
        let (light, srgb) = (if is_color { &TRANSFER.light } else { &identity }, TRANSFER.srgb.as_slice());
        let plain = |sum: f32| (sum / 257.0 + 0.5) as u8;
        let encoded = |sum: f32| if is_color { srgb[(sum + 0.5) as u16 as usize] } else { plain(sum) };
        let mut rgba = Vec::with_capacity(self.rgba.len() / 4);
        for frame in self.rgba.as_chunks::<4>().0.chunks_exact(self.width * self.height) {
            for rows in &down {
                for columns in &across {
                    let mut sum = [0.0; 4];
                    for &(y, tall) in rows {
                        for &(x, wide) in columns {
                            let (texel, weight) = (frame[y * self.width + x], tall * wide);
                            sum[0] += light[texel[0] as usize] as f32 * weight;
                            sum[1] += light[texel[1] as usize] as f32 * weight;
                            sum[2] += light[texel[2] as usize] as f32 * weight;
                            sum[3] += identity[texel[3] as usize] as f32 * weight;
                        }
                    }
                    rgba.extend_from_slice(&[encoded(sum[0]), encoded(sum[1]), encoded(sum[2]), plain(sum[3])]);
                }
            }
        }
        Self { width: across.len(), height: down.len(), rgba }
    }
}

/// For each texel of a halved side: the texels that it covers, and their shares.
fn footprints(side: usize) -> Vec<Vec<(usize, f32)>> {
    let half = (side / 2).max(1);
    let footprint = |index: usize| {
        let (start, end) = (index * side, (index + 1) * side);
        let share = |texel: usize| (end.min((texel + 1) * half) - start.max(texel * half)) as f32 / side as f32;
        (start / half..end.div_ceil(half)).map(|texel| (texel, share(texel))).collect()
    };
    (0..half).map(footprint).collect()
}
