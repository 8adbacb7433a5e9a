//! The attractor, and radial acceleration, which is one that pushes and never weakens.

use super::falloff;
use super::prelude::*;

#[derive(Clone, Debug)]
pub struct Attractor {
    pub frame: Frame,
    pub position: Field,
    pub strength: Field,
    pub range: Field,
    pub curve: Curve,
    /// 1 to pull, -1 to push.
    pub sign: f32,
}

impl Attractor {
    pub const STAGE: Stage = Stage::Force;

    pub fn new(module: &model::Attractor, fields: &mut Fields<'_>) -> Self {
        Self::with(module.frame, [&module.position, &module.strength, &module.range], &Profile::flat(1.0), 1.0, fields)
    }

    pub fn radial(module: &model::RadialAcceleration, fields: &mut Fields<'_>) -> Self {
        Self::with(
            module.frame,
            [&module.position, &module.acceleration, &Value::constant(0.0)],
            &module.curve,
            -1.0,
            fields,
        )
    }

    fn with(
        frame: Frame,
        [position, strength, range]: [&Value; 3],
        curve: &Profile,
        sign: f32,
        fields: &mut Fields<'_>,
    ) -> Self {
        let (position, strength, range) =
            (fields.vector(position), fields.number(strength, SIGNED), fields.number(range, POSITIVE));
        Self { frame, position, strength, range, curve: Curve::new(curve, fields), sign }
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<S>) {
        let centre = scene.latched.pool_from(self.frame).point(self.position.shared_vector(scene.slots));
        let (outward, distance) = (motion.middle() - centre.clamp(-FARTHEST, FARTHEST)).split_length();
        let strength = self.strength.number(scene.slots, motion.key) * self.curve.number(motion.t, motion.key);
        let weakening = falloff(distance, self.range.shared(scene.slots) * scene.scale());
        motion.acceleration += outward * (strength * weakening * (-self.sign * scene.scale()));
    }
}
