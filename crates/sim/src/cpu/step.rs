//! Moving the particles whose paths have no closed form.

use glam::Vec3;

use super::pool::{Group, Row};
use crate::compile::columns::{BORN, END, KEY, POSITION, VELOCITY};
use crate::compile::{ContactColumns, Plan};
use crate::lanes::*;
use crate::modules::{Contacts, Motion, Placed, Scene, Stage, collide};
use crate::play::Tick;
use crate::time::SECONDS_PER_UNIT;

/// The part of a tick that particles are alive for, as ages in units.
#[derive(Clone, Copy)]
pub struct Stint<S: Simd> {
    /// At the end of the tick, dead or not.
    pub age: I<S>,
    pub from: I<S>,
    /// Less than a tick for those that are born or die in it, and 0 for those that were dead already.
    pub length: I<S>,
}

impl<S: Simd> Stint<S> {
    #[inline(always)]
    pub fn new(simd: S, group: &[Row], tick_end: i32, tick_length: i32) -> Self {
        let born = group.whole(simd, BORN);
        let age = tick_end - born;
        let from = (age - tick_length).max(0);
        Self { age, from, length: (age.min(group.whole(simd, END) - born) - from).max(0) }
    }
}

#[inline(always)]
pub fn lifetime<S: Simd>(simd: S, plan: &Plan, group: &[Row]) -> I<S> {
    match plan.columns.life {
        Some(column) => group.whole(simd, column),
        None => group.whole(simd, END) - group.whole(simd, BORN),
    }
}

#[inline]
pub fn step<S: Simd>(
    simd: S,
    rows: &mut [Row],
    len: usize,
    plan: &Plan,
    scene: &Scene<'_>,
    placed: &[Placed],
    tick: &Tick,
) {
    let Some(previous) = plan.columns.previous else { return };
    let (forces, others) = plan.movers.split_at(plan.movers.partition_point(|mover| mover.stage() == Stage::Force));
    let sample = plan.columns.history.filter(|history| tick.number % history.stride == 0);
    let sample = sample.map(|history| history.column_of(tick.number / history.stride));
    kernel!(simd, {
        for index in 0..len.div_ceil(LANES) {
            let (group, later) = rows[index * plan.columns.count..].split_at_mut(plan.columns.count);
            if let Some(soon) = later.get(plan.columns.count..2 * plan.columns.count) {
                prefetch(&soon[..plan.columns.drawn + usize::from(plan.columns.contact.is_some())]);
                prefetch(sample.map_or(&[], |column| &soon[column..column + 3]));
            }
            let used = lane_numbers(simd).simd_lt((len - index * LANES).min(LANES) as i32);
            let mut stint = Stint::new(simd, group, tick.end as i32, tick.length);
            // The spare lanes of the last group hold leftovers, which must not wander off into slow arithmetic.
            stint.length = used.select(stint.length, I::splat(simd, 0));
            let (start, velocity) = (group.vector(simd, POSITION), group.vector(simd, VELOCITY));
            let (from, length) = (to_float(stint.from), to_float(stint.length));
            let (time, per_life) = (length * SECONDS_PER_UNIT, 1.0 / to_float(lifetime(simd, plan, group).max(1)));
            let mut motion = Motion {
                key: group.bits(simd, KEY),
                t: (from + length * 0.5) * per_life,
                t_span: length * per_life,
                age: from * SECONDS_PER_UNIT,
                time,
                start,
                shift: velocity * time,
                velocity,
                acceleration: V3::splat(simd, Vec3::ZERO),
                drag: splat(simd, 0.0),
            };
            for force in forces {
                force.apply(scene, &mut motion);
            }
            let (shift, after) = Flight::dragged(time, motion.drag).apply(velocity, motion.acceleration);
            (motion.shift, motion.velocity) = (shift.within(FARTHEST), flush(after.within(FARTHEST)));
            for mover in others {
                mover.apply(scene, &mut motion);
            }
            let mut moves = stint.length.simd_gt(0);
            if let Some(contact) = &plan.columns.contact {
                motion.shift = motion.shift.within(FARTHEST);
                let hits = group.whole(simd, contact.hits);
                let just_born = used & stint.age.simd_eq(0) & lifetime(simd, plan, group).simd_gt(0);
                moves = (moves | just_born) & hits.simd_lt(ContactColumns::STUCK);
                let gain = motion.velocity - velocity;
                kernel!(simd, {
                    if let Some(contacts) =
                        collide((&plan.colliders, placed), scene, &mut motion, gain, moves, hits.simd_eq(0))
                    {
                        record(group, contact, &contacts, &stint, tick.length);
                    }
                });
            }
            let end = V3::select(moves, (motion.start + motion.shift).within(FARTHEST), start);
            group.set_vector(previous, start);
            group.set_vector(POSITION, end);
            group.set_vector(VELOCITY, V3::select(moves, motion.velocity, velocity));
            if let Some(column) = sample {
                group.set_vector(column, end);
            }
        }
    });
}

/// Rounds away what drag leaves of a velocity before it turns subnormal, where processors are slow and GPUs differ.
#[inline(always)]
fn flush<S: Simd>(velocity: V3<S>) -> V3<S> {
    const NUDGE: Vec3 = Vec3::splat(1e-8);
    (velocity + NUDGE) - NUDGE
}

#[inline(always)]
fn record<S: Simd>(
    group: &mut [Row],
    columns: &ContactColumns,
    contacts: &Contacts<S>,
    stint: &Stint<S>,
    tick_length: i32,
) {
    let simd = stint.age.simd;
    // An event must fall inside this tick, which begins just after the age that older particles start it at.
    let earliest = stint.from + stint.age.simd_ge(tick_length).select(I::splat(simd, 1), I::splat(simd, 0));
    let hit_age = (stint.from + to_whole(contacts.share * to_float(stint.length) + 0.5)).max(earliest);
    let death_age = (stint.from + to_whole(contacts.lived * to_float(stint.length) + 0.5)).max(earliest);
    let hits = group.whole(simd, columns.hits);
    let hits = contacts.hit.select((hits + 1).min(ContactColumns::STUCK - 1), hits);
    group.set_bits(columns.hits, contacts.stuck.select(hits | ContactColumns::STUCK, hits).bitcast());
    group.merge(contacts.hit, columns.age, hit_age.bitcast());
    group.merge_vector(contacts.hit, columns.position, contacts.position);
    group.merge_vector(contacts.hit, columns.normal, contacts.normal);
    group.merge(
        contacts.stuck | contacts.resting,
        columns.rest_age,
        group.whole(simd, columns.rest_age).min(stint.age).bitcast(),
    );
    group.merge(contacts.killed, END, (group.whole(simd, BORN) + death_age).bitcast());
}
