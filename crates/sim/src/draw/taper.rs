//! The width and the tint along a strip.

use super::StripPoint;
use crate::compile::StripPlan;
use crate::lanes::*;

/// What the width and each channel are multiplied by, at a group of places along a strip.
pub type Factors = [[f32; LANES]; 5];

#[inline(always)]
pub fn factors_at<S: Simd>(strip: &StripPlan, along: F<S>) -> [F<S>; 5] {
    let key = U::splat(along.simd, 0);
    let [red, green, blue, alpha] = strip.tint.sample(along, key);
    let width = strip.width.number(along, key).max(0.0);
    [width, clamp(red, 0.0, 1.0), clamp(green, 0.0, 1.0), clamp(blue, 0.0, 1.0), clamp(alpha, 0.0, 1.0)]
}

/// Multiplies the words of points' widths and colours.
#[inline(always)]
pub fn tapered<S: Simd>(
    [width, red_green, blue_alpha]: [U<S>; 3],
    [factor, red, green, blue, alpha]: [F<S>; 5],
) -> [U<S>; 3] {
    [(width.bitcast::<F<S>>() * factor).bitcast(), tinted(red_green, red, green), tinted(blue_alpha, blue, alpha)]
}

/// Multiplies the two 16-bit channels of `pair`.
#[inline(always)]
fn tinted<S: Simd>(pair: U<S>, low: F<S>, high: F<S>) -> U<S> {
    let low = to_whole(to_float((pair & 0xffff).bitcast()) * low + 0.5);
    let high = to_whole(to_float((pair >> 16).bitcast()) * high + 0.5);
    (low | high << 16).bitcast()
}

/// Applies both to points whose `u` is their place along their strips.
pub fn taper<S: Simd>(simd: S, strip: &StripPlan, points: &mut [StripPoint]) {
    // A point's width, colour and `u` are the four words after its position.
    const WORDS: std::ops::Range<usize> = 3..7;
    let (whole, rest) = bytemuck::cast_slice_mut::<_, [u32; 8]>(points).as_chunks_mut::<LANES>();
    let mut last = [[[0; 8]; LANES]];
    last[0][..rest.len()].copy_from_slice(rest);
    kernel!(simd, {
        for points in whole.iter_mut().chain(&mut last[..rest.len().min(1)]) {
            let mut words = [[0; 4]; LANES];
            for lane in 0..LANES {
                words[lane].copy_from_slice(&points[lane][WORDS]);
            }
            let [width, red_green, blue_alpha, u] = load_records(simd, words.as_flattened());
            let [width, red_green, blue_alpha] =
                tapered([width, red_green, blue_alpha], factors_at(strip, u.bitcast()));
            store_records([width, red_green, blue_alpha, u], words.as_flattened_mut());
            for lane in 0..LANES {
                points[lane][WORDS].copy_from_slice(&words[lane]);
            }
        }
    });
    rest.copy_from_slice(&last[0][..rest.len()]);
}
