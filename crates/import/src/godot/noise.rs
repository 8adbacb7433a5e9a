//! Godot's noise textures, made with the library that Godot makes them with.

use fastnoise_lite::{
    CellularDistanceFunction as Distance, CellularReturnType as Returned, DomainWarpType, FastNoiseLite, FractalType,
    NoiseType,
};
use glam::{UVec2, Vec2, Vec3, Vec4};
use motefx_effect::Color;

use super::Converter;
use super::color::encoded;
use super::textures::SizedPicture;
use super::values::vector;
use crate::error::Result;
use crate::fields::Fields;

/// A larger texture is made at this many pixels a side, with the same pattern.
const MOST_SIDE: f32 = 512.0;
const MOST_OCTAVES: i32 = 10;
/// Keeps the places that are looked up well within the whole numbers that the library rounds them to.
const FARTHEST: f32 = 1e5;

fn choose<T: Copy>(fields: &Fields, key: &str, default: i32, choices: &[T]) -> Result<Option<T>> {
    Ok(choices.get(fields.whole(key, default)? as usize).copied())
}

struct Noise {
    main: FastNoiseLite,
    warp: Option<FastNoiseLite>,
    offset: Vec3,
    octaves: i32,
}

impl Noise {
    fn read(fields: &Fields) -> Result<Self> {
        let number = |key: &str, default, most: f32| fields.number(key, default).map(|it| Some(it.clamp(-most, most)));
        let seed = match fields.get("seed") {
            Some(crate::fields::Datum::Text(digits)) => digits.parse::<i64>().unwrap_or(0) as i32,
            _ => fields.whole("seed", 0)?,
        };
        let fractal = |prefix: &str, frequency, lacunarity| -> Result<FastNoiseLite> {
            let mut noise = FastNoiseLite::with_seed(seed);
            noise.set_frequency(number(&format!("{prefix}frequency"), frequency, 10.0)?);
            noise.set_fractal_octaves(Some(
                fields.whole(&format!("{prefix}fractal_octaves"), 5)?.clamp(1, MOST_OCTAVES),
            ));
            noise.set_fractal_lacunarity(number(&format!("{prefix}fractal_lacunarity"), lacunarity, 8.0)?);
            noise.set_fractal_gain(number(&format!("{prefix}fractal_gain"), 0.5, 8.0)?);
            Ok(noise)
        };
        let mut main = fractal("", 0.01, 2.0)?;
        use NoiseType::{Cellular, OpenSimplex2, OpenSimplex2S, Perlin, Value, ValueCubic};
        main.set_noise_type(choose(
            fields,
            "noise_type",
            1,
            &[OpenSimplex2, OpenSimplex2S, Cellular, Perlin, ValueCubic, Value],
        )?);
        use FractalType::{DomainWarpIndependent, DomainWarpProgressive, FBm, PingPong, Ridged};
        main.set_fractal_type(choose(fields, "fractal_type", 1, &[FractalType::None, FBm, Ridged, PingPong])?);
        main.set_fractal_weighted_strength(number("fractal_weighted_strength", 0.0, 1.0)?);
        main.set_fractal_ping_pong_strength(number("fractal_ping_pong_strength", 2.0, 100.0)?);
        let distances = [Distance::Euclidean, Distance::EuclideanSq, Distance::Manhattan, Distance::Hybrid];
        main.set_cellular_distance_function(choose(fields, "cellular_distance_function", 0, &distances)?);
        use Returned::{CellValue, Distance2, Distance2Add, Distance2Div, Distance2Mul, Distance2Sub};
        let returned =
            [CellValue, Returned::Distance, Distance2, Distance2Add, Distance2Sub, Distance2Mul, Distance2Div];
        main.set_cellular_return_type(choose(fields, "cellular_return_type", 1, &returned)?);
        main.set_cellular_jitter(number("cellular_jitter", 1.0, 100.0)?);
        if &*fields.class == "OpenSimplexNoise" {
            main.set_frequency(Some(0.6 / fields.number("period", 64.0)?.max(0.1)));
            main.set_fractal_octaves(Some(fields.whole("octaves", 3)?.clamp(1, MOST_OCTAVES)));
            main.set_fractal_lacunarity(number("lacunarity", 2.0, 8.0)?);
            main.set_fractal_gain(number("persistence", 0.5, 8.0)?);
        }
        let mut warp = fractal("domain_warp_", 0.05, 6.0)?;
        let kinds = [DomainWarpType::OpenSimplex2, DomainWarpType::OpenSimplex2Reduced, DomainWarpType::BasicGrid];
        warp.set_domain_warp_type(choose(fields, "domain_warp_type", 0, &kinds)?);
        let fractals = [FractalType::None, DomainWarpProgressive, DomainWarpIndependent];
        warp.set_fractal_type(choose(fields, "domain_warp_fractal_type", 1, &fractals)?);
        warp.set_domain_warp_amp(number("domain_warp_amplitude", 30.0, FARTHEST)?);
        let warp = fields.flag("domain_warp_enabled", false)?.then_some(warp);
        let offset = vector(fields, "offset", Vec3::ZERO)?.clamp(Vec3::splat(-FARTHEST), Vec3::splat(FARTHEST));
        let octaves = main.octaves + warp.as_ref().map_or(0, |warp| warp.octaves);
        Ok(Self { main, warp, offset, octaves })
    }

