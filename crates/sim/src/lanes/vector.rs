//! Sixteen 3D vectors.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use glam::Vec3;

use super::*;

#[derive(Clone, Copy)]
pub struct V3<S: Simd> {
    pub x: F<S>,
    pub y: F<S>,
    pub z: F<S>,
}

impl<S: Simd> V3<S> {
    #[inline(always)]
    pub fn new(x: F<S>, y: F<S>, z: F<S>) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub fn splat(simd: S, vector: Vec3) -> Self {
        Self::new(splat(simd, vector.x), splat(simd, vector.y), splat(simd, vector.z))
    }

    pub fn lane(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x[lane], self.y[lane], self.z[lane])
    }

    pub fn set_lane(&mut self, lane: usize, vector: Vec3) {
        (self.x[lane], self.y[lane], self.z[lane]) = vector.into();
    }

    #[inline(always)]
    pub fn select(mask: Mask<S>, set: Self, clear: Self) -> Self {
        Self::new(mask.select(set.x, clear.x), mask.select(set.y, clear.y), mask.select(set.z, clear.z))
    }

    /// Sets only the lanes of `mask`, in one that is in memory.
    #[inline(always)]
    pub fn merge(&mut self, mask: Mask<S>, value: Self) {
        let merged = Self::select(mask, value, *self);
        avoid_masked_stores(value.x.simd);
        *self = merged;
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> F<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    #[inline(always)]
    pub fn length(self) -> F<S> {
        self.dot(self).sqrt()
    }

    /// At unit length, and with the length that it had. Zero stays zero.
    #[inline(always)]
    pub fn split_length(self) -> (Self, F<S>) {
        let length = self.length();
        (self * (1.0 / length.max(TINY)), length)
    }

    /// At unit length, or +Y if it has no length.
    #[cfg_attr(not(web_package), inline(always))]
    pub fn direction(self) -> Self {
        let (unit, length) = self.split_length();
        Self::select(length.simd_gt(TINY), unit, Self::splat(self.x.simd, Vec3::Y))
    }

    /// Its product with a matrix of three columns.
    #[inline(always)]
    pub fn along(self, [x, y, z]: [Self; 3]) -> Self {
        x * self.x + y * self.y + z * self.z
    }

    /// Its product with a matrix that all lanes share.
    #[cfg_attr(not(web_package), inline(always))]
    pub fn turned(self, [x, y, z]: [Vec3; 3]) -> Self {
        let simd = self.x.simd;
        self.along([Self::splat(simd, x), Self::splat(simd, y), Self::splat(simd, z)])
    }

    /// Turned about the unit `axis`, by an angle with this sine and cosine.
    #[cfg_attr(not(web_package), inline(always))]
    pub fn about(self, axis: Self, (sine, cosine): (F<S>, F<S>)) -> Self {
        self * cosine + axis.cross(self) * sine + axis * (axis.dot(self) * (1.0 - cosine))
    }

    /// The axes X, Y and Z after the shortest turn that takes +Y to this unit vector.
    #[cfg_attr(not(web_package), inline(always))]
    pub fn basis(self) -> [Self; 3] {
        // Below the horizon the turn starts from -Y instead, which avoids dividing by zero.
        let sign = self.y.simd_lt(0.0).select(splat(self.x.simd, -1.0), splat(self.x.simd, 1.0));
        let factor = -1.0 / (sign + self.y);
        let shared = self.x * self.z * factor;
        let x = Self::new(1.0 + sign * self.x * self.x * factor, -sign * self.x, sign * shared);
        [x, self, Self::new(shared, -self.z, sign + self.z * self.z * factor)]
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs(), self.z.abs())
    }

    #[inline(always)]
    pub fn largest(self) -> F<S> {
        self.x.max(self.y).max(self.z)
    }

    /// Each component kept between `-reach` and `reach`.
    #[inline(always)]
    pub fn within(self, reach: Vec3) -> Self {
        Self::new(clamp(self.x, -reach.x, reach.x), clamp(self.y, -reach.y, reach.y), clamp(self.z, -reach.z, reach.z))
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $other:ident: $type:ty, [$x:expr, $y:expr, $z:expr]) => {
        impl<S: Simd> $trait<$type> for V3<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $other: $type) -> Self {
                Self::new(self.x.$method($x), self.y.$method($y), self.z.$method($z))
            }
        }
    };
}

operator!(Add, add, other: Self, [other.x, other.y, other.z]);
operator!(Sub, sub, other: Self, [other.x, other.y, other.z]);
operator!(Mul, mul, other: Self, [other.x, other.y, other.z]);
operator!(Add, add, other: Vec3, [other.x, other.y, other.z]);
operator!(Sub, sub, other: Vec3, [other.x, other.y, other.z]);
operator!(Mul, mul, other: Vec3, [other.x, other.y, other.z]);
operator!(Mul, mul, factor: F<S>, [factor, factor, factor]);
operator!(Div, div, divisor: F<S>, [divisor, divisor, divisor]);
operator!(Mul, mul, factor: f32, [factor, factor, factor]);

impl<S: Simd> AddAssign for V3<S> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<S: Simd> Neg for V3<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}
