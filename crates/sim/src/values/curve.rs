//! Curves and gradients in forms that lanes evaluate exactly.

use motefx_effect::{Interpolation, Key, Profile, Track};

use super::Fields;
use super::ramps::Ramps;
use super::ranges::CurveRange;
use crate::lanes::*;
use crate::random::uniform_lanes;

/// A compiled [`Profile`].
#[derive(Clone, Debug)]
pub struct Curve {
    pub min: Ramps,
    pub max: Option<Ramps>,
    pub purpose: u32,
    pub range: CurveRange,
}

impl Curve {
    pub fn new(profile: &Profile, fields: &mut Fields<'_>) -> Self {
        Self {
            min: Ramps::new(&profile.min),
            max: profile.max.as_ref().map(Ramps::new),
            purpose: fields.take_purpose(),
            range: CurveRange::new(profile),
        }
    }

    /// The greatest size of its first component.
    pub fn most(&self) -> f32 {
        self.range.most.max(-self.range.least)
    }

    /// Its first component, if that is the same at all times and for all particles.
    pub fn as_constant(&self) -> Option<f32> {
        (self.max.is_none() && self.min.ramps.is_empty()).then_some(self.min.start[0])
    }

    /// The first `N` components at `t`.
    #[cfg_attr(not(web_package), inline(always))]
    #[cfg_attr(web_package, inline(never), optimize(speed))]
    pub fn sample<S: Simd, const N: usize>(&self, t: F<S>, key: U<S>) -> [F<S>; N] {
        let mut value = self.min.sample::<S, N>(t);
        if let Some(max) = &self.max {
            let (other, share) = (max.sample::<S, N>(t), uniform_lanes(key, self.purpose));
            for c in 0..N {
                value[c] = mix(value[c], other[c], share);
            }
        }
        value
    }

    #[inline(always)]
    pub fn number<S: Simd>(&self, t: F<S>, key: U<S>) -> F<S> {
        self.sample::<S, 1>(t, key)[0]
    }
}

/// The time that a curve takes: a particle's life, or some seconds.
#[derive(Clone, Copy, Debug)]
pub struct Duration {
    /// 0 if it takes the life.
    pub per_second: f32,
}

impl Duration {
    pub const LIFE: Self = Self { per_second: 0.0 };

    pub fn new(seconds: f32) -> Self {
        if seconds > 0.0 { Self { per_second: 1.0 / seconds.max(1e-6) } } else { Self::LIFE }
    }

    /// Where the curve is read for particles of this age, of whose lives the share `t` has passed.
    #[inline(always)]
    pub fn place<S: Simd>(self, t: F<S>, age: F<S>) -> F<S> {
        if self.per_second > 0.0 { (age * self.per_second).min(1.0) } else { t }
    }
}

/// The integral of a curve from 0. It is exact for lines and steps, and a cubic's is followed by eight cubics.
pub fn integral(curve: &Track) -> Track {
    let mut sum = Track::linear([(0.0, 0.0)]);
    let mut extend = |to: f32| {
        let Some(last) = sum.keys.last_mut().filter(|last| to > last.t) else { return };
        let [first, middle, end] = [last.t, (last.t + to) * 0.5, to.next_down()].map(|t| curve.sample(t));
        (last.interpolation, last.slope_out) = (Interpolation::Bezier, Some(first));
        // Simpson's rule is exact for a cubic.
        let mut key = Key::new(to, last.value[0] + (to - last.t) * (first[0] + 4.0 * middle[0] + end[0]) / 6.0);
        key.slope_in = Some(end);
        sum.keys.push(key);
    };
    for piece in curve.pieces() {
        extend(piece.from);
        if piece.coefficients[2][0] != 0.0 {
            (1..8).for_each(|part| extend(piece.from + (piece.to - piece.from) * (part as f32 / 8.0)));
        }
        extend(piece.to);
    }
    extend(1.0);
    sum
}

/// A profile of up to four straight pieces from 0 to 1, so that each lane can pick its own out of one register.
#[derive(Clone, Debug)]
pub struct Lines {
    /// Where the second, third and fourth begin.
    breaks: [f32; 3],
    /// For each component, each piece's value at 0 and its slope.
    offsets: [[f32; 4]; 4],
    slopes: [[f32; 4]; 4],
}

impl Lines {
    /// Steeper than this, a piece's value at 0 is so far off that rounding would show.
    const STEEPEST: f32 = 200.0;

    pub fn new(profile: &Profile) -> Option<Self> {
        let (track, last) = (&profile.min, profile.min.keys.last()?);
        let mut starts: Vec<f32> = [0.0].into_iter().chain(track.keys.iter().map(|key| key.t)).collect();
        starts.dedup();
        // The last piece can run on to 1 unless there is a step just there.
        starts.pop_if(|start| *start == 1.0 && track.pieces().last().is_some_and(|piece| piece.from < last.t));
        let mut lines = Self { breaks: [f32::INFINITY; 3], offsets: [[0.0; 4]; 4], slopes: [[0.0; 4]; 4] };
        if profile.max.is_some()
            || starts.len() > 4
            || track.pieces().any(|piece| piece.coefficients[1..] != [[0.0; 4]; 2])
        {
            return None;
        }
        for (index, &start) in starts.iter().enumerate() {
            let piece = track.pieces().find(|piece| piece.from == start && piece.to > start);
            if piece.is_some_and(|piece| (piece.to - start) * Self::STEEPEST < 1.0) {
                return None;
            }
            for c in 0..4 {
                lines.slopes[c][index] = piece.map_or(0.0, |piece| piece.coefficients[0][c] / (piece.to - start));
                lines.offsets[c][index] = track.sample(start)[c] - lines.slopes[c][index] * start;
            }
        }
        lines.breaks.iter_mut().zip(&starts[1..]).for_each(|(place, &start)| *place = start);
        Some(lines)
    }

    /// The first `N` components at `t`, from 0 to 1.
    #[inline(always)]
    pub fn sample<S: Simd, const N: usize>(&self, t: F<S>) -> [F<S>; N] {
        let simd = t.simd;
        // The numbers of the four bytes of each lane's piece.
        let mut bytes = U::splat(simd, 0x0302_0100);
        for (index, &start) in self.breaks.iter().enumerate() {
            bytes = t.simd_ge(start).select(U::splat(simd, [0x0706_0504, 0x0b0a_0908, 0x0f0e_0d0c][index]), bytes);
        }
        let mut values = [t; N];
        for (c, value) in values.iter_mut().enumerate() {
            *value = pick(self.offsets[c], bytes) + pick(self.slopes[c], bytes) * t;
        }
        values
    }
}

#[inline(always)]
fn pick<S: Simd>(four: [f32; 4], bytes: U<S>) -> F<S> {
    F::block_splat(fearless_simd::f32x4::load_array(bytes.simd, four)).swizzle_dyn_within_blocks(bytes.to_bytes())
}
