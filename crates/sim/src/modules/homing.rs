//! Steering towards a target.

use super::prelude::*;

mover! {
    /// Turns `v` towards `-out` by at most `turn_rate * C * h`, and changes its length by at most
    /// `acceleration * C * h` towards `speed`. With an `arrival`, that speed is times
    /// `min(d / max(arrival, 2 * speed * h), 1)`. The move gains half the change in `v`, times `h`.
    pub struct Homing(module, fields) {
        position: Point = Point::new(module.frame, &module.position, fields);
        turn_rate: Field, stream 1 = fields.number(&module.turn_rate, POSITIVE);
        speed: Field, stream 2 = fields.number(&module.speed, POSITIVE);
        acceleration: Field, stream 3 = fields.number(&module.acceleration, POSITIVE);
        arrival: Length = Length::new(&module.arrival, fields);
        curve: Curve, stream 4 = Curve::new(&module.curve, fields);
    }
    wgsl = "
        let offset = own.position - middle();
        let speed = length(motion.velocity);
        let heading = select(unit(offset), unit(motion.velocity), speed > TINY);
        let toward = select(heading, unit(offset), length(offset) > TINY);
        let effort = max(over_life(own.curve), 0.0) * motion.time;

        let aside = toward - heading * dot(toward, heading);
        let left = select(vec3f(-heading.y, heading.x, 0.0), vec3f(heading.z, 0.0, -heading.x), abs(heading.z) > 0.9);
        let angle = sine_cosine(min(number(own.turn_rate, motion.key) * effort * (1.0 / 360.0), 0.5));
        let turned = heading * angle.y + unit(select(left, aside, length(aside) > 1e-4)) * angle.x;
        let steered = unit(select(turned, toward, distance(toward, heading) <= distance(turned, heading)));

        var wanted = number(own.speed, motion.key) * values.scene.scale;
        if own.arrival > 0.0 {
            wanted *= min(length(offset) / max(own.arrival, wanted * motion.time * 2.0), 1.0);
        }
        let most = number(own.acceleration, motion.key) * effort * values.scene.scale;
        let velocity = bounded(steered * (speed + clamp(wanted - speed, -most, most)));
        motion.shift += (velocity - motion.velocity) * (motion.time * 0.5);
        motion.velocity = velocity;
    ";
}

impl Move for Homing {
    const STAGE: Stage = Stage::Velocity;

    #[inline(always)]
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<'_, S>) {
        let (slots, key, zero) = (scene.slots, motion.key, splat(motion.key.simd, 0.0));
        let (toward, distance) = (-(motion.middle() - self.position.get(scene))).split_length();
        let (heading, speed) = motion.velocity.split_length();
        // One at rest sets off straight for the target, and one on the target keeps its heading.
        let heading = V3::select(speed.simd_gt(TINY), heading, toward);
        let toward = V3::select(distance.simd_gt(TINY), toward, heading);
        let effort = self.curve.number(motion.t, key).max(0.0) * motion.time;

        // With the target dead astern it turns left about Z, which keeps a 2D effect in its plane.
        let aside = toward - heading * toward.dot(heading);
        let (about_z, about_y) = (V3::new(-heading.y, heading.x, zero), V3::new(heading.z, zero, -heading.x));
        let left = V3::select(heading.z.abs().simd_gt(0.9), about_y, about_z);
        let (aside, _) = V3::select(aside.length().simd_gt(1e-4), aside, left).split_length();
        let (sine, cosine) = sine_cosine((self.turn_rate.number(slots, key) * effort * (1.0 / 360.0)).min(0.5));
        let turned = heading * cosine + aside * sine;
        // Chords tell small angles apart, where their cosines would all be 1.
        let reaches = (toward - heading).length().simd_le((turned - heading).length());
        let (steered, _) = V3::select(reaches, toward, turned).split_length();

        let (mut wanted, arrival) = (self.speed.number(slots, key) * scene.scale(), self.arrival.get(scene));
        if arrival > 0.0 {
            // Braking over less than two steps would overshoot.
            wanted *= (distance / (wanted * motion.time * 2.0).max(arrival)).min(1.0);
        }
        let most = self.acceleration.number(slots, key) * effort * scene.scale();
        let velocity = (steered * (speed + (wanted - speed).max(-most).min(most))).within(FARTHEST);
        motion.shift += (velocity - motion.velocity) * (motion.time * 0.5);
        motion.velocity = velocity;
    }

    fn bound(&self, setting: &Setting<'_>, envelope: &mut Envelope) {
        if setting.ranges.most(self.acceleration) > 0.0 {
            envelope.cruise = envelope.cruise.max(setting.ranges.most(self.speed) * setting.scale);
        }
    }
}
