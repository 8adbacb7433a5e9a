//! Where a move first meets a plane, a sphere, a capsule or a box, in the collider's own axes.

use crate::modules::prelude::*;

/// A share of the move that stands for no contact.
pub const NEVER: f32 = 2.0;

/// The first contact along a move.
pub struct SweepHit<S: Simd> {
    /// The share of the move before it, or [`NEVER`].
    pub share: F<S>,
    pub position: V3<S>,
    pub normal: V3<S>,
}

#[inline(always)]
fn touch<S: Simd>(hit: Mask<S>, share: F<S>, position: V3<S>, normal: V3<S>) -> Option<SweepHit<S>> {
    Some(SweepHit { share: hit.select(clamp(share, 0.0, 1.0), splat(share.simd, NEVER)), position, normal })
}

#[inline(always)]
pub fn plane<S: Simd>(from: V3<S>, to: V3<S>, height: f32) -> Option<SweepHit<S>> {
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
pub fn sphere<S: Simd>(from: V3<S>, to: V3<S>, radius: f32, hollow: bool) -> Option<SweepHit<S>> {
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

/// It is the contact with the one of its balls that is level with where the move enters its tube.
#[inline(always)]
pub fn capsule<S: Simd>(from: V3<S>, to: V3<S>, reach: Vec3) -> Option<SweepHit<S>> {
    let (zero, half) = (splat(from.x.simd, 0.0), (reach.y - reach.x).max(0.0));
    let (across, (heading, length)) = (V3 { y: zero, ..from }, V3 { y: zero, ..to - from }.split_length());
    let to_nearest = -across.dot(heading);
    let nearest = across + heading * to_nearest;
    let half_chord = (reach.x * reach.x - nearest.dot(nearest)).max(0.0).sqrt();
    let entry = clamp((to_nearest - half_chord) / length.max(TINY), 0.0, 1.0);
    let centre = V3::new(zero, clamp(mix(from.y, to.y, entry), -half, half), zero);
    let touch = sphere(from - centre, to - centre, reach.x, false)?;
    Some(SweepHit { position: touch.position + centre, ..touch })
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
pub fn solid_box<S: Simd>(from: V3<S>, to: V3<S>, half: Vec3) -> Option<SweepHit<S>> {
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
pub fn hollow_box<S: Simd>(from: V3<S>, to: V3<S>, half: Vec3, skin: f32) -> Option<SweepHit<S>> {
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
