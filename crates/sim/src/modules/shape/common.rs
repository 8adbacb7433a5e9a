//! What the shapes share.

use crate::lanes::*;

/// Numbers from 0 to 1 that pick a place. `around`, `along` and `level` are one random number, or
/// three forms of one even step.
#[derive(Clone, Copy)]
pub struct Draws<S: Simd> {
    /// For a shape that needs more numbers.
    pub key: U<S>,
    /// For a closed loop: it stops a step short of 1.
    pub around: F<S>,
    /// For an open line: it reaches both ends.
    pub along: F<S>,
    /// For an area or a volume: it keeps half a step from both ends.
    pub level: F<S>,
    pub second: F<S>,
    pub third: F<S>,
    /// Whether the first three come from a sweep, which goes round a round shape and through a mesh in order.
    pub swept: bool,
}

impl<S: Simd> Draws<S> {
    /// Those of the place with this number, of so many evenly spaced ones.
    #[inline(always)]
    pub fn at_place(self, place: F<S>, count: u32) -> Self {
        let places = count as f32;
        Self {
            around: place / places,
            along: if count > 1 { place / (places - 1.0) } else { splat(place.simd, 0.5) },
            level: (place + 0.5) / places,
            ..self
        }
    }

    /// The share of the way along an arc of so many degrees.
    #[inline(always)]
    pub fn along_arc(&self, degrees: f32) -> F<S> {
        if degrees < 360.0 { self.along } else { self.around }
    }

    /// For a round area: the share of it that is nearer the axis, and the share of the way along its arc.
    #[inline(always)]
    pub fn area_and_arc(&self, degrees: f32) -> (F<S>, F<S>) {
        if self.swept { (self.second, self.along_arc(degrees)) } else { (self.level, self.second) }
    }
}

/// Which of `count` things a number from 0 to 1 picks.
pub fn pick(share: f32, count: usize) -> usize {
    ((share * count as f32) as usize).min(count - 1)
}

/// The sine and cosine of the angle a share of the way along an arc.
#[inline(always)]
pub fn angle_on_arc<S: Simd>(degrees: f32, share: F<S>) -> (F<S>, F<S>) {
    sine_cosine(share * (degrees.min(360.0) / 360.0))
}

/// Takes a number from 0 to 1 evenly to one from `least` to 1.
#[inline(always)]
pub fn at_least<S: Simd>(least: f32, share: F<S>) -> F<S> {
    least + share * (1.0 - least)
}

/// Stands XZ up into XY for a 2D effect.
#[inline(always)]
pub fn stand<S: Simd>(vector: V3<S>, flat: bool) -> V3<S> {
    if flat { V3::new(vector.x, -vector.z, vector.y) } else { vector }
}

/// A direction within `turns` of +Y, that `share` of the cone's solid angle lies inside of.
#[inline(always)]
pub fn within_cone<S: Simd>(turns: f32, share: F<S>, (sine_around, cosine_around): (F<S>, F<S>)) -> V3<S> {
    // 1 - cos, from the half angle's sine so that a narrow cone keeps its precision.
    let half = sine(splat(share.simd, turns * 0.5));
    let drop = share * half * half * 2.0;
    let across = (drop * (2.0 - drop)).max(0.0).sqrt();
    V3::new(across * cosine_around, 1.0 - drop, -across * sine_around)
}
