//! Speed over life, added velocities and wandering: what changes the move and not the momentum.

use super::prelude::*;
use crate::random::{component, fraction, hash_lanes};

mover! {
    /// `move *= C`
    pub struct SpeedOverLife(module, fields) {
        curve: Curve, stream 1 = Curve::new(&module.curve, fields);
    }
    wgsl = "
        motion.shift = bounded(motion.shift * over_life(own.curve));
    ";
}

impl Move for SpeedOverLife {
    const STAGE: Stage = Stage::Scale;

    #[inline(always)]
    fn apply<S: Simd>(&self, _: &Scene<'_>, motion: &mut Motion<'_, S>) {
        motion.shift = (motion.shift * self.curve.number(motion.t, motion.key)).within(FARTHEST);
    }

    fn bound(&self, _: &Setting<'_>, envelope: &mut Envelope) {
        envelope.pace *= self.curve.most();
    }
}

mover! {
    /// `move += velocity * C * h`
    pub struct VelocityOverLife(module, fields) {
        axes: Axes = Axes::Unit(module.frame);
        own_axes: bool = module.own_axes;
        velocity: Field, stream 1 = fields.vector(&module.velocity);
        curve: Curve, stream 2 = Curve::new(&module.curve, fields);
    }
    wgsl = "
        let velocity = directed(vector(own.velocity, motion.key), own.axes, own.own_axes);
        motion.shift += velocity * (over_life(own.curve) * motion.time * values.scene.scale);
    ";
}

impl Move for VelocityOverLife {
    const STAGE: Stage = Stage::Offset;

    #[inline(always)]
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<'_, S>) {
        let velocity =
            motion.directed(scene, self.velocity.vector(scene.slots, motion.key), self.axes.get(scene), self.own_axes);
        motion.shift += velocity * (self.curve.number(motion.t, motion.key) * motion.time * scene.scale());
    }

    fn bound(&self, setting: &Setting<'_>, envelope: &mut Envelope) {
        envelope.drift += setting.ranges.longest(self.velocity) * self.curve.most() * setting.scale;
    }
}

mover! {
    /// `move += out * max(speed * C * h, -d)`, measured at the end of the move.
    pub struct RadialVelocity(module, fields) {
        position: Point = Point::new(module.frame, &module.position, fields);
        speed: Field, stream 1 = fields.number(&module.speed, SIGNED);
        curve: Curve, stream 2 = Curve::new(&module.curve, fields);
    }
    wgsl = "
        let offset = bounded(motion.start + motion.shift) - own.position;
        motion.shift += unit(offset) * max(scaled_over_life(own.speed, own.curve) * motion.time, -length(offset));
    ";
}

impl Move for RadialVelocity {
    const STAGE: Stage = Stage::Offset;

    #[inline(always)]
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<'_, S>) {
        let (outward, distance) =
            ((motion.start + motion.shift).within(FARTHEST) - self.position.get(scene)).split_length();
        motion.shift +=
            outward * (motion.scaled_over_life(scene, self.speed, &self.curve) * motion.time).max(-distance);
    }

    fn bound(&self, setting: &Setting<'_>, envelope: &mut Envelope) {
        envelope.drift += setting.scaled_over_life(self.speed, &self.curve);
    }
}

mover! {
    /// Adds to each axis the change over the step of `reach * (0.68 W(f age + φ) + 0.32 W(2.37 f age + ψ))`.
    pub struct Wander(module, fields) {
        axes: Axes = Axes::Scaled(Frame::Emitter);
        reach: Field, stream 1 = fields.vector(&module.reach);
        frequency: Field, stream 2 = fields.number(&module.frequency, [0.0, 100.0]);
        waves: u32, stream 3 = fields.take_purpose();
    }
    wgsl = "
        let first = motion.key + own.waves;
        let bits = vec3u(hash(first), hash(component(first, 1u)), hash(component(first, 2u)));
        let slow = number(own.frequency, motion.key) * (0.3 + 0.2 * fractions(bits));
        let change = 0.68 * wave_change(slow, fractions(bits << vec3u(8u)))
            + 0.32 * wave_change(slow * 2.37, fractions(bits << vec3u(16u)));
        motion.shift += own.axes * (change * vector(own.reach, motion.key));
    ";
}

impl Move for Wander {
    const STAGE: Stage = Stage::Offset;

    #[inline(always)]
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<'_, S>) {
        let frequency = self.frequency.number(scene.slots, motion.key);
        let change = V3::new(
            self.along(0, frequency, motion),
            self.along(1, frequency, motion),
            self.along(2, frequency, motion),
        );
        motion.shift += (change * self.reach.vector(scene.slots, motion.key)).turned(self.axes.get(scene));
    }

    fn bound(&self, setting: &Setting<'_>, envelope: &mut Envelope) {
        let (ranges, reach) = (setting.ranges, setting.ranges.longest(self.reach) * setting.scale);
        // A wave's slope is at most 8, and the two have at most 0.5 and 1.185 of the frequency.
        envelope.roam_speed += reach * ranges.most(self.frequency) * 8.0 * (0.68 * 0.5 + 0.32 * 1.185);
        let changes =
            ranges.changes(self.reach) || ranges.changes(self.frequency) || setting.frame_moves(Frame::Emitter);
        envelope.roam_distance += if changes { f32::INFINITY } else { 2.0 * reach };
    }
}

impl Wander {
    /// Each axis follows two waves of the particle's age, so the offset is bounded and the same at any tick rate.
    #[inline(always)]
    fn along<S: Simd>(&self, axis: usize, frequency: F<S>, motion: &Motion<'_, S>) -> F<S> {
        let bits = hash_lanes(motion.key + component(self.waves, axis));
        let slow = frequency * (0.3 + 0.2 * fraction(bits));
        let (slow_phase, fast, fast_phase) = (fraction(bits << 8), slow * 2.37, fraction(bits << 16));
        let (from, to) = (motion.age, motion.age + motion.time);
        0.68 * (wave(slow * to + slow_phase) - wave(slow * from + slow_phase))
            + 0.32 * (wave(fast * to + fast_phase) - wave(fast * from + fast_phase))
    }
}
