//! The vortex, and tangential acceleration, which is one that only swirls.

use super::falloff;
use super::prelude::*;

/// A line to turn about.
#[derive(Clone, Debug)]
pub struct Axis {
    pub frame: Frame,
    pub position: Field,
    pub direction: Field,
}

impl Axis {
    pub fn new(frame: Frame, position: &Value, direction: &Value, fields: &mut Fields<'_>) -> Self {
        Self { frame, position: fields.vector(position), direction: fields.vector(direction) }
    }

    /// Its unit direction, and the offsets of `points` at right angles from it.
    #[inline(always)]
    pub fn offsets<S: Simd>(&self, scene: &Scene<'_>, points: V3<S>) -> (V3<S>, V3<S>) {
        let pose = scene.latched.pool_from(self.frame);
        let axis = V3::splat(points.x.simd, pose.turn.apply(direction(self.direction.shared_vector(scene.slots))));
        let offset = points - pose.point(self.position.shared_vector(scene.slots)).clamp(-FARTHEST, FARTHEST);
        (axis, offset - axis * offset.dot(axis))
    }
}

#[derive(Clone, Debug)]
pub struct Vortex {
    pub axis: Axis,
    pub swirl: Field,
    pub pull: Field,
    pub lift: Field,
    pub range: Field,
    pub curve: Curve,
}

impl Vortex {
    pub const STAGE: Stage = Stage::Force;

    pub fn new(module: &model::Vortex, fields: &mut Fields<'_>) -> Self {
        let axis = Axis::new(module.frame, &module.position, &module.axis, fields);
        Self::with(axis, [&module.swirl, &module.pull, &module.lift, &module.range], &Profile::flat(1.0), fields)
    }

    pub fn tangential(module: &model::TangentialAcceleration, fields: &mut Fields<'_>) -> Self {
        let (axis, zero) = (Axis::new(module.frame, &module.position, &module.axis, fields), Value::constant(0.0));
        Self::with(axis, [&module.acceleration, &zero, &zero, &zero], &module.curve, fields)
    }

    fn with(axis: Axis, values: [&Value; 4], curve: &Profile, fields: &mut Fields<'_>) -> Self {
        let [swirl, pull, lift, range] = values.map(|value| fields.number(value, SIGNED));
        Self { axis, swirl, pull, lift, range, curve: Curve::new(curve, fields) }
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<S>) {
        let (slots, key) = (scene.slots, motion.key);
        let (axis, offset) = self.axis.offsets(scene, motion.middle());
        let (outward, distance) = offset.split_length();
        let push = axis.cross(outward) * self.swirl.number(slots, key) - outward * self.pull.number(slots, key)
            + axis * self.lift.number(slots, key);
        let weakening = falloff(distance, self.range.shared(slots) * scene.scale());
        motion.acceleration += push * (weakening * self.curve.number(motion.t, key) * scene.scale());
    }
}
