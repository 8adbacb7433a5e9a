//! Keeping particles on their paths.

use glam::Vec3;

use super::pool::{Group, Row};
use crate::lanes::*;
use crate::modules::{Motion, Ordinal, PathMoment, PathPlan, PathState, Scene};

#[inline(always)]
fn store<S: Simd>(group: &mut [Row], mask: Mask<S>, path: &PathPlan, state: &PathState<S>) {
    group.merge_vector(mask, path.column, state.place);
    group.merge(mask, path.column + 3, state.start.bitcast());
    if path.circling.is_some() {
        group.merge_vector(mask, path.column + 4, state.side);
    }
}

/// Starts newborn particles on a path, and returns where it puts them.
#[inline(always)]
pub fn start_path<S: Simd>(
    group: &mut [Row],
    mask: Mask<S>,
    path: &PathPlan,
    scene: &Scene<'_>,
    (key, ordinal): (U<S>, Ordinal<S>),
    axes: &[V3<S>; 3],
) -> V3<S> {
    let state = path.at_birth(scene, key, ordinal, axes);
    store(group, mask, path, &state);
    state.place
}

/// Adds a path to the move. Unless `keep` is set, particles remember nothing of it.
#[inline(always)]
pub fn follow_path<S: Simd>(
    group: &mut [Row],
    path: &PathPlan,
    scene: &Scene<'_>,
    motion: &mut Motion<'_, S>,
    keep: bool,
) {
    let (simd, key, axes) = (motion.key.simd, motion.key, motion.axes);
    let (zero, nowhere, moves) = (splat(simd, 0.0), V3::splat(simd, Vec3::ZERO), motion.time.simd_gt(0.0));
    let state = PathState {
        place: group.vector(simd, path.column),
        start: group.number(simd, path.column + 3),
        side: if path.circling.is_some() { group.vector(simd, path.column + 4) } else { nowhere },
    };
    // A first step may be very short. If it made up for points that have moved since the birth, it would show a great
    // speed, so that is left to the next.
    let (is_first, mut before) = (moves & motion.age.simd_eq(0.0), state.place);
    if is_first.any_true() {
        let at_birth = path.advance(scene, &state, &PathMoment { key, t: zero, age: zero, elapsed: zero }, axes);
        before = V3::select(is_first, at_birth.place, before);
    }
    let end =
        PathMoment { key, t: motion.t + motion.t_span * 0.5, age: motion.age + motion.time, elapsed: motion.time };
    let after = path.advance(scene, &state, &end, axes);
    motion.shift += V3::select(moves, after.place - before, nowhere);
    if keep {
        store(group, moves, path, &PathState { place: after.place + (state.place - before), ..after });
    }
}
