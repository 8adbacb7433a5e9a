//! Circling round an axis.

use super::falloff;
use super::prelude::*;
use super::vortex::Axis;

#[derive(Clone, Debug)]
pub struct Orbit {
    pub axis: Axis,
    pub speed: Field,
    pub outward: Field,
    pub range: Field,
    pub curve: Curve,
    pub radius: Curve,
}

impl Orbit {
    pub const STAGE: Stage = Stage::Carry;

    pub fn new(module: &model::Orbit, fields: &mut Fields<'_>) -> Self {
        Self {
            axis: Axis::new(module.frame, &module.position, &module.axis, fields),
            speed: fields.number(&module.speed, SIGNED),
            outward: fields.number(&module.outward, SIGNED),
            range: fields.number(&module.range, POSITIVE),
            curve: Curve::new(&module.curve, fields),
            radius: Curve::new(&module.radius, fields),
        }
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<S>) {
        let (slots, key) = (scene.slots, motion.key);
        let (axis, offset) = self.axis.offsets(scene, (motion.start + motion.shift).within(FARTHEST));
        let (outward, distance) = offset.split_length();
        let speed = self.speed.number(slots, key) * self.curve.number(motion.t, key);
        let angle = sine_cosine(
            speed * falloff(distance, self.range.shared(slots) * scene.scale()) * motion.time * (1.0 / 360.0),
        );
        let (before, after) = (motion.t - motion.t_span * 0.5, motion.t + motion.t_span * 0.5);
        let growth = self.radius.number(after, key).max(1e-6) / self.radius.number(before, key).max(1e-6);
        let radius = (distance * growth + self.outward.number(slots, key) * motion.time * scene.scale()).max(0.0);
        motion.shift += outward.about(axis, angle) * radius - offset;
        // The velocity turns too, so that a particle that was thrown outwards keeps going outwards.
        motion.velocity = motion.velocity.about(axis, angle);
    }
}
