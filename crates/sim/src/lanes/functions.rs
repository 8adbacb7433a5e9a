//! Sine, exponential and friends, from additions and multiplications alone.

use std::f32::consts::{LN_2, LOG2_E, TAU};

use super::*;

/// A length or a time below which there is no direction or ratio to speak of.
pub const TINY: f32 = 1e-12;

/// Positions and velocities stay within this, so that no square or product of them overflows.
pub const FARTHEST: glam::Vec3 = glam::Vec3::splat(1e9);

/// Adding this pushes the fraction out of a float, which rounds it with no special instruction.
const ROUNDER: f32 = 12_582_912.0;

#[inline(always)]
pub fn clamp<S: Simd>(value: F<S>, low: f32, high: f32) -> F<S> {
    value.max(low).min(high)
}

#[inline(always)]
pub fn mix<S: Simd>(from: F<S>, to: F<S>, share: F<S>) -> F<S> {
    from + (to - from) * share
}

/// The difference from the nearest whole number, from -0.5 to 0.5.
#[inline(always)]
pub fn wrap<S: Simd>(value: F<S>) -> F<S> {
    clamp(value - ((value + ROUNDER) - ROUNDER), -0.5, 0.5)
}

#[inline(always)]
fn polynomial<S: Simd, const N: usize>(x: F<S>, coefficients: [f32; N]) -> F<S> {
    let mut sum = splat(x.simd, coefficients[N - 1]);
    for index in (0..N - 1).rev() {
        sum = sum * x + coefficients[index];
    }
    sum
}

const SINE_SERIES: [f32; 6] = [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0, -1.0 / 39_916_800.0];

/// What [`sine_cosine`] gives for the cosine of 0.
pub const COSINE_OF_ZERO: f32 = {
    let (radians, [a, b, c, d, e, f]) = (0.25 * TAU, SINE_SERIES);
    let x = radians * radians;
    radians * (((((f * x + e) * x + d) * x + c) * x + b) * x + a)
};

/// The sine of an angle in turns, within 2e-7.
#[cfg_attr(not(web_package), inline(always))]
#[cfg_attr(web_package, inline(never), optimize(speed))]
pub fn sine<S: Simd>(turns: F<S>) -> F<S> {
    let turns = wrap(turns);
    let radians = turns.abs().min(0.5 - turns.abs()).copysign(turns) * TAU;
    radians * polynomial(radians * radians, SINE_SERIES)
}

/// A wave within 6% of a sine, for noise, at a third of the cost. It and its slope are continuous.
#[inline(always)]
pub fn wave<S: Simd>(turns: F<S>) -> F<S> {
    let turns = wrap(turns);
    turns * (8.0 - 16.0 * turns.abs())
}

#[inline(always)]
pub fn sine_cosine<S: Simd>(turns: F<S>) -> (F<S>, F<S>) {
    (sine(turns), sine(wrap(turns) + 0.25))
}

/// e to the power of `-x`, for `x` from 0.
#[cfg_attr(not(web_package), inline(always))]
fn decay<S: Simd>(x: F<S>) -> F<S> {
    // Stopping short of the smallest floats keeps what is multiplied by this out of the slow subnormal range.
    let power = x.min(30.0) * -LOG2_E;
    let shifted = power + ROUNDER;
    let rest = (power - (shifted - ROUNDER)) * LN_2;
    // Pairs of terms shorten the chain of results that wait on each other.
    let square = rest * rest;
    let high = (1.0 / 24.0 + rest * (1.0 / 120.0)) + square * (1.0 / 720.0);
    let near_one = (1.0 + rest) + square * ((0.5 + rest * (1.0 / 6.0)) + square * high);
    (near_one.bitcast::<U<S>>() + (shifted.bitcast::<U<S>>() << 23)).bitcast()
}

/// The exact solution of dv/dt = a - k v over a time, for constant `a` and `k`.
#[derive(Clone, Copy)]
pub struct Ballistic<S: Simd> {
    /// The share of the velocity that is left.
    kept: F<S>,
    /// The integral of that over the time, and the integral of the integral.
    once: F<S>,
    twice: F<S>,
}

impl<S: Simd> Ballistic<S> {
    /// Under a drag that all lanes share.
    #[inline(always)]
    pub fn shared(time: F<S>, drag: f32) -> Self {
        if drag == 0.0 {
            Self { kept: splat(time.simd, 1.0), once: time, twice: time * time * 0.5 }
        } else if drag < 0.25 {
            Self::dragged(time, splat(time.simd, drag))
        } else {
            // Dividing by so strong a drag does not magnify the rounding enough to matter.
            let kept = decay(time * drag);
            let once = (1.0 - kept) * (1.0 / drag);
            Self { kept, once, twice: (time - once) * (1.0 / drag) }
        }
    }

    #[cfg_attr(not(web_package), inline(always))]
    #[cfg_attr(web_package, inline(never), optimize(speed))]
    pub fn dragged(time: F<S>, drag: F<S>) -> Self {
        let x = drag * time;
        // Near zero the closed form cancels, so a series takes over.
        let small = x.min(0.25);
        let mut second = polynomial(small, [0.5, -1.0 / 6.0, 1.0 / 24.0, -1.0 / 120.0, 1.0 / 720.0]);
        let mut first = 1.0 - small * second;
        let mut kept = 1.0 - small * first;
        let large = x.simd_gt(0.25);
        if large.any_true() {
            let inverse = 1.0 / x.max(0.25);
            kept = large.select(decay(x), kept);
            first = large.select((1.0 - kept) * inverse, first);
            second = large.select((1.0 - first) * inverse, second);
        }
        Self { kept, once: time * first, twice: time * time * second }
    }

    /// How far a particle moves, and its velocity at the end.
    #[inline(always)]
    pub fn apply(&self, velocity: V3<S>, acceleration: V3<S>) -> (V3<S>, V3<S>) {
        (velocity * self.once + acceleration * self.twice, velocity * self.kept + acceleration * self.once)
    }
}
