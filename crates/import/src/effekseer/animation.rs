//! One number over a particle's life, in each of the ways that Effekseer has of giving it.

use std::array::from_fn;

use motefx_effect::{Profile, Track};

use super::life::Life;
use super::read::{Field, Random};
use super::{FRAME_RATE, easing};
use crate::curves::{self, Band};
use crate::span::Span;

/// Times are in seconds, and curves run over the particle's whole lifetime.
#[derive(Clone, PartialEq)]
pub enum Animation {
    Moving { start: Random, velocity: Random, acceleration: Random },
    Eased { start: Random, end: Random, curve: Track },
    Keyed { curve: Track, offset: Span },
}

/// A number is read as it is, and a vector by its axes.
fn values<const N: usize>(field: Field<'_>, defaults: [f32; N]) -> [Random; N] {
    if N == 1 { [field.random(defaults[0]); N] } else { field.vector(defaults) }
}

impl Animation {
    pub fn still(start: Random) -> Self {
        Self::Moving { start, velocity: Random::ZERO, acceleration: Random::ZERO }
    }

    pub fn fixed<const N: usize>(field: Field<'_>, defaults: [f32; N]) -> [Self; N] {
        values(field, defaults).map(Self::still)
    }

    /// A start, which has the name `start`, with a velocity and an acceleration.
    pub fn moving<const N: usize>(field: Field<'_>, start: &str, defaults: [f32; N]) -> [Self; N] {
        let start = values(field.at(start), defaults);
        let [velocity, acceleration] = ["Velocity", "Acceleration"].map(|name| values(field.at(name), [0.0; N]));
        from_fn(|axis| Self::Moving {
            start: start[axis],
            velocity: velocity[axis].times(FRAME_RATE),
            acceleration: acceleration[axis].times(FRAME_RATE * FRAME_RATE),
        })
    }

    pub fn eased<const N: usize>(field: Field<'_>, defaults: [f32; N], life: &Life) -> [Self; N] {
        let [start, middle, end] = ["Start", "Middle", "End"].map(|name| values(field.at(name), defaults));
        let groups =
            [0, 1, 2].map(|axis| field.at(["RandomGroupX", "RandomGroupY", "RandomGroupZ"][axis]).choice(axis, 3));
        let varies = |axis: usize| start[axis].span.varies() || end[axis].span.varies();
        let shares_draw = |axis: usize| (0..axis).any(|other| groups[other] == groups[axis] && varies(other));
        if field.at("IsRandomGroupEnabled").flag(false) && (0..N).any(|axis| varies(axis) && shares_draw(axis)) {
            field.approximate("the axes of an easing each draw their own number, where they shared one");
        }
        field.skip_all(&["TypeX", "TypeY", "TypeZ"]);
        if !field.at("IsMiddleEnabled").flag(false) {
            return from_fn(|axis| match start[axis].constant() {
                Some(both) if end[axis].constant() == Some(both) => Self::still(start[axis]),
                _ => Self::Eased { start: start[axis], end: end[axis], curve: life.fit(easing::curve(field, axis)) },
            });
        }
        let points = [start, middle, end].map(|point| point.map(|axis| axis.span));
        let chord = |from: usize| {
            let along = |axis: usize| points[from + 1][axis].middle() - points[from][axis].middle();
            (0..N).map(|axis| along(axis).powi(2)).sum::<f32>().sqrt()
        };
        let share = (chord(0) / (chord(0) + chord(1)).max(1e-9)).clamp(1e-3, 1.0 - 1e-3);
        from_fn(|axis| {
            let (spans, curve) = (points.map(|point| point[axis]), easing::curve(field, axis));
            let reach = spans.iter().map(|span| span.reach()).sum::<f32>() / 3.0;
            let through = curves::traced(|t| spline(spans.map(Span::middle), share, curves::at(&curve, t)));
            Self::Keyed { curve: life.fit(through), offset: Span::around(0.0, reach) }
        })
    }

    pub fn keyed<const N: usize>(field: Field<'_>, channels: [&str; N], default: f32, life: &Life) -> [Self; N] {
        channels.map(|channel| {
            let (curve, offset) = easing::f_curve(field, channel, default, life);
            match curves::constant(&curve) {
                Some([value, ..]) => Self::still(offset.shifted(value).into()),
                None => Self::Keyed { curve, offset },
            }
        })
    }

    /// What it is throughout a particle's life, if it does not change.
    pub fn steady(&self) -> Option<Random> {
        match self {
            Self::Moving { start, velocity, acceleration } => {
                (velocity.is_zero() && acceleration.is_zero()).then_some(*start)
            }
            Self::Eased { .. } | Self::Keyed { .. } => None,
        }
    }

    pub fn constant(&self) -> Option<f32> {
        self.steady()?.constant()
    }

    /// The numbers that each particle draws for it.
    pub fn draws(&self) -> Vec<Random> {
        match self {
            Self::Moving { start, velocity, acceleration } => vec![*start, *velocity, *acceleration],
            Self::Eased { start, end, .. } => vec![*start, *end],
            Self::Keyed { offset, .. } => vec![(*offset).into()],
        }
    }

    /// Whether it is as likely to be any one thing as the opposite of that.
    pub fn is_symmetric(&self) -> bool {
        !matches!(self, Self::Keyed { .. }) && self.draws().iter().all(|draw| draw.span.middle() == 0.0)
    }

    pub fn times(&self, factor: f32) -> Self {
        match self {
            Self::Moving { start, velocity, acceleration } => Self::Moving {
                start: start.times(factor),
                velocity: velocity.times(factor),
                acceleration: acceleration.times(factor),
            },
            Self::Eased { start, end, curve } => {
                Self::Eased { start: start.times(factor), end: end.times(factor), curve: curve.clone() }
            }
            Self::Keyed { curve, offset } => {
                Self::Keyed { curve: curves::rescaled(curve, factor, 0.0), offset: offset.times(factor) }
            }
        }
    }

    /// The least and the most that it is over life. A particle draws once between them.
    pub fn band(&self, life: &Life) -> Band {
        if let Some(steady) = self.steady() {
            return Band::steady(steady.span);
        }
        let edge = |pick: fn(Span) -> f32| match self {
            Self::Moving { start, velocity, acceleration } => curves::traced(|t| {
                let age = t * life.seconds.middle();
                pick(start.span) + (pick(velocity.span) + pick(acceleration.span) * age / 2.0) * age
            }),
            Self::Eased { start, end, curve } => {
                curves::rescaled(curve, pick(end.span) - pick(start.span), pick(start.span))
            }
            Self::Keyed { curve, offset } => curves::rescaled(curve, 1.0, pick(*offset)),
        };
        Band { low: edge(|span| span.low), high: edge(|span| span.high) }
    }

    pub fn profile(&self, life: &Life) -> Profile {
        self.band(life).profile()
    }
}

/// A track from 0 to 1, with the values that those stand for.
pub fn normalised(curve: &Track) -> (Track, Span) {
    let ([low, ..], [high, ..]) = curve.extent();
    let range = (high - low).max(1e-9);
    (curves::rescaled(curve, 1.0 / range, -low / range), Span::new(low, high))
}

/// The natural cubic through three numbers, which passes the second at `share` of the way.
fn spline([start, middle, end]: [f32; 3], share: f32, t: f32) -> f32 {
    let (outer, u) = if t < share { (start, t / share) } else { (end, (1.0 - t) / (1.0 - share)) };
    outer + (middle - outer) * u + (start - 2.0 * middle + end) / 4.0 * (u * u * u - u)
}
