//! What happened to particles in a tick: for their children, and for the game.

use motefx_effect::model::Trigger;

use super::evaluate::PoolView;
use super::live_span::{LiveSpan, lifetime};
use super::pool::{Group, Row};
use crate::lanes::*;
use crate::values::ContactColumns;
use crate::values::columns::{BORN, END};

/// Something that happened to a particle, for a game to answer with a sound, a decal or damage.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// The emitter's place in the effect's list.
    pub emitter: usize,
    /// The particle's id.
    pub id: u64,
    /// Where, in the world.
    pub position: [f32; 3],
    /// The particle's velocity: after a bounce, and otherwise as it arrived.
    pub velocity: [f32; 3],
    /// The unit normal of the surface at a collision, and otherwise zero.
    pub normal: [f32; 3],
}

/// What can happen to a particle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// It died of age, on a collider or in a kill volume.
    Death,
    /// It hit a collider. Resting and sliding do not count.
    Collision,
}

/// The particles of a group that something happened to.
pub struct GroupEvents<S: Simd> {
    pub lanes: u64,
    /// Their ages then, in units.
    pub age: I<S>,
    /// Which of their events of that kind it was.
    pub number: I<S>,
}

/// A particle's births, deaths or collisions in the last tick. Each has at most one of a kind.
#[inline(always)]
pub fn events_of<S: Simd>(simd: S, particles: &PoolView<'_>, group: &[Row], trigger: Trigger) -> GroupEvents<S> {
    let live_span = LiveSpan::new(simd, group, particles.tick_end.wrapped(), particles.tick_length);
    let zero = I::splat(simd, 0);
    let (age, number) = match (trigger, &particles.plan.columns.contact) {
        (Trigger::Birth, _) => (zero, zero),
        (Trigger::Death, _) => (group.whole(simd, END) - group.whole(simd, BORN), zero),
        (Trigger::Collision, Some(contact)) => {
            (group.whole(simd, contact.age), group.whole(simd, contact.hits) & ContactColumns::COUNT)
        }
        (Trigger::Collision, None) | (Trigger::Path, _) => return GroupEvents { lanes: 0, age: zero, number: zero },
    };
    let in_tick = age.simd_le(live_span.age) & age.simd_gt(live_span.age - particles.tick_length);
    GroupEvents { lanes: (in_tick & lifetime(simd, particles.plan, group).simd_gt(0)).to_bitmask(), age, number }
}

/// The point and the normal of each particle's latest impact.
#[inline(always)]
pub fn impact<S: Simd>(simd: S, particles: &PoolView<'_>, group: &[Row], trigger: Trigger) -> Option<(V3<S>, V3<S>)> {
    match (trigger, &particles.plan.columns.contact) {
        (Trigger::Collision, Some(contact)) => {
            let (position, normal) = (group.vector(simd, contact.position), group.vector(simd, contact.normal));
            let Some(columns) = &particles.plan.columns.frame else { return Some((position, normal)) };
            let frames = particles.frames(group, columns, group.whole(simd, contact.age));
            Some((frames.point(position), frames.turn().apply(normal)))
        }
        _ => None,
    }
}

/// Adds the last tick's events to `events` as far as its capacity goes. Returns how many did not fit.
pub fn report<S: Simd>(simd: S, particles: &PoolView<'_>, events: &mut Vec<Event>) -> u64 {
    let (pose, mut missed) = (&particles.current.spaces.world_from_pool, 0);
    kernel!(simd, {
        for (group, used) in particles.groups() {
            for (kind, trigger) in [(EventKind::Collision, Trigger::Collision), (EventKind::Death, Trigger::Death)] {
                let GroupEvents { lanes, age, .. } = events_of(simd, particles, group, trigger);
                if lanes & used == 0 {
                    continue;
                }
                let drawn = particles.at(group, age);
                let (position, normal) =
                    impact(simd, particles, group, trigger).unwrap_or((drawn.position, drawn.position * 0.0));
                for lane in set_lanes(lanes & used) {
                    if events.len() == events.capacity() {
                        missed += 1;
                        continue;
                    }
                    events.push(Event {
                        kind,
                        emitter: particles.plan.index,
                        id: particles.id(group, lane),
                        position: pose.point(position.lane(lane)).into(),
                        velocity: pose.vector(drawn.velocity.lane(lane)).into(),
                        normal: (if kind == EventKind::Collision {
                            pose.direction(normal.lane(lane)) + 0.0
                        } else {
                            glam::Vec3::ZERO
                        })
                        .into(),
                    });
                }
            }
        }
    });
    missed
}
