//! Moving the particles whose paths have no closed form.

use glam::Vec3;

use super::chase::stay_behind;
use super::contacts::{TickPath, carry_stuck, record};
use super::frames::{into_frame_axes, placed};
use super::heading;
use super::live_span::{LiveSpan, SHORTEST_STEP, lifetime};
use super::orientation::gather_spin;
use super::path::follow_path;
use super::pool::{Group, Row};
use super::wake::add_travel;
use crate::compile::Plan;
use crate::lanes::*;
use crate::modules::{Motion, Mover, Scene, Turning};
use crate::play::{EmitterState, Tick};
use crate::time::SECONDS_PER_UNIT;
use crate::values::ContactColumns;
use crate::values::columns::{KEY, POSITION, VELOCITY};

/// The units in the trial step that finds the velocity of a particle so young.
pub const TRIAL_STEP: i32 = 360;

#[inline]
pub fn step<S: Simd>(simd: S, rows: &mut [Row], len: usize, plan: &Plan, state: &EmitterState, tick: &Tick) {
    let (columns, movers) = (&plan.columns, plan.forces_and_others());
    let Some(previous) = columns.previous else { return };
    let (scene, obstacles) = (&state.current.scene(plan, state.seed, tick.phase_time), state.obstacles(plan, tick));
    let sample = columns.history.and_then(|history| history.column_at(tick.number));
    let spins_by_speed = plan.turnings.iter().any(Turning::reads_speed);
    kernel!(simd, {
        for index in 0..len.div_ceil(LANES) {
            let (group, later) = rows[index * columns.count..].split_at_mut(columns.count);
            if let Some(soon) = later.get(columns.count..2 * columns.count) {
                prefetch(&soon[..columns.drawn + usize::from(columns.contact.is_some())]);
                prefetch(sample.map_or(&[], |column| &soon[column..column + 3]));
            }
            let used = lane_numbers(simd).simd_lt((len - index * LANES).min(LANES) as i32);
            let mut live_span = LiveSpan::new(simd, group, tick.end.wrapped(), tick.length);
            // The spare lanes of the last group hold leftovers, which must not wander off into slow arithmetic.
            live_span.length = used.select(live_span.length, I::splat(simd, 0));
            let (start, velocity) = (group.vector(simd, POSITION), group.vector(simd, VELOCITY));
            let mut motion = integrate(plan, movers, scene, group, [live_span.from, live_span.length]);
            for path in &plan.paths {
                kernel!(simd, follow_path(group, path, scene, &mut motion, true));
            }
            if let Some(frame) = columns.frame.as_ref().filter(|_| plan.chases_parent) {
                kernel!(simd, stay_behind(group, frame, &mut motion));
            }
            let (alive, none) = (live_span.length.simd_gt(0), Mask::splat(simd, false));
            let (mut moves, mut hits, mut newly_stuck) = (alive, I::splat(simd, 0), none);
            if let Some(contact) = &columns.contact {
                motion.shift = motion.shift.within(FARTHEST);
                hits = group.whole(simd, contact.hits);
                let just_born = used & live_span.age.simd_eq(0) & lifetime(simd, plan, group).simd_gt(0);
                moves = (moves | just_born) & hits.simd_lt(ContactColumns::STUCK);
                let ahead = to_float(live_span.age.min(tick.length)) * (1.0 / tick.length as f32);
                let gain = motion.velocity - velocity;
                kernel!(simd, {
                    if let Some(contacts) = obstacles.collide(scene, &mut motion, (gain, ahead), moves, hits.simd_eq(0))
                    {
                        record(group, (columns, contact), &contacts, &live_span, tick.length);
                        newly_stuck = contacts.stuck;
                    }
                });
            }
            if let Some(column) = columns.heading {
                kernel!(simd, {
                    let (mut heading, newborn) =
                        (group.vector(simd, column), used & live_span.age.simd_le(SHORTEST_STEP));
                    let keeps = newborn | (newly_stuck & heading.dot(heading).simd_gt(0.0));
                    let seen = seen_velocity(plan, start, &motion);
                    let updated = heading::updated(heading, seen, [velocity, motion.velocity], scene.scale());
                    heading = V3::select(moves & alive & !keeps, updated, heading);
                    if newborn.any_true() {
                        let span = [I::splat(simd, 0), newborn.select(I::splat(simd, TRIAL_STEP), I::splat(simd, 0))];
                        let mut trial = integrate(plan, movers, scene, group, span);
                        for path in &plan.paths {
                            kernel!(simd, follow_path(group, path, scene, &mut trial, false));
                        }
                        let seen = seen_velocity(plan, start, &trial);
                        heading = V3::select(newborn & seen.dot(seen).simd_gt(0.0), seen.within(FARTHEST), heading);
                    }
                    group.set_vector(column, heading);
                });
            }
            let end = V3::select(moves, (motion.start + motion.shift).within(FARTHEST), start);
            if spins_by_speed {
                let distance = moves.select(((motion.start - start) + motion.shift).length(), splat(simd, 0.0));
                kernel!(simd, gather_spin(group, plan, scene, &live_span, distance));
            }
            let mut tick_path = TickPath { start, end, velocity: V3::select(moves, motion.velocity, velocity) };
            let stuck = alive & hits.simd_ge(ContactColumns::STUCK);
            if let Some(contact) = &columns.contact
                && stuck.any_true()
            {
                kernel!(
                    simd,
                    carry_stuck(group, (contact.hits, columns.heading), &obstacles, (stuck, hits), &mut tick_path)
                );
            }
            if let Some(column) = columns.travel {
                kernel!(simd, add_travel((group, column), (plan, state), &live_span, &tick_path));
            }
            group.set_vector(previous, tick_path.start);
            group.set_vector(POSITION, tick_path.end);
            group.set_vector(VELOCITY, tick_path.velocity);
            if let Some(column) = sample {
                group.set_vector(column, placed(group, columns.frame, tick_path.end));
            }
        }
    });
}

