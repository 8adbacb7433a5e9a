//! Where an instance is in the game's world, and keeping its particles precise there.
//!
//! Particles are simulated about an origin of the instance's own. That is the world's until the effect is far from it,
//! where 32-bit positions would be too coarse to add small steps to.

use glam::Vec3;

use super::Instance;
use crate::error::PlayError;
use crate::play::Request;
use crate::pose::{Pose, Transform};

/// How far an effect may be from the origin that it is simulated about, in metres along any axis.
const FARTHEST_FROM_ORIGIN: f32 = 1024.0;

impl Instance {
    /// Moves the effect there over the next advance, with births spread along the way.
    pub fn set_transform(&mut self, transform: Transform) -> Result<(), PlayError> {
        Pose::checked(transform).map(|pose| self.move_to(pose)).ok_or(PlayError::BadTransform)
    }

    /// Moves the effect there with nothing born along the way. Its ribbons break there.
    pub fn teleport(&mut self, transform: Transform) -> Result<(), PlayError> {
        Pose::checked(transform).map(|pose| self.jump_to(pose)).ok_or(PlayError::BadTransform)
    }

    /// As [`Self::set_transform`], for a parent that may be mirrored or scaled unevenly. The matrix is 4 by 4 and given
    /// column by column, and its last row is not read.
    ///
    /// Shapes, velocities and the directions of forces follow it in full. Particles themselves are not mirrored or
    /// stretched: their sizes, and those of colliders, go by the middle one of its three scales.
    pub fn set_matrix(&mut self, world_from_effect: [f32; 16]) -> Result<(), PlayError> {
        Pose::from_matrix(world_from_effect).map(|pose| self.move_to(pose)).ok_or(PlayError::BadTransform)
    }

    /// As [`Self::teleport`], to a matrix such as [`Self::set_matrix`] takes.
    pub fn teleport_matrix(&mut self, world_from_effect: [f32; 16]) -> Result<(), PlayError> {
        Pose::from_matrix(world_from_effect).map(|pose| self.jump_to(pose)).ok_or(PlayError::BadTransform)
    }

    /// Tells it that the game has moved everything in its world by `offset`, to bring the camera back near the origin.
    /// The effect moves by that much at once, with the particles that it has left behind, and the colliders that it was
    /// given. Nothing else changes.
    pub fn shift_origin(&mut self, offset: [f32; 3]) -> Result<(), PlayError> {
        let offset = Vec3::from(offset);
        Pose::checked(self.pose.moved(offset).into()).ok_or(PlayError::BadTransform)?;
        let requests = self.input.requests.iter_mut().flat_map(|Request { pose, given, .. }| {
            std::iter::once(pose).chain(given.as_mut().map(|(place, _)| place))
        });
        for pose in [&mut self.pose, &mut self.tick_pose, &mut self.last_pose.1].into_iter().chain(requests) {
            *pose = pose.moved(offset);
        }
        self.input.colliders.shift(offset);
        self.pure &= offset == Vec3::ZERO;
        self.set_origin(self.input.origin + offset, Vec3::ZERO);
        Ok(())
    }

    /// Where the game has put it.
    pub(crate) fn pose(&self) -> Pose {
        self.pose
    }

    pub(super) fn find_middle(&mut self) {
        let (mut sum, mut count) = (Vec3::ZERO, 0.0_f32);
        for &index in self.program.order.iter().filter(|&&index| self.program.plans[index].emits) {
            sum += self.shards[0].scheduler.emitters[index].current.spaces.world_from_emitter.position;
            count += 1.0;
        }
        self.middle = sum / count.max(1.0);
    }

    fn move_to(&mut self, pose: Pose) {
        self.pure &= pose == self.pose;
        self.pose = pose;
        // Nothing lies between a shape and its mirror image, so a change of skew is a jump.
        (self.tick_pose.skew, self.last_pose.1.skew) = (pose.skew, pose.skew);
    }

    fn jump_to(&mut self, pose: Pose) {
        self.teleported |= pose.position != self.pose.position;
        self.move_to(pose);
        (self.tick_pose, self.last_pose.1) = (pose, pose);
    }

    /// Picks the origin for pools that are empty. It depends on nothing but where the effect is.
    pub(super) fn reset_origin(&mut self) {
        let origin = self.origin_near(Vec3::ZERO);
        if origin != self.input.origin {
            self.set_origin(origin, Vec3::ZERO);
        }
    }

    /// Moves the origin to the effect if that has gone far from it, and leaves the particles where they are in the world.
    #[inline]
    pub(super) fn follow_with_origin(&mut self) {
        let (old, new) = (self.input.origin, self.origin_near(self.input.origin));
        if new != old {
            self.set_origin(new, old - new);
        }
    }

    /// `origin` if the effect is near enough to that, and otherwise one at the effect.
    #[inline]
    fn origin_near(&self, origin: Vec3) -> Vec3 {
        let is_near = (self.pose.position - origin).abs().max_element() <= FARTHEST_FROM_ORIGIN;
        if is_near { origin } else { self.pose.position.as_ivec3().as_vec3() }
    }

    /// `shift` is added to every place that is held relative to the origin.
    fn set_origin(&mut self, origin: Vec3, shift: Vec3) {
        self.input.origin = origin;
        for shard in &mut self.shards {
            shard.scheduler.set_origin(&self.program, origin, shift, &mut shard.pools);
        }
        self.find_middle();
    }
}
