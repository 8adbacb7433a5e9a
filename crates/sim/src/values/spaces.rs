//! How an emitter's spaces lie in each other at one moment.

use glam::Vec3;
use motefx_effect::model::Frame;

use crate::pose::Pose;

/// Particles live in "pool space": the world, or the emitter's own space if it is local.
#[derive(Clone, Debug)]
pub struct Spaces {
    pub world_from_effect: Pose,
    pub world_from_emitter: Pose,
    pub pool_from_emitter: Pose,
    pool_from_effect: Pose,
    pub pool_from_world: Pose,
    pub world_from_pool: Pose,
    /// The axes that gravity and wind are given in, in pool space.
    pub force_axes: [Vec3; 3],
}

impl Spaces {
    pub const IDENTITY: Self = Self {
        world_from_effect: Pose::IDENTITY,
        world_from_emitter: Pose::IDENTITY,
        pool_from_emitter: Pose::IDENTITY,
        pool_from_effect: Pose::IDENTITY,
        pool_from_world: Pose::IDENTITY,
        world_from_pool: Pose::IDENTITY,
        force_axes: Vec3::AXES,
    };

    /// Moves the effect and the emitter. `local` must be the same each time.
    #[inline]
    pub fn place(&mut self, world_from_effect: &Pose, effect_from_emitter: &Pose, local: bool) {
        self.world_from_effect = *world_from_effect;
        self.world_from_emitter = world_from_effect.after(effect_from_emitter);
        if local {
            self.pool_from_effect = effect_from_emitter.inverse();
            self.pool_from_world = self.world_from_emitter.inverse();
            self.world_from_pool = self.world_from_emitter;
            self.force_axes = self.pool_from_effect.turn.axes();
        } else {
            self.pool_from_emitter = self.world_from_emitter;
            self.pool_from_effect = self.world_from_effect;
            self.force_axes = Vec3::AXES.map(|axis| axis * self.world_from_emitter.scale);
        }
    }

    #[inline(always)]
    pub fn pool_from(&self, frame: Frame) -> &Pose {
        match frame {
            Frame::Effect => &self.pool_from_effect,
            Frame::World => &self.pool_from_world,
            Frame::Emitter => &self.pool_from_emitter,
        }
    }
}
