// What a child takes from its parent particle. See values/frames.rs.

struct ParentFrame {
    position: vec3f,
    turn: vec4f,
    scale: vec3f,
    color: vec4f,
}

fn frame_vector(frame: ParentFrame, inner: vec3f) -> vec3f {
    return turned(frame.turn, bounded(inner) * frame.scale);
}

fn frame_point(frame: ParentFrame, inner: vec3f) -> vec3f {
    return bounded(frame.position + frame_vector(frame, inner));
}

fn largest_scale(frame: ParentFrame) -> f32 {
    return max(max(abs(frame.scale.x), abs(frame.scale.y)), abs(frame.scale.z));
}

fn frame_towards(start: ParentFrame, end: ParentFrame, share: f32) -> ParentFrame {
    return ParentFrame(
        start.position + (end.position - start.position) * share,
        start.turn + (end.turn - start.turn) * share,
        start.scale + (end.scale - start.scale) * share,
        start.color + (end.color - start.color) * share,
    );
}