/// A step from the age `from`, of `length` units, that meets nothing.
#[inline(always)]
fn integrate<S: Simd>(
    plan: &Plan,
    (forces, others): (&[Mover], &[Mover]),
    scene: &Scene<'_>,
    group: &[Row],
    [from, length]: [I<S>; 2],
) -> Motion<S> {
    let (simd, from, length) = (from.simd, to_float(from), to_float(length));
    let (time, per_life) = (length * SECONDS_PER_UNIT, 1.0 / to_float(lifetime(simd, plan, group).max(1)));
    let velocity = group.vector(simd, VELOCITY);
    let mut motion = Motion {
        key: group.bits(simd, KEY),
        t: (from + length * 0.5) * per_life,
        t_span: length * per_life,
        age: from * SECONDS_PER_UNIT,
        time,
        start: group.vector(simd, POSITION),
        shift: velocity * time,
        velocity,
        acceleration: V3::splat(simd, Vec3::ZERO),
        drag: splat(simd, 0.0),
        size: None,
        axes: None,
    };
    if plan.drags_by_size {
        motion.size = Some(match plan.looks.size.column {
            Some(column) => group.number(simd, column),
            None => plan.looks.size.field.number(scene.slots, motion.key),
        });
    }
    if let Some(first) = plan.orientation.axes_column {
        motion.axes = Some([group.vector(simd, first), group.vector(simd, first + 3), group.vector(simd, first + 6)]);
    }
    for (count, force) in (1..).zip(forces) {
        force.apply(scene, &mut motion);
        if let (true, Some(columns)) = (count == plan.upright_forces, &plan.columns.frame) {
            motion.acceleration = into_frame_axes(group, columns, motion.acceleration);
        }
    }
    let (shift, after) = Ballistic::dragged(time, motion.drag).apply(velocity, motion.acceleration);
    (motion.shift, motion.velocity) = (shift.within(FARTHEST), flush(after.within(FARTHEST)));
    for mover in others {
        mover.apply(scene, &mut motion);
    }
    motion
}

/// The velocity that a step from `start` is seen to have.
#[inline(always)]
fn seen_velocity<S: Simd>(plan: &Plan, start: V3<S>, motion: &Motion<S>) -> V3<S> {
    if !plan.carried {
        return motion.velocity;
    }
    ((motion.start - start) + motion.shift) * (1.0 / motion.time.max(TINY))
}

/// Rounds away what drag leaves of a velocity before it turns subnormal, where processors are slow and GPUs differ.
#[inline(always)]
fn flush<S: Simd>(velocity: V3<S>) -> V3<S> {
    const NUDGE: Vec3 = Vec3::splat(1e-8);
    (velocity + NUDGE) - NUDGE
}
