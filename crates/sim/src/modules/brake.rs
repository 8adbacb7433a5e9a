//! Thrust, damping and the speed limit: what acts along the velocity.

use super::prelude::*;

/// A number that a curve multiplies over life.
#[derive(Clone, Debug)]
pub struct Shaped {
    pub amount: Field,
    pub curve: Curve,
}

impl Shaped {
    fn new(amount: &Value, curve: &Profile, fields: &mut Fields<'_>) -> Self {
        Self { amount: fields.number(amount, SIGNED), curve: Curve::new(curve, fields) }
    }

    #[inline(always)]
    fn sample<S: Simd>(&self, scene: &Scene<'_>, motion: &Motion<S>) -> F<S> {
        self.amount.number(scene.slots, motion.key) * self.curve.number(motion.t, motion.key) * scene.scale()
    }
}

#[derive(Clone, Debug)]
pub struct Thrust(pub Shaped);

impl Thrust {
    pub const STAGE: Stage = Stage::Force;

    pub fn new(module: &model::Thrust, fields: &mut Fields<'_>) -> Self {
        Self(Shaped::new(&module.acceleration, &module.curve, fields))
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<S>) {
        let (heading, speed) = motion.velocity.split_length();
        // Braking stops a particle, and does not send it back.
        motion.acceleration += heading * self.0.sample(scene, motion).max(-speed / motion.time.max(1e-6));
    }
}

#[derive(Clone, Debug)]
pub struct Damping(pub Shaped);

impl Damping {
    pub const STAGE: Stage = Stage::Brake;

    pub fn new(module: &model::Damping, fields: &mut Fields<'_>) -> Self {
        Self(Shaped::new(&module.deceleration, &module.curve, fields))
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<S>) {
        let (heading, speed) = motion.velocity.split_length();
        let loss = (self.0.sample(scene, motion).max(0.0) * motion.time).min(speed);
        motion.velocity = heading * (speed - loss);
        motion.shift = motion.shift - heading * (loss * motion.time * 0.5);
    }
}

#[derive(Clone, Debug)]
pub struct SpeedLimit {
    pub limit: Field,
}

impl SpeedLimit {
    pub const STAGE: Stage = Stage::Brake;

    pub fn new(module: &model::SpeedLimit, fields: &mut Fields<'_>) -> Self {
        Self { limit: fields.number(&module.limit, POSITIVE) }
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<S>) {
        let limit = self.limit.number(scene.slots, motion.key) * scene.scale();
        motion.velocity = motion.velocity * (limit / motion.velocity.length().max(TINY)).min(1.0);
        motion.shift = motion.shift * (limit * motion.time / motion.shift.length().max(TINY)).min(1.0);
    }
}
