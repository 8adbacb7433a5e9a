//! Gravity, drag and wind: the forces that a path has a closed form under.

use super::prelude::*;

mover! {
    /// `a += acceleration`
    pub struct Gravity(module, fields) {
        acceleration: Field, stream 1 = fields.vector(&module.acceleration);
    }
    wgsl = "
        motion.acceleration += values.scene.force_axes * vector(own.acceleration, motion.key);
    ";
}

impl Move for Gravity {
    const STAGE: Stage = Stage::Force;

    #[inline(always)]
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<S>) {
        motion.acceleration += self.acceleration.vector(scene.slots, motion.key).turned(scene.spaces.force_axes);
    }

    fn steady_force(&self, slots: &[Slot]) -> Option<(Vec3, f32)> {
        Some((self.acceleration.shared_vector(slots), 0.0))
    }

    fn bound(&self, setting: &Setting<'_>, envelope: &mut Envelope) {
        envelope.acceleration += setting.ranges.longest(self.acceleration) * setting.scale;
    }
}

mover! {
    /// `k += coefficient`
    pub struct Drag(module, fields) {
        coefficient: Field, stream 2 = fields.number(&module.coefficient, POSITIVE);
    }
    wgsl = "
        motion.drag += number(own.coefficient, motion.key);
    ";
}

impl Move for Drag {
    const STAGE: Stage = Stage::Force;

    #[inline(always)]
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<S>) {
        motion.drag += self.coefficient.number(scene.slots, motion.key);
    }

    fn steady_force(&self, slots: &[Slot]) -> Option<(Vec3, f32)> {
        Some((Vec3::ZERO, self.coefficient.shared(slots)))
    }

    fn bound(&self, setting: &Setting<'_>, envelope: &mut Envelope) {
        envelope.drag += setting.ranges.least(self.coefficient);
    }
}

mover! {
    /// `a += velocity * grip` and `k += grip`
    pub struct Wind(module, fields) {
        velocity: Field, stream 1 = fields.vector(&module.velocity);
        grip: Field, stream 2 = fields.number(&module.grip, POSITIVE);
    }
    wgsl = "
        let grip = number(own.grip, motion.key);
        motion.acceleration += values.scene.force_axes * vector(own.velocity, motion.key) * grip;
        motion.drag += grip;
    ";
}

impl Move for Wind {
    const STAGE: Stage = Stage::Force;

    #[inline(always)]
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<S>) {
        let grip = self.grip.number(scene.slots, motion.key);
        motion.acceleration += self.velocity.vector(scene.slots, motion.key).turned(scene.spaces.force_axes) * grip;
        motion.drag += grip;
    }

    fn steady_force(&self, slots: &[Slot]) -> Option<(Vec3, f32)> {
        Some((self.velocity.shared_vector(slots) * self.grip.shared(slots), self.grip.shared(slots)))
    }

    fn bound(&self, setting: &Setting<'_>, envelope: &mut Envelope) {
        envelope.acceleration += setting.ranges.longest(self.velocity) * setting.ranges.most(self.grip) * setting.scale;
        envelope.drag += setting.ranges.least(self.grip);
    }
}
