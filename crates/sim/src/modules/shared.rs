//! The kinds of value that all of an emitter's particles share. Each is worked out once for a tick, in the same way
//! for both simulators. What may differ between particles is a [`Field`] or a [`Curve`](crate::values::Curve).

use glam::Vec3;
use motefx_effect::Value;
use motefx_effect::model::Frame;

use super::motion::Scene;
use crate::lanes::FARTHEST;
use crate::pose::direction;
use crate::values::fields::{Limit, POSITIVE};
use crate::values::{Field, Fields, Slot};

/// A plain number.
#[derive(Clone, Copy, Debug)]
pub struct Number(pub Field);

impl Number {
    pub fn new(value: &Value, limit: Limit, fields: &mut Fields<'_>) -> Self {
        Self(fields.number(value, limit))
    }

    #[inline(always)]
    pub fn get(self, slots: &[Slot]) -> f32 {
        self.0.shared(slots)
    }
}

/// Three plain numbers.
#[derive(Clone, Copy, Debug)]
pub struct Vector(pub Field);

impl Vector {
    pub fn new(value: &Value, limit: Limit, fields: &mut Fields<'_>) -> Self {
        Self(fields.add(value, motefx_effect::param::Kind::Vector, limit))
    }

    #[inline(always)]
    pub fn get(self, slots: &[Slot]) -> Vec3 {
        self.0.shared_vector(slots)
    }
}

/// A distance, which the emitter's scale multiplies.
#[derive(Clone, Copy, Debug)]
pub struct Length(pub Field);

impl Length {
    pub fn new(value: &Value, fields: &mut Fields<'_>) -> Self {
        Self(fields.number(value, POSITIVE))
    }

    #[inline(always)]
    pub fn get(self, scene: &Scene<'_>) -> f32 {
        self.0.shared(scene.slots) * scene.scale()
    }
}

/// A place in some frame, read in pool space.
#[derive(Clone, Copy, Debug)]
pub struct Point(pub Frame, pub Field);

impl Point {
    pub fn new(frame: Frame, value: &Value, fields: &mut Fields<'_>) -> Self {
        Self(frame, fields.vector(value))
    }

    #[cfg_attr(not(web_package), inline(always))]
    pub fn get(self, scene: &Scene<'_>) -> Vec3 {
        scene.spaces.pool_from(self.0).point(self.1.shared_vector(scene.slots)).clamp(-FARTHEST, FARTHEST)
    }
}

/// A direction in some frame, read in pool space at unit length.
#[derive(Clone, Copy, Debug)]
pub struct Direction(Frame, Field);

impl Direction {
    pub fn new(frame: Frame, value: &Value, fields: &mut Fields<'_>) -> Self {
        Self(frame, fields.vector(value))
    }

    #[cfg_attr(not(web_package), inline(always))]
    pub fn get(self, scene: &Scene<'_>) -> Vec3 {
        let pose = scene.spaces.pool_from(self.0);
        let axis = pose.direction(direction(self.1.shared_vector(scene.slots)));
        // Things turn about it, and in a mirror they turn the other way.
        if pose.is_mirrored() { -axis } else { axis }
    }
}

/// A frame's axes in pool space, with or without its scale.
#[derive(Clone, Copy, Debug)]
pub enum Axes {
    Unit(Frame),
    Scaled(Frame),
}

impl Axes {
    #[cfg_attr(not(web_package), inline(always))]
    pub fn get(self, scene: &Scene<'_>) -> [Vec3; 3] {
        match self {
            Self::Unit(frame) => scene.spaces.pool_from(frame).square_axes(),
            Self::Scaled(frame) => scene.spaces.pool_from(frame).axes(),
        }
    }
}
