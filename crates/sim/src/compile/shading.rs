//! A material's numbers, split into those that are known when compiling and those that each frame works out.

use motefx_effect::param::Kind;
use motefx_shader::{Shading, Source, Surface};

use crate::time::Timebase;
use crate::values::fields::{POSITIVE, SHARE};
use crate::values::{Field, Fields};

#[derive(Clone, Debug)]
pub struct ShadingPlan {
    pub fixed: Shading,
    /// Each with the place of its first float in the shading.
    pub changing: Vec<(usize, Change)>,
    /// The same two for the extra rows of a layered material.
    pub extra_rows: Vec<[f32; 4]>,
    pub extra_changing: Vec<(usize, Change)>,
    /// How many of those rows, from the first, are for the effect's lights.
    pub light_rows: usize,
    /// How much further than its geometry the material can put a vertex, before the emitter's scale.
    pub margins: [Option<Field>; 2],
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    Number(Field),
    /// It grows with the emitter's scale.
    Length(Field),
    /// It shrinks with that.
    PerLength(f32),
    /// Repeats a second, along U and V.
    Scroll([f64; 2]),
    /// These two are in the emitter's axes.
    Direction(Field),
    Point(Field),
    Color(Field),
    Vector(Field),
    Time,
}

impl ShadingPlan {
    pub fn new(surface: &Surface<'_>, timebase: &Timebase, fields: &mut Fields<'_>) -> Self {
        let (mut fixed, mut changing) = (Shading::default(), Vec::new());
        for (floats, source) in Shading::sources(surface) {
            let first = floats.start;
            changing
                .extend(plan(source, &mut fixed.floats_mut()[floats], timebase, fields).map(|change| (first, change)));
        }
        let sources = surface.extra_sources();
        let (mut extra_rows, mut extra_changing) = (vec![[0.0; 4]; sources.len() / 4], Vec::new());
        for (first, source) in sources.into_iter().enumerate() {
            let float = &mut extra_rows.as_flattened_mut()[first..=first];
            extra_changing.extend(plan(source, float, timebase, fields).map(|change| (first, change)));
        }
        let margins = surface.margins().map(|value| value.map(|value| fields.number(value, POSITIVE)));
        Self { fixed, changing, extra_rows, extra_changing, light_rows: 2 * surface.light_count() as usize, margins }
    }
}

/// Fills `floats` if they never change, and otherwise says how they do.
fn plan(source: Source<'_>, floats: &mut [f32], timebase: &Timebase, fields: &mut Fields<'_>) -> Option<Change> {
    let is_fixed = match &source {
        Source::Number(value, _) => !value.is_animated(),
        Source::Length(value) => value.as_constant() == Some([0.0; 4]),
        _ => false,
    };
    let change = match source {
        Source::Fixed(numbers) => {
            floats.iter_mut().zip(numbers).for_each(|(float, number)| *float = number);
            return None;
        }
        Source::Scroll([0.0, 0.0]) => return None,
        Source::Scroll(speeds) => Change::Scroll(speeds.map(|speed| timebase.periodic(speed))),
        Source::Number(value, limit) => Change::Number(fields.number(value, limit)),
        Source::Length(value) => Change::Length(fields.number(value, POSITIVE)),
        Source::PerLength(count) => Change::PerLength(count),
        Source::Direction(value) => Change::Direction(fields.vector(value)),
        Source::Point(value) => Change::Point(fields.vector(value)),
        Source::Vector(value) => Change::Vector(fields.vector(value)),
        Source::Time => Change::Time,
        Source::Color(value) => Change::Color(fields.add(value, Kind::Color, SHARE)),
    };
    match change {
        Change::Number(field) | Change::Length(field) if is_fixed => floats[0] = field.shared(&fields.slots),
        _ => return Some(change),
    }
    None
}
