//! Forces round an axis.

use super::motion::{falloff, offsets_from_line};
use super::prelude::*;

mover! {
    /// `a += (axis × out * swirl - out * pull + axis * lift) * F`
    pub struct Vortex(module, fields) {
        position: Point = Point::new(module.frame, &module.position, fields);
        axis: Direction = Direction::new(module.frame, &module.axis, fields);
        swirl: Field, stream 3 = fields.number(&module.swirl, SIGNED);
        pull: Field, stream 4 = fields.number(&module.pull, SIGNED);
        lift: Field, stream 5 = fields.number(&module.lift, SIGNED);
        range: Length = Length::new(&module.range, fields);
    }
    wgsl = "
        let offset = offset_from_line(middle(), own.position, own.axis);
        let outward = unit(offset);
        let push = cross(own.axis, outward) * number(own.swirl, motion.key) - outward * number(own.pull, motion.key)
            + own.axis * number(own.lift, motion.key);
        motion.acceleration += push * (falloff(length(offset), own.range) * values.scene.scale);
    ";
}

impl Move for Vortex {
    const STAGE: Stage = Stage::Force;

    #[inline(always)]
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<'_, S>) {
        let (slots, key, axis) = (scene.slots, motion.key, V3::splat(motion.key.simd, self.axis.get(scene)));
        let (outward, distance) = offsets_from_line(motion.middle(), self.position.get(scene), axis).split_length();
        let push = axis.cross(outward) * self.swirl.number(slots, key) - outward * self.pull.number(slots, key)
            + axis * self.lift.number(slots, key);
        motion.acceleration += push * (falloff(distance, self.range.get(scene)) * scene.scale());
    }

    fn bound(&self, setting: &Setting<'_>, envelope: &mut Envelope) {
        let pushes = [self.swirl, self.pull, self.lift].map(|push| setting.ranges.most(push));
        envelope.acceleration += Vec3::from(pushes).length() * setting.scale;
    }
}

mover! {
    /// `a += axis × out * acceleration * C`
    pub struct TangentialAcceleration(module, fields) {
        position: Point = Point::new(module.frame, &module.position, fields);
        axis: Direction = Direction::new(module.frame, &module.axis, fields);
        acceleration: Field, stream 3 = fields.number(&module.acceleration, SIGNED);
        curve: Curve, stream 7 = Curve::new(&module.curve, fields);
    }
    wgsl = "
        let outward = unit(offset_from_line(middle(), own.position, own.axis));
        motion.acceleration += cross(own.axis, outward) * scaled_over_life(own.acceleration, own.curve);
    ";
}

impl Move for TangentialAcceleration {
    const STAGE: Stage = Stage::Force;

    #[inline(always)]
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<'_, S>) {
        let (key, axis) = (motion.key, V3::splat(motion.key.simd, self.axis.get(scene)));
        let (outward, _) = offsets_from_line(motion.middle(), self.position.get(scene), axis).split_length();
        let push = axis.cross(outward) * self.acceleration.number(scene.slots, key);
        motion.acceleration += push * (self.curve.number(motion.t, key) * scene.scale());
    }

    fn bound(&self, setting: &Setting<'_>, envelope: &mut Envelope) {
        envelope.acceleration += setting.scaled_over_life(self.acceleration, &self.curve);
    }
}
