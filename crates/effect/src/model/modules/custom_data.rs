//! Numbers that particles carry to their materials.

use super::super::prelude::*;

record! {
    /// One of the four numbers that each particle gives its material. Modules on one channel add up.
    pub struct CustomData {
        /// Which of the four it is.
        channel: CustomChannel = CustomChannel::X => field().always_saved(),
        /// What each particle is born with.
        value: Value = value(1.0) => number(Unit::NONE, -2.0, 2.0).at_birth().random().always_saved(),
        /// Multiplies it over life.
        curve: Profile = Profile::flat(1.0) => FACTOR_CURVE,
    }
}

choice! {
    /// One of a particle's four custom numbers.
    pub enum CustomChannel {
        /// The first.
        X = "x",
        /// The second.
        Y = "y",
        /// The third.
        Z = "z",
        /// The fourth.
        W = "w",
    }
}
