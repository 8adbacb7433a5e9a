//! Lights that an effect gives the game.

use super::super::prelude::*;

const FACTOR: Info = number(Unit::NONE, 0.0, 2.0).limit(0.0, 1000.0).random();

record! {
    /// Point lights. They light the editor's floor and lit particles, and reach the game as lights of its own.
    pub struct LightModule {
        /// What carries a light.
        follow: LightCarrier = LightCarrier::Particles => field(),
        /// The most that are on at once. If there can be more particles, an even share of them are lit from birth.
        count: u32 = 8 => number(Unit::NONE, 1.0, limits::LIGHTS as f32).bounded(),
        /// Its colour.
        color: Value = value(Color::WHITE) => color().each_tick().random(),
        /// Whether its particle's colour multiplies that, and the particle's alpha its intensity.
        inherit_color: bool = true => field(),
        /// How brightly it lights a white surface one metre away.
        intensity: Value = value(2.0) => number(Unit::NONE, 0.0, 20.0).each_tick().random().always_saved(),
        /// Multiplies the intensity over its particle's life, or over the time that its emitter is active.
        intensity_over_life: Profile = Profile::flat(1.0) => FACTOR,
        /// The distance at which its light ends.
        range: Value = value(4.0) => number(Unit::METRES, 0.0, 20.0).each_tick().random().always_saved(),
        /// Multiplies the range over life.
        range_over_life: Profile = Profile::flat(1.0) => FACTOR,
        /// Whether its particle's size multiplies the range.
        inherit_size: bool = false => field(),
    }
}

choice! {
    /// What a light follows.
    pub enum LightCarrier {
        /// Some of the particles, each for as long as it lives.
        Particles = "particles",
        /// The emitter, for as long as it is active, whether or not it has particles.
        Emitter = "emitter",
    }
}
