//! The flipbook's frame for each particle. gpu/frames.wgsl does the same.

use crate::compile::{FlipbookPlan, Sequence};
use crate::cpu::PoolView;
use crate::lanes::*;
use crate::modules::Drawn;
use crate::random::{draws, uniform_lanes};

/// What [`Particle::frame`](crate::Particle::frame) holds.
#[inline(always)]
pub fn frame_bits<S: Simd>(pool_view: &PoolView<'_>, flipbook: &FlipbookPlan, drawn: &Drawn<S>) -> U<S> {
    if let Some(sequence) = &flipbook.sequence {
        return in_sequence(pool_view, flipbook, sequence, drawn)[0];
    }
    let frames = flipbook.frames as f32;
    let mut passes = flipbook.start + drawn.t * flipbook.per_life + drawn.age * flipbook.per_second;
    if flipbook.random_start {
        passes += to_float(to_whole(uniform_lanes(drawn.key, draws::FRAME) * frames)) / frames;
    }
    if flipbook.loops {
        passes -= to_float(to_whole(passes));
    }
    // Rounding up keeps a whole frame from being read as the end of the one before.
    let bits = to_whole(passes * 65536.0 + 0.99);
    if flipbook.loops { bits & 0xffff } else { bits.min(0xffff) }.bitcast()
}

/// The bits of the frame, and the cell that follows it.
pub fn in_sequence<S: Simd>(
    pool_view: &PoolView<'_>,
    flipbook: &FlipbookPlan,
    sequence: &Sequence,
    drawn: &Drawn<S>,
) -> [U<S>; 2] {
    let (key, steps, frames) = (drawn.key, sequence.cells.len() as u32, flipbook.frames);
    kernel!(key.simd, {
        let mut progress = drawn.t;
        if let Some(speeds) = sequence.speeds {
            let (slow, slope) = speeds.start_and_slope(pool_view.slots);
            let speed = drawn.velocity.length() * (1.0 / pool_view.current.spaces.pool_from_emitter.scale);
            progress = clamp((speed - slow) * slope, 0.0, Sequence::NEARLY_ONE);
        }
        let mut passes = progress * flipbook.per_life + drawn.age * flipbook.per_second;
        if let Some(curve) = &sequence.curve {
            let whole = to_float(to_whole(passes));
            passes = whole + clamp(curve.number(passes - whole, key), 0.0, Sequence::NEARLY_ONE);
        }
        // A little more keeps a whole frame from being read as the end of the one before.
        let places = passes * steps as f32 + 1e-6;
        let starts = uniform_lanes(key, draws::FRAME) * if flipbook.random_start { steps as f32 } else { 0.0 };
        let rows = uniform_lanes(key, sequence.row_purpose) * sequence.rows as f32;
        let (mut bits, mut next) = (key, key);
        for lane in 0..LANES {
            let cell = |step: u32| {
                let step = step + sequence.first + starts[lane] as u32;
                let step = if flipbook.loops { step % steps } else { step.min(steps - 1) };
                (sequence.cells[step as usize] + rows[lane] as u32 * sequence.columns).min(frames - 1)
            };
            let step = (places[lane] as u32).min(1 << 30);
            let [low, high] = [0, 1].map(|side| ((cell(step) + side) << 16).div_ceil(frames));
            bits[lane] = low + ((places[lane] - step as f32).min(1.0) * (high - low - 2) as f32) as u32;
            next[lane] = cell(step + 1);
        }
        [bits, next]
    })
}
