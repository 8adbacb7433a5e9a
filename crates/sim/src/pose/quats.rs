//! A quaternion for each lane.

use glam::Vec3;

use super::Quat;
use crate::lanes::*;

/// Unit quaternions, as their vector and scalar parts.
#[derive(Clone, Copy)]
pub struct Quats<S: Simd>(pub V3<S>, pub F<S>);

impl<S: Simd> Quats<S> {
    #[inline(always)]
    pub fn splat(simd: S, turn: Quat) -> Self {
        Self(V3::splat(simd, turn.axis), splat(simd, turn.w))
    }

    /// About a unit axis.
    #[inline(always)]
    pub fn about(axis: V3<S>, degrees: F<S>) -> Self {
        // Most particles turn about only some of their axes.
        if cfg!(not(web_package)) && degrees.bitcast::<U<S>>().simd_eq(0).all_true() {
            return Self(axis * degrees, splat(degrees.simd, COSINE_OF_ZERO));
        }
        let (sine, cosine) = kernel!(degrees.simd, sine_cosine(degrees * (1.0 / 720.0)));
        Self(axis * sine, cosine)
    }

    /// The shortest turn from +Y to a unit vector.
    #[cfg_attr(not(web_package), inline(always))]
    pub fn from_up(to: V3<S>) -> Self {
        let (simd, w) = (to.x.simd, 1.0 + to.y);
        let opposite = w.simd_lt(1e-6);
        let axis = V3::select(opposite, V3::splat(simd, Vec3::X), V3::new(to.z, splat(simd, 0.0), -to.x));
        let per_length = 1.0 / (axis.dot(axis) + w * w).sqrt();
        Self(axis * per_length, w * per_length)
    }

    /// The turn that takes +Y along `up`, and +Z as near to `front` as it then can. If the two are in line, it is the
    /// shortest turn.
    #[inline(always)]
    pub fn from_up_and_front(up: V3<S>, front: V3<S>) -> Self {
        kernel!(up.x.simd, {
            let (swing, zero) = (Self::from_up(up.direction()), splat(up.x.simd, 0.0));
            let V3 { x, z, .. } = swing.inverse().apply(front.direction());
            // Both pairs are multiples of the sine and cosine of half the twist. The longer is the more precise.
            let (across, behind) = ((x * x + z * z).sqrt(), z.simd_lt(0.0));
            let (sine, cosine) = (behind.select(across - z, x), behind.select(x, across + z));
            let in_line = across.simd_lt(1e-3);
            let (sine, cosine) = (in_line.select(zero, sine), in_line.select(zero + 1.0, cosine));
            let per_length = 1.0 / (sine * sine + cosine * cosine).sqrt();
            swing.after(Self(V3::new(zero, sine * per_length, zero), cosine * per_length))
        })
    }

    #[cfg_attr(not(web_package), inline(always))]
    pub fn after(self, first: Self) -> Self {
        Self(first.0 * self.1 + self.0 * first.1 + self.0.cross(first.0), self.1 * first.1 - self.0.dot(first.0))
    }

    /// See [`Quat::mirrored`].
    #[inline(always)]
    pub fn mirrored(self, handedness: f32) -> Self {
        Self(V3::new(self.0.x, self.0.y * handedness, self.0.z * handedness), self.1)
    }

    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self(-self.0, self.1)
    }

    #[inline(always)]
    pub fn apply(self, vector: V3<S>) -> V3<S> {
        kernel!(self.1.simd, {
            let twice = self.0.cross(vector) * 2.0;
            vector + twice * self.1 + self.0.cross(twice)
        })
    }
}
