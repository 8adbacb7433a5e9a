//! From linear, premultiplied light to the bytes of an image.

use exr::prelude::f16;
use glam::{UVec2, Vec2};
use image::{ImageBuffer, Pixel, Rgba, RgbaImage};
use motefx_effect::model::BlendSpace;

/// Sixteen bits a channel: sRGB for a PNG, or the bits of floats for an EXR.
pub(crate) type DeepImage = ImageBuffer<Rgba<u16>, Vec<u16>>;

/// How far colour is spread into transparent pixels: enough for filtering and two levels of mipmap.
const BLEED_PIXELS: usize = 4;

/// A difference in sRGB brightness that goes unnoticed.
const UNNOTICED: f32 = 2.0 / 255.0;

/// What the colour of a translucent pixel means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Alpha {
    /// As in any PNG, for image viewers and normal blending. Added light is approximated
    Straight,
    /// Multiplied by alpha in the effect's blend space, which keeps added light exactly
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
    /// In sRGB, it is the light's sRGB values that are multiplied by alpha.
    space: BlendSpace,
    /// Pixel art is never filtered, so its transparent pixels stay clear.
    is_pixel_art: bool,
}

pub(crate) fn srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

pub(crate) fn linear(srgb: f32) -> f32 {
    if srgb <= 0.040_45 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

fn map_color([red, green, blue, alpha]: [f32; 4], change: impl Fn(f32) -> f32) -> [f32; 4] {
    [change(red), change(green), change(blue), alpha]
}

fn brightest([red, green, blue, _]: [f32; 4]) -> f32 {
    red.max(green).max(blue)
}

impl LinearImage {
    /// Averages each square of samples, `factor` along a side, into one pixel.
    pub fn averaged(mut samples: Vec<[f32; 4]>, size: [u32; 2], factor: u32, space: BlendSpace) -> Self {
        if factor == 1 {
            return Self { size, pixels: samples, space, is_pixel_art: false };
        }
        let convert = |pixels: &mut [[f32; 4]], change: fn(f32) -> f32| {
            pixels
                .iter_mut()
                .filter(|_| space == BlendSpace::Srgb)
                .for_each(|pixel| *pixel = map_color(*pixel, change));
        };
        convert(&mut samples, srgb);
        let (width, factor) = (size[0] as usize, factor as usize);
        let share = 1.0 / (factor * factor) as f32;
        let mut pixels = vec![[0.0; 4]; width * size[1] as usize];
        for (row, samples) in samples.chunks(width * factor).enumerate() {
            for (column, sample) in samples.iter().enumerate().filter(|(_, sample)| **sample != [0.0; 4]) {
                let pixel = &mut pixels[row / factor * width + column / factor];
                pixel.iter_mut().zip(sample).for_each(|(sum, channel)| *sum += channel * share);
            }
        }
        convert(&mut pixels, linear);
        Self { size, pixels, space, is_pixel_art: false }
    }

    /// The frame that a straight encoding turns back into just these bytes.
    pub fn of_pixel_art(image: &RgbaImage, space: BlendSpace) -> Self {
        let decode = |&Rgba(bytes): &Rgba<u8>| match (bytes.map(|byte| f32::from(byte) / 255.0), space) {
            ([.., 0.0], _) => [0.0; 4],
            (pixel, BlendSpace::Linear) => map_color(pixel, |value| linear(value) * pixel[3]),
            (pixel, BlendSpace::Srgb) => map_color(pixel, |value| linear(value * pixel[3])),
        };
        // An enlarged picture repeats each pixel many times over.
        let mut pixels = Vec::with_capacity(image.len() / 4);
        for run in image.as_chunks::<4>().0.chunk_by(|a, b| a == b) {
            pixels.resize(pixels.len() + run.len(), decode(&Rgba(run[0])));
        }
        Self { size: image.dimensions().into(), pixels, space, is_pixel_art: true }
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Row by row from the top.
    pub fn pixels(&self) -> &[[f32; 4]] {
        &self.pixels
    }

    /// Whether some pixel gives more light than it covers, which straight alpha cannot say.
    pub fn adds_light(&self) -> bool {
        self.pixels.iter().any(|&pixel| {
            let light = brightest(pixel);
            match self.space {
                BlendSpace::Linear => light > pixel[3] && srgb(light) - srgb(pixel[3]) > UNNOTICED,
                BlendSpace::Srgb => light > 0.0 && srgb(light) - pixel[3] > UNNOTICED,
            }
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
        self.encode_with(encoding, |pixel| Rgba(pixel.map(|channel| (channel * 255.0 + 0.5) as u8)))
    }

    /// The frame as sRGB in 16 bits.
    pub fn encode_deep(&self, encoding: Encoding) -> DeepImage {
        self.encode_with(encoding, |pixel| Rgba(pixel.map(|channel| (channel * 65535.0 + 0.5) as u16)))
    }

    /// The frame as floats that are multiplied by alpha in linear light.
    pub fn encode_floats(&self) -> DeepImage {
        let mut image = DeepImage::new(self.size[0], self.size[1]);
        for (out, &pixel) in image.pixels_mut().zip(&self.pixels) {
            let cover = srgb(brightest(pixel)).max(pixel[3]).clamp(1e-6, 1.0);
            let light = match self.space {
                BlendSpace::Linear => pixel,
                BlendSpace::Srgb => map_color(pixel, |light| linear(srgb(light) / cover) * cover),
            };
            *out = Rgba(light.map(|channel| f16::from_f32(channel).to_bits()));
        }
        image
    }

    fn encode_with<P: Pixel>(
        &self,
        encoding: Encoding,
        store: impl Fn([f32; 4]) -> P,
    ) -> ImageBuffer<P, Vec<P::Subpixel>> {
        let mut image = ImageBuffer::new(self.size[0], self.size[1]);
        for (out, &pixel) in image.pixels_mut().zip(&self.pixels).filter(|(_, pixel)| **pixel != [0.0; 4]) {
            *out = store(match (encoding, self.space) {
                (Encoding::StraightWithGlow, _) | (Encoding::Straight, BlendSpace::Srgb) => straight_with_glow(pixel),
                (Encoding::Straight, BlendSpace::Linear) => straight(pixel),
                (Encoding::Premultiplied, _) => map_color(pixel, srgb),
            });
        }
        if encoding.alpha() == Alpha::Straight && !self.is_pixel_art {
            bleed(&mut image, store([0.0; 4]).channels()[3]);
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
fn bleed<P: Pixel>(image: &mut ImageBuffer<P, Vec<P::Subpixel>>, clear: P::Subpixel) {
    let (width, height) = image.dimensions();
    let mut coloured: Vec<bool> = image.pixels().map(|pixel| pixel.channels()[3] > clear).collect();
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
                    image[(to_x, to_y)] = image[(x, y)].map_with_alpha(|channel| channel, |_| clear);
                    edge.push(to_y * width + to_x);
                }
            }
        }
    }
}
