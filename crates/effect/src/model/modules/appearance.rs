//! Modules that change how particles look, and not where they go.

use super::super::prelude::*;
use super::super::{Material, Strip};

const GRADIENT: Info = color().random().always_saved();
const SPEED: Info = number(Unit::SPEED, 0.0, 20.0).each_tick();
const FACTOR: Info = number(Unit::NONE, 0.0, 4.0).limit(-1000.0, 1000.0).each_tick().random();
const CLEAR: Color = Color([255, 255, 255, 0]);

record! {
    /// Size as particles age.
    pub struct SizeOverLife {
        /// Multiplies the starting size.
        curve: Profile = Profile::ramp(1.0, 0.0) => FACTOR_CURVE.always_saved(),
        /// The particle's own axes that it acts along.
        axis: SizeAxis = SizeAxis::All => field(),
        /// The factor where the curve is 0.
        low: Value = value(0.0) => FACTOR,
        /// The factor where the curve is 1.
        high: Value = value(1.0) => FACTOR,
        /// The time that the curve takes, after which it holds. At 0 it takes the particle's life.
        duration: f32 = 0.0 => TIME,
        /// How much the factor grows in each second, whatever the curve says.
        growth: Value = value(0.0) => number(Unit::PER_SECOND, -5.0, 5.0).each_tick().random(),
        /// How much that growth rises in each second.
        acceleration: Value = value(0.0) => number(Unit::PER_SECOND_SQUARED, -5.0, 5.0).each_tick().random(),
    }

    /// Colour as particles age.
    pub struct ColorOverLife {
        /// Multiplies the starting colour and alpha.
        gradient: Profile = Profile::ramp(Color::WHITE, CLEAR) => GRADIENT,
    }

    /// Alpha as particles age.
    pub struct OpacityOverLife {
        /// Multiplies the starting alpha.
        curve: Profile = crate::Track::linear([(0.0, 0.0), (0.15, 1.0), (1.0, 0.0)]).into() => FRACTION.random().always_saved(),
    }

    /// The speeds that a curve or gradient runs between.
    pub struct SpeedRange {
        /// The speed at its start.
        slow: Value = value(0.0) => SPEED,
        /// The speed at its end.
        fast: Value = value(5.0) => SPEED,
    }

    /// Size by speed.
    pub struct SizeBySpeed {
        /// The speeds that the curve runs between.
        speeds: SpeedRange = SpeedRange::default() => field().flattened(),
        /// Multiplies the size.
        curve: Profile = Profile::ramp(0.5, 1.0) => FACTOR_CURVE.always_saved(),
    }

    /// Colour by speed.
    pub struct ColorBySpeed {
        /// The speeds that the gradient runs between.
        speeds: SpeedRange = SpeedRange::default() => field().flattened(),
        /// Multiplies the colour and alpha.
        gradient: Profile = Profile::ramp(Color([255, 80, 20, 255]), Color::WHITE) => GRADIENT,
    }

    /// Starting colours.
    pub struct Palette {
        /// Each particle's colour is multiplied by one random place on it. Step keys give distinct colours.
        gradient: Profile = Profile::ramp(Color([255, 90, 60, 255]), Color([70, 150, 255, 255])) => GRADIENT,
    }

    /// A strip behind each particle. When the particle dies, the strip runs out.
    pub struct Trail {
        /// How far back in time it reaches.
        duration: f32 = 0.4 => number(Unit::SECONDS, 0.01, 3.0).limit(0.01, 60.0).always_saved(),
        /// The most pieces that it is made of. Each is a whole number of ticks long.
        segments: u32 = 16 => number(Unit::NONE, 1.0, 64.0).bounded(),
        /// Whether it takes on the particle's colour as it is now.
        inherit_color: bool = true => field(),
        /// Its width and colour, from the particle to the tail.
        strip: Strip = Strip::tapered() => field().flattened(),
        /// How it is shaded.
        material: Material = Material::untextured() => field().flattened(),
    }
}

choice! {
    /// The axes of a particle that a size acts along.
    pub enum SizeAxis {
        /// All of them.
        All = "all",
        /// Its width.
        X = "x",
        /// Its height.
        Y = "y",
        /// A mesh's depth.
        Z = "z",
    }
}

impl SizeOverLife {
    /// Whether the factor is just what the curve says.
    pub fn is_curve_alone(&self) -> bool {
        let is = |value: &Value, number: f32| value.as_constant().is_some_and(|own| own[0] == number);
        is(&self.low, 0.0) && is(&self.high, 1.0) && is(&self.growth, 0.0) && is(&self.acceleration, 0.0)
    }
}
