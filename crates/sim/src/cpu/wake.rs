//! How far particles have gone, and the births of the children that go by that.

use std::ops::Range;

use super::contacts::TickPath;
use super::frames::placed;
use super::live_span::LiveSpan;
use super::pool::{Group, Row};
use crate::compile::Plan;
use crate::lanes::*;
use crate::play::EmitterState;
use crate::values::{FrameColumns, Wake};

/// Past this many metres, a step would be lost in rounding anyway.
pub const LONGEST_TRAVEL: f32 = 1e6;

/// Adds a tick's path to the travel in `column`.
#[inline(always)]
pub fn add_travel<S: Simd>(
    (group, column): (&mut [Row], usize),
    (plan, state): (&Plan, &EmitterState),
    span: &LiveSpan<S>,
    path: &TickPath<S>,
) {
    let (simd, frame, motion) = (span.age.simd, plan.columns.frame, state.pool_motion());
    let start = placed(group, frame.map(|frame| FrameColumns { after: frame.before, ..frame }), path.start);
    let start = start.turned(motion.pool_from_last.axes()) + motion.pool_from_last.position;
    let went = span.length.simd_gt(0).select((placed(group, frame, path.end) - start).length(), splat(simd, 0.0));
    let before = span.from.simd_gt(0).select(group.number(simd, column + 1), splat(simd, 0.0));
    group.set_bits(column, before.bitcast());
    group.set_bits(column + 1, (before + went * motion.metres).min(LONGEST_TRAVEL).bitcast());
}

/// One parent's way through a tick, counted in the births that are kept.
#[derive(Clone, Copy, Default)]
pub struct Passage {
    births: [f32; 2],
    pub stride: u32,
    /// The age at which it begins, and its length in units.
    from: i32,
    length: i32,
}

impl Passage {
    pub fn new(wake: &Wake, [before, after]: [f32; 2], [from, to]: [i32; 2]) -> Self {
        let stride = wake.stride(after - before, to - from);
        let per_metre = wake.per_metre / stride as f32;
        Self { births: [before, after].map(|metres| (metres * per_metre).min(1e9)), stride, from, length: to - from }
    }

    /// The numbers of the births that fall within it.
    pub fn births(&self) -> Range<usize> {
        self.births[0] as usize + 1..self.births[1] as usize + 1
    }

    /// The parent's age at one of them.
    pub fn age_at(&self, birth: usize) -> i32 {
        let share = (birth as f32 - self.births[0]) / (self.births[1] - self.births[0]);
        self.from + ((share * self.length as f32 + 0.5) as i32).min(self.length).max(1)
    }
}
