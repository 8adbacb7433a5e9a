//! An acceleration along any axes, which changes over life.

use super::motion::falloff;
use super::prelude::*;
use crate::random::hash_lanes;

mover! {
    /// `a += acceleration * C * F`. With `redraw`, the key is `hash(key + the bits of the age as a float)`.
    pub struct Force(module, fields) {
        axes: Axes = Axes::Unit(module.frame);
        own_axes: bool = module.own_axes;
        acceleration: Field, stream 1 = fields.vector(&module.acceleration);
        curve: Curve, stream 2 = Curve::new(&module.curve, fields);
        redraw: bool = module.redraw;
        position: Point = Point::new(module.frame, &module.position, fields);
        range: Length = Length::new(&module.range, fields);
    }
    wgsl = "
        let key = select(motion.key, hash(motion.key + bitcast<u32>(motion.age)), own.redraw != 0u);
        let strength = over_life(own.curve) * falloff(distance(middle(), own.position), own.range) * values.scene.scale;
        motion.acceleration += directed(vector(own.acceleration, key), own.axes, own.own_axes) * strength;
    ";
}

impl Move for Force {
    const STAGE: Stage = Stage::Force;

    #[inline(always)]
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<'_, S>) {
        let key = if self.redraw { hash_lanes(motion.key + motion.age.bitcast::<U<S>>()) } else { motion.key };
        let weakened = falloff((motion.middle() - self.position.get(scene)).length(), self.range.get(scene));
        let push =
            motion.directed(scene, self.acceleration.vector(scene.slots, key), self.axes.get(scene), self.own_axes);
        motion.acceleration += push * (self.curve.number(motion.t, motion.key) * weakened * scene.scale());
    }

    fn bound(&self, setting: &Setting<'_>, envelope: &mut Envelope) {
        envelope.acceleration += setting.ranges.longest(self.acceleration) * self.curve.most() * setting.scale;
    }
}
