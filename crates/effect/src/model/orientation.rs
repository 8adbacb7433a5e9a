//! Which way a particle is turned.

use super::prelude::*;

record! {
    /// What a particle's angles are measured from, and how they combine.
    pub struct Orientation {
        /// The axes that it has before any angle turns it.
        from: OrientationBase = OrientationBase::Emitter => field(),
        /// The order in which the three angles of its tilt turn it, about those fixed axes.
        order: EulerOrder = EulerOrder::Xyz => field(),
        /// The axis, among its own, that its rotation and spin turn it about.
        axis: Value = value([0.0, 0.0, 1.0]) => DIRECTION.at_birth().random(),
        /// The half angle within which that axis is scattered. At 180 each particle spins about any axis at all.
        axis_spread: f32 = 0.0 => number(Unit::DEGREES, 0.0, 180.0).bounded(),
    }
}

choice! {
    /// The axes that a particle has before any angle turns it.
    pub enum OrientationBase {
        /// The emitter's, as they are now.
        Emitter = "emitter",
        /// The emitter's, as they were at its birth.
        Birth = "birth",
        /// Its +Y points the way that the shape faces where it was born.
        Shape = "shape",
        /// Its +Y points the way that it was launched.
        Launch = "launch",
        /// Its +Y points the way that it is going, and it does not roll.
        Velocity = "velocity",
        /// The world's, however the effect is turned.
        World = "world",
    }

    /// The order of three angles.
    pub enum EulerOrder {
        /// About X, then Y, then Z.
        Xyz = "xyz",
        /// About X, then Z, then Y.
        Xzy = "xzy",
        /// About Y, then X, then Z.
        Yxz = "yxz",
        /// About Y, then Z, then X.
        Yzx = "yzx",
        /// About Z, then X, then Y, as in Unity and Effekseer.
        Zxy = "zxy",
        /// About Z, then Y, then X.
        Zyx = "zyx",
    }
}

impl Orientation {
    /// Whether rotation and spin may turn a particle about something other than its own +Z.
    pub fn has_axis(&self) -> bool {
        self.axis_spread > 0.0 || self.axis != Self::default().axis
    }
}
