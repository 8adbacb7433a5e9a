//! Particles born of particles.

use super::super::prelude::*;

/// The id of an emitter of the same effect. A file may give its name instead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EmitterRef(pub Option<u32>);

record! {
    /// Births in another emitter, whose shape is then centred on the parent particle.
    pub struct SubEmitter {
        /// The emitter whose particles are born. It no longer emits by itself.
        emitter: EmitterRef = EmitterRef(None) => field().always_saved(),
        /// When they are born.
        trigger: Trigger = Trigger::Death => field().always_saved(),
        /// Starts the child's own emission each time, with its delay, rate and bursts, in place of a count. From a birth
        /// it runs while the parent lives, and moves with it. A group or a nested effect always starts in this way.
        own_clock: bool = false => field(),
        /// How many are born each time.
        count: u32 = 10 => number(Unit::NONE, 1.0, 200.0).limit(0.0, 1e6).always_saved(),
        /// Times a second, along the path.
        rate: f32 = 30.0 => number(Unit::PER_SECOND, 1.0, 200.0).limit(0.001, 10_000.0),
        /// How many of a particle's collisions count.
        collisions: u32 = 1 => number(Unit::NONE, 1.0, 8.0).limit(1.0, 255.0),
        /// The chance that it happens each time.
        probability: Value = value(1.0) => FRACTION.each_tick(),
        /// The share of the parent's velocity that children take along.
        inherit_velocity: Value = value(0.0) => number(Unit::NONE, 0.0, 1.0).limit(-10.0, 10.0).each_tick(),
        /// Multiplies children's colour by the parent's red, green and blue at that moment.
        inherit_color: bool = false => field(),
        /// Multiplies children's size by the parent's, in metres, at that moment.
        inherit_size: bool = false => field(),
        /// Turns the shape's +Y along the parent's motion, or along the surface's normal at a collision.
        align: bool = false => field(),
        /// Keeps children in their parent's frame, so that they move with it and their modules act about it.
        attach: bool = false => field(),
        /// When children take the parent's position. Automatic is always if they are attached, and otherwise at birth.
        inherit_position: Inherit = Inherit::Automatic => field(),
        /// When they take its rotation. Automatic is always if they are attached, and otherwise never.
        inherit_rotation: Inherit = Inherit::Automatic => field(),
        /// When its size, in metres along each axis, multiplies their offsets, speeds and sizes. Automatic is never.
        inherit_scale: Inherit = Inherit::Automatic => field(),
        /// Multiplies attached children's colour and alpha by the parent's at every moment, so that they fade with it.
        follow_color: bool = false => field(),
        /// Attached children die when their parent does. Otherwise they play on where it ended.
        end_with_parent: bool = false => field(),
    }
}

choice! {
    /// The moment at which a particle gives birth.
    pub enum Trigger {
        /// When it dies, of age or otherwise.
        Death = "death",
        /// When it is born.
        Birth = "birth",
        /// When it hits a collider.
        Collision = "collision",
        /// At a steady rate while it lives.
        Path = "path",
    }

    /// When a child takes a part of its parent particle's transform.
    pub enum Inherit {
        /// As suits a child that is attached, or one that is not.
        Automatic = "automatic",
        /// It keeps that of the effect, or of the group that it is in.
        Never = "never",
        /// It keeps what the parent had when the child was born.
        Birth = "birth",
        /// It follows the parent. Only an attached child can; any other takes it at birth.
        Always = "always",
    }
}

impl SubEmitter {
    /// When children take the parent's position, rotation and scale. None of the three is automatic. With `align`, the
    /// rotation is that of the parent's motion.
    pub fn inheritance(&self) -> [Inherit; 3] {
        let closest = if self.attach { Inherit::Always } else { Inherit::Birth };
        let settle = |written, automatic| match written {
            Inherit::Automatic => automatic,
            Inherit::Always => closest,
            Inherit::Never | Inherit::Birth => written,
        };
        let rotation = match (self.align, self.trigger) {
            // A surface's normal is known only at the collision.
            (true, Trigger::Collision) => Inherit::Birth,
            (true, _) if self.inherit_rotation == Inherit::Never => Inherit::Birth,
            _ => settle(self.inherit_rotation, if self.attach || self.align { closest } else { Inherit::Never }),
        };
        [settle(self.inherit_position, closest), rotation, settle(self.inherit_scale, Inherit::Never)]
    }
}
