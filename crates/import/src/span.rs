//! A number that each particle draws evenly from a range.

use motefx_effect::Value;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    pub low: f32,
    pub high: f32,
}

impl Span {
    pub const ZERO: Self = Self::exactly(0.0);

    /// The ends may come in either order.
    pub fn new(one: f32, other: f32) -> Self {
        Self { low: one.min(other), high: one.max(other) }
    }

    pub const fn exactly(number: f32) -> Self {
        Self { low: number, high: number }
    }

    pub fn around(middle: f32, reach: f32) -> Self {
        Self::new(middle - reach, middle + reach)
    }

    pub fn middle(self) -> f32 {
        self.low.midpoint(self.high)
    }

    /// From the middle to either end.
    pub fn reach(self) -> f32 {
        (self.high - self.low) / 2.0
    }

    pub fn varies(self) -> bool {
        self.high > self.low
    }

    pub fn times(self, factor: f32) -> Self {
        Self::new(self.low * factor, self.high * factor)
    }

    pub fn shifted(self, offset: f32) -> Self {
        Self::new(self.low + offset, self.high + offset)
    }

    /// The span with the mean and the variance of the sum of two separate draws.
    pub fn plus(self, other: Self) -> Self {
        Self::around(self.middle() + other.middle(), self.reach().hypot(other.reach()))
    }

    /// A span between the limits with the mean that draws from this one have once each is held to them.
    pub fn held_to(self, least: f32, most: f32) -> Self {
        let inside = Self::new(self.low.clamp(least, most), self.high.clamp(least, most));
        if inside == self || !inside.varies() {
            return inside;
        }
        let (below, above) = (inside.low - self.low, self.high - inside.high);
        let sum = below * inside.low + above * inside.high + 2.0 * inside.reach() * inside.middle();
        let mean = sum / (2.0 * self.reach());
        Self::around(mean, (mean - inside.low).min(inside.high - mean))
    }

    /// The share of draws that are above `threshold`.
    pub fn share_above(self, threshold: f32) -> f32 {
        if self.varies() {
            ((self.high - threshold) / (self.high - self.low)).clamp(0.0, 1.0)
        } else {
            f32::from(self.high > threshold)
        }
    }
}

impl From<Span> for Value {
    fn from(span: Span) -> Self {
        if span.varies() { Self::range(span.low, span.high) } else { Self::constant(span.low) }
    }
}
