//! The game's collision shapes that particles hit: those in one group.

use godot::classes::{
    BoxShape3D, CapsuleShape2D, CapsuleShape3D, CircleShape2D, CollisionShape2D, CollisionShape3D, RectangleShape2D,
    SphereShape3D, WorldBoundaryShape2D, WorldBoundaryShape3D,
};
use godot::prelude::*;
use motefx_sim::{ColliderShape, GameCollider};

use crate::place::{self, Host, PIXELS_PER_METRE, from_canvas};

pub const GROUP: &str = "motefx_colliders";

/// How far a 2D rectangle reaches out of the canvas, in metres.
const DEPTH: f32 = 1e4;

/// A node's collider and the world that it is in, if it has a shape that particles can hit.
pub fn of(node: Gd<Node>) -> Option<(Rid, GameCollider)> {
    let id = node.instance_id().to_i64() as u64;
    let (host, form) = match node.try_cast::<CollisionShape3D>() {
        Ok(node) => (Host::Spatial(node.clone().upcast()), node.get_shape().filter(|_| !node.is_disabled())?.upcast()),
        Err(node) => {
            let node = node.try_cast::<CollisionShape2D>().ok()?;
            (Host::Canvas(node.clone().upcast()), node.get_shape().filter(|_| !node.is_disabled())?.upcast())
        }
    };
    let place = host.place();
    let scale = Vector3::from_array(place.basis.to_cols().map(Vector3::length));
    let flat = scale / PIXELS_PER_METRE;
    let form: Gd<Resource> = form;
    let mut boundary = None;
    let shape = match_class! { form,
        ball @ SphereShape3D => ColliderShape::Sphere { radius: ball.get_radius() * scale.x },
        ball @ CircleShape2D => ColliderShape::Sphere { radius: ball.get_radius() * flat.x },
        pill @ CapsuleShape3D => ColliderShape::Capsule { radius: pill.get_radius() * scale.x, height: pill.get_height() * scale.y },
        pill @ CapsuleShape2D => ColliderShape::Capsule { radius: pill.get_radius() * flat.x, height: pill.get_height() * flat.y },
        block @ BoxShape3D => ColliderShape::Box { size: (block.get_size() * scale).to_array() },
        block @ RectangleShape2D => ColliderShape::Box { size: [block.get_size().x * flat.x, block.get_size().y * flat.y, DEPTH] },
        edge @ WorldBoundaryShape3D => {
            boundary = Some((edge.get_plane().normal, edge.get_plane().d));
            ColliderShape::Plane
        },
        edge @ WorldBoundaryShape2D => {
            boundary = Some((from_canvas(edge.get_normal()), edge.get_distance() / PIXELS_PER_METRE));
            ColliderShape::Plane
        },
        _ => return None,
    };
    let mut collider = GameCollider::new(id, shape, place.origin.to_array());
    collider.rotation = place::rotation(place.basis);
    if let Some((normal, distance)) = boundary {
        let up = glam::Vec3::from((place.basis * normal).to_array()).try_normalize()?;
        collider.position = (place * (normal.normalized_or_zero() * distance)).to_array();
        collider.rotation = glam::Quat::from_rotation_arc(glam::Vec3::Y, up).to_array();
    }
    place.is_finite().then(|| (host.world(), collider))
}
