//! A material's numbers, split into those that are known when compiling and those that each frame works out.

use motefx_shader::{Shading, Source, Surface};

use crate::time::Timebase;
use crate::values::fields::POSITIVE;
use crate::values::{Field, Fields};

#[derive(Clone, Debug)]
pub struct ShadingPlan {
    pub fixed: Shading,
    /// Each with the place of its first float in the shading.
    pub changing: Vec<(usize, Change)>,
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    Number(Field),
    /// It grows with the emitter's scale.
    Length(Field),
    /// Repeats a second, along U and V.
    Scroll([f64; 2]),
    /// It is in the emitter's axes.
    Direction(Field),
}

impl ShadingPlan {
    pub fn new(surface: &Surface<'_>, timebase: &Timebase, fields: &mut Fields<'_>) -> Self {
        let mut plan = Self { fixed: Shading::default(), changing: Vec::new() };
        for (floats, source) in Shading::sources(surface) {
            let change = match source {
                Source::Fixed(numbers) => {
                    plan.fixed.floats_mut()[floats].iter_mut().zip(numbers).for_each(|(float, number)| *float = number);
                    continue;
                }
                Source::Scroll([0.0, 0.0]) => continue,
                Source::Scroll(speeds) => Change::Scroll(speeds.map(|speed| timebase.periodic(speed))),
                Source::Number(value, limit) => Change::Number(fields.number(value, limit)),
                Source::Length(value) => Change::Length(fields.number(value, POSITIVE)),
                Source::Direction(value) => Change::Direction(fields.vector(value)),
            };
            plan.changing.push((floats.start, change));
        }
        plan
    }
}
