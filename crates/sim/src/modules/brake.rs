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
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<'_, S>) {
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
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<'_, S>) {
        let (heading, speed) = motion.velocity.split_length();
        let loss = (motion.scaled_over_life(scene, self.deceleration, &self.curve).max(0.0) * motion.time).min(speed);
        motion.velocity = heading * (speed - loss);
        motion.shift = motion.shift - heading * (loss * motion.time * 0.5);
    }

    /// It can only slow a particle.
    fn bound(&self, _: &Setting<'_>, _: &mut Envelope) {}
}

mover! {
    /// Shortens `v` to `limit * C`, and the move to `limit * C * h`. With a `softness`, the excess of `v` decays instead, at
    /// the rate `1 / softness`. With an `axis`, it acts on the parts of the two along that.
    pub struct SpeedLimit(module, fields) {
        limit: Field, stream 1 = fields.number(&module.limit, POSITIVE);
        curve: Curve, stream 2 = Curve::new(&module.curve, fields);
        softness: Number = Number::new(&module.softness, POSITIVE, fields);
        /// From 1 for X, or 0 for the whole speed.
        axis: u32 = module.axis as u32;
        axes: Axes = Axes::Unit(module.frame);
        own_axes: bool = module.own_axes;
    }
    wgsl = "
        let limit = max(scaled_over_life(own.limit, own.curve), 0.0);
        var velocity = motion.velocity;
        var shift = motion.shift;
        if own.axis != 0u {
            let axis = unit(directed(vec3f(vec3u(own.axis) == vec3u(1u, 2u, 3u)), own.axes, own.own_axes));
            velocity = axis * dot(velocity, axis);
            shift = axis * dot(shift, axis);
        }
        let held = velocity * min(limit / max(length(velocity), TINY), 1.0);
        if own.softness > 1e-6 {
            let decay = fly(velocity - held, vec3f(0.0), 1.0 / own.softness, motion.time);
            motion.shift += decay.shift - (velocity - held) * motion.time;
            motion.velocity = (motion.velocity - velocity) + held + decay.velocity;
        } else {
            motion.shift = (motion.shift - shift) + shift * min(limit * motion.time / max(length(shift), TINY), 1.0);
            motion.velocity = (motion.velocity - velocity) + held;
        }
    ";
}

impl Move for SpeedLimit {
    const STAGE: Stage = Stage::Velocity;

    #[inline(always)]
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<'_, S>) {
        let (simd, softness) = (motion.key.simd, self.softness.get(scene.slots));
        let limit = motion.scaled_over_life(scene, self.limit, &self.curve).max(0.0);
        let (mut velocity, mut shift) = (motion.velocity, motion.shift);
        if let Some(&unit) = Vec3::AXES.get((self.axis as usize).wrapping_sub(1)) {
            let (axis, _) =
                motion.directed(scene, V3::splat(simd, unit), self.axes.get(scene), self.own_axes).split_length();
            (velocity, shift) = (axis * velocity.dot(axis), axis * shift.dot(axis));
        }
        let held = velocity * (limit / velocity.length().max(TINY)).min(1.0);
        motion.velocity = (motion.velocity - velocity) + held;
        if softness > 1e-6 {
            let decay = Ballistic::dragged(motion.time, splat(simd, 1.0 / softness));
            let (moved, left) = decay.apply(velocity - held, V3::splat(simd, Vec3::ZERO));
            motion.shift += moved - (velocity - held) * motion.time;
            motion.velocity += left;
        } else {
            motion.shift = (motion.shift - shift) + shift * (limit * motion.time / shift.length().max(TINY)).min(1.0);
        }
    }

    fn bound(&self, setting: &Setting<'_>, envelope: &mut Envelope) {
        if self.axis == 0 && setting.ranges.most(self.softness.0) == 0.0 {
            envelope.top_speed = envelope.top_speed.min(setting.scaled_over_life(self.limit, &self.curve));
        }
    }
}
