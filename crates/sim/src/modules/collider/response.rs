//! What a contact does to a particle: it bounces, slides, sticks or dies.

use super::{Collider, ColliderKind, ColliderPath};
use crate::modules::prelude::*;

/// How many surfaces a particle can meet in one tick. After the last it waits there for the next.
pub const MOST_CONTACTS: usize = 4;
/// Slower than this on a surface, in m/s, a particle is at rest.
const RESTING_SPEED: f32 = 0.2;

/// An emitter's colliders during one tick.
#[derive(Clone, Copy)]
pub struct Obstacles<'a> {
    /// The module for the game's colliders comes last, and has all the paths that are left.
    pub colliders: &'a [Collider],
    pub paths: &'a [ColliderPath],
    pub ticks_per_second: f32,
}

/// What a step ran into.
pub struct Contacts<S: Simd> {
    /// The first impact on a collider: the share of the step before it, where it was, and the normal there.
    pub hit: Mask<S>,
    pub share: F<S>,
    pub position: V3<S>,
    pub normal: V3<S>,
    /// Those that died, after this share of the step.
    pub killed: Mask<S>,
    pub lived: F<S>,
    pub stuck: Mask<S>,
    pub resting: Mask<S>,
    /// The place among the colliders of the last one met, or -1.
    pub collider: I<S>,
}

/// What is left of a move.
struct Segment<S: Simd> {
    start: V3<S>,
    end: V3<S>,
    /// The share of the tick that comes after its start.
    ahead: F<S>,
    /// The collider that it starts on, or -1, and where that part of it is at the end of the tick.
    collider: I<S>,
    anchor: V3<S>,
}

/// A contact, with what its collider does. Unless it says otherwise, all is as at the end of the tick.
struct ColliderHit<S: Simd> {
    /// The share of the segment before it.
    share: F<S>,
    position: V3<S>,
    normal: V3<S>,
    /// The start of the segment, carried with the collider.
    start: V3<S>,
    /// How far the surface moves in the tick, and its normal at the moment of contact.
    surface_shift: V3<S>,
    normal_then: V3<S>,
    collider: I<S>,
    bounce: F<S>,
    friction: F<S>,
    skin: F<S>,
    moves: Mask<S>,
    solid: Mask<S>,
    sticks: Mask<S>,
    kills: Mask<S>,
}

impl<S: Simd> ColliderHit<S> {
    #[inline(always)]
    fn or_sooner(self, other: Self) -> Self {
        let sooner = other.share.simd_lt(self.share);
        Self {
            share: other.share.min(self.share),
            position: V3::select(sooner, other.position, self.position),
            normal: V3::select(sooner, other.normal, self.normal),
            start: V3::select(sooner, other.start, self.start),
            surface_shift: V3::select(sooner, other.surface_shift, self.surface_shift),
            normal_then: V3::select(sooner, other.normal_then, self.normal_then),
            collider: sooner.select(other.collider, self.collider),
            bounce: sooner.select(other.bounce, self.bounce),
            friction: sooner.select(other.friction, self.friction),
            skin: sooner.select(other.skin, self.skin),
            moves: (sooner & other.moves) | (!sooner & self.moves),
            solid: (sooner & other.solid) | (!sooner & self.solid),
            sticks: (sooner & other.sticks) | (!sooner & self.sticks),
            kills: (sooner & other.kills) | (!sooner & self.kills),
        }
    }

    /// Where a particle that friction holds is left. Lifting it clear along the normal would walk it down a slope,
    /// so it goes back the way that it came. That is nearly always where it started, and then it stays exactly there.
    #[inline(always)]
    fn held_position(&self, end: V3<S>) -> V3<S> {
        let (travel, skin) = (end - self.start, self.skin);
        let inward = travel.dot(self.normal);
        let sideways = travel - self.normal * inward;
        let lifted = self.position - sideways * (skin / inward.abs().max(travel.length() * 0.01 + TINY));
        let stays = sideways.dot(sideways).simd_gt(0.0) & (lifted - self.start).length().simd_lt(skin * 0.125);
        V3::select(stays, self.start, lifted)
    }
}

