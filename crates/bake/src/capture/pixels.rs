//! From linear, premultiplied light to the bytes of an image.

use image::{Rgba, RgbaImage};

/// How far colour is spread into transparent pixels: enough for filtering and two levels of mipmap.
const BLEED_PIXELS: usize = 4;

/// The most alpha, or sRGB brightness, that goes unnoticed where the edge of a frame cuts it off.
const FAINTEST: f32 = 4.0 / 255.0;

/// What the colour of a translucent pixel means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Alpha {
    /// As any PNG: for browsers and 2D engines. Added light is approximated
    #[default]
    Straight,
    /// Multiplied by alpha in linear light, which keeps added light exactly
    Premultiplied,
}

/// A frame in linear, premultiplied light. Where light is added, a colour is more than its alpha.
pub struct Light {
    size: [u32; 2],
    pixels: Vec<[f32; 4]>,
}

fn srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

fn brightest([red, green, blue, _]: [f32; 4]) -> f32 {
    red.max(green).max(blue)
}

impl Light {
    /// Averages each square of samples, `factor` along a side, into one pixel.
    pub fn averaged(samples: Vec<[f32; 4]>, size: [u32; 2], factor: u32) -> Self {
        if factor == 1 {
            return Self { size, pixels: samples };
        }
        let (width, factor) = (size[0] as usize, factor as usize);
        let share = 1.0 / (factor * factor) as f32;
        let mut pixels = vec![[0.0; 4]; width * size[1] as usize];
        for (row, samples) in samples.chunks(width * factor).enumerate() {
            for (column, sample) in samples.iter().enumerate().filter(|(_, sample)| **sample != [0.0; 4]) {
                let pixel = &mut pixels[row / factor * width + column / factor];
                pixel.iter_mut().zip(sample).for_each(|(sum, channel)| *sum += channel * share);
            }
        }
        Self { size, pixels }
    }

    /// Whether some pixel gives more light than it covers, which straight alpha cannot say.
    pub fn adds_light(&self) -> bool {
        self.pixels.iter().any(|&pixel| brightest(pixel) - pixel[3] > 2.0 / 255.0)
    }

    /// The left and top, then the right and bottom, of what can be seen, as shares of the frame.
    pub fn extent(&self) -> Option<[[f32; 2]; 2]> {
        let [width, height] = self.size.map(|side| side as f32);
        let seen = self
            .pixels
            .iter()
            .zip(0..)
            .filter(|(pixel, _)| pixel[3] > FAINTEST || brightest(**pixel) * 12.92 > FAINTEST);
        let places = seen.map(|(_, index)| [index % self.size[0], index / self.size[0]].map(|step| step as f32));
        let boxes = places.map(|[x, y]| [[x / width, y / height], [(x + 1.0) / width, (y + 1.0) / height]]);
        boxes.reduce(super::framing::enclosing)
    }

    /// The frame as sRGB bytes. Whether the effect `glows` is settled once for all its pixels and frames, since a change
    /// of method would show as an outline or a flicker.
    pub(super) fn encode(&self, alpha: Alpha, glows: bool) -> RgbaImage {
        let mut image = RgbaImage::new(self.size[0], self.size[1]);
        for (out, &pixel) in image.pixels_mut().zip(&self.pixels).filter(|(_, pixel)| **pixel != [0.0; 4]) {
            let encoded = match alpha {
                Alpha::Straight if glows => straight_with_glow(pixel),
                Alpha::Straight => straight(pixel),
                Alpha::Premultiplied => [srgb(pixel[0]), srgb(pixel[1]), srgb(pixel[2]), pixel[3]],
            };
            *out = Rgba(encoded.map(|channel| (channel * 255.0 + 0.5) as u8));
        }
        if alpha == Alpha::Straight {
            bleed(&mut image);
        }
        image
    }
}

fn straight([red, green, blue, coverage]: [f32; 4]) -> [f32; 4] {
    [srgb(red / coverage), srgb(green / coverage), srgb(blue / coverage), coverage]
}

/// Added light has to cover what is behind it to show at all. It is given the least alpha that looks right over black
/// in the programs that take straight alpha, which blend sRGB values as they are.
fn straight_with_glow(pixel: [f32; 4]) -> [f32; 4] {
    let alpha = srgb(brightest(pixel)).max(pixel[3]);
    [srgb(pixel[0]) / alpha, srgb(pixel[1]) / alpha, srgb(pixel[2]) / alpha, alpha]
}

/// Gives transparent pixels the colour of their nearest neighbour, so that filtering mixes in no black.
fn bleed(image: &mut RgbaImage) {
    let (width, height) = image.dimensions();
    let mut coloured: Vec<bool> = image.pixels().map(|pixel| pixel[3] > 0).collect();
    if !coloured.contains(&false) {
        return;
    }
    let mut edge: Vec<u32> = (0..width * height).filter(|&index| coloured[index as usize]).collect();
    for _ in 0..BLEED_PIXELS {
        for index in std::mem::take(&mut edge) {
            let (x, y) = (index % width, index / width);
            for (to_x, to_y) in [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)] {
                if to_x < width
                    && to_y < height
                    && !std::mem::replace(&mut coloured[(to_y * width + to_x) as usize], true)
                {
                    let [red, green, blue, _] = image[(x, y)].0;
                    image[(to_x, to_y)] = Rgba([red, green, blue, 0]);
                    edge.push(to_y * width + to_x);
                }
            }
        }
    }
}
