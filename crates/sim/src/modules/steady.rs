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

impl Gravity {
    /// Whether it is the same for all particles.
    pub fn is_shared(&self) -> bool {
        self.acceleration.purpose == 0
    }
}

impl Move for Gravity {
    const STAGE: Stage = Stage::Force;

    #[inline(always)]
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<'_, S>) {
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
    /// `k += coefficient * C`, which `by_size` multiplies by `π size² / 4`, and `by_speed` by the speed half way through
    /// the step.
    pub struct Drag(module, fields) {
        coefficient: Field, stream 2 = fields.number(&module.coefficient, POSITIVE);
        curve: Curve, stream 3 = Curve::new(&module.curve, fields);
        by_size: bool = module.by_size;
        by_speed: bool = module.by_speed;
    }
    wgsl = "
        var drag = number(own.coefficient, motion.key) * max(over_life(own.curve), 0.0);
        if own.by_size != 0u {
            drag = min(drag * motion.size * motion.size * (TAU / 8.0), 1e9);
        }
        if own.by_speed != 0u {
            let pushed = motion.velocity + (motion.acceleration - motion.velocity * motion.drag) * (motion.time * 0.5);
            let free = drag * length(bounded(pushed)) / values.scene.scale;
            drag = min(2.0 * free / (1.0 + sqrt(1.0 + 2.0 * free * motion.time)), 1e9);
        }
        motion.drag += drag;
    ";
}

impl Drag {
    /// Whether it is the same for all particles.
    pub fn is_shared(&self) -> bool {
        self.coefficient.purpose == 0 && self.curve.as_constant().is_some() && !self.by_size && !self.by_speed
    }

    /// What it adds before size and speed count.
    #[inline(always)]
    pub fn plain<S: Simd>(&self, slots: &[Slot], key: U<S>, t: F<S>) -> F<S> {
        self.coefficient.number(slots, key) * self.curve.number(t, key).max(0.0)
    }
}

impl Move for Drag {
    const STAGE: Stage = Stage::Force;

    #[inline(always)]
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<'_, S>) {
        let mut drag = self.plain(scene.slots, motion.key, motion.t);
        if let Some(&size) = motion.size.filter(|_| self.by_size) {
            drag = (drag * size * size * std::f32::consts::FRAC_PI_4).min(1e9);
        }
        if self.by_speed {
            // Solving for the speed that this drag itself leaves half way makes a terminal velocity exact.
            let pushed = motion.velocity + (motion.acceleration - motion.velocity * motion.drag) * (motion.time * 0.5);
            let free = drag * pushed.within(FARTHEST).length() * (1.0 / scene.scale());
            drag = (2.0 * free / (1.0 + (1.0 + 2.0 * free * motion.time).sqrt())).min(1e9);
        }
        motion.drag += drag;
    }

    fn steady_force(&self, slots: &[Slot]) -> Option<(Vec3, f32)> {
        let is_steady = self.curve.range.least == self.curve.range.most && !self.by_size && !self.by_speed;
        is_steady.then(|| (Vec3::ZERO, self.coefficient.shared(slots) * self.curve.range.most))
    }

    fn bound(&self, setting: &Setting<'_>, envelope: &mut Envelope) {
        if !self.by_size && !self.by_speed {
            envelope.drag += setting.ranges.least(self.coefficient) * self.curve.range.least.max(0.0);
        }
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

impl Wind {
    /// Whether it is the same for all particles.
    pub fn is_shared(&self) -> bool {
        self.velocity.purpose == 0 && self.grip.purpose == 0
    }
}

impl Move for Wind {
    const STAGE: Stage = Stage::Force;

    #[inline(always)]
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<'_, S>) {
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
