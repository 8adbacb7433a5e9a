//! The end of a step: paths, colliders and headings, and storing where particles are.

use super::chase::stay_behind;
use super::contacts::{TickPath, carry_stuck, record};
use super::frames::placed;
use super::heading;
use super::live_span::{LiveSpan, SHORTEST_STEP, lifetime};
use super::orientation::gather_spin;
use super::path::follow_path;
use super::pool::{Group, Row};
use super::step::{Births, Block, Stepper};
use super::wake::add_travel;
use crate::compile::Plan;
use crate::lanes::*;
use crate::modules::{Motion, Turning};
use crate::values::ContactColumns;
use crate::values::columns::{ALWAYS, POSITION, VELOCITY};

/// The units in the trial step that finds the velocity of a particle so young.
pub const TRIAL_STEP: i32 = 360;

/// What colliders have made of a group's particles.
#[derive(Clone, Copy)]
struct Standing<S: Simd> {
    moves: Mask<S>,
    newly_stuck: Mask<S>,
    /// Their column of hits before the step.
    hits: I<S>,
}

impl Stepper<'_> {
    /// Takes the steps of `block` past paths and colliders, and stores where they end.
    ///
    /// What a kernel within this one borrows must be put in memory. So each is lent copies that only its own branch
    /// makes, and an emitter that takes none of the branches keeps everything in registers.
    pub(super) fn finish<S: Simd>(&self, simd: S, mut rows: &mut [Row], len: usize, block: &mut [Motion<'_, S>]) {
        let (plan, scene, columns) = (self.plan, &self.scene, &self.plan.columns);
        let Some(previous) = columns.previous else { return };
        let sample = columns.history.and_then(|history| history.column_at(self.tick.number));
        let spins_by_speed = plan.turnings.iter().any(Turning::reads_speed);
        kernel!(simd, {
            for (first, motion) in (0..).step_by(LANES).zip(block) {
                let Some(group) = rows.split_off_mut(..columns.count.max(ALWAYS)) else { return };
                for path in &plan.paths {
                    kernel!(simd, follow_path(group, path, scene, motion, true));
                }
                if let Some(frame) = columns.frame.as_ref().filter(|_| plan.chases_parent) {
                    kernel!(simd, stay_behind(group, frame, motion));
                }
                let (len, span) = (len - first, self.live_span(simd, group, len - first));
                let alive = span.length.simd_gt(0);
                let standing = match &columns.contact {
                    Some(contact) => kernel!(simd, self.collide(group, len, contact, motion)),
                    None => Standing { moves: alive, newly_stuck: Mask::splat(simd, false), hits: I::splat(simd, 0) },
                };
                if let Some(column) = columns.heading {
                    let (turns, newly_stuck) = (standing.moves & alive, standing.newly_stuck);
                    kernel!(simd, self.turn_heading(group, len, column, motion, [turns, newly_stuck]));
                }
                let (start, velocity) = (group.vector(simd, POSITION), group.vector(simd, VELOCITY));
                if spins_by_speed {
                    let distance = ((motion.start - start) + motion.shift).length();
                    let (distance, span) = (standing.moves.select(distance, splat(simd, 0.0)), span);
                    kernel!(simd, gather_spin(group, plan, scene, &span, distance));
                }
                let end = V3::select(standing.moves, (motion.start + motion.shift).within(FARTHEST), start);
                group.set_vector(VELOCITY, V3::select(standing.moves, motion.velocity, velocity));
                group.set_vector(POSITION, end);
                group.set_vector(previous, start);
                let stuck = alive & standing.hits.simd_ge(ContactColumns::STUCK);
                if stuck.any_true() || columns.travel.is_some() {
                    let (stuck, span) = ((stuck, standing.hits), span);
                    kernel!(simd, self.follow_through(group, previous, stuck, &span));
                }
                if let Some(column) = sample {
                    group.set_vector(column, placed(group, columns.frame, group.vector(simd, POSITION)));
                }
            }
        });
    }

    /// Those that live in the tick, or are born at its very end and may have to be put out of a collider.
    #[inline(always)]
    pub(super) fn may_collide<S: Simd>(&self, group: &[Row], len: usize, span: &LiveSpan<S>) -> Mask<S> {
        let simd = span.age.simd;
        span.length.simd_gt(0)
            | (first_lanes(simd, len) & span.age.simd_eq(0) & lifetime(simd, self.plan, group).simd_gt(0))
    }

    #[inline(always)]
    fn collide<S: Simd>(
        &self,
        group: &mut [Row],
        len: usize,
        contact: &ContactColumns,
        motion: &mut Motion<'_, S>,
    ) -> Standing<S> {
        let (simd, plan, tick) = (motion.key.simd, self.plan, self.tick);
        let (span, hits) = (self.live_span(simd, group, len), group.whole(simd, contact.hits));
        let moves = self.may_collide(group, len, &span) & hits.simd_lt(ContactColumns::STUCK);
        let (obstacles, mut newly_stuck) = (self.state.obstacles(plan, tick), Mask::splat(simd, false));
        motion.shift = motion.shift.within(FARTHEST);
        let asleep = if cfg!(web_package) { Mask::splat(simd, false) } else { self.asleep(hits, span.length) };
        if asleep.any_true() {
            motion.shift.merge(asleep, V3::splat(simd, glam::Vec3::ZERO));
            motion.velocity.merge(asleep, group.vector(simd, VELOCITY));
        }
        if cfg!(web_package) || obstacles.may_meet(motion, moves & !asleep) {
            let ahead = to_float(span.age.min(tick.length)) * (1.0 / tick.length as f32);
            let gain = motion.velocity - group.vector(simd, VELOCITY);
            let (untouched, scene) = (hits.simd_eq(0), &self.scene);
            macro_rules! collide {
                ($one:literal) => {
                    kernel!(simd, {
                        if let Some(contacts) =
                            obstacles.collide::<S, $one>(scene, motion, (gain, ahead), moves & !asleep, untouched)
                        {
                            record(
                                group,
                                (&plan.columns, contact),
                                &contacts,
                                &span,
                                (tick.length, self.reports_impacts),
                            );
                            newly_stuck = contacts.stuck;
                            if cfg!(not(web_package)) {
                                self.fall_asleep((group, contact.hits), motion, &contacts, &span);
                            }
                        }
                    })
                };
            }
            if cfg!(not(web_package)) && obstacles.are_one_still_plane() { collide!(true) } else { collide!(false) }
        }
        Standing { moves, newly_stuck, hits }
    }

    #[inline(always)]
    fn turn_heading<S: Simd>(
        &self,
        group: &mut [Row],
        len: usize,
        column: usize,
        motion: &Motion<'_, S>,
        [turns, newly_stuck]: [Mask<S>; 2],
    ) {
        let (simd, plan, scene) = (motion.key.simd, self.plan, &self.scene);
        let (heading, start) = (group.vector(simd, column), group.vector(simd, POSITION));
        let newborn = first_lanes(simd, len) & self.live_span(simd, group, len).age.simd_le(SHORTEST_STEP);
        let keeps = newborn | (newly_stuck & heading.dot(heading).simd_gt(0.0));
        let velocities = [group.vector(simd, VELOCITY), motion.velocity];
        let updated = heading::updated(heading, seen_velocity(plan, start, motion), velocities, scene.scale());
        group.set_vector(column, V3::select(turns & !keeps, updated, heading));
        if newborn.any_true() {
            let (lengths, mut births) = (newborn.select(I::splat(simd, TRIAL_STEP), I::splat(simd, 0)), Births::new());
            let mut trial = Block::new();
            self.integrate(simd, (group, &[]), LANES, Some(&lengths), &mut births, &mut trial);
            for path in &plan.paths {
                kernel!(simd, follow_path(group, path, scene, &mut trial[0], false));
            }
            let seen = seen_velocity(plan, group.vector(simd, POSITION), &trial[0]);
            group.merge_vector(newborn & seen.dot(seen).simd_gt(0.0), column, seen.within(FARTHEST));
        }
    }

    /// Once a step is stored, carries those that were stuck before it, and measures how far all have gone.
    #[inline(always)]
    fn follow_through<S: Simd>(&self, group: &mut [Row], previous: usize, stuck: (Mask<S>, I<S>), span: &LiveSpan<S>) {
        let (simd, plan, state) = (span.age.simd, self.plan, self.state);
        let (start, end) = (group.vector(simd, previous), group.vector(simd, POSITION));
        let mut path = TickPath { start, end, velocity: group.vector(simd, VELOCITY) };
        if let Some(contact) = &plan.columns.contact {
            carry_stuck(
                group,
                (contact.hits, plan.columns.heading),
                &state.obstacles(plan, self.tick),
                stuck,
                &mut path,
            );
            group.set_vector(previous, path.start);
            group.set_vector(POSITION, path.end);
            group.set_vector(VELOCITY, path.velocity);
        }
        if let Some(column) = plan.columns.travel {
            add_travel((group, column), (plan, state), span, &path);
        }
    }
}

/// The velocity that a step from `start` is seen to have.
#[inline(always)]
fn seen_velocity<S: Simd>(plan: &Plan, start: V3<S>, motion: &Motion<'_, S>) -> V3<S> {
    if !plan.carried {
        return motion.velocity;
    }
    ((motion.start - start) + motion.shift) * (1.0 / motion.time.max(TINY))
}
