//! Randomness as a hash of who asks and why, so that it depends on no slot, lane, thread or order.

use crate::lanes::*;

/// The 32-bit finaliser of MurmurHash3, for one number or for lanes.
macro_rules! scramble {
    ($input:expr) => {{
        let bits = $input;
        let bits = (bits ^ (bits >> 16)).times(0x85eb_ca6b);
        let bits = (bits ^ (bits >> 13)).times(0xc2b2_ae35);
        bits ^ (bits >> 16)
    }};
}

trait WrappingProduct {
    fn times(self, factor: u32) -> Self;
}

impl WrappingProduct for u32 {
    fn times(self, factor: u32) -> Self {
        self.wrapping_mul(factor)
    }
}

impl<S: Simd> WrappingProduct for U<S> {
    #[inline(always)]
    fn times(self, factor: u32) -> Self {
        self * factor
    }
}

/// 2³² over the golden ratio. Its multiples are spread as evenly as any can be.
pub const GOLDEN: u32 = 0x9e37_79b9;
const PER_STEP: f32 = 1.0 / (1 << 24) as f32;

pub fn hash(bits: u32) -> u32 {
    scramble!(bits)
}

/// Folds `part` into `seed`. The order of parts matters.
pub fn mix(seed: u32, part: u32) -> u32 {
    hash(hash(seed.wrapping_add(GOLDEN)) ^ part)
}

/// What a random number is for: a field of the module with this id, or of the emitter itself for id 0. Never 0.
pub fn purpose(module: u32, field: u32) -> u32 {
    mix(module, field) | 1
}

/// The purpose of one component of a vector.
#[inline(always)]
pub fn component(purpose: u32, index: usize) -> u32 {
    purpose.wrapping_add(GOLDEN.wrapping_mul(index as u32))
}

/// A number from 0 up to 1.
pub fn uniform(key: u32, purpose: u32) -> f32 {
    (hash(key.wrapping_add(purpose)) >> 8) as f32 * PER_STEP
}

#[inline(always)]
pub fn hash_lanes<S: Simd>(bits: U<S>) -> U<S> {
    scramble!(bits)
}

/// The top of `bits` as a number from 0 up to 1.
#[inline(always)]
pub fn fraction<S: Simd>(bits: U<S>) -> F<S> {
    to_float((bits >> 8).bitcast()) * PER_STEP
}

#[inline(always)]
pub fn uniform_lanes<S: Simd>(key: U<S>, purpose: u32) -> F<S> {
    fraction(hash_lanes(key + purpose))
}

/// What the emitter itself draws for. The numbers are part of the format: changing one changes every effect.
pub mod draws {
    /// Spreads small numbers over all 32 bits.
    const fn own(field: u32) -> u32 {
        (field.wrapping_mul(0x632b_e5ab) ^ 0x5bd1_e995).wrapping_mul(0x2c1b_3c6d) | 1
    }

    pub const LIFETIME: u32 = own(1);
    pub const PLACE: u32 = own(2);
    pub const DEPTH: u32 = own(3);
    pub const SPREAD: u32 = own(4);
    pub const THINNING: u32 = own(5);
    pub const FRAME: u32 = own(6);
    pub const JITTER: u32 = own(7);
}
