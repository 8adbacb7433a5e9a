// A flipbook that goes through a list of cells. See draw/frames.rs.

fn flipbook_cell(frame: u32) -> u32 {
    let own = values.sequence;
    let start = select(0u, u32(random(drawn.key, DRAW_FRAME) * f32(own.steps)), values.flipbook.random_start != 0u);
    let passed = frame + own.first + start;
    let place = select(min(passed, own.steps - 1u), passed % own.steps, values.flipbook.loops != 0u);
    let row = u32(random(drawn.key, own.row_purpose) * f32(own.rows));
    return min(tables[own.cells + place].x + row * own.columns, u32(values.flipbook.frames) - 1u);
}

// The bits of the frame, and the cell that follows it.
fn in_sequence() -> vec2u {
    let own = values.sequence;
    var progress = drawn.t;
    if own.per_speed != 0.0 {
        progress = clamp((length(drawn.velocity) / values.evaluation.scale - own.slow) * own.per_speed, 0.0, own.nearly_one);
    }
    var passes = progress * values.flipbook.per_life + drawn.age * values.flipbook.per_second;
    if own.is_bent != 0u {
        passes = floor(passes) + clamp(sample_curve(own.curve, fract(passes), drawn.key).x, 0.0, own.nearly_one);
    }
    let place = passes * f32(own.steps) + 1e-6;
    let frames = u32(values.flipbook.frames);
    let edges = (((vec2u(0u, 1u) + flipbook_cell(u32(place))) << vec2u(16u)) + (frames - 1u)) / frames;
    return vec2u(edges.x + u32(fract(place) * f32(edges.y - edges.x - 2u)), flipbook_cell(u32(place) + 1u));
}

fn frame_bits() -> u32 {
    return in_sequence().x;
}
