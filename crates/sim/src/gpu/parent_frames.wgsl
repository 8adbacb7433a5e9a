// The frames that particles live in: the GPU's form of cpu/frames.rs.

fn load_four(at: u32, column: u32) -> vec4f {
    return vec4f(load_vector(at, column), bitcast<f32>(load_bits(at, column + 3u)));
}

fn load_frame(at: u32, column: u32) -> ParentFrame {
    var color = vec4f(1.0);
    if values.columns.frame_width > FRAME_COLOR {
        color = load_four(at, column + FRAME_COLOR);
    }
    return ParentFrame(load_vector(at, column), load_four(at, column + FRAME_TURN), load_vector(at, column + FRAME_SCALE), color);
}

fn placed(at: u32, inner: vec3f) -> vec3f {
    return frame_point(load_frame(at, values.columns.frame_after), inner);
}

fn into_frame_axes(at: u32, outer: vec3f) -> vec3f {
    return turned(load_four(at, values.columns.frame_after + FRAME_TURN) * vec4f(-1.0, -1.0, -1.0, 1.0), outer);
}

fn frame_at(particle: Particle, age: i32) -> ParentFrame {
    let span = live_span_of(particle);
    let ahead = f32(clamp(span.start + span.length - age, 0, span.length)) / f32(max(span.length, 1));
    let after = load_frame(particle.at, values.columns.frame_after);
    var frame = frame_towards(after, load_frame(particle.at, values.columns.frame_before), ahead);
    frame.turn /= max(length(frame.turn), TINY);
    return frame;
}

fn placed_at(particle: Particle, age: i32, inner: vec3f) -> vec3f {
    return frame_point(frame_at(particle, age), inner);
}

fn frame_turn(particle: Particle, age: i32) -> vec4f {
    return frame_at(particle, age).turn;
}

fn frame_scale(particle: Particle, age: i32) -> f32 {
    return largest_scale(frame_at(particle, age));
}
