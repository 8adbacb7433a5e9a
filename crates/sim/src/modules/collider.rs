//! Colliders and kill volumes. Each step's move is swept against them, so nothing tunnels.

use motefx_effect::model::{Response, Solid};

use super::prelude::*;
use crate::pose::Turn;

/// How many surfaces a particle can meet in one tick. After the last it waits there for the next.
const MOST_CONTACTS: usize = 4;
/// Slower than this on a surface, in m/s, a particle is at rest.
const RESTING_SPEED: f32 = 0.2;
/// A share of the move that stands for no contact.
const NEVER: f32 = 2.0;

#[derive(Clone, Copy, Debug)]
pub enum Form {
    Plane,
    Sphere { radius: Field },
    Box { size: Field },
}

#[derive(Clone, Debug)]
pub struct Collider {
    pub form: Form,
    pub hollow: bool,
    pub frame: Frame,
    pub position: Field,
    pub rotation: Field,
    /// `None` for a kill volume, which is not something to hit.
    pub response: Option<Response>,
    pub bounce: Field,
    pub friction: Field,
    pub margin: Field,
}

/// A collider in pool space at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placed {
    pub origin: Vec3,
    pub axes: [Vec3; 3],
    /// The height of a plane, the radius of a sphere or the half size of a box, with the margin.
    pub reach: Vec3,
    /// How far clear of the surface a particle is left, so that rounding cannot put it inside.
    pub skin: f32,
}

/// The first contact along a move, in the collider's own axes.
struct Touch<S: Simd> {
    /// The share of the move before it, or [`NEVER`].
    share: F<S>,
    position: V3<S>,
    normal: V3<S>,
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
}

impl Collider {
    pub fn new(module: &ModuleKind, fields: &mut Fields<'_>) -> Option<Self> {
        let zero = Value::constant(0.0);
        let (volume, response, [bounce, friction, margin]) = match module {
            ModuleKind::Collider(solid) => {
                (&solid.volume, Some(solid.response), [&solid.bounce, &solid.friction, &solid.margin])
            }
            ModuleKind::KillVolume(region) => (&region.volume, None, [&zero; 3]),
            _ => return None,
        };
        Some(Self {
            hollow: volume.hollow,
            frame: volume.frame,
            position: fields.vector(&volume.position),
            rotation: fields.vector(&volume.rotation),
            response,
            bounce: fields.number(bounce, SHARE),
            friction: fields.number(friction, [0.0, 100.0]),
            margin: fields.number(margin, POSITIVE),
            form: match &volume.shape {
                Solid::Sphere(sphere) => Form::Sphere { radius: fields.number(&sphere.radius, POSITIVE) },
                Solid::Box(cuboid) => Form::Box { size: fields.vector(&cuboid.size) },
                _ => Form::Plane,
            },
        })
    }

    pub fn place(&self, scene: &Scene<'_>) -> Placed {
        let (slots, pose) = (scene.slots, scene.latched.pool_from(self.frame));
        let origin = pose.point(self.position.shared_vector(slots)).clamp(-FARTHEST, FARTHEST);
        let mut axes = pose.turn.after(Turn::from_angles(self.rotation.shared_vector(slots))).axes();
        let margin = self.margin.shared(slots) * scene.scale();
        let grown =
            |reach: Vec3| (reach * pose.scale + if self.hollow { -margin } else { margin }).clamp(Vec3::ZERO, FARTHEST);
        let reach = match self.form {
            Form::Plane => Vec3::splat(margin.min(FARTHEST.x)),
            Form::Sphere { radius } => grown(Vec3::splat(radius.shared(slots))),
            Form::Box { size } => grown(size.shared_vector(slots).abs() * 0.5),
        };
        if let (Form::Plane, true) = (self.form, self.hollow) {
            axes[1] = -axes[1];
        }
        let skin = 5e-5 * scene.scale().min(1.0) + 1e-6 * (origin.abs().max_element() + reach.max_element());
        Placed { origin, axes, reach, skin }
    }

    /// The first contact from `start` to `end`, in pool space. A particle that starts inside is put out at once.
    #[inline(always)]
    fn sweep<S: Simd>(&self, placed: &Placed, start: V3<S>, end: V3<S>) -> Option<Touch<S>> {
        let simd = start.x.simd;
        let [x, y, z] = placed.axes;
        let into_own = [Vec3::new(x.x, y.x, z.x), Vec3::new(x.y, y.y, z.y), Vec3::new(x.z, y.z, z.z)];
        let (from, to) = ((start - placed.origin).turned(into_own), (end - placed.origin).turned(into_own));
        let touch = match (self.form, self.hollow) {
            (Form::Plane, _) => plane(from, to, placed.reach.y)?,
            (Form::Sphere { .. }, hollow) => kernel!(simd, sphere(from, to, placed.reach.x, hollow))?,
            (Form::Box { .. }, false) => kernel!(simd, solid_box(from, to, placed.reach))?,
            (Form::Box { .. }, true) => kernel!(simd, hollow_box(from, to, placed.reach, placed.skin))?,
        };
        let normal = touch.normal.turned(placed.axes);
        let position = match self.response {
            Some(_) => touch.position.turned(placed.axes) + placed.origin + normal * placed.skin,
            None => start + (end - start) * touch.share,
        };
        Some(Touch { share: touch.share, position, normal })
    }
}

