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
}
