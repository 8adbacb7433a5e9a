//! A number that each particle draws, and that a dynamic input may multiply.

use motefx_effect::Value;

use super::input_name;
use crate::span::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Random {
    /// Its range while the dynamic inputs are as they were saved.
    pub span: Span,
    /// The input that it is proportional to, and its range where that is 1.
    pub bound: Option<(usize, Span)>,
}

impl Random {
    pub const ZERO: Self = Self::exactly(0.0);

    pub const fn exactly(number: f32) -> Self {
        Self { span: Span::exactly(number), bound: None }
    }

    /// What it is for every particle, if nothing varies it.
    pub fn constant(self) -> Option<f32> {
        (self.bound.is_none() && !self.span.varies()).then_some(self.span.low)
    }

    pub fn is_zero(self) -> bool {
        self.constant() == Some(0.0)
    }

    pub fn times(self, factor: f32) -> Self {
        Self { span: self.span.times(factor), bound: self.bound.map(|(input, span)| (input, span.times(factor))) }
    }
}

impl From<Span> for Random {
    fn from(span: Span) -> Self {
        Self { span, bound: None }
    }
}

impl From<Random> for Value {
    fn from(random: Random) -> Self {
        let mut value = Self::from(random.bound.map_or(random.span, |(_, span)| span));
        value.parameter = random.bound.map(|(input, _)| input_name(input));
        value
    }
}

/// It is bound only if one input multiplies every axis.
pub fn vector_value(axes: [Random; 3]) -> Value {
    let input_of = |axis: &Random| axis.bound.map(|(input, _)| input);
    let is_shared = |&input: &usize| axes.iter().all(|axis| axis.is_zero() || input_of(axis) == Some(input));
    let input = axes.iter().find_map(input_of).filter(is_shared);
    let spans = axes.map(|axis| axis.bound.filter(|_| input.is_some()).map_or(axis.span, |(_, span)| span));
    let (low, high) = (spans.map(|span| span.low), spans.map(|span| span.high));
    let mut value = if low == high { Value::constant(low) } else { Value::range(low, high) };
    value.parameter = input.map(input_name);
    value
}