impl Obstacles<'_> {
    #[inline(always)]
    pub(super) fn each(&self) -> impl ExactSizeIterator<Item = (&Collider, &ColliderPath)> {
        self.paths.iter().enumerate().map(|(index, path)| (&self.colliders[index.min(self.colliders.len() - 1)], path))
    }

    /// Whether they are just a floor, which is what most emitters have.
    #[inline(always)]
    pub fn are_one_still_plane(&self) -> bool {
        matches!(self.paths, [ColliderPath { kind: ColliderKind::Plane, moves: false, .. }]) && self.colliders[0].solid
    }

    /// Whether they are all planes that stand still, and that nothing sticks to.
    #[inline]
    pub fn are_floors(&self) -> bool {
        self.each().all(|(collider, path)| {
            let is_still_plane = path.kind == ColliderKind::Plane && collider.solid && !path.moves;
            (is_still_plane || path.kind == ColliderKind::Absent) && !collider.surface.sticks
        })
    }

    /// Which of these places are under any of them, if they [are floors](Self::are_floors).
    #[inline(always)]
    pub fn under_floors<S: Simd>(&self, places: V3<S>) -> Mask<S> {
        let mut under = Mask::splat(places.x.simd, false);
        for ColliderPath { kind, end: placed, .. } in self.paths {
            if *kind == ColliderKind::Plane {
                under |= placed.under_plane(places);
            }
        }
        under
    }

    /// False if no move of the `active` particles can meet anything. It is quick to tell only for planes that stand still.
    #[inline(always)]
    pub fn may_meet<S: Simd>(&self, motion: &Motion<'_, S>, active: Mask<S>) -> bool {
        for (collider, ColliderPath { kind, moves, end: placed, .. }) in self.each() {
            let is_clear = match kind {
                ColliderKind::Absent => true,
                ColliderKind::Plane if collider.solid && !moves => {
                    (active & placed.under_plane(motion.start + motion.shift)).all_false()
                }
                _ => false,
            };
            if !is_clear {
                return active.any_true();
            }
        }
        false
    }

    #[inline(always)]
    fn earliest<S: Simd, const ONE_PLANE: bool>(
        &self,
        scene: &Scene<'_>,
        key: U<S>,
        segment: &Segment<S>,
        active: Mask<S>,
    ) -> Option<ColliderHit<S>> {
        let (simd, mut first) = (key.simd, None::<ColliderHit<S>>);
        for (index, (collider, path)) in self.each().enumerate() {
            let (kind, moves, solid) =
                if ONE_PLANE { (ColliderKind::Plane, false, true) } else { (path.kind, path.moves, collider.solid) };
            if kind == ColliderKind::Absent {
                continue;
            }
            let mut start = segment.start;
            if moves {
                let carried = start + kernel!(simd, path.carry(&path.start, &path.end, start)) * segment.ahead;
                start = V3::select(segment.collider.simd_eq(index as i32), segment.anchor, carried.within(FARTHEST));
            }
            let Some(touch) = collider.sweep((kind, solid), path, start, segment.end, active) else {
                if ONE_PLANE { return None } else { continue }
            };
            if (active & touch.share.simd_le(1.0)).all_false() {
                if ONE_PLANE { return None } else { continue }
            }
            let mut next = ColliderHit {
                share: touch.share,
                position: touch.position,
                normal: touch.normal,
                start,
                surface_shift: V3::splat(simd, Vec3::ZERO),
                normal_then: touch.normal,
                collider: I::splat(simd, index as i32),
                bounce: collider.surface.bounce.number(scene.slots, key),
                friction: collider.surface.friction.number(scene.slots, key),
                skin: splat(simd, path.skin),
                moves: Mask::splat(simd, moves),
                solid: Mask::splat(simd, solid),
                sticks: Mask::splat(simd, collider.surface.sticks),
                kills: Mask::splat(simd, collider.surface.kills),
            };
            if ONE_PLANE {
                return Some(next);
            } else if !solid {
                next.position = segment.start + (segment.end - segment.start) * touch.share;
            } else if moves {
                kernel!(simd, {
                    let turn_back = path.end.turn_along(&path.start, touch.normal) - touch.normal;
                    next.normal_then = (touch.normal + turn_back * (segment.ahead * (1.0 - touch.share))).direction();
                    next.surface_shift = -path.carry(&path.end, &path.start, touch.position).within(FARTHEST);
                });
            }
            first = Some(match first {
                None => next,
                Some(known) => known.or_sooner(next),
            });
        }
        if ONE_PLANE { None } else { first }
    }

    /// Cuts short or turns the moves of the `active` particles, whose steps begin with `ahead` of the tick to go.
    /// `gain` is what the forces added to the velocity, and `untouched` are those that have hit nothing yet, for which
    /// even a gentle contact counts as an impact. With `ONE_PLANE` it is compiled for [`Self::are_one_still_plane`].
    #[inline(always)]
    pub fn collide<S: Simd, const ONE_PLANE: bool>(
        &self,
        scene: &Scene<'_>,
        motion: &mut Motion<'_, S>,
        (gain, ahead): (V3<S>, F<S>),
        mut active: Mask<S>,
        untouched: Mask<S>,
    ) -> Option<Contacts<S>> {
        let simd = motion.key.simd;
        let (zero, none, nowhere) = (splat(simd, 0.0), Mask::splat(simd, false), V3::splat(simd, Vec3::ZERO));
        let mut all = Contacts {
            hit: none,
            share: zero,
            position: nowhere,
            normal: nowhere,
            killed: none,
            lived: zero,
            stuck: none,
            resting: none,
            collider: I::splat(simd, -1),
        };
        let (start, end) = (motion.start, motion.start + motion.shift);
        let mut segment = Segment { start, end, ahead, collider: all.collider, anchor: start };
        let (mut left, mut moved) = (splat(simd, 1.0), none);
        for pass in 1..=MOST_CONTACTS {
            let Some(met) = self.earliest::<S, ONE_PLANE>(scene, motion.key, &segment, active) else { break };
            active &= met.share.simd_le(1.0);
            if active.all_false() {
                break;
            }
            let (normal, rest) = (met.normal_then, 1.0 - met.share.min(1.0));
            (left, segment.ahead) = (left * rest, segment.ahead * rest);
            // From here on, velocities are relative to the surface.
            let surface_velocity = met.surface_shift * self.ticks_per_second;
            let relative = motion.velocity - surface_velocity;
            let arriving = relative - gain * left;
            // What a tick or two of the forces could cause, or a fall through the skin, is resting or sliding, which
            // must not jitter or spark.
            let (approach, weight) = (-arriving.dot(normal), gain.dot(normal).abs());
            let impact = approach.simd_gt(weight * 1.5 + 1e-3 * scene.scale())
                & (approach * approach * motion.time).simd_ge(weight * met.skin * 4.5);
            let velocity = V3::select(impact, arriving, relative);
            let pressing = (-velocity.dot(normal)).max(0.0);
            let push = pressing * impact.select(1.0 + met.bounce, splat(simd, 1.0));
            let sliding = velocity - normal * velocity.dot(normal);
            let lost = (met.friction * push / sliding.length().max(TINY)).min(1.0);
            let leaving = velocity + normal * push - sliding * lost;
            let flight = (leaving + gain * (left * 0.5)) * (left * motion.time);
            let remaining = (segment.end - met.start) * rest;
            let slide = (remaining - met.normal * remaining.dot(met.normal).min(0.0)) * (1.0 - lost);
            let contact = met.position - met.surface_shift * segment.ahead;

            let first_hit = active & met.solid & (impact | untouched) & !all.hit;
            all.hit |= first_hit;
            all.share = first_hit.select(1.0 - left, all.share);
            all.position = V3::select(first_hit, contact, all.position);
            all.normal = V3::select(first_hit, normal, all.normal);
            all.killed |= active & met.kills;
            all.lived = (active & met.kills).select(1.0 - left, all.lived);
            all.stuck |= active & met.sticks;
            all.resting |= active & !impact & leaving.length().simd_lt(RESTING_SPEED * scene.scale());

            // One that had no velocity across the forces has only fallen since it was last held.
            let only_fell = relative.cross(gain).length().simd_lt(gain.dot(gain) * 1e-4);
            let held = active & !(impact | met.kills | met.sticks) & lost.simd_ge(1.0) & (only_fell | met.moves);
            segment.anchor = met.position;
            if held.any_true() {
                segment.anchor = V3::select(held, met.held_position(segment.end), met.position);
            }
            let after = V3::select(met.kills, arriving, V3::select(impact, leaving + gain * left, leaving));
            let after = (V3::select(met.sticks, nowhere, after) + surface_velocity).within(FARTHEST);
            motion.velocity.merge(active, after);
            let halts = met.kills | met.sticks | Mask::splat(simd, pass == MOST_CONTACTS);
            let onward = segment.anchor + V3::select(halts, nowhere, V3::select(impact, flight, slide));
            segment.end = V3::select(active, V3::select(met.kills, contact, onward), segment.end).within(FARTHEST);
            segment.start.merge(active, segment.anchor - met.surface_shift * segment.ahead);
            segment.collider = active.select(met.collider, segment.collider);
            moved |= active;
            active &= !halts;
        }
        motion.start.merge(moved, segment.end);
        motion.shift.merge(moved, nowhere);
        moved.any_true().then_some(Contacts { collider: segment.collider, ..all })
    }
}
