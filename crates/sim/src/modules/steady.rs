//! Gravity, drag and wind: the forces that a path has a closed form under.

use super::prelude::*;

/// False for one of these modules if it differs between particles or over time.
pub fn is_constant(module: &ModuleKind) -> bool {
    match module {
        ModuleKind::Gravity(gravity) => gravity.acceleration.as_constant().is_some(),
        ModuleKind::Drag(drag) => drag.coefficient.as_constant().is_some(),
        ModuleKind::Wind(wind) => wind.velocity.as_constant().and(wind.grip.as_constant()).is_some(),
        _ => true,
    }
}

#[derive(Clone, Debug)]
pub struct Gravity {
    pub acceleration: Field,
}

impl Gravity {
    pub const STAGE: Stage = Stage::Force;

    pub fn new(module: &model::Gravity, fields: &mut Fields<'_>) -> Self {
        Self { acceleration: fields.vector(&module.acceleration) }
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<S>) {
        motion.acceleration += self.acceleration.vector(scene.slots, motion.key).turned(scene.latched.weather_axes);
    }
}

/// Drag is wind that stands still.
#[derive(Clone, Debug)]
pub struct Wind {
    pub velocity: Field,
    pub grip: Field,
}

impl Wind {
    pub const STAGE: Stage = Stage::Force;

    pub fn new(module: &model::Wind, fields: &mut Fields<'_>) -> Self {
        Self { velocity: fields.vector(&module.velocity), grip: fields.number(&module.grip, POSITIVE) }
    }

    pub fn still(module: &model::Drag, fields: &mut Fields<'_>) -> Self {
        Self { velocity: fields.vector(&Value::constant(0.0)), grip: fields.number(&module.coefficient, POSITIVE) }
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<S>) {
        let grip = self.grip.number(scene.slots, motion.key);
        motion.acceleration += self.velocity.vector(scene.slots, motion.key).turned(scene.latched.weather_axes) * grip;
        motion.drag += grip;
    }
}
