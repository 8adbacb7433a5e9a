//! The colour of Godot's particles, which passes through several colour spaces and may be brighter than white.

use glam::{Mat3, Vec3, Vec4};
use motefx_effect::model::{Material, ModuleKind, Palette};
use motefx_effect::{Track, Value};
use motefx_shader::{linear_from_srgb, srgb_from_linear};

use super::gradient::Gradient;
use super::values::color;
use super::{Converter, Source};
use crate::curves::{self, Band};
use crate::draft::Draft;
use crate::error::Result;
use crate::span::Span;

/// How a material treats the colour of a particle.
#[derive(Clone, Copy)]
pub struct Tint {
    /// Multiplies it, as it is written.
    pub color: Vec4,
    /// Whether the particle's own colour shows at all.
    pub uses_particle: bool,
    /// Whether the particle's colour is decoded from sRGB, whatever it already is.
    pub decodes_particle: bool,
    pub opaque: bool,
    /// Whether colour above white is cut off before it is blended.
    pub stops_at_white: bool,
}

impl Tint {
    pub const PLAIN: Self =
        Self { color: Vec4::ONE, uses_particle: true, decodes_particle: false, opaque: false, stops_at_white: false };
}

/// The properties that multiply the colour of all of a node's particles at once.
const OWN_FACTORS: [&str; 6] = [
    "self_modulate",
    "color",
    "process_material:color",
    "material_override:albedo_color",
    "draw_pass_1:material:albedo_color",
    "mesh:material:albedo_color",
];

pub fn decoded(color: Vec4) -> Vec4 {
    color.truncate().map(linear_from_srgb).extend(color.w)
}

pub fn encoded(light: Vec4) -> Vec4 {
    light.truncate().map(srgb_from_linear).extend(light.w)
}

const LUMA: Vec3 = Vec3::new(0.299, 0.587, 0.114);
/// The quarter turn of YIQ's colour plane, in RGB.
const QUARTER_TURN: [[f32; 3]; 3] = [[0.168, 0.330, -0.497], [-0.328, 0.035, 0.292], [1.250, -1.050, -0.203]];

/// Godot applies the transpose of the usual rotation, so that even white takes on a hue.
fn turn_hue(color: Vec4, turns: f32) -> Vec4 {
    let (sine, cosine) = (turns * std::f32::consts::TAU).sin_cos();
    let grey = Mat3::from_cols(LUMA, LUMA, LUMA);
    let rotation = grey + (Mat3::IDENTITY - grey) * cosine + Mat3::from_cols_array_2d(&QUARTER_TURN) * sine;
    (rotation * color.truncate()).max(Vec3::ZERO).extend(color.w)
}

/// Turns factors in the numbers that Godot's shader writes into colours of ours, which are sRGB and within white.
struct Encoder {
    is_linear: bool,
    tint: Tint,
    /// What the colours so far were divided by.
    brightness: f32,
}

impl Encoder {
    /// `tracks` makes the gradients, from a function that finishes each of their colours.
    fn encode<const N: usize>(&mut self, tracks: impl Fn(&dyn Fn(Vec4) -> Vec4) -> [Track; N]) -> [Track; N] {
        let peaks = tracks(&|color| color).map(|track| Vec3::from_slice(&track.extent().1).max_element());
        let peak = if self.tint.stops_at_white { 1.0 } else { peaks.into_iter().fold(1.0, f32::max) };
        self.brightness *= peak;
        tracks(&|color| {
            let color = (color.truncate() / peak).extend(if self.tint.opaque { 1.0 } else { color.w });
            if self.is_linear { encoded(color) } else { color }.clamp(Vec4::ZERO, Vec4::ONE)
        })
    }
}

/// What a node says about the colour of its particles.
struct Coloring {
    own: Vec4,
    ramp: Option<Gradient>,
    initial: Option<Gradient>,
    alpha: Option<Track>,
    glow: Option<Track>,
    hue: Band,
}

