//! The colour of Godot's particles, which may be brighter than white.

use glam::{Mat3, Vec3, Vec4};
use motefx_effect::model::{ModuleKind, Palette};
use motefx_effect::{Track, Value};

use super::values::color;
use super::{Converter, Source};
use crate::curves::{self, Band};
use crate::draft::Draft;
use crate::error::Result;
use crate::span::Span;

/// How a material treats the colour of a particle.
pub struct Tint {
    /// Multiplies it.
    pub color: Vec4,
    /// Whether the particle's own colour shows at all.
    pub uses_particle: bool,
    pub opaque: bool,
}

const LUMA: Vec3 = Vec3::new(0.299, 0.587, 0.114);
/// The quarter turn of YIQ's colour plane, in RGB.
const QUARTER_TURN: [[f32; 3]; 3] = [[0.168, 0.330, -0.497], [-0.328, 0.035, 0.292], [1.250, -1.050, -0.203]];

/// Godot applies the transpose of the usual rotation, so that even white takes on a hue.
fn turn_hue(color: [f32; 4], turns: f32) -> [f32; 4] {
    let (sine, cosine) = (turns * std::f32::consts::TAU).sin_cos();
    let grey = Mat3::from_cols(LUMA, LUMA, LUMA);
    let rotation = grey + (Mat3::IDENTITY - grey) * cosine + Mat3::from_cols_array_2d(&QUARTER_TURN) * sine;
    (rotation * Vec3::from_slice(&color)).clamp(Vec3::ZERO, Vec3::ONE).extend(color[3]).to_array()
}

/// Brings a gradient within white. Returns it with how many times brighter it was.
fn within_white(track: &Track, opaque: bool) -> (Track, f32) {
    let peak = Vec3::from_slice(&track.extent().1).max_element().max(1.0);
    let dimmed = |color: [f32; 4]| {
        (Vec3::from_slice(&color) / peak).max(Vec3::ZERO).extend(if opaque { 1.0 } else { color[3] }).to_array()
    };
    (curves::mapped(track, dimmed), peak)
}

impl Converter<'_, '_> {
    /// Returns the intensity that makes up for colours above white.
    pub(super) fn color(&mut self, source: &Source<'_>, tint: &Tint, draft: &mut Draft) -> Result<f32> {
        let process = &*source.process;
        let mut own = color(process, "color", Vec4::ONE)?;
        let mut ramp = self.gradient(process, "color_ramp")?;
        let mut initial = self.gradient(process, "color_initial_ramp")?;
        let mut alpha = self.curve(process, "alpha_curve")?;
        let mut hue = self.band(process, "hue_variation")?;
        let glow = self.curve(process, "emission_curve")?;
        if !tint.uses_particle {
            if own != Vec4::ONE || ramp.is_some() || initial.is_some() || alpha.is_some() || !hue.is_zero() {
                self.job.report.left_out("particle colours, which Godot too hides without vertex_color_use_as_albedo");
            }
            (own, ramp, initial, alpha, hue) = (Vec4::ONE, None, None, None, Band::steady(Span::ZERO));
        }
        let mut brightness = 1.0;
        let mut dim = |track: &Track| {
            let (track, peak) = within_white(track, tint.opaque);
            brightness *= peak;
            track
        };
        let mut start = dim(&curves::flat((own * tint.color).to_array())).sample(0.0);
        let (ramp, initial) = (ramp.as_ref().map(&mut dim), initial.as_ref().map(&mut dim));
        let mut palettes: Vec<Track> = initial.into_iter().collect();
        match ramp {
            Some(ramp) if hue.is_zero() => draft.color_over_life(ramp.clone(), ramp),
            None if hue.is_zero() => {}
            None if !hue.changes() => {
                let turns = hue.at(0.0);
                palettes.push(curves::traced(|share| turn_hue(start, turns.low + share * (turns.high - turns.low))));
                start = [1.0; 4];
            }
            ramp => {
                let ramp = ramp.unwrap_or_else(|| curves::flat([1.0; 4]));
                let colored = |t| (Vec4::from(ramp.sample(t)) * Vec4::from(start)).to_array();
                let side = |turns| curves::traced(|t| turn_hue(colored(t), curves::at(turns, t)));
                draft.color_over_life(side(&hue.low), side(&hue.high));
                start = [1.0; 4];
                self.job.report.approximated("hue variation becomes a mix of its two extremes");
            }
        }
        draft.emitter.color = Value::constant(start);
        for gradient in palettes {
            draft.add(ModuleKind::Palette(make!(Palette { gradient: gradient.into() })));
        }
        if let Some(alpha) = alpha.filter(|_| !tint.opaque) {
            draft.set_opacity(&Band::product(Span::exactly(1.0), &alpha));
        }
        // Colours are sRGB and intensity is linear. Only particles on the CPU in 3D pass theirs on unconverted.
        let mut intensity = if source.on_cpu && !source.two_d { brightness } else { brightness.powf(2.2) };
        if let Some(glow) = glow.filter(|_| tint.uses_particle) {
            let gain = |t| (1.0 + curves::at(&glow, t)).max(0.0);
            let peak = curves::peak(gain).max(1e-3);
            let grey = curves::traced(|t| Vec3::splat((gain(t) / peak).powf(1.0 / 2.2)).extend(1.0).to_array());
            draft.color_over_life(grey.clone(), grey);
            intensity *= peak;
        }
        Ok(intensity)
    }
}
