//! From linear, premultiplied light to the bytes of an image.

use glam::{UVec2, Vec2};
use image::{Rgba, RgbaImage};

/// How far colour is spread into transparent pixels: enough for filtering and two levels of mipmap.
const BLEED_PIXELS: usize = 4;

/// A difference in sRGB brightness that goes unnoticed.
const UNNOTICED: f32 = 2.0 / 255.0;

/// What the colour of a translucent pixel means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Alpha {
    /// As in any PNG, for image viewers and normal blending. Added light is approximated
    Straight,
    /// Multiplied by alpha in linear light, which keeps added light exactly
    Premultiplied,
}

/// How light becomes bytes. One serves all pixels and frames, since a change would show as an outline or a flicker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Straight,
    /// Straight, with alpha raised to carry added light.
    StraightWithGlow,
    Premultiplied,
}

impl Encoding {
    pub fn alpha(self) -> Alpha {
        match self {
            Self::Straight | Self::StraightWithGlow => Alpha::Straight,
            Self::Premultiplied => Alpha::Premultiplied,
        }
    }
}

/// A rectangle of a frame, in shares of its width and height from the top left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub min: Vec2,
    pub max: Vec2,
}

impl Extent {
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The distances to the frame's left, top, right and bottom edges.
    pub fn margins(self) -> [f32; 4] {
        [self.min.x, self.min.y, 1.0 - self.max.x, 1.0 - self.max.y]
    }

    pub fn touches_edge(self) -> bool {
        self.margins().contains(&0.0)
    }
}

/// A frame in linear, premultiplied light. Where light is added, a colour is more than its alpha.
pub(crate) struct LinearImage {
    size: [u32; 2],
    pixels: Vec<[f32; 4]>,
}

fn srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

fn linear(srgb: f32) -> f32 {
    if srgb <= 0.040_45 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

fn brightest([red, green, blue, _]: [f32; 4]) -> f32 {
    red.max(green).max(blue)
}

impl LinearImage {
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
        self.pixels.iter().any(|&pixel| {
            let light = brightest(pixel);
            light > pixel[3] && srgb(light) - srgb(pixel[3]) > UNNOTICED
        })
    }

    /// The rectangle round the pixels whose alpha or sRGB brightness is over `level`, if there are any.
    pub fn extent(&self, level: u8) -> Option<Extent> {
        let alpha = f32::from(level) / 255.0;
        let light = linear(alpha);
        let shows = |pixel: &[f32; 4]| pixel[3] > alpha || pixel[0] > light || pixel[1] > light || pixel[2] > light;
        let size = UVec2::from(self.size).as_vec2();
        let rows = self.pixels.chunks(self.size[0] as usize).enumerate().filter_map(|(y, row)| {
            let (left, right) = (row.iter().position(shows)?, row.iter().rposition(shows)?);
            let [min, max] = [(left, y), (right + 1, y + 1)].map(|(x, y)| Vec2::new(x as f32, y as f32) / size);
            Some(Extent { min, max })
        });
        rows.reduce(Extent::union)
    }

    /// The frame as sRGB bytes.
    pub fn encode(&self, encoding: Encoding) -> RgbaImage {
        let mut image = RgbaImage::new(self.size[0], self.size[1]);
        for (out, &pixel) in image.pixels_mut().zip(&self.pixels).filter(|(_, pixel)| **pixel != [0.0; 4]) {
            let encoded = match encoding {
                Encoding::StraightWithGlow => straight_with_glow(pixel),
                Encoding::Straight => straight(pixel),
                Encoding::Premultiplied => [srgb(pixel[0]), srgb(pixel[1]), srgb(pixel[2]), pixel[3]],
            };
            *out = Rgba(encoded.map(|channel| (channel * 255.0 + 0.5) as u8));
        }
        if encoding.alpha() == Alpha::Straight {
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
