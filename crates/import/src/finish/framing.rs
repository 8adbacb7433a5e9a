//! Checks the effect, and chooses the view that shows it.

use motefx_effect::model::{Camera, Projection};
use motefx_effect::{Effect, Error};

pub fn camera(effect: &Effect, flat: bool) -> Result<Camera, Error> {
    Error::check(effect.validate())?;
    Ok(make!(Camera { projection: if flat { Projection::Flat } else { Projection::Perspective } }))
}
