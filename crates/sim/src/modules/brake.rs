//! Thrust, damping and the speed limit: what acts along the velocity.

use super::prelude::*;

mover! {
    /// `a += v / |v| * max(acceleration * C, -|v| / h)`
    pub struct Thrust(module, fields) {
        acceleration: Field, stream 1 = fields.number(&module.acceleration, SIGNED);
        curve: Curve, stream 2 = Curve::new(&module.curve, fields);
    }
    wgsl = "
        let push = scaled_over_life(own.acceleration, own.curve);
        motion.acceleration += unit(motion.velocity) * max(push, -length(motion.velocity) / max(motion.time, 1e-6));
    ";
}

impl Move for Thrust {
    const STAGE: Stage = Stage::Force;

    #[inline(always)]
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<S>) {
        let (heading, speed) = motion.velocity.split_length();
        let push = motion.scaled_over_life(scene, self.acceleration, &self.curve);
        // Braking stops a particle, and does not send it back.
        motion.acceleration += heading * push.max(-speed / motion.time.max(1e-6));
    }

    fn bound(&self, setting: &Setting<'_>, envelope: &mut Envelope) {
        let brakes = setting.ranges.ends(self.acceleration)[1].x <= 0.0 && self.curve.range.least >= 0.0;
        envelope.acceleration += if brakes { 0.0 } else { setting.scaled_over_life(self.acceleration, &self.curve) };
    }
}

mover! {
    /// Takes `loss = min(deceleration * C * h, |v|)` off the speed, and `loss * h / 2` off the move.
    pub struct Damping(module, fields) {
        deceleration: Field, stream 1 = fields.number(&module.deceleration, SIGNED);
        curve: Curve, stream 2 = Curve::new(&module.curve, fields);
    }
    wgsl = "
        let heading = unit(motion.velocity);
        let speed = length(motion.velocity);
        let loss = min(max(scaled_over_life(own.deceleration, own.curve), 0.0) * motion.time, speed);
        motion.velocity = heading * (speed - loss);
        motion.shift -= heading * (loss * motion.time * 0.5);
    ";
}

impl Move for Damping {
    const STAGE: Stage = Stage::Velocity;

    #[inline(always)]
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<S>) {
        let (heading, speed) = motion.velocity.split_length();
        let loss = (motion.scaled_over_life(scene, self.deceleration, &self.curve).max(0.0) * motion.time).min(speed);
        motion.velocity = heading * (speed - loss);
        motion.shift = motion.shift - heading * (loss * motion.time * 0.5);
    }

    /// It can only slow a particle.
    fn bound(&self, _: &Setting<'_>, _: &mut Envelope) {}
}

mover! {
    /// Shortens `v` to `limit`, and the move to `limit * h`.
    pub struct SpeedLimit(module, fields) {
        limit: Field, stream 1 = fields.number(&module.limit, POSITIVE);
    }
    wgsl = "
        let limit = number(own.limit, motion.key) * values.scene.scale;
        motion.velocity *= min(limit / max(length(motion.velocity), TINY), 1.0);
        motion.shift *= min(limit * motion.time / max(length(motion.shift), TINY), 1.0);
    ";
}

impl Move for SpeedLimit {
    const STAGE: Stage = Stage::Velocity;

    #[inline(always)]
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<S>) {
        let limit = self.limit.number(scene.slots, motion.key) * scene.scale();
        motion.velocity = motion.velocity * (limit / motion.velocity.length().max(TINY)).min(1.0);
        motion.shift = motion.shift * (limit * motion.time / motion.shift.length().max(TINY)).min(1.0);
    }

    fn bound(&self, setting: &Setting<'_>, envelope: &mut Envelope) {
        envelope.top_speed = envelope.top_speed.min(setting.ranges.most(self.limit) * setting.scale);
    }
}
