//! How a pool's space moved in the latest tick, which is part of the way that its particles went.

use glam::Vec3;

use super::Tick;
use crate::pose::Pose;
use crate::values::Spaces;

#[derive(Clone, Debug)]
pub struct PoolMotion {
    /// Where the pool was in the tick before, if that was played.
    origin_from_last: Option<Pose>,
    pub pool_from_last: Pose,
    /// How many of the effect's metres one of the pool's is.
    pub metres: f32,
}

impl PoolMotion {
    pub const STILL: Self = Self { origin_from_last: None, pool_from_last: Pose::IDENTITY, metres: 1.0 };

    pub fn update(&mut self, spaces: &Spaces, tick: &Tick) {
        let now = spaces.origin_from_pool();
        let last = self.origin_from_last.replace(*now).filter(|last| last != now && !tick.teleported);
        self.pool_from_last = last.map_or(Pose::IDENTITY, |last| now.inverse().after(&last));
        self.metres = now.scale / spaces.origin_from_effect.scale;
    }

    /// Follows a shift of the origin, in a pool that moves with the effect.
    pub fn shift(&mut self, offset: Vec3) {
        self.origin_from_last = self.origin_from_last.map(|last| last.moved(offset));
    }
}
