//! Speed over life, velocity over life and wandering: what changes the move and not the momentum.

use super::prelude::*;
use crate::random::{component, fraction, hash_lanes};

#[derive(Clone, Debug)]
pub struct Pace {
    pub curve: Curve,
}

impl Pace {
    pub const STAGE: Stage = Stage::Pace;

    pub fn new(module: &model::SpeedOverLife, fields: &mut Fields<'_>) -> Self {
        Self { curve: Curve::new(&module.curve, fields) }
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, _: &Scene<'_>, motion: &mut Motion<S>) {
        motion.shift = (motion.shift * self.curve.number(motion.t, motion.key)).within(FARTHEST);
    }
}

#[derive(Clone, Debug)]
pub struct Drift {
    pub frame: Frame,
    pub velocity: Field,
    pub curve: Curve,
}

impl Drift {
    pub const STAGE: Stage = Stage::Carry;

    pub fn new(module: &model::VelocityOverLife, fields: &mut Fields<'_>) -> Self {
        Self {
            frame: module.frame,
            velocity: fields.vector(&module.velocity),
            curve: Curve::new(&module.curve, fields),
        }
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<S>) {
        let velocity =
            self.velocity.vector(scene.slots, motion.key).turned(scene.latched.pool_from(self.frame).turn.axes());
        motion.shift += velocity * (self.curve.number(motion.t, motion.key) * motion.time * scene.scale());
    }
}

/// Each axis follows two waves of the particle's age, so the offset is bounded and the same at any tick rate.
#[derive(Clone, Debug)]
pub struct Wander {
    pub reach: Field,
    pub frequency: Field,
    pub purpose: u32,
}

impl Wander {
    pub const STAGE: Stage = Stage::Carry;

    pub fn new(module: &model::Wander, fields: &mut Fields<'_>) -> Self {
        let (reach, frequency) = (fields.vector(&module.reach), fields.number(&module.frequency, [0.0, 100.0]));
        Self { reach, frequency, purpose: fields.next_purpose() }
    }

    #[inline(always)]
    fn along<S: Simd>(&self, axis: usize, frequency: F<S>, motion: &Motion<S>) -> F<S> {
        let bits = hash_lanes(motion.key + component(self.purpose, axis));
        let slow = frequency * (0.3 + 0.2 * fraction(bits));
        let (slow_phase, fast, fast_phase) = (fraction(bits << 8), slow * 2.37, fraction(bits << 16));
        let (from, to) = (motion.age, motion.age + motion.time);
        0.68 * (wave(slow * to + slow_phase) - wave(slow * from + slow_phase))
            + 0.32 * (wave(fast * to + fast_phase) - wave(fast * from + fast_phase))
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<S>) {
        let frequency = self.frequency.number(scene.slots, motion.key);
        let change = V3::new(
            self.along(0, frequency, motion),
            self.along(1, frequency, motion),
            self.along(2, frequency, motion),
        );
        motion.shift +=
            (change * self.reach.vector(scene.slots, motion.key)).turned(scene.latched.pool_from_emitter.axes());
    }
}
