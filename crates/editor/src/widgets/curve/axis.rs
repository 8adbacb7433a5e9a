//! The mapping between a quantity and the screen, with its ticks and snapping.

use egui::{Rangef, remap};

/// A range of time or of value, spread over a range of screen positions. Either may run backwards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    pub range: Rangef,
    pub screen: Rangef,
}

/// A round value along an axis.
#[derive(Clone, Copy, Debug)]
pub struct Tick {
    pub value: f32,
    pub at: f32,
    /// The distance on screen to the next tick that is at least as round. Ticks fade as it shrinks.
    pub spacing: f32,
}

/// Ticks closer than this on screen are left out.
const CLOSEST_TICKS: f32 = 6.0;

/// `value` to the nearest multiple of `step`, worked out so that a decimal step gives a short number.
pub fn round_to(value: f32, step: f64) -> f32 {
    ((f64::from(value) / step).round() * step) as f32 + 0.0
}

/// A time without the noise that sums of floats leave, so that files stay readable.
pub fn tidy_time(seconds: f32) -> f32 {
    round_to(seconds, 1e-4)
}

/// The largest power of ten that is no more than `amount`.
pub fn decimal_step(amount: f32) -> f64 {
    10_f64.powf(f64::from(amount.abs().max(1e-9)).log10().floor())
}

/// The steps 1, 5, 10, 50 and so on: each divides the next.
fn level_step(level: i32) -> f64 {
    10_f64.powi(level.div_euclid(2)) * if level.rem_euclid(2) == 1 { 5.0 } else { 1.0 }
}

impl Axis {
    pub fn new(range: impl Into<Rangef>, screen: impl Into<Rangef>) -> Self {
        Self { range: range.into(), screen: screen.into() }
    }

    pub fn place(&self, value: f32) -> f32 {
        remap(value, self.range, self.screen)
    }

    pub fn value(&self, at: f32) -> f32 {
        self.range.min + (at - self.screen.min) * self.per_point()
    }

    /// The change in value over one point of the screen.
    pub fn per_point(&self) -> f32 {
        self.range.span() / self.screen.span().abs().max(1.0).copysign(self.screen.span())
    }

    /// `value` with no more digits than the pointer can choose.
    pub fn round(&self, value: f32) -> f32 {
        round_to(value, decimal_step(self.per_point()))
    }

    /// How far an arrow key moves something: the largest power of ten that covers no more than twelve points.
    pub fn key_step(&self) -> f32 {
        decimal_step(self.per_point() * 12.0) as f32
    }

    /// The step between the finest ticks.
    pub fn step(&self) -> f64 {
        level_step(self.finest_level())
    }

    fn finest_level(&self) -> i32 {
        let least = f64::from(self.per_point().abs() * CLOSEST_TICKS);
        (-12..24).find(|&level| level_step(level) >= least).unwrap_or(24)
    }

    /// The ticks between two screen positions.
    pub fn ticks(&self, screen: Rangef) -> impl Iterator<Item = Tick> {
        let (level, step) = (self.finest_level(), self.step());
        let ends = [screen.min, screen.max].map(|at| f64::from(self.value(at)) / step);
        (ends[0].min(ends[1]).ceil() as i64..=ends[0].max(ends[1]).floor() as i64).map(move |index| {
            let divides = |coarse: &f64| index % (coarse / step).round() as i64 == 0;
            let roundest = (level..level + 4).map(level_step).take_while(divides).last().unwrap_or(step);
            let value = (index as f64 * step) as f32;
            Tick { value, at: self.place(value), spacing: roundest as f32 / self.per_point().abs() }
        })
    }
}

/// Where dragged times come to rest.
#[derive(Clone, Debug)]
pub struct Snap {
    pub axis: Axis,
    /// Whether times rest on the ticks and the targets. Otherwise they follow the pointer.
    pub on: bool,
    /// Times that draw the pointer in from a few points away.
    pub targets: Vec<f32>,
}

impl Snap {
    const REACH: f32 = 5.0;

    pub fn apply(&self, time: f32) -> f32 {
        if !self.on {
            return self.axis.round(time);
        }
        let distance = |target: f32| (target - time).abs();
        let nearest = self.targets.iter().copied().min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        nearest
            .filter(|&target| distance(target) <= Self::REACH * self.axis.per_point())
            .unwrap_or_else(|| round_to(time, self.axis.step()))
    }
}
