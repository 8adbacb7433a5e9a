//! A factor on size that has ends of its own, and that grows with age.

use super::prelude::*;

/// Turns a curve into `low + (high - low) * curve + growth * age + acceleration * age² / 2`.
#[derive(Clone, Debug)]
pub struct Growth {
    low: Field,
    high: Field,
    growth: Field,
    acceleration: Field,
}

impl Growth {
    pub fn new(module: &model::SizeOverLife, fields: &mut Fields<'_>) -> Self {
        Self {
            low: fields.stream("low", 2).number(&module.low, [-1e3, 1e3]),
            high: fields.stream("high", 3).number(&module.high, [-1e3, 1e3]),
            growth: fields.stream("growth", 4).number(&module.growth, SIGNED),
            acceleration: fields.stream("acceleration", 5).number(&module.acceleration, SIGNED),
        }
    }

    #[inline(always)]
    pub fn factor<S: Simd>(&self, curve: F<S>, slots: &[Slot], key: U<S>, age: F<S>) -> F<S> {
        kernel!(key.simd, {
            let rate = self.growth.number(slots, key) + self.acceleration.number(slots, key) * (age * 0.5);
            mix(self.low.number(slots, key), self.high.number(slots, key), curve) + rate * age
        })
    }

    /// The greatest size of the factor within a life this long.
    pub fn most(&self, curve: &Curve, ranges: &Ranges<'_>, life: f32) -> f32 {
        let (low, high) = (ranges.most(self.low), ranges.most(self.high));
        let at = |share: f32| low * (1.0 - share).abs() + high * share.abs();
        let rate = ranges.most(self.growth) + ranges.most(self.acceleration) * life * 0.5;
        at(curve.range.least).max(at(curve.range.most)) + rate * life
    }
}

#[cfg(feature = "gpu")]
impl Growth {
    pub const WGSL: &str = "
        fn grown(own: Appearance, curve: f32) -> f32 {
            let low = number(own.low, drawn.key);
            let rate = number(own.growth, drawn.key) + number(own.acceleration, drawn.key) * (drawn.age * 0.5);
            return select(curve, low + (number(own.high, drawn.key) - low) * curve + rate * drawn.age, own.grows != 0u);
        }
    ";

    /// Writes the members of an `Appearance` that `grown` reads.
    pub fn write(growth: Option<&Self>, scene: &Scene<'_>, out: &mut Writer<'_>) {
        growth.map(|own| own.low).write("low", scene, out);
        growth.map(|own| own.high).write("high", scene, out);
        growth.map(|own| own.growth).write("growth", scene, out);
        growth.map(|own| own.acceleration).write("acceleration", scene, out);
        out.whole("grows", growth.is_some());
    }
}
