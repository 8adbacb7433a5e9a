//! The sides that a bake sees an effect from.

use glam::{Quat, Vec3};
use motefx_effect::model::{Camera, Projection};

/// One of several directions at equal angles. Each has the origin at the same place in the frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Direction {
    /// How far the effect appears turned: anticlockwise from above or, in a 2D view, in the picture.
    pub degrees: f32,
}

impl Direction {
    pub const FIRST: Self = Self { degrees: 0.0 };

    pub fn all(count: u32) -> impl Iterator<Item = Self> {
        (0..count).map(move |index| Self { degrees: 360.0 * index as f32 / count as f32 })
    }

    /// The first direction's camera, taken round the upright axis through the origin. A 2D camera cannot move so.
    pub fn camera(self, first: &Camera) -> Camera {
        let mut camera = first.clone();
        if first.projection != Projection::Flat && self != Self::FIRST {
            camera.target = (Quat::from_rotation_y(-self.degrees.to_radians()) * Vec3::from(first.target)).into();
            camera.yaw -= self.degrees;
        }
        camera
    }

    /// In a 2D view the effect itself turns, as a game would aim it, so gravity still pulls down.
    pub fn effect_rotation(self, first: &Camera) -> Quat {
        Quat::from_rotation_z(if first.projection == Projection::Flat { self.degrees.to_radians() } else { 0.0 })
    }
}
