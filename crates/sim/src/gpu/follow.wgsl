// Moving attached children's frames along with their parents: the GPU's form of cpu/follow.rs. A particle keeps its slot
// here, so a child knows where its parent is, and only checks that no other has taken that place.

fn child_bits(at: u32, column: u32) -> u32 {
    return birth_pool[at + column * BLOCK_SLOTS];
}

fn child_three(at: u32, column: u32) -> vec3u {
    return vec3u(child_bits(at, column), child_bits(at, column + 1u), child_bits(at, column + 2u));
}

fn child_four(at: u32, column: u32) -> vec4f {
    return bitcast<vec4f>(vec4u(child_three(at, column), child_bits(at, column + 3u)));
}

fn child_frame(at: u32, column: u32) -> ParentFrame {
    var color = vec4f(1.0);
    if values.inherit.columns.frame_width > FRAME_COLOR {
        color = child_four(at, column + FRAME_COLOR);
    }
    let scale = bitcast<vec3f>(child_three(at, column + FRAME_SCALE));
    return ParentFrame(bitcast<vec3f>(child_three(at, column)), child_four(at, column + FRAME_TURN), scale, color);
}

fn follows(inherit: u32, is_unborn: bool) -> bool {
    return inherit == INHERIT_ALWAYS || (inherit == INHERIT_BIRTH && is_unborn);
}

fn follow(slot: u32) {
    let own = values.inherit;
    if slot >= atomicLoad(&counts[own.used_counter]) {
        return;
    }
    let at = address(slot, own.columns.count);
    // Times here are from the start of the tick.
    let tick_start = values.pool.tick_end - values.pool.tick_length;
    let born = bitcast<i32>(child_bits(at, BORN)) - tick_start;
    var end = bitcast<i32>(child_bits(at, END)) - tick_start;
    let id = child_three(at, own.columns.parent);
    let parent = load_particle(id.z);
    let found = remains(parent) && parent.key == id.x && load_bits(parent.at, SERIAL) == id.y;
    let parent_end = select(0, parent.end - tick_start, found);
    if own.ends_with_parent != 0u && parent_end < end {
        end = max(parent_end, born);
        birth_pool[at + END * BLOCK_SLOTS] = bitcast<u32>(tick_start + end);
        if end == born {
            birth_pool[at + own.columns.life * BLOCK_SLOTS] = 0u;
        }
    }
    var frame = child_frame(at, own.columns.frame_after);
    set_frame(at, own.columns.frame_before, frame);
    if !found || end <= 0 {
        return;
    }
    evaluate(parent, values.pool.tick_end - parent.born);
    var goal = offered_frame(parent, drawn.position, drawn.velocity);
    goal.turn *= select(1.0, -1.0, dot(goal.turn, frame.turn) < 0.0);
    let reached = min(parent_end, values.pool.tick_length);
    goal = frame_towards(goal, frame, f32(max(reached - end, 0)) / f32(max(reached - max(born, 0), 1)));
    let is_unborn = born > values.pool.tick_length;
    frame.position = select(frame.position, goal.position, follows(own.takes_position, is_unborn));
    frame.turn = select(frame.turn, goal.turn, follows(own.takes_rotation, is_unborn));
    frame.scale = select(frame.scale, goal.scale, follows(own.takes_scale, is_unborn));
    frame.color = goal.color;
    set_frame(at, own.columns.frame_after, frame);
}
