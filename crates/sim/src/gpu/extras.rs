//! The values of frames.wgsl and extras.wgsl.

use glam::Vec3;
use motefx_shader::DetailRow;

use crate::compile::{Extras, FlipbookPlan, Sequence};
use crate::values::writer::Writer;

/// Gives the kernel `frame_bits`.
pub fn write_flipbook(flipbook: Option<&FlipbookPlan>, out: &mut Writer<'_>) {
    let still = FlipbookPlan::default();
    let book = flipbook.unwrap_or(&still);
    out.constant(|out| {
        out.record("flipbook", "Flipbook", |out| {
            out.number("frames", book.frames as f32).amount("start", book.start).amount("per_life", book.per_life);
            out.amount("per_second", book.per_second).flag("random_start", book.random_start).flag("loops", book.loops)
        })
    });
    let Some(sequence) = &book.sequence else {
        out.once(include_str!("frames.wgsl"));
        return;
    };
    out.once(include_str!("sequence.wgsl")).constant_if(sequence.speeds.is_none(), |out| {
        let (slow, per_speed) = sequence.speeds.map_or((0.0, 0.0), |speeds| speeds.start_and_slope(out.slots));
        let [cells, _] = out.table(sequence.cells.len(), sequence.cells.iter().map(|&cell| [cell; 4]));
        out.record("sequence", "Sequence", |out| {
            out.member("curve", "Curve", |out| out.optional_curve(sequence.curve.as_ref()));
            out.whole("is_bent", sequence.curve.is_some()).number("slow", slow).number("per_speed", per_speed);
            out.whole("cells", cells).index("steps", sequence.cells.len()).whole("first", sequence.first);
            out.whole("rows", sequence.rows)
                .whole("row_purpose", sequence.row_purpose)
                .whole("columns", sequence.columns);
            out.number("nearly_one", Sequence::NEARLY_ONE)
        })
    });
}

/// Gives the kernel `DETAILS`, which is how many each record has, `find_extras` and `write_extras`.
pub fn write_extras(extras: Option<&Extras>, details: usize, out: &mut Writer<'_>) {
    const COUNTS: [&str; DetailRow::MOST_DETAILS + 1] = ["0", "1", "2", "3", "4", "5"];
    out.code(&["const DETAILS = ", COUNTS[details], "u;"]);
    let Some(extras) = extras else {
        out.once("fn find_extras(particle: Particle) {}\nfn write_extras(place: u32) {}");
        return;
    };
    let terms =
        if extras.terms.is_empty() { "fn add_terms(particle: Particle) {}" } else { include_str!("terms.wgsl") };
    out.once(include_str!("extras.wgsl")).once(terms).switch("TWISTS", extras.twist.is_some());
    out.code(&["fn next_cell() -> u32 { return ", if extras.has_next_frame { "in_sequence().y" } else { "0u" }, "; }"]);
    out.constant(|out| {
        out.record("extras", "Extras", |out| {
            out.vector("twist", extras.twist.unwrap_or_default()).whole("flip_purpose", extras.flip_purpose);
            out.vector("flip", Vec3::new(extras.flip[0], extras.flip[1], 0.0))
                .whole("shares_region", extras.shares_region)
        })
    });
    let is_constant = extras.terms.iter().all(|term| term.factor.is_none_or(|factor| factor.column.is_some()));
    out.constant_if(is_constant, |out| {
        out.array("terms", "Term", &extras.terms, |term, out| {
            out.member("factor", "Field", |out| out.optional_field(term.factor.map(|factor| factor.field)));
            out.member("curve", "Curve", |out| out.optional_curve(term.curve.as_ref()));
            out.four("floats", [0, 1, 2, 3].map(|float| f32::from(term.is_color || float == term.float % 4)));
            out.index("row", term.float / 4).index("column", term.factor.and_then(|factor| factor.column).unwrap_or(0));
            out.whole("has_factor", term.factor.is_some()).whole("has_curve", term.curve.is_some());
            out.whole("is_color", term.is_color).whole("is_shared", term.is_shared)
        })
    });
}