    /// The furthest from the origin that its finest octave is looked up, for a texture of this size.
    fn reach(&self, side: f32) -> f32 {
        let finest =
            |noise: &FastNoiseLite| noise.frequency.abs() * noise.lacunarity.abs().max(1.0).powi(noise.octaves);
        let pushed = self
            .warp
            .as_ref()
            .map_or(0.0, |warp| 4.0 * warp.domain_warp_amp.abs() * warp.gain.abs().max(1.0).powi(warp.octaves));
        (2.0 * side + self.offset.abs().max_element() + pushed)
            * self.warp.iter().map(finest).fold(finest(&self.main), f32::max)
    }

    fn at(&self, place: Vec2, in_3d: bool) -> f32 {
        let Vec3 { x, y, z } = place.extend(0.0) + self.offset;
        if in_3d {
            let (x, y, z) = self.warp.as_ref().map_or((x, y, z), |warp| warp.domain_warp_3d(x, y, z));
            self.main.get_noise_3d(x, y, z)
        } else {
            let (x, y) = self.warp.as_ref().map_or((x, y), |warp| warp.domain_warp_2d(x, y));
            self.main.get_noise_2d(x, y)
        }
    }
}

/// The two places along one side of the larger picture that a seamless one mixes, and the share of the second.
fn across_seam(at: u32, side: u32, skirt: u32) -> (u32, u32, f32) {
    let own = (at + side / 2) % side;
    let share = ((own as f32 / skirt as f32 - 0.1) / 0.8).clamp(0.0, 1.0);
    if own < skirt { (own, own + side, 1.0 - share * share * (3.0 - 2.0 * share)) } else { (own, own, 0.0) }
}

impl Converter<'_, '_> {
    pub(super) fn noise_picture(&mut self, texture: &Fields, greys_are_light: bool) -> Result<SizedPicture> {
        let Some(fields) = self.resource(texture, "noise") else {
            return Ok(Err("a noise texture has no noise".into()));
        };
        if &*fields.class == "OpenSimplexNoise" {
            self.job.report.approximated("a noise texture has a pattern of its own, as coarse as Godot 3's");
        }
        let noise = Noise::read(&fields)?;
        let size = Vec2::new(texture.number("width", 512.0)?, texture.number("height", 512.0)?).max(Vec2::ONE);
        if noise.reach(size.max_element()) > 1e9 {
            return Ok(Err("its noise is too fine to be made".into()));
        }
        let pixels = size.min(Vec2::splat(MOST_SIDE)).as_uvec2();
        let is_seamless = texture.flag("seamless", false)?;
        let skirt = (pixels.as_vec2() * texture.number("seamless_blend_skirt", 0.1)?.clamp(0.0, 1.0))
            .as_uvec2()
            .max(UVec2::ONE);
        let drawn = if is_seamless { pixels + skirt } else { pixels };
        self.project.budget.spend(drawn.element_product() as usize * noise.octaves as usize / 128)?;
        let (in_3d, step) = (texture.flag("in_3d_space", false)?, size / pixels.as_vec2());
        let places = (0..drawn.element_product()).map(|at| UVec2::new(at % drawn.x, at / drawn.x).as_vec2() * step);
        let values: Vec<f32> = places.map(|place| noise.at(place, in_3d)).collect();
        let (low, high) = match texture.flag("normalize", !self.settings.godot_3)? {
            true => values.iter().fold((f32::MAX, f32::MIN), |(low, high), &it| (low.min(it), high.max(it))),
            false => (-1.0, 1.0),
        };
        let inverts = texture.flag("invert", false)?;
        let level = |x: u32, y: u32| {
            let level = ((values[(y * drawn.x + x) as usize] - low) / (high - low).max(1e-9)).clamp(0.0, 1.0);
            if inverts { 1.0 - level } else { level }
        };
        let ramp = self.gradient(texture, "color_ramp")?;
        let color = |x: u32, y: u32| {
            let sides = [(x, pixels.x, skirt.x), (y, pixels.y, skirt.y)];
            let [(left, right, across), (top, bottom, down)] =
                sides.map(|(at, side, skirt)| if is_seamless { across_seam(at, side, skirt) } else { (at, at, 0.0) });
            let row = |y| level(left, y) * (1.0 - across) + level(right, y) * across;
            let level = row(top) * (1.0 - down) + row(bottom) * down;
            ramp.as_ref().map_or(Vec3::splat(level).extend(1.0), |ramp| ramp.at(level))
        };
        let bump = texture.flag("as_normal_map", false)?.then(|| texture.number("bump_strength", 8.0)).transpose()?;
        let picture = self.job.images.paint(pixels.into(), |x, y| {
            let shown = bump.map_or_else(
                || if greys_are_light && ramp.is_none() { encoded(color(x, y)) } else { color(x, y) },
                |strength| {
                    let (here, right, below) =
                        (color(x, y).x, color((x + 1) % pixels.x, y).x, color(x, (y + 1) % pixels.y).x);
                    let slope = Vec2::new(here - right, below - here) * strength / step;
                    Vec4::from((slope.extend(1.0).normalize_or(Vec3::Z) * 0.5 + 0.5, 1.0))
                },
            );
            Color::from_components(shown.into()).0
        });
        Ok(picture.map(|picture| (picture, size.into())))
    }
}
