//! The arithmetic of a path: numbers, `x`, `+ - * /`, brackets, and JavaScript's mathematical names.

use std::f64::consts;

/// Longer than any real path, and short enough that nesting cannot overflow the stack.
const LONGEST: usize = 300;

/// The value of `expression` at `x`, if it is well formed and finite there.
pub fn evaluate(expression: &str, x: f32) -> Option<f32> {
    let mut parser = Parser { rest: Some(expression).filter(|text| text.len() <= LONGEST)?, x: x.into() };
    let value = parser.sum()? as f32;
    (parser.rest.trim().is_empty() && value.is_finite()).then_some(value)
}

struct Parser<'a> {
    rest: &'a str,
    x: f64,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> &'a str {
        let text = self.rest.trim_start();
        let end = text.find(|character: char| !character.is_ascii_alphanumeric() && character != '.');
        let word;
        (word, self.rest) = text.split_at(end.unwrap_or(text.len()));
        word
    }

    fn sum(&mut self) -> Option<f64> {
        let mut value = self.product()?;
        loop {
            match () {
                () if self.eat("+") => value += self.product()?,
                () if self.eat("-") => value -= self.product()?,
                () => return Some(value),
            }
        }
    }

    fn product(&mut self) -> Option<f64> {
        let mut value = self.term()?;
        loop {
            match () {
                () if self.eat("*") => value *= self.term()?,
                () if self.eat("/") => value /= self.term()?,
                () => return Some(value),
            }
        }
    }

    /// What follows an opening bracket.
    fn arguments(&mut self) -> Option<Vec<f64>> {
        let mut arguments = vec![self.sum()?];
        while self.eat(",") {
            arguments.push(self.sum()?);
        }
        self.eat(")").then_some(arguments)
    }

    fn term(&mut self) -> Option<f64> {
        if self.eat("-") {
            return Some(-self.term()?);
        }
        let name = self.word().trim_start_matches("Math.");
        let arguments = if self.eat("(") { self.arguments()? } else { Vec::new() };
        Some(match (name, &arguments[..]) {
            ("", &[inner]) => inner,
            ("x", []) => self.x,
            ("PI", []) => consts::PI,
            ("E", []) => consts::E,
            ("SQRT2", []) => consts::SQRT_2,
            ("sin", [a]) => a.sin(),
            ("cos", [a]) => a.cos(),
            ("tan", [a]) => a.tan(),
            ("asin", [a]) => a.asin(),
            ("acos", [a]) => a.acos(),
            ("atan", [a]) => a.atan(),
            ("sqrt", [a]) => a.sqrt(),
            ("abs", [a]) => a.abs(),
            ("exp", [a]) => a.exp(),
            ("log", [a]) => a.ln(),
            ("floor", [a]) => a.floor(),
            ("ceil", [a]) => a.ceil(),
            ("round", [a]) => (a + 0.5).floor(),
            ("pow", &[a, b]) => a.powf(b),
            ("min", &[a, b]) => a.min(b),
            ("max", &[a, b]) => a.max(b),
            ("atan2", &[a, b]) => a.atan2(b),
            (number, []) => number.parse().ok()?,
            _ => return None,
        })
    }
}
