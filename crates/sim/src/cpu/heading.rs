//! Which way a particle points when it is drawn along its velocity, and has none.

use super::evaluate::PoolView;
use super::pool::{Group, Row};
use crate::lanes::*;
use crate::values::columns::{POSITION, VELOCITY};

/// The length that a stopped particle's heading is drawn with, in m/s. It shows as no stretch.
pub const LEAST_SPEED: f32 = 1e-7;
/// Slower than this, in m/s, a particle keeps the heading that it has, since rounding could turn it.
pub const TURNING_SPEED: f32 = 1e-3;

/// The heading after a step in which a particle was seen to go at `seen`, and its momentum went from `before` to
/// `after`.
#[inline(always)]
pub fn updated<S: Simd>(heading: V3<S>, seen: V3<S>, [before, after]: [V3<S>; 2], scale: f32) -> V3<S> {
    let (simd, least) = (seen.x.simd, TURNING_SPEED * scale);
    let least = heading.dot(heading).simd_gt(0.0).select(splat(simd, least), splat(simd, least * 1e-3));
    // Hard braking can leave a trace of velocity that points backwards.
    let overshot = seen.dot(heading).simd_lt(0.0) & after.dot(after).simd_lt(before.dot(before) * 0.01);
    V3::select(seen.length().simd_gt(least) & !overshot, seen.within(FARTHEST), heading)
}

impl PoolView<'_> {
    /// The velocity in the world that a record holds. For what points along it, it is never zero once it has moved.
    #[inline(always)]
    pub fn drawn_velocity<S: Simd>(&self, group: &[Row], velocity: V3<S>) -> V3<S> {
        let (simd, axes, columns) = (velocity.x.simd, self.current.spaces.world_from_pool.axes(), &self.plan.columns);
        let velocity = velocity.within(FARTHEST).turned(axes);
        if !self.plan.points_along_velocity {
            return velocity;
        }
        let speed = velocity.length();
        let stopped = speed.simd_lt(LEAST_SPEED) | Mask::splat(simd, columns.heading.is_some());
        if stopped.all_false() {
            return velocity;
        }
        let heading = match (columns.heading, columns.previous) {
            (Some(column), _) => group.vector(simd, column),
            (None, Some(previous)) => group.vector(simd, POSITION) - group.vector(simd, previous),
            // Under steady forces it stops only on the line that it was launched along, or has yet to start.
            (None, None) => {
                let launch = group.vector(simd, VELOCITY);
                V3::select(launch.dot(launch).simd_gt(0.0), launch, V3::splat(simd, self.current.acceleration))
            }
        };
        let (heading, _) = heading.within(FARTHEST).turned(axes).split_length();
        V3::select(stopped, heading * speed.max(LEAST_SPEED), velocity)
    }
}
