//! Curves and gradients as sums of ramps, which lanes evaluate exactly with no table and no search.

use motefx_effect::{Components, Profile, Track};

use super::Fields;
use crate::lanes::*;
use crate::random::uniform_lanes;

/// Adds `u * (linear + u * (square + u * cube))`, where `u` is `(t - from) * scale + bias` held between 0 and 1.
#[derive(Clone, Debug)]
pub struct Ramp {
    pub from: f32,
    pub scale: f32,
    pub bias: f32,
    pub cubic: bool,
    pub coefficients: [Components; 3],
}

#[derive(Clone, Debug)]
pub struct Ramps {
    pub start: Components,
    pub ramps: Vec<Ramp>,
}

impl Ramps {
    fn new(track: &Track) -> Self {
        let changing = track.pieces().filter(|piece| piece.coefficients != [[0.0; 4]; 3]);
        let ramps = changing.map(|piece| {
            let (scale, bias) =
                if piece.to - piece.from > 1e-7 { (1.0 / (piece.to - piece.from), 0.0) } else { (1e30, 1.0) };
            let cubic = piece.coefficients[1..] != [[0.0; 4]; 2];
            Ramp { from: piece.from, scale, bias, cubic, coefficients: piece.coefficients }
        });
        Self { start: track.sample(f32::NEG_INFINITY), ramps: ramps.collect() }
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "one index serves four arrays")]
    fn sample<S: Simd, const N: usize>(&self, t: F<S>) -> [F<S>; N] {
        let mut sum = [t; N];
        for c in 0..N {
            sum[c] = splat(t.simd, self.start[c]);
        }
        for Ramp { from, scale, bias, cubic, coefficients: [linear, square, cube] } in &self.ramps {
            let u = clamp((t - *from) * *scale + *bias, 0.0, 1.0);
            if *cubic {
                for c in 0..N {
                    sum[c] += u * (linear[c] + u * (square[c] + u * cube[c]));
                }
            } else {
                for c in 0..N {
                    sum[c] += u * linear[c];
                }
            }
        }
        sum
    }
}

/// A compiled [`Profile`].
#[derive(Clone, Debug)]
pub struct Curve {
    pub min: Ramps,
    pub max: Option<Ramps>,
    pub purpose: u32,
}

impl Curve {
    pub fn new(profile: &Profile, fields: &mut Fields<'_>) -> Self {
        Self {
            min: Ramps::new(&profile.min),
            max: profile.max.as_ref().map(Ramps::new),
            purpose: fields.next_purpose(),
        }
    }

    /// The first `N` components at `t`.
    #[inline(always)]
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
