//! Circling round an axis.

use super::envelope::Circling;
use super::motion::{falloff, offsets_from_line};
use super::prelude::*;

mover! {
    /// Turns the end of the move, and `v` if it `turns_velocity`, about the axis by `(speed + tangential / d) * C * F * h`;
    /// multiplies `d` by the ratio of `radius` after and before the step; and adds `outward * h`.
    pub struct Orbit(module, fields) {
        position: Point = Point::new(module.frame, &module.position, fields);
        axis: Direction = Direction::new(module.frame, &module.axis, fields);
        speed: Field, stream 3 = fields.number(&module.speed, SIGNED);
        outward: Field, stream 4 = fields.number(&module.outward, SIGNED);
        range: Length = Length::new(&module.range, fields);
        curve: Curve, stream 6 = Curve::new(&module.curve, fields);
        radius: Curve, stream 7 = Curve::new(&module.radius, fields);
        tangential: Option<Field>, stream 8 = fields.unless_zero(&module.tangential, SIGNED);
        turns_velocity: bool = module.turns_velocity;
    }
    wgsl = "
        let offset = offset_from_line(bounded(motion.start + motion.shift), own.position, own.axis);
        let away = length(offset);
        let along = number(own.tangential, motion.key) * values.scene.scale;
        let added = along / max(max(away, abs(along) * motion.time), 1e-6) * (360.0 / TAU);
        let speed = (number(own.speed, motion.key) + added) * over_life(own.curve);
        let angle = sine_cosine(speed * falloff(away, own.range) * motion.time * (1.0 / 360.0));
        let before = sample_curve(own.radius, motion.t - motion.t_span * 0.5, motion.key).x;
        let after = sample_curve(own.radius, motion.t + motion.t_span * 0.5, motion.key).x;
        let growth = max(after, 1e-6) / max(before, 1e-6);
        let radius = max(away * growth + number(own.outward, motion.key) * motion.time * values.scene.scale, 0.0);
        motion.shift += about(unit(offset), own.axis, angle) * radius - offset;
        motion.velocity = select(motion.velocity, about(motion.velocity, own.axis, angle), own.turns_velocity != 0u);
    ";
}

impl Move for Orbit {
    const STAGE: Stage = Stage::Rotate;

    #[inline(always)]
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<'_, S>) {
        let (slots, key, axis) = (scene.slots, motion.key, V3::splat(motion.key.simd, self.axis.get(scene)));
        let offset = offsets_from_line((motion.start + motion.shift).within(FARTHEST), self.position.get(scene), axis);
        let (outward, distance) = offset.split_length();
        let mut speed = self.speed.number(slots, key);
        if let Some(tangential) = self.tangential {
            // Close to the axis it is held to a radian a step.
            let along = tangential.number(slots, key) * scene.scale();
            speed += along / distance.max(along.abs() * motion.time).max(1e-6) * (360.0 / std::f32::consts::TAU);
        }
        speed *= self.curve.number(motion.t, key);
        let angle = sine_cosine(speed * falloff(distance, self.range.get(scene)) * motion.time * (1.0 / 360.0));
        let (before, after) = (motion.t - motion.t_span * 0.5, motion.t + motion.t_span * 0.5);
        let growth = self.radius.number(after, key).max(1e-6) / self.radius.number(before, key).max(1e-6);
        let radius = (distance * growth + self.outward.number(slots, key) * motion.time * scene.scale()).max(0.0);
        motion.shift += outward.about(axis, angle) * radius - offset;
        if self.turns_velocity {
            motion.velocity = motion.velocity.about(axis, angle);
        }
    }

    fn bound(&self, setting: &Setting<'_>, envelope: &mut Envelope) {
        let (ranges, Point(frame, position), radius) = (setting.ranges, self.position, self.radius.range);
        let centre = (frame, ranges.ends(position)[0]);
        let before = envelope.orbit.unwrap_or(Circling { centre, distance: 0.0, rate: 0.0, growth: 1.0 });
        // About an emitter's own origin, the circle widens by no more than that origin moves.
        let follows = setting.frame_moves(frame) && centre == (Frame::Emitter, Vec3::ZERO);
        envelope.drift += if follows { setting.speed } else { 0.0 };
        // Other turns about different points add up to a shift, which has no bound.
        let shifts = ranges.changes(position) || (setting.frame_moves(frame) && !follows) || before.centre != centre;
        let rate = (ranges.most(self.speed) * self.curve.most()).to_radians();
        envelope.orbit = Some(Circling {
            centre,
            distance: if shifts {
                f32::INFINITY
            } else {
                setting.distance(frame, centre.1.length()).max(before.distance)
            },
            rate: if radius.least == radius.most && self.tangential.is_none() {
                before.rate + rate
            } else {
                f32::INFINITY
            },
            growth: before.growth * radius.growth,
        });
        envelope.drift += ranges.most(self.outward) * setting.scale;
    }
}
