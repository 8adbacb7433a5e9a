//! What the shapes share.

use crate::lanes::*;

/// Numbers from 0 to 1 that pick a place. `around`, `along` and `level` are one random number, or
/// three forms of one even step.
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
