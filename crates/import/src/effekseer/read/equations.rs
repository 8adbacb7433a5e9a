//! Dynamic equations, which work out a setting from four inputs that the game sets.

use std::array::from_fn;

use super::Random;
use crate::pixi::expression;
use crate::span::Span;

pub const INPUTS: usize = 4;
const MOST_LINES: usize = 16;

/// The named parameter that takes an input's place.
pub fn input_name(input: usize) -> String {
    format!("input{input}")
}

/// What the equations of a setting's two ends make of it.
pub struct Solved<const N: usize> {
    pub values: [Random; N],
    /// Whether it goes by an input in a way that a parameter cannot.
    pub is_frozen: bool,
}

/// Nothing if an equation uses more than arithmetic on the inputs and the setting itself.
pub fn solve<const N: usize>(codes: [Option<&str>; 2], given: [Span; N], saved: [f32; INPUTS]) -> Option<Solved<N>> {
    let with = |inputs: [f32; INPUTS]| -> Option<[Span; N]> {
        let lows = evaluate(codes[0], given.map(|span| span.low), inputs)?;
        let highs = evaluate(codes[1], given.map(|span| span.high), inputs)?;
        Some(from_fn(|axis| Span::new(lows[axis], highs[axis])))
    };
    let mut solved = Solved { values: with(saved)?.map(Random::from), is_frozen: false };
    for input in 0..INPUTS {
        let at = |value: f32| with(from_fn(|index| if index == input { value } else { saved[index] }));
        let (Some(none), Some(one), Some(three)) = (at(0.0), at(1.0), at(3.0)) else {
            solved.is_frozen = true;
            continue;
        };
        for (axis, value) in solved.values.iter_mut().enumerate() {
            let triples = |one: f32, three: f32| (3.0 * one - three).abs() <= 1e-4 * three.abs();
            let (none, one, three) = (none[axis], one[axis], three[axis]);
            let is_proportional = none == Span::ZERO && triples(one.low, three.low) && triples(one.high, three.high);
            match (none == one && one == three, is_proportional && value.bound.is_none()) {
                (true, _) => {}
                (false, true) => value.bound = Some((input, one)),
                (false, false) => solved.is_frozen = true,
            }
        }
    }
    Some(solved)
}

/// Each line is like `@O.x = @P.x * @In0`.
fn evaluate<const N: usize>(code: Option<&str>, given: [f32; N], inputs: [f32; INPUTS]) -> Option<[f32; N]> {
    const AXES: [&str; 4] = ["x", "y", "z", "w"];
    let Some(code) = code else { return Some(given) };
    let mut result = [0.0; N];
    for (number, line) in code.lines().filter(|line| !line.trim().is_empty()).enumerate() {
        let (target, formula) = line.split_once('=').filter(|_| number < MOST_LINES)?;
        let axis = AXES.iter().position(|axis| target.trim().strip_prefix("@O.") == Some(axis))?;
        let mut formula = formula.to_owned();
        for (index, axis) in AXES.iter().enumerate() {
            formula = formula.replace(&format!("@In{index}"), &format!("({})", inputs[index]));
            formula = formula.replace(&format!("@P.{axis}"), &format!("({})", given.get(index).unwrap_or(&0.0)));
        }
        if let Some(own) = result.get_mut(axis) {
            *own = expression::evaluate(&formula, 0.0)?;
        }
    }
    Some(result)
}
