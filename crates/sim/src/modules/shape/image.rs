//! The shape that comes from an image.

use motefx_effect::{Asset, Path, Problem};

use super::colors::{Colors, set_color, unpack};
use super::common::{Draws, pick};
use crate::modules::not_embedded;
use crate::modules::prelude::*;

/// The opaque pixels of an image whose width is 1.
#[derive(Clone, Debug)]
pub struct Pixels {
    /// The lower left corner and the colour of each.
    opaque: Vec<([f32; 2], [u8; 4])>,
    side: f32,
    /// The distance to a corner of the image.
    radius: f32,
}

impl Pixels {
    pub fn new(shape: &model::ImageShape, path: &Path) -> Result<Self, Problem> {
        let Asset::Stencil(stencil) = &shape.image else { return Err(not_embedded(&shape.image, path)) };
        let [width, height] = stencil.size().map(|side| side as usize);
        let pixel = 1.0 / width as f32;
        let opaque = stencil
            .alpha()
            .iter()
            .enumerate()
            .filter(|(_, alpha)| **alpha > 0 && f32::from(**alpha) >= shape.threshold * 255.0);
        let corner = |index: usize| {
            [(index % width) as f32 * pixel - 0.5, (height as f32 / 2.0 - (index / width + 1) as f32) * pixel]
        };
        let color = |index: usize| *stencil.colors().get(index).filter(|_| shape.use_color).unwrap_or(&[255; 4]);
        let opaque: Vec<_> = opaque.map(|(index, _)| (corner(index), color(index))).collect();
        if opaque.is_empty() {
            return Err(Problem::error(
                path,
                format!(
                    "the image has no pixel with an alpha, or if it is opaque a brightness, of {} or more; lower the threshold",
                    shape.threshold
                ),
            ));
        }
        Ok(Self { opaque, side: pixel, radius: Vec3::new(1.0, height as f32 * pixel, 0.0).length() / 2.0 })
    }
}

#[cfg(feature = "gpu")]
impl Uniform for Pixels {
    fn write(&self, name: &'static str, _: &Scene<'_>, out: &mut Writer<'_>) {
        let count = self.opaque.len();
        let rows = self.opaque.iter().map(|&([x, y], color)| row(Vec3::new(x, y, 0.0), u32::from_le_bytes(color)));
        let [first, _] = out.table(count, rows);
        out.record(name, "Pixels", |out| out.whole("first", first).index("count", count).number("side", self.side));
    }
}

shape! {
    /// An image's opaque pixels.
    pub struct ImageShape(shape: &model::ImageShape, pixels: Pixels; fields) {
        width: Number = Number::new(&shape.width, POSITIVE, fields);
        pixels: Pixels = pixels;
    }
    wgsl = "
        let pixel = own.pixels.first + pick(draws.level, own.pixels.count);
        let place = table(pixel).xy + vec2f(draws.second, draws.third) * own.pixels.side;
        shape_color = unpack4x8unorm(tables[pixel].w);
        return Spot(vec3f(place * own.width, 0.0), vec3f(0.0, 0.0, 1.0));
    ";
}

impl ImageShape {
    pub fn radius(&self, ranges: &Ranges<'_>) -> f32 {
        self.pixels.radius * ranges.most(self.width.0)
    }

    #[inline(always)]
    pub fn sample<S: Simd>(&self, slots: &[Slot], draws: &Draws<S>, colors: &mut Colors<S>) -> (V3<S>, V3<S>) {
        let (Pixels { opaque, side, .. }, zero) = (&self.pixels, splat(draws.key.simd, 0.0));
        let mut corner = V3::new(zero, zero, zero);
        for lane in 0..LANES {
            let (place, color) = opaque[pick(draws.level[lane], opaque.len())];
            [corner.x[lane], corner.y[lane]] = place;
            set_color(colors, lane, unpack(color));
        }
        (
            (corner + V3::new(draws.second, draws.third, zero) * *side) * self.width.get(slots),
            V3::splat(zero.simd, Vec3::Z),
        )
    }
}
