//! A change of colours, which tools apply before an effect is played or exported.

use super::prelude::*;

record! {
    /// A change of colours that keeps how light each one is. Greys stay as they are.
    pub struct Recolor {
        /// Each colour takes the hue that this has at the same lightness. Plain white leaves the hues alone.
        palette: Profile = Profile::flat(Color::WHITE) => color(),
        /// Turns every hue round the colour wheel.
        hue: f32 = 0.0 => number(Unit::DEGREES, -180.0, 180.0).limit(-360.0, 360.0),
        /// Multiplies how vivid each colour is.
        saturation: f32 = 1.0 => number(Unit::NONE, 0.0, 2.0).limit(0.0, 10.0),
    }
}
