//! Passes over every number of an emitter or a group, guided by what each parameter declares.

use motefx_effect::param::{Info, Kind, Param, Record, walk};
use motefx_effect::{Channel, Color, Components, IntoComponents, Path, Track, Value, limits};

use crate::report::Report;

/// Steeper than this is as good as a step.
const STEEPEST: f32 = 1e6;

/// Rounds to the digits that mean something, so that files and fields read well.
pub fn tidy(number: f32) -> f32 {
    format!("{number:.5e}").parse().unwrap_or(number) + 0.0
}

/// Rescales by the metres in the source's unit of length and the seconds in its unit of time.
pub fn convert_units(record: &mut dyn Record, metres: f32, seconds: f32) {
    walk(record, &Path::default(), &mut |_, info, param| {
        let factor = metres.powi(info.unit.length) * seconds.powi(info.unit.time);
        let scale = |numbers: &mut [f32]| numbers.iter_mut().for_each(|number| *number *= factor);
        match param {
            Param::Numbers(numbers) => scale(numbers),
            Param::Value(value) => value.channels_mut().for_each(|channel| match channel {
                Channel::Constant(constant) => scale(constant),
                Channel::Keyed(track) => track.keys.iter_mut().for_each(|key| {
                    key.t *= seconds;
                    scale(&mut key.value);
                }),
            }),
            _ => {}
        }
    });
}

/// Brings every number within its declared limit, and reports those that were outside.
pub fn hold_to_limits(record: &mut dyn Record, report: &mut Report) {
    walk(record, &Path::default(), &mut |path, info, param| {
        let mut limiter = Limiter { info, changed: false };
        match param {
            Param::Integer(integer) => {
                let held = f64::from(*integer).clamp(info.limit[0], info.limit[1]) as u32;
                limiter.changed = std::mem::replace(integer, held) != held;
            }
            Param::Numbers(numbers) => numbers.iter_mut().for_each(|number| limiter.number(number)),
            Param::Value(value) => limiter.value(value),
            Param::Profile(profile) => profile.tracks_mut().for_each(|track| limiter.track(track, 1.0)),
            _ => {}
        }
        if limiter.changed {
            let [low, high] = info.limit;
            report.approximated(format!("{path} is held to its limits, {low} to {high}"));
        }
    });
}

fn held(number: f32, low: f32, high: f32) -> f32 {
    if number.is_nan() { 0.0_f32.clamp(low, high) } else { tidy(number).clamp(low, high) }
}

struct Limiter {
    info: &'static Info,
    changed: bool,
}

impl Limiter {
    fn number(&mut self, number: &mut f32) {
        let inside = held(*number, self.info.limit[0] as f32, self.info.limit[1] as f32);
        self.changed |= number.is_nan() || (inside - *number).abs() > 1e-4 * inside.abs().max(1.0);
        *number = inside;
    }

    fn components(&mut self, components: &mut Components) {
        let (used, unused) = components.split_at_mut(self.info.kind.components());
        used.iter_mut().for_each(|number| self.number(number));
        unused.fill(0.0);
        if self.info.kind == Kind::Color {
            // As a saved file would have it.
            *components = Color::from_components(*components).into_components();
        }
    }

    fn value(&mut self, value: &mut Value) {
        value.channels_mut().for_each(|channel| match channel {
            Channel::Constant(constant) => self.components(constant),
            Channel::Keyed(track) => self.track(track, limits::SECONDS),
        });
        value.max.take_if(|max| *max == value.min);
    }

    fn track(&mut self, track: &mut Track, last_time: f32) {
        for key in &mut track.keys {
            key.t = held(key.t, 0.0, last_time);
            self.components(&mut key.value);
            let slopes = key.slope_in.iter_mut().chain(&mut key.slope_out).flatten();
            slopes.for_each(|slope| *slope = held(*slope, -STEEPEST, STEEPEST));
        }
        track.sort();
    }
}