#[inline(always)]
fn touch<S: Simd>(hit: Mask<S>, share: F<S>, position: V3<S>, normal: V3<S>) -> Option<Touch<S>> {
    Some(Touch { share: hit.select(clamp(share, 0.0, 1.0), splat(share.simd, NEVER)), position, normal })
}

#[inline(always)]
fn plane<S: Simd>(from: V3<S>, to: V3<S>, height: f32) -> Option<Touch<S>> {
    let hit = to.y.simd_lt(height);
    if hit.all_false() {
        return None;
    }
    let simd = from.x.simd;
    let share = clamp((from.y - height) / (from.y - to.y).max(TINY), 0.0, 1.0);
    let position = V3 { y: splat(simd, height), ..from + (to - from) * share };
    touch(hit, share, position, V3::splat(simd, Vec3::Y))
}

#[inline(always)]
fn sphere<S: Simd>(from: V3<S>, to: V3<S>, radius: f32, hollow: bool) -> Option<Touch<S>> {
    let (heading, length) = (to - from).split_length();
    // Going by the nearest point of the line keeps a long move past a small ball exact.
    let to_nearest = -from.dot(heading);
    let nearest = from + heading * to_nearest;
    let half_chord_squared = radius * radius - nearest.dot(nearest);
    let half_chord = half_chord_squared.max(0.0).sqrt();
    let starts_inside = from.dot(from).simd_lt(radius * radius);
    let zero = splat(from.x.simd, 0.0);
    let (hit, distance) = if hollow {
        (to.dot(to).simd_gt(radius * radius), starts_inside.select(to_nearest + half_chord, zero))
    } else {
        let enters =
            half_chord_squared.simd_gt(0.0) & to_nearest.simd_gt(0.0) & (to_nearest - half_chord).simd_le(length);
        (starts_inside | enters, starts_inside.select(zero, to_nearest - half_chord))
    };
    if hit.all_false() {
        return None;
    }
    let outward = (from + heading * distance).direction();
    touch(hit, distance / length.max(TINY), outward * radius, if hollow { -outward } else { outward })
}

/// The shares of the move at which it is first and last between two walls.
#[inline(always)]
fn slab<S: Simd>(from: F<S>, to: F<S>, half: f32) -> (F<S>, F<S>) {
    let travel = to - from;
    let per_length = 1.0 / travel.simd_lt(0.0).select(travel.min(-TINY), travel.max(TINY));
    let (one, other) = ((-half - from) * per_length, (half - from) * per_length);
    (one.min(other), one.max(other))
}

/// The unit vector along the axis whose `score` is highest, on the side where `place` is.
#[inline(always)]
fn face<S: Simd>(score: V3<S>, place: V3<S>) -> V3<S> {
    let (zero, one) = (splat(score.x.simd, 0.0), splat(score.x.simd, 1.0));
    let y = score.y.simd_ge(score.x) & score.y.simd_ge(score.z);
    let x = !y & score.x.simd_ge(score.z);
    let side = V3::new(
        place.x.simd_lt(0.0).select(-one, one),
        place.y.simd_lt(0.0).select(-one, one),
        place.z.simd_lt(0.0).select(-one, one),
    );
    V3::new(x.select(side.x, zero), y.select(side.y, zero), (x | y).select(zero, side.z))
}

#[inline(always)]
fn solid_box<S: Simd>(from: V3<S>, to: V3<S>, half: Vec3) -> Option<Touch<S>> {
    let (x, y, z) = (slab(from.x, to.x, half.x), slab(from.y, to.y, half.y), slab(from.z, to.z, half.z));
    let (entries, exit) = (V3::new(x.0, y.0, z.0), x.1.min(y.1).min(z.1));
    let entry = entries.largest();
    let hit = entry.simd_le(exit) & entry.simd_le(1.0) & exit.simd_gt(0.0);
    if hit.all_false() {
        return None;
    }
    let place = from + (to - from) * clamp(entry, 0.0, 1.0);
    let (nearest_face, entered_face) = (face(place.abs() - half, place), face(entries, from - to));
    let normal = V3::select(entry.simd_lt(0.0), nearest_face, entered_face);
    touch(hit, entry, place + normal * ((normal.abs() * half).largest() - place.dot(normal)), normal)
}

#[inline(always)]
fn hollow_box<S: Simd>(from: V3<S>, to: V3<S>, half: Vec3, skin: f32) -> Option<Touch<S>> {
    let hit = (to.abs() - half).largest().simd_gt(0.0);
    if hit.all_false() {
        return None;
    }
    let exits = V3::new(slab(from.x, to.x, half.x).1, slab(from.y, to.y, half.y).1, slab(from.z, to.z, half.z).1);
    let starts_outside = (from.abs() - half).largest().simd_gt(0.0);
    let share = starts_outside.select(splat(from.x.simd, 0.0), clamp(-(-exits).largest(), 0.0, 1.0));
    let place = from + (to - from) * share;
    let wall = V3::select(starts_outside, face(place.abs() - half, place), face(-exits, to - from));
    touch(hit, share, place.within((half - skin).max(Vec3::ZERO)), -wall)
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
