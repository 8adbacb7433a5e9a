//! A factor on size that has ends of its own, and that grows with age.

use super::prelude::*;

/// Turns a curve into `start + (end - start) * curve + growth * age + acceleration * age² / 2`.
#[derive(Clone, Debug)]
pub struct Growth {
    start: Field,
    end: Field,
    growth: Field,
    acceleration: Field,
}

impl Growth {
    pub fn new(module: &model::SizeOverLife, fields: &mut Fields<'_>) -> Self {
        Self {
            start: fields.stream("start", 2).number(&module.start, [-1e3, 1e3]),
            end: fields.stream("end", 3).number(&module.end, [-1e3, 1e3]),
            growth: fields.stream("growth", 4).number(&module.growth, SIGNED),
            acceleration: fields.stream("acceleration", 5).number(&module.acceleration, SIGNED),
        }
    }

    #[inline(always)]
    pub fn factor<S: Simd>(&self, curve: F<S>, slots: &[Slot], key: U<S>, age: F<S>) -> F<S> {
        kernel!(key.simd, {
            let rate = self.growth.number(slots, key) + self.acceleration.number(slots, key) * (age * 0.5);
            mix(self.start.number(slots, key), self.end.number(slots, key), curve) + rate * age
        })
    }

    /// The greatest size of the factor within a life this long.
    pub fn most(&self, curve: &Curve, ranges: &Ranges<'_>, life: f32) -> f32 {
        let (start, end) = (ranges.most(self.start), ranges.most(self.end));
        let at = |share: f32| start * (1.0 - share).abs() + end * share.abs();
        let rate = ranges.most(self.growth) + ranges.most(self.acceleration) * life * 0.5;
        at(curve.range.least).max(at(curve.range.most)) + rate * life
    }
}

#[cfg(feature = "gpu")]
impl Growth {
    pub const WGSL: &str = "
        fn grown(own: Appearance, curve: f32) -> f32 {
            let start = number(own.start, drawn.key);
            let rate = number(own.growth, drawn.key) + number(own.acceleration, drawn.key) * (drawn.age * 0.5);
            return select(curve, start + (number(own.end, drawn.key) - start) * curve + rate * drawn.age, own.grows != 0u);
        }
    ";

    /// Writes the members of an `Appearance` that `grown` reads.
    pub fn write(growth: Option<&Self>, scene: &Scene<'_>, out: &mut Writer<'_>) {
        growth.map(|own| own.start).write("start", scene, out);
        growth.map(|own| own.end).write("end", scene, out);
        growth.map(|own| own.growth).write("growth", scene, out);
        growth.map(|own| own.acceleration).write("acceleration", scene, out);
        out.whole("grows", growth.is_some());
    }
}
