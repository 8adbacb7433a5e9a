//! How far colliders can take a particle. One that stands still adds no speed, but puts out what is born inside it.

use super::{Collider, Form};
use crate::modules::prelude::*;
use crate::pose::Quat;

/// The furthest that a particle born within `distance` can be once it is out of every collider. It is infinite if one
/// can strike it. Those in the `world` frame are left out. `tick` is in seconds.
pub fn push_out(
    colliders: &[Collider],
    setting: &Setting<'_>,
    tick: f32,
    envelope: &mut Envelope,
    distance: f32,
) -> f32 {
    let (ranges, mut distance) = (setting.ranges, distance);
    let (mut planes, mut lift, mut all_clear) = (0, 0.0_f32, true);
    for collider in colliders.iter().filter(|collider| collider.solid) {
        if collider.bounces() {
            // After a bounce, what drag took off in that tick goes the other way.
            envelope.pace = envelope.pace.max(1.0);
            envelope.top_speed += 2.0 * envelope.acceleration * tick;
            if ranges.most(collider.surface.bounce) + 2.0 * envelope.drag * tick > 1.0 {
                envelope.drag = 0.0;
            }
        }
        let (position, rotation, margin) = (collider.position.1, collider.rotation.0, collider.margin.0);
        let (size, radius) = match collider.form {
            Form::Plane | Form::Games => (None, 0.0),
            Form::Sphere { radius } => (Some(radius.0), ranges.most(radius.0)),
            Form::Mesh { size } => (Some(size.0), ranges.most(size.0) * collider.field_radius()),
            Form::Box { size } => (Some(size.0), ranges.longest(size.0) / 2.0),
        };
        let mut fields = [position, rotation, margin].into_iter().chain(size);
        let moves = setting.frame_moves(collider.frame) || fields.any(|field| ranges.changes(field));
        if collider.spares() && (moves || (setting.scale_ratio > 1.0 && ranges.most(margin) > 0.0)) {
            return f32::INFINITY;
        }
        if collider.frame == Frame::World {
            continue;
        }
        let furthest = setting.distance(collider.frame, ranges.longest(position) + radius)
            + 2.0 * ranges.most(margin) * setting.scale;
        if size.is_some() {
            distance = distance.max(furthest);
            continue;
        }
        let normal =
            Quat::from_angles(ranges.ends(rotation)[0]).apply(if collider.hollow { Vec3::NEG_Y } else { Vec3::Y });
        let depth = normal.dot(ranges.ends(position)[0]) + ranges.most(margin) * setting.scale;
        let clears_origin = collider.frame == Frame::Effect
            && (setting.part.offset, setting.part.scale) == (0.0, 1.0)
            && !moves
            && depth <= 0.0;
        (planes, all_clear) =
            (planes + u32::from(collider.spares()), all_clear && (clears_origin || !collider.spares()));
        lift += if clears_origin { 0.0 } else { furthest };
    }
    // Planes that all leave the origin free can only bring a particle nearer to it. Others may form a long wedge.
    if planes > 1 && !all_clear { f32::INFINITY } else { distance + lift }
}
