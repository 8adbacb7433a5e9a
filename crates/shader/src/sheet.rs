//! An image as the shaders read it: a mipmapped array, with a layer for each frame so that none bleeds into another.

use std::sync::LazyLock;

use crate::{linear_from_srgb, srgb_from_linear};

/// What an image's numbers mean.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// sRGB colour with straight alpha.
    Straight = 0,
    /// sRGB colour that is said to be multiplied by alpha.
    Premultiplied = 1,
    /// Numbers that are not colours.
    Data = 2,
}

/// How an image is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Form {
    /// What its numbers mean. Store colour in an sRGB format, and data in a plain one.
    pub content: Content,
    /// Its columns and rows of frames.
    pub grid: [u32; 2],
    /// How many of the cells are used, row by row from the top left.
    pub frames: u32,
}

impl Form {
    /// An image of one frame.
    pub fn whole(content: Content) -> Self {
        Self { content, grid: [1; 2], frames: 1 }
    }
}

/// Tables between sRGB bytes and light in 16 bits.
struct Transfer {
    light: [u32; 256],
    srgb: Vec<u8>,
}

static TRANSFER: LazyLock<Transfer> = LazyLock::new(|| Transfer {
    light: std::array::from_fn(|byte| (linear_from_srgb(byte as f32 / 255.0) * 65535.0 + 0.5) as u32),
    srgb: (0..=u16::MAX).map(|light| (srgb_from_linear(f32::from(light) / 65535.0) * 255.0 + 0.5) as u8).collect(),
});

/// One mipmap level of an array texture. Colour is multiplied by alpha in linear light, so that filtering gives clear
/// texels no say in it.
#[derive(Clone, Debug)]
pub struct Level {
    width: usize,
    height: usize,
    is_color: bool,
    rgba: Vec<u8>,
}

impl Level {
    /// The largest level of an image that is given as rows of 8-bit RGBA from the top, or `None` if it is empty or
    /// `rgba` is not of that size. Frames are skipped evenly to fit in `most_layers`, and halved to fit in `most_side`.
    pub fn new(size: [u32; 2], rgba: &[u8], form: Form, most_layers: u32, most_side: u32) -> Option<Self> {
        let size = size.map(|side| side as usize);
        if rgba.is_empty() || size[0].checked_mul(size[1])?.checked_mul(4)? != rgba.len() {
            return None;
        }
        let mut level = Self::cut(size, rgba, form, form.frames.min(most_layers).max(1));
        if form.content == Content::Straight
            || form.content == Content::Premultiplied && is_plainly_straight(size, rgba)
        {
            level.premultiply();
        }
        while level.width.max(level.height) > most_side.max(1) as usize {
            level = level.halved()?;
        }
        Some(level)
    }

    /// The width and height of a frame, and the number of layers.
    pub fn size(&self) -> [u32; 3] {
        [self.width, self.height, self.rgba.len() / (4 * self.width * self.height)].map(|side| side as u32)
    }

    /// Rows of 8-bit RGBA from the top, one layer after another.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    fn cut([sheet_width, sheet_height]: [usize; 2], sheet: &[u8], form: Form, layers: u32) -> Self {
        let [columns, rows] = form.grid.map(|cells| cells as usize);
        let (width, height) = ((sheet_width / columns).max(1), (sheet_height / rows).max(1));
        let mut rgba = Vec::with_capacity(width * height * layers as usize * 4);
        for layer in 0..layers {
            let cell = (layer * form.frames).div_ceil(layers) as usize;
            let (left, top) = (cell % columns * sheet_width / columns, cell / columns * sheet_height / rows);
            for y in top..top + height {
                rgba.extend_from_slice(&sheet[(y * sheet_width + left) * 4..][..width * 4]);
            }
        }
        Self { width, height, is_color: form.content != Content::Data, rgba }
    }

    fn premultiply(&mut self) {
        let (light, srgb) = (&TRANSFER.light, TRANSFER.srgb.as_slice());
        for texel in self.rgba.as_chunks_mut::<4>().0 {
            let [red, green, blue, alpha] = *texel;
            let scaled = |channel: u8| srgb[((light[channel as usize] * alpha as u32 + 127) / 255) as usize];
            *texel = [scaled(red), scaled(green), scaled(blue), alpha];
        }
    }

    /// The next level, unless this is of one texel. It averages by area, so that an odd side neither loses its last
    /// texel nor shifts.
    pub fn halved(&self) -> Option<Self> {
        if self.width.max(self.height) == 1 {
            return None;
        }
        let is_color = self.is_color;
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
        Some(Self { width: across.len(), height: down.len(), is_color, rgba })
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

/// Whether colour is left where the border is clear, which multiplying by alpha would have made black.
fn is_plainly_straight([width, height]: [usize; 2], rgba: &[u8]) -> bool {
    let texels = rgba.as_chunks::<4>().0;
    let rows = (0..width).flat_map(|x| [x, (height - 1) * width + x]);
    let columns = (0..height).flat_map(|y| [y * width, y * width + width - 1]);
    let clear = rows.chain(columns).map(|index| texels[index]).filter(|texel| texel[3] == 0);
    let votes: i32 = clear.map(|texel| if texel.iter().any(|&channel| channel > 4) { 1 } else { -1 }).sum();
    // With no alpha anywhere it can only be meant as pure glow.
    votes > 0 && texels.iter().any(|texel| texel[3] > 0)
}
