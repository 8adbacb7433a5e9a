// The frame that the parent in `drawn` gives, and storing it in a child. See `offered_frames` in cpu/inherit.rs.

fn into_child_pool(in_world: vec4f) -> vec4f {
    return mirrored_turn(turn_after(values.inherit.world_turn, in_world), values.inherit.handedness);
}

// The turn and the scale that the parent's group was started with.
fn start_turn(parent: Particle) -> vec4f {
    let in_world = stored_in_world(parent, values.columns.start, START_TURNS_WITH_FRAME);
    return into_child_pool(turn_after(in_world, values.inherit.turn_to_shared));
}

fn start_scale(parent: Particle) -> f32 {
    let stored = bitcast<f32>(load_bits(parent.at, values.columns.start + 4u));
    return select(stored, frame_scale(parent, drawn.units), START_GROWS_WITH_FRAME);
}

fn offered_frame(parent: Particle, position: vec3f, heading: vec3f) -> ParentFrame {
    let own = values.inherit;
    var frame = ParentFrame(own.position, own.turn, vec3f(1.0), drawn.color);
    if own.takes_position != INHERIT_NEVER {
        frame.position = bounded(point(own.child_from_parent, bounded(position)));
    }
    if own.align != 0u {
        frame.turn = turn_from_up(direction(own.heading_axes * bounded(heading)));
    } else if TAKES_ROTATION {
        frame.turn = into_child_pool(turn_after(base_in_world(parent), own_turn(parent, true)));
    } else if TURN_FROM_START {
        frame.turn = start_turn(parent);
    }
    if SCALE_FROM_START {
        frame.scale = vec3f(start_scale(parent));
    } else if own.takes_scale != INHERIT_NEVER {
        frame.scale = clamp(drawn.size_axes * drawn.size, vec3f(-LARGEST_SCALE), vec3f(LARGEST_SCALE));
    }
    return frame;
}

fn set_three(at: u32, column: u32, numbers: vec3f) {
    birth_pool[at + column * BLOCK_SLOTS] = bitcast<u32>(numbers.x);
    birth_pool[at + (column + 1u) * BLOCK_SLOTS] = bitcast<u32>(numbers.y);
    birth_pool[at + (column + 2u) * BLOCK_SLOTS] = bitcast<u32>(numbers.z);
}

fn set_four(at: u32, column: u32, numbers: vec4f) {
    set_three(at, column, numbers.xyz);
    birth_pool[at + (column + 3u) * BLOCK_SLOTS] = bitcast<u32>(numbers.w);
}

fn set_frame(at: u32, column: u32, frame: ParentFrame) {
    set_three(at, column, frame.position);
    set_four(at, column + FRAME_TURN, frame.turn);
    set_three(at, column + FRAME_SCALE, frame.scale);
    if values.inherit.columns.frame_width > FRAME_COLOR {
        set_four(at, column + FRAME_COLOR, frame.color);
    }
}