impl Source<'_> {
    /// A factor on the colour, with 1 for whatever [`Converter::fade`] animates.
    pub fn steady(&self, node: usize, names: &[&str], saved: Vec4) -> Vec4 {
        let animations = self.layout.animations;
        let is_followed = |name: &&&str| self.can_follow(&animations.of(node, name).collect::<Vec<_>>());
        names.iter().filter(is_followed).fold(saved, |saved, name| animations.unanimated(node, name, saved))
    }

    /// A material's own colour, less what is animated.
    pub fn steady_albedo(&self, saved: Vec4) -> Vec4 {
        self.steady(self.index, &OWN_FACTORS[3..], saved)
    }
}

impl Converter<'_, '_> {
    fn coloring(&mut self, source: &Source<'_>, tint: &Tint) -> Result<Coloring> {
        let process = &*source.process;
        let own = source.steady(source.index, &OWN_FACTORS[1..3], color(process, "color", Vec4::ONE)?);
        let mut hue = self.band(process, "hue_variation")?;
        if source.on_cpu && !self.settings.godot_3 && !process.has("hue_variation_curve") {
            hue = Band::steady(Span::ZERO);
        }
        let coloring = Coloring {
            own: if !source.on_cpu && self.settings.decodes_process_color() { decoded(own) } else { own },
            ramp: self.gradient(process, "color_ramp")?,
            initial: self.gradient(process, "color_initial_ramp")?,
            alpha: self.curve(process, "alpha_curve")?,
            glow: self.curve(process, "emission_curve")?,
            hue,
        };
        if tint.uses_particle {
            return Ok(coloring);
        } else if own != Vec4::ONE || coloring.ramp.is_some() || coloring.initial.is_some() {
            self.job.report.not_needed("particle colours, which Godot too hides without vertex_color_use_as_albedo");
        }
        Ok(Coloring::white())
    }

    /// Returns the intensity that makes up for colours above white.
    pub(super) fn color(&mut self, source: &Source<'_>, tint: &Tint, draft: &mut Draft) -> Result<f32> {
        let coloring = self.coloring(source, tint)?;
        Ok(self.apply(source, coloring, tint, draft))
    }

    /// The same with only the material's colour.
    pub(super) fn plain_color(&mut self, source: &Source<'_>, tint: &Tint, draft: &mut Draft) -> f32 {
        self.apply(source, Coloring::white(), tint, draft)
    }

