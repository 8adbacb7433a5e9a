//! Modules that turn particles.

use super::super::prelude::*;
use super::SpeedRange;

const ANGLE: Info = number(Unit::DEGREES, -360.0, 360.0).each_tick().random();
const SPIN: Info = number(Unit::TURN_RATE, -720.0, 720.0).each_tick().random().always_saved();

record! {
    /// An angle that changes as particles age.
    pub struct RotationOverLife {
        /// What it turns them about. Use one module for each axis.
        about: TurnAxis = TurnAxis::Axis => field(),
        /// The angle added where the curve is 0.
        start: Value = value(0.0) => ANGLE,
        /// The angle added where the curve is 1.
        angle: Value = value(180.0) => ANGLE.always_saved(),
        /// How far it is from the one to the other, over life.
        curve: Profile = Profile::ramp(0.0, 1.0) => FACTOR_CURVE,
        /// The time that the curve takes, after which it holds. At 0 it takes the particle's life.
        duration: f32 = 0.0 => TIME,
    }

    /// A rate of turn that changes as particles age.
    pub struct SpinOverLife {
        /// What it turns them about. Use one module for each axis.
        about: TurnAxis = TurnAxis::Axis => field(),
        /// The rate of turn where the curve is 1.
        spin: Value = value(180.0) => SPIN,
        /// Multiplies it over life.
        curve: Profile = Profile::ramp(1.0, 0.0) => FACTOR_CURVE,
        /// How much the rate of turn grows in each second, whatever the curve says.
        acceleration: Value = value(0.0) => number(Unit::TURN_ACCELERATION, -720.0, 720.0).each_tick().random(),
    }

    /// A rate of turn that goes by speed.
    pub struct SpinBySpeed {
        /// What it turns them about. Use one module for each axis.
        about: TurnAxis = TurnAxis::Axis => field(),
        /// The speeds that the curve runs between.
        speeds: SpeedRange = SpeedRange::default() => field().flattened(),
        /// The rate of turn where the curve is 1.
        spin: Value = value(360.0) => SPIN,
        /// Multiplies it, by speed.
        curve: Profile = Profile::ramp(0.0, 1.0) => FACTOR_CURVE,
    }
}

choice! {
    /// Which of a particle's angles a module adds to.
    pub enum TurnAxis {
        /// Its rotation, which is about the axis of its orientation.
        Axis = "axis",
        /// Its tilt about X.
        X = "x",
        /// Its tilt about Y.
        Y = "y",
        /// Its tilt about Z.
        Z = "z",
    }
}
