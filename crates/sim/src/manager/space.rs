//! Mirrored parents and a shifting origin, for a manager's effects.

use super::{Manager, Playing, playing_in};
use crate::error::PlayError;
use crate::pose::{Pose, Transform};

impl Manager {
    /// As [`Instance::shift_origin`](crate::Instance::shift_origin), for every effect and for the game's colliders. After
    /// an error nothing has changed.
    pub fn shift_origin(&mut self, offset: [f32; 3]) -> Result<(), PlayError> {
        let places = self.iter().map(|(_, playing)| playing.instance.pose());
        for pose in places.chain([Pose::IDENTITY]) {
            Pose::checked(pose.moved(offset.into()).into()).ok_or(PlayError::BadTransform)?;
        }
        self.colliders.iter_mut().for_each(|collider| collider.shift(offset.into()));
        playing_in(&mut self.slots).try_for_each(|playing| {
            playing.places.shift(offset.into());
            playing.instance.shift_origin(offset).map(|()| playing.note_transform())
        })
    }
}

impl Playing {
    /// As [`Instance::set_matrix`](crate::Instance::set_matrix).
    pub fn set_matrix(&mut self, world_from_effect: [f32; 16]) -> Result<(), PlayError> {
        self.instance.set_matrix(world_from_effect).map(|()| self.note_transform())
    }

    /// As [`Instance::teleport_matrix`](crate::Instance::teleport_matrix).
    pub fn teleport_matrix(&mut self, world_from_effect: [f32; 16]) -> Result<(), PlayError> {
        self.instance.teleport_matrix(world_from_effect).map(|()| self.note_transform())
    }

    fn note_transform(&mut self) {
        self.settings.transform = Transform::from(self.instance.pose());
    }
}
