//! Attached particles that their parents do not carry along.

use super::frames::Frames;
use super::pool::Row;
use crate::lanes::*;
use crate::modules::Motion;
use crate::values::frames::{FRAME_COLOR, FRAME_POSITION, FRAME_SCALE, FrameColumns};

/// Takes the end of a step from the frame that the tick began with into the one that it ends with.
#[inline(always)]
pub fn stay_behind<S: Simd>(group: &[Row], columns: &FrameColumns, motion: &mut Motion<'_, S>) {
    let simd = motion.key.simd;
    let before = Frames::load(simd, group, columns.before, FRAME_COLOR);
    let after = Frames::load(simd, group, columns.after, FRAME_COLOR);
    let (scale, back) = (after.three(FRAME_SCALE), after.turn().inverse());
    let offset =
        before.three(FRAME_POSITION) - after.three(FRAME_POSITION) + before.vector(motion.start + motion.shift);
    // A frame with no size holds no places, so its particles keep theirs.
    let is_solid = scale.x.abs().min(scale.y.abs()).min(scale.z.abs()).simd_gt(1e-6);
    let per_scale = V3::new(1.0 / scale.x, 1.0 / scale.y, 1.0 / scale.z);
    let shift = (back.apply(offset) * per_scale).within(FARTHEST) - motion.start;
    let velocity = (back.apply(before.vector(motion.velocity)) * per_scale).within(FARTHEST);
    motion.shift.merge(is_solid, shift);
    motion.velocity.merge(is_solid, velocity);
}
