//! How an emitter's spaces lie in each other at one moment.

use glam::Vec3;
use motefx_effect::model::Frame;

use super::{ChildSpaces, Role};
use crate::pose::{Pose, Quat};

/// Particles live in "pool space": the emitter's own space if it is local, and otherwise the world as seen from the
/// instance's origin.
///
/// What each frame reads of an effect that stands still comes first, to take the fewest cache lines.
#[repr(C)]
#[derive(Clone, Debug)]
pub struct Spaces {
    /// Whether pool space is the world itself.
    pub pool_is_world: bool,
    /// The scale of the emitter within the effect.
    pub own_scale: f32,
    /// The axes that gravity and wind are given in, in pool space.
    pub force_axes: [Vec3; 3],
    pub origin_from_effect: Pose,
    pub pool_from_emitter: Pose,
    pub world_from_emitter: Pose,
    pub world_from_pool: Pose,
    /// What modules call the effect's frame: that of the innermost part, or else the effect's own.
    pub pool_from_part: Pose,
    /// Where the instance's origin is in the world.
    pub origin: Vec3,
    /// How far from its event a child's shape is centred, in pool space.
    pub offset_from_event: Vec3,
    origin_from_pool: Pose,
    pool_from_origin: Pose,
    pub pool_from_effect: Pose,
    pub pool_from_world: Pose,
}

impl Spaces {
    pub const IDENTITY: Self = Self {
        origin: Vec3::ZERO,
        origin_from_effect: Pose::IDENTITY,
        origin_from_pool: Pose::IDENTITY,
        pool_from_origin: Pose::IDENTITY,
        world_from_emitter: Pose::IDENTITY,
        pool_from_emitter: Pose::IDENTITY,
        pool_from_effect: Pose::IDENTITY,
        pool_from_part: Pose::IDENTITY,
        offset_from_event: Vec3::ZERO,
        own_scale: 1.0,
        pool_from_world: Pose::IDENTITY,
        world_from_pool: Pose::IDENTITY,
        pool_is_world: true,
        force_axes: Vec3::AXES,
    };

    /// Moves the effect and the emitter. `local` must be the same each time.
    #[inline]
    pub fn place(&mut self, origin_from_effect: &Pose, effect_from_emitter: &Pose, local: bool) {
        let origin_from_emitter = origin_from_effect.after(effect_from_emitter);
        self.origin_from_effect = *origin_from_effect;
        if local {
            self.pool_from_effect = effect_from_emitter.inverse();
            (self.origin_from_pool, self.pool_from_origin) = (origin_from_emitter, origin_from_emitter.inverse());
            self.force_axes = match effect_from_emitter.skew {
                Some(_) => self.pool_from_effect.axes().map(|axis| axis * effect_from_emitter.scale),
                None => self.pool_from_effect.turn.axes(),
            };
        } else {
            (self.pool_from_emitter, self.pool_from_effect) = (origin_from_emitter, *origin_from_effect);
            self.force_axes = Vec3::AXES.map(|axis| axis * origin_from_emitter.scale);
        }
        (self.pool_from_part, self.own_scale) = (self.pool_from_effect, effect_from_emitter.scale);
        self.offset_from_event = self.pool_from_emitter.position - self.pool_from_effect.position;
        self.place_in_world(&origin_from_emitter, local);
    }

    /// As [`Self::place`], for an emitter that inherits a frame. `outer` and `inner` are the transforms above the item
    /// that is started, and the rest; `shared` is those above its parents too. If it is `local`, its pool space is the
    /// effect's. Returns where its modules see the space that the item is in.
    pub fn place_inheriting(
        &mut self,
        child: &mut ChildSpaces,
        role: &Role,
        local: bool,
        [origin_from_effect, shared, outer, inner]: [&Pose; 4],
    ) -> Pose {
        self.origin_from_effect = *origin_from_effect;
        self.origin_from_pool = match role.attached_to {
            Some(_) => child.origin_from_parent,
            None if local => *origin_from_effect,
            None => Pose::IDENTITY,
        };
        self.pool_from_origin = self.origin_from_pool.inverse();
        let pool_from_effect = self.pool_from_origin.after(origin_from_effect);
        let pool_from_outer = pool_from_effect.after(outer);
        // A frame that does not turn keeps the pool's axes, so that gravity still points down in it.
        let keeps_axes = role.attached_to.is_some() && !role.turns;
        let [mut frame_turn, mut outer_turn] =
            if keeps_axes { [Quat::NONE, pool_from_outer.turn] } else { [pool_from_outer.turn, Quat::NONE] };
        let pool_from_shared = pool_from_effect.after(shared);
        if role.turns && (pool_from_shared.skew.is_some() || shared != outer) {
            // The groups that hold the parent too have already turned it, and the rest turn the child within its frame.
            frame_turn = pool_from_shared.particle_turn();
            outer_turn = frame_turn.inverse().after(pool_from_outer.turn);
        }
        child.shared_turn = origin_from_effect.after(shared).particle_turn();
        (child.position, child.turn, child.outer_from_emitter) = (pool_from_outer.position, frame_turn, *inner);
        child.frame_from_outer = Pose { position: Vec3::ZERO, turn: outer_turn, ..pool_from_outer };
        // Modules see a frame's origin as the effect's.
        let seen_outer = match role.attached_to {
            Some(_) => child.frame_from_outer,
            None if role.keeps_origin => Pose { position: Vec3::ZERO, ..pool_from_outer },
            None => pool_from_outer,
        };
        self.pool_from_effect = if role.is_framed() { seen_outer } else { pool_from_effect };
        self.pool_from_emitter = seen_outer.after(inner);
        let upright = if local { pool_from_effect.direction_axes() } else { Vec3::AXES };
        self.force_axes = upright.map(|axis| axis * self.pool_from_emitter.scale);
        self.place_in_world(&self.origin_from_pool.after(&pool_from_outer).after(inner), local);
        if role.is_framed() {
            self.pool_from_world = seen_outer;
        }
        seen_outer
    }

    #[inline]
    pub fn origin_from_pool(&self) -> &Pose {
        &self.origin_from_pool
    }

    #[inline]
    fn place_in_world(&mut self, origin_from_emitter: &Pose, local: bool) {
        self.pool_is_world = !local && self.origin == Vec3::ZERO;
        self.world_from_emitter = origin_from_emitter.moved(self.origin);
        self.world_from_pool = self.origin_from_pool.moved(self.origin);
        self.pool_from_world = self.pool_from_origin.moved(-self.pool_from_origin.vector(self.origin));
    }

    /// After [`Self::place`], says where the part that the emitter is in lies.
    pub fn place_part(&mut self, effect_from_part: &Pose) {
        self.pool_from_part = self.pool_from_effect.after(effect_from_part);
    }

    /// After [`Self::place`], says what place in the effect a child's own position counts from.
    pub fn place_child(&mut self, origin: Vec3) {
        self.offset_from_event = self.pool_from_emitter.position - self.pool_from_effect.point(origin);
    }

    /// From the pool space of another emitter of the same instance into its own.
    #[inline]
    pub fn pool_from_pool_of(&self, other: &Self) -> Pose {
        self.pool_from_origin.after(&other.origin_from_pool)
    }

    #[inline(always)]
    pub fn pool_from(&self, frame: Frame) -> &Pose {
        match frame {
            Frame::Effect => &self.pool_from_part,
            Frame::World => &self.pool_from_world,
            Frame::Emitter => &self.pool_from_emitter,
        }
    }
}
