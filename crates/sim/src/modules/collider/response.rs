//! What a contact does to a particle: it bounces, slides, sticks or dies.

use motefx_effect::model::Response;

use super::surfaces::Touch;
use super::{Collider, Form, Placed};
use crate::modules::prelude::*;

/// How many surfaces a particle can meet in one tick. After the last it waits there for the next.
const MOST_CONTACTS: usize = 4;
/// Slower than this on a surface, in m/s, a particle is at rest.
const RESTING_SPEED: f32 = 0.2;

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
}

/// The earliest contact among all colliders, with what that collider does.
struct Earliest<S: Simd> {
    touch: Touch<S>,
    bounce: F<S>,
    friction: F<S>,
    solid: Mask<S>,
    sticks: Mask<S>,
    kills: Mask<S>,
}

#[inline(always)]
fn earliest<S: Simd>(
    colliders: &[Collider],
    placed: &[Placed],
    scene: &Scene<'_>,
    key: U<S>,
    path: [V3<S>; 2],
) -> Option<Earliest<S>> {
    let (simd, mut first) = (key.simd, None::<Earliest<S>>);
    for (collider, placed) in colliders.iter().zip(placed) {
        // A kill volume also takes a particle that starts under its plane and leaves.
        let sinks = collider.response.is_none() && matches!(collider.form, Form::Plane);
        let under = (path[0] - placed.origin).dot(V3::splat(simd, placed.axes[1])).simd_lt(0.0);
        let end = if sinks { V3::select(under, path[0], path[1]) } else { path[1] };
        let Some(touch) = collider.sweep(placed, path[0], end) else { continue };
        let next = Earliest {
            touch,
            bounce: collider.bounce.number(scene.slots, key),
            friction: collider.friction.number(scene.slots, key),
            solid: Mask::splat(simd, collider.response.is_some()),
            sticks: Mask::splat(simd, collider.response == Some(Response::Stick)),
            kills: Mask::splat(simd, matches!(collider.response, None | Some(Response::Die))),
        };
        first = Some(match first {
            None => next,
            Some(known) => {
                let sooner = next.touch.share.simd_lt(known.touch.share);
                Earliest {
                    touch: Touch {
                        share: next.touch.share.min(known.touch.share),
                        position: V3::select(sooner, next.touch.position, known.touch.position),
                        normal: V3::select(sooner, next.touch.normal, known.touch.normal),
                    },
                    bounce: sooner.select(next.bounce, known.bounce),
                    friction: sooner.select(next.friction, known.friction),
                    solid: (sooner & next.solid) | (!sooner & known.solid),
                    sticks: (sooner & next.sticks) | (!sooner & known.sticks),
                    kills: (sooner & next.kills) | (!sooner & known.kills),
                }
            }
        });
    }
    first
}

/// Cuts short or turns the moves of the `active` particles. `gain` is what the forces added to the velocity, and
/// `untouched` are those that have hit nothing yet, for which even a gentle contact counts as an impact.
#[inline(always)]
pub fn collide<S: Simd>(
    (colliders, placed): (&[Collider], &[Placed]),
    scene: &Scene<'_>,
    motion: &mut Motion<S>,
    gain: V3<S>,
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
    };
    let (mut start, mut end, mut left, mut moved) = (motion.start, motion.start + motion.shift, splat(simd, 1.0), none);
    for pass in 1..=MOST_CONTACTS {
        let Some(Earliest { touch, bounce, friction, solid, sticks, kills }) =
            earliest(colliders, placed, scene, motion.key, [start, end])
        else {
            break;
        };
        active &= touch.share.simd_le(1.0);
        if active.all_false() {
            break;
        }
        let (Touch { position, normal, .. }, rest) = (&touch, 1.0 - touch.share.min(1.0));
        left *= rest;
        let arriving = motion.velocity - gain * left;
        // What a tick or two of the forces could cause is resting or sliding, which must not jitter or spark.
        let impact = (-arriving.dot(*normal)).simd_gt(gain.dot(*normal).abs() * 1.5 + 1e-3 * scene.scale());
        let velocity = V3::select(impact, arriving, motion.velocity);
        let pressing = (-velocity.dot(*normal)).max(0.0);
        let push = pressing * impact.select(1.0 + bounce, splat(simd, 1.0));
        let sliding = velocity - *normal * velocity.dot(*normal);
        let lost = (friction * push / sliding.length().max(TINY)).min(1.0);
        let leaving = velocity + *normal * push - sliding * lost;
        let flight = (leaving + gain * (left * 0.5)) * (left * motion.time);
        let remaining = (end - start) * rest;
        let slide = (remaining - *normal * remaining.dot(*normal).min(0.0)) * (1.0 - lost);

        let first_hit = active & solid & (impact | untouched) & !all.hit;
        all.hit |= first_hit;
        all.share = first_hit.select(1.0 - left, all.share);
        all.position = V3::select(first_hit, *position, all.position);
        all.normal = V3::select(first_hit, *normal, all.normal);
        all.killed |= active & kills;
        all.lived = (active & kills).select(1.0 - left, all.lived);
        all.stuck |= active & sticks;
        all.resting |= active & !impact & leaving.length().simd_lt(RESTING_SPEED * scene.scale());

        let after = V3::select(kills, arriving, V3::select(impact, leaving + gain * left, leaving));
        motion.velocity = V3::select(active, V3::select(sticks, nowhere, after), motion.velocity);
        let halts = kills | sticks | Mask::splat(simd, pass == MOST_CONTACTS);
        end = V3::select(active, *position + V3::select(halts, nowhere, V3::select(impact, flight, slide)), end)
            .within(FARTHEST);
        start = V3::select(active, *position, start);
        moved |= active;
        active &= !halts;
    }
    motion.start = V3::select(moved, end, motion.start);
    motion.shift = V3::select(moved, nowhere, motion.shift);
    moved.any_true().then_some(all)
}
