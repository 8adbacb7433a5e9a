//! Everything that an effect file can say. Metres, seconds and degrees; right-handed, with +Y up.

#[cfg(not(web_package))]
mod backdrop;
#[cfg(not(web_package))]
mod baking;
mod effect;
mod emitter;
mod flipbook;
mod item;
mod launch;
mod layers;
mod material;
mod modules;
mod orientation;
#[cfg(not(web_package))]
mod recolor;
mod renderer;
mod ring;
mod shape;

#[cfg(not(web_package))]
pub use backdrop::*;
#[cfg(not(web_package))]
pub use baking::*;
pub use effect::*;
pub use emitter::*;
pub use flipbook::*;
pub use item::*;
pub use launch::*;
pub use layers::*;
pub use material::*;
pub use modules::*;
pub use orientation::*;
#[cfg(not(web_package))]
pub use recolor::*;
pub use renderer::*;
pub use ring::*;
pub use shape::*;

/// What every declaration needs.
mod prelude {
    pub(crate) use crate::param::{Info, Kind, Unit, color, field, number, vector};
    pub(crate) use crate::{Asset, Color, Profile, Value, limits};

    pub(crate) const ANY_INTEGER: Info = field().limit(0.0, u32::MAX as f64);
    pub(crate) const FRACTION: Info = number(Unit::NONE, 0.0, 1.0).bounded();
    pub(crate) const TIME: Info = number(Unit::SECONDS, 0.0, 10.0).limit(0.0, limits::SECONDS as f64);
    pub(crate) const LENGTH: Info = number(Unit::METRES, 0.0, 5.0);
    pub(crate) const POINT: Info = vector(Unit::METRES, 5.0).each_tick();
    pub(crate) const DIRECTION: Info = vector(Unit::NONE, 1.0);
    pub(crate) const ANGLES: Info = vector(Unit::DEGREES, 180.0);
    pub(crate) const FACTOR_CURVE: Info = number(Unit::NONE, 0.0, 2.0).limit(-1000.0, 1000.0).random();

    pub(crate) fn value(constant: impl crate::IntoComponents) -> Value {
        Value::constant(constant)
    }

    pub(crate) const ORIGIN: [f32; 3] = [0.0; 3];
    pub(crate) const UP: [f32; 3] = [0.0, 1.0, 0.0];
}
