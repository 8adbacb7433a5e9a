//! A texture's own colours as a gradient map, which can then be recoloured as any other gradient is.

use std::sync::Arc;

use motefx_effect::model::{GradientMap, Material};
use motefx_effect::param::Kind;
use motefx_effect::{Asset, Color, Track};

use crate::{Loader, decode_image, srgb};

const LEVELS: usize = 7;
/// About this many pixels are enough to go by.
const SAMPLES: usize = 1 << 16;
/// A texture whose channels differ by less than this on average is grey, and takes its colour from its particles.
const LEAST_COLOR: f64 = 0.04;
const MOST_REMEMBERED: usize = 64;

/// The images that have been looked at, each with its colours if it has any.
#[derive(Clone, Default)]
pub(crate) struct TextureColors(Vec<(Arc<[u8]>, Option<Track>)>);

/// The mean colour at each level of what a gradient map is read at: brightness times alpha.
fn colors_of(file: &[u8]) -> Option<Track> {
    let image = decode_image(file).ok()?;
    let (mut sums, mut spread, mut total) = ([[0.0_f64; 5]; LEVELS], 0.0, 0.0);
    // An odd step does not keep to a few columns of an image whose width is a power of two.
    for pixel in image.pixels().step_by((image.len() / 4 / SAMPLES) | 1) {
        let [red, green, blue, alpha] = pixel.0.map(|channel| f32::from(channel) / 255.0);
        let light = 0.2126 * srgb::decode(red) + 0.7152 * srgb::decode(green) + 0.0722 * srgb::decode(blue);
        let level = srgb::encode(light) * alpha;
        let sum = &mut sums[((level * LEVELS as f32) as usize).min(LEVELS - 1)];
        sum.iter_mut().zip([red, green, blue, level, 1.0]).for_each(|(sum, part)| *sum += f64::from(part * alpha));
        let brightest = red.max(green).max(blue);
        spread += f64::from((brightest - red.min(green).min(blue)) * alpha);
        total += f64::from(brightest * alpha);
    }
    let keys = sums.iter().filter(|sum| sum[4] > 0.0).map(|sum| {
        let [red, green, blue, level, _] = sum.map(|part| (part / sum[4]) as f32);
        (level, Color::from_components([red, green, blue, 1.0]))
    });
    let mut keys: Vec<_> = keys.map(|(level, color)| ((level * 100.0).round() / 100.0, color)).collect();
    // Black must stay black, or an additive texture's background would glow.
    if image.pixels().any(|pixel| pixel.0[..3] == [0; 3] && pixel.0[3] == 255) {
        keys.insert(0, (0.0, Color([0, 0, 0, 255])));
    }
    (spread > LEAST_COLOR * total).then(|| Track::linear(keys))
}

impl Loader {
    /// Gives a material whose texture has colours of its own the gradient map that looks most like them.
    pub(super) fn map_texture_colors(&mut self, material: &mut Material) {
        let shows_texture = material.gradient_map.is_none()
            && material.graph.is_none()
            && material.six_way.is_none()
            && material.layers.is_empty()
            && material.distortion.as_constant() == Some([0.0; 4]);
        let Some(Ok(Asset::Image(file))) = shows_texture.then(|| self.load(&material.texture, Kind::Texture)) else {
            return;
        };
        let known = &mut self.texture_colors.0;
        let index = known.iter().position(|(own, _)| Arc::ptr_eq(own, &file)).unwrap_or_else(|| {
            known.drain(..known.len().saturating_sub(MOST_REMEMBERED));
            known.push((file.clone(), colors_of(&file)));
            known.len() - 1
        });
        if let Some(colors) = known[index].1.clone() {
            material.gradient_map.insert(GradientMap::default()).gradient = colors.into();
        }
    }
}
