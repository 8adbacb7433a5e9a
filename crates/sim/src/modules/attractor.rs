//! Forces towards a point, or away from it.

use super::motion::falloff;
use super::prelude::*;

mover! {
    /// `a -= out * strength * C * F`. With a `falloff` by `distance`, `F` is `range / (range + d)`.
    pub struct Attractor(module, fields) {
        position: Point = Point::new(module.frame, &module.position, fields);
        strength: Field, stream 2 = fields.number(&module.strength, SIGNED);
        range: Length = Length::new(&module.range, fields);
        by_distance: bool = module.falloff == model::Falloff::Distance;
        curve: Curve, stream 4 = Curve::new(&module.curve, fields);
    }
    wgsl = "
        let offset = middle() - own.position;
        var weakened = falloff(length(offset), own.range);
        if own.by_distance != 0u && own.range > 1e-6 {
            weakened = own.range / (own.range + length(offset));
        }
        let pull = number(own.strength, motion.key) * weakened * over_life(own.curve);
        motion.acceleration -= unit(offset) * (pull * values.scene.scale);
    ";
}

impl Move for Attractor {
    const STAGE: Stage = Stage::Force;

    #[inline(always)]
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<'_, S>) {
        let (outward, distance) = (motion.middle() - self.position.get(scene)).split_length();
        let range = self.range.get(scene);
        let weakened =
            if self.by_distance && range > 1e-6 { range / (range + distance) } else { falloff(distance, range) };
        let pull = self.strength.number(scene.slots, motion.key) * weakened * self.curve.number(motion.t, motion.key);
        motion.acceleration += outward * (pull * -scene.scale());
    }

    fn bound(&self, setting: &Setting<'_>, envelope: &mut Envelope) {
        envelope.acceleration += setting.scaled_over_life(self.strength, &self.curve);
    }
}

mover! {
    /// `a += out * acceleration * C`
    pub struct RadialAcceleration(module, fields) {
        position: Point = Point::new(module.frame, &module.position, fields);
        acceleration: Field, stream 2 = fields.number(&module.acceleration, SIGNED);
        curve: Curve, stream 4 = Curve::new(&module.curve, fields);
    }
    wgsl = "
        motion.acceleration += unit(middle() - own.position) * scaled_over_life(own.acceleration, own.curve);
    ";
}

impl Move for RadialAcceleration {
    const STAGE: Stage = Stage::Force;

    #[inline(always)]
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<'_, S>) {
        let (outward, _) = (motion.middle() - self.position.get(scene)).split_length();
        motion.acceleration += outward * motion.scaled_over_life(scene, self.acceleration, &self.curve);
    }

    fn bound(&self, setting: &Setting<'_>, envelope: &mut Envelope) {
        envelope.acceleration += setting.scaled_over_life(self.acceleration, &self.curve);
    }
}
