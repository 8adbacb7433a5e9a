//! Where a node is, in the simulator's terms: metres, with Y up.

use glam::{Affine3A, Vec3A};
use godot::prelude::*;
use motefx_sim::{Playing, Transform};

/// A 2D node at a scale of 1 draws a metre as this many pixels.
pub const PIXELS_PER_METRE: f32 = 100.0;

/// A node that plays an effect.
#[derive(Clone)]
pub enum Host {
    Spatial(Gd<Node3D>),
    Canvas(Gd<Node2D>),
}

impl Host {
    pub fn node(&self) -> Gd<Node> {
        match self {
            Self::Spatial(node) => node.clone().upcast(),
            Self::Canvas(node) => node.clone().upcast(),
        }
    }

    /// The scenario or the canvas that it is drawn in.
    pub fn world(&self) -> Rid {
        match self {
            Self::Spatial(node) => node.get_world_3d().map_or(Rid::Invalid, |world| world.get_scenario()),
            Self::Canvas(node) => node.get_canvas(),
        }
    }

    pub fn is_visible(&self) -> bool {
        match self {
            Self::Spatial(node) => node.is_visible_in_tree(),
            Self::Canvas(node) => node.is_visible_in_tree(),
        }
    }

    pub fn can_process(&self) -> bool {
        match self {
            Self::Spatial(node) => node.can_process(),
            Self::Canvas(node) => node.can_process(),
        }
    }

    pub fn has_connections(&self, signal: &StringName) -> bool {
        match self {
            Self::Spatial(node) => node.has_connections(signal),
            Self::Canvas(node) => node.has_connections(signal),
        }
    }

    /// Has Godot notify it when it or a parent moves.
    pub fn ask_to_hear_of_moves(&mut self) {
        match self {
            Self::Spatial(node) => node.set_notify_transform(true),
            Self::Canvas(node) => node.set_notify_transform(true),
        }
    }

    /// Where it is now.
    pub fn place(&self) -> Transform3D {
        match self {
            Self::Spatial(node) => node.get_global_transform(),
            Self::Canvas(node) => {
                let Transform2D { a, b, origin } = node.get_global_transform();
                let depth = (a.x * b.y - a.y * b.x).abs().sqrt();
                let axes = [Vector3::new(a.x, -a.y, 0.0), Vector3::new(-b.x, b.y, 0.0), Vector3::new(0.0, 0.0, depth)];
                Transform3D::new(Basis::from_cols(axes[0], axes[1], axes[2]), from_canvas(origin))
            }
        }
    }

    /// Where it is drawn in this frame, which may be between two physics ticks.
    pub fn drawn_place(&mut self) -> Transform3D {
        match self {
            Self::Spatial(node) => node.get_global_transform_interpolated(),
            Self::Canvas(_) => self.place(),
        }
    }

    /// A point or a velocity as this node's scripts measure it.
    pub fn to_script(&self, [x, y, z]: [f32; 3]) -> Variant {
        match self {
            Self::Spatial(_) => Vector3::new(x, y, z).to_variant(),
            Self::Canvas(_) => (Vector2::new(x, -y) * PIXELS_PER_METRE).to_variant(),
        }
    }

    /// The same for a unit vector.
    pub fn direction_to_script(&self, [x, y, z]: [f32; 3]) -> Variant {
        match self {
            Self::Spatial(_) => Vector3::new(x, y, z).to_variant(),
            Self::Canvas(_) => Vector2::new(x, -y).normalized_or_zero().to_variant(),
        }
    }
}

pub fn from_spatial(point: Vector3) -> Vector3 {
    point
}

pub fn from_canvas(point: Vector2) -> Vector3 {
    Vector3::new(point.x, -point.y, 0.0) / PIXELS_PER_METRE
}

/// Moves an effect to a place, with births along the way.
pub fn move_to(play: &mut Playing, place: Transform3D) {
    if play.set_matrix(matrix(place)).is_err() {
        collapse(play, place);
    }
}

/// Moves an effect to a place, with no births along the way.
pub fn jump_to(play: &mut Playing, place: Transform3D) {
    if play.teleport_matrix(matrix(place)).is_err() {
        collapse(play, place);
    }
}

/// Animations often scale a node to nothing, which the simulator does not take. A place that is not a number is ignored.
fn collapse(play: &mut Playing, place: Transform3D) {
    let scale = place.basis.determinant().abs().cbrt().clamp(1e-4, 1e4);
    play.teleport(Transform { position: place.origin.to_array(), rotation: rotation(place.basis), scale }).ok();
}

fn matrix(place: Transform3D) -> [f32; 16] {
    bytemuck::cast(Projection::from(place).cols.map(|column| column.to_array()))
}

/// The turn in some axes, as a quaternion. Axes that are flat have none.
pub fn rotation(basis: Basis) -> [f32; 4] {
    let [x, y, z] = basis.to_cols().map(|axis| Vec3A::from(axis.to_array()));
    let (_, rotation, _) = Affine3A::from_cols(x, y, z, Vec3A::ZERO).to_scale_rotation_translation();
    if rotation.is_finite() { rotation.to_array() } else { [0.0, 0.0, 0.0, 1.0] }
}