    fn apply(&mut self, source: &Source<'_>, coloring: Coloring, tint: &Tint, draft: &mut Draft) -> f32 {
        let (Coloring { own, ramp, initial, alpha, glow, hue }, is_linear) =
            (coloring, self.settings.is_linear(source.two_d));
        let mut encoder = Encoder { is_linear, tint: *tint, brightness: 1.0 };
        let particle = |color: Vec4| if is_linear && tint.decodes_particle { decoded(color) } else { color };
        let shown = |color: Vec4| particle(color) * if is_linear { decoded(tint.color) } else { tint.color };
        let gain = |t| Vec3::splat(glow.as_ref().map_or(1.0, |glow| (1.0 + curves::at(glow, t)).max(0.0))).extend(1.0);
        let at = |t| own * ramp.as_ref().map_or(Vec4::ONE, |ramp| ramp.at(t));
        let traced = |color: &dyn Fn(f32) -> Vec4| curves::traced(|t| color(t).to_array());
        let (mut palettes, spread) = (Vec::new(), hue.mean());
        let any_hue = |color: Vec4, share: f32| turn_hue(color, spread.low + share * (spread.high - spread.low));
        match &ramp {
            None if glow.is_none() && !hue.changes() && hue.varies() => {
                palettes.extend(encoder.encode(|finish| [traced(&|share| finish(shown(any_hue(own, share))))]));
            }
            None if glow.is_none() && !hue.changes() => {
                let color = shown(if hue.is_zero() { own } else { any_hue(own, 0.0) });
                let [color] = encoder.encode(|finish| [curves::flat(finish(color).to_array())]);
                draft.emitter.color = Value::constant(color.sample(0.0));
            }
            // Our colours multiply as sRGB numbers, so only there can the two stay apart.
            Some(ramp) if glow.is_none() && hue.is_zero() && !is_linear && shown(own).max_element() <= 1.0 => {
                draft.emitter.color = Value::constant(
                    encoder.encode(|finish| [curves::flat(finish(shown(own)).to_array())])[0].sample(0.0),
                );
                let [ramp] = encoder.encode(|finish| [ramp.track(true, finish)]);
                draft.color_over_life(ramp.clone(), ramp);
            }
            Some(ramp) if glow.is_none() && hue.is_zero() => {
                let [ramp] = encoder.encode(|finish| [ramp.track(false, |color| finish(shown(own * color)))]);
                draft.color_over_life(ramp.clone(), ramp);
            }
            // Between hues that are far apart, a mix of the two would be grey.
            _ if spread.reach() > 0.125 => {
                let typical = Vec4::from([0, 1, 2, 3].map(|channel| curves::mean(|t| at(t)[channel]))).with_w(1.0);
                let level =
                    |t| Vec3::splat(at(t).truncate().max_element() / typical.truncate().max_element().max(1e-3));
                palettes.extend(encoder.encode(|finish| [traced(&|share| finish(shown(any_hue(typical, share))))]));
                let [fade] =
                    encoder.encode(|finish| [traced(&|t| finish(particle(level(t).extend(at(t).w) * gain(t))))]);
                draft.color_over_life(fade.clone(), fade);
                self.job.report.approximated("each particle keeps one hue, and takes only brightness from the ramp");
            }
            _ => {
                let color =
                    |turns: &Track, t| if hue.is_zero() { at(t) } else { turn_hue(at(t), curves::at(turns, t)) };
                let [low, high] = encoder.encode(|finish| {
                    [&hue.low, &hue.high].map(|turns| traced(&|t| finish(shown(color(turns, t) * gain(t)))))
                });
                draft.color_over_life(low, high);
                if hue.varies() {
                    self.job.report.nearly("hue variation becomes a mix of its two extremes");
                }
            }
        }
        if let Some(initial) = initial {
            palettes.extend(encoder.encode(|finish| [initial.track(!is_linear, |color| finish(particle(color)))]));
        }
        for gradient in palettes {
            draft.add(ModuleKind::Palette(make!(Palette { gradient: gradient.into() })));
        }
        if let Some(alpha) = alpha.filter(|_| !tint.opaque) {
            draft.set_opacity(&Band::product(Span::exactly(1.0), &alpha));
        }
        if is_linear { encoder.brightness } else { linear_from_srgb(encoder.brightness) }
    }

    /// Keys the material with what an animation does to the colour of all the particles, and returns the intensity that
    /// makes up for colours above white.
    pub(super) fn fade(&mut self, source: &Source<'_>, material: &mut Material) -> Result<f32> {
        let animations = source.layout.animations;
        let inherited = source.layout.lineage(source.index).flat_map(|node| [(node, "modulate"), (node, "visible")]);
        let own = OWN_FACTORS.into_iter().chain(["transparency"]).map(|name| (source.index, name));
        let is_followed =
            |&(node, name): &(usize, &str)| source.can_follow(&animations.of(node, name).collect::<Vec<_>>());
        let factors: Vec<_> = inherited.chain(own).filter(is_followed).collect();
        let tracks: Vec<_> = factors.iter().flat_map(|&(node, name)| animations.of(node, name)).collect();
        let factor = |node, name, t| match (name, animations.value(node, name, Vec4::ONE, t)) {
            ("visible", shown) => Vec3::ONE.extend(shown.x),
            ("transparency", clear) => Vec3::ONE.extend(1.0 - clear.x),
            (_, color) => color,
        };
        let color = |t| factors.iter().map(|&(node, name)| factor(node, name, t)).product::<Vec4>();
        let Some(moments) = source.moments(&tracks, &[]) else { return Ok(1.0) };
        self.project.budget.spend(moments.len() * factors.len())?;
        let peak = moments.iter().map(|&t| color(t).truncate().max_element()).fold(1.0, f32::max);
        let dimmed = |t| (color(t) / Vec3::splat(peak).extend(1.0)).clamp(Vec4::ZERO, Vec4::ONE);
        if let Some(keyed) = source.keyed_by(&tracks, &[], dimmed) {
            material.base_color = keyed;
        }
        Ok(linear_from_srgb(peak))
    }
}

impl Coloring {
    fn white() -> Self {
        Self { own: Vec4::ONE, ramp: None, initial: None, alpha: None, glow: None, hue: Band::steady(Span::ZERO) }
    }
}
