// The GPU's form of pose.rs. A turn is a quaternion.

struct Pose {
    // With its scale.
    axes: mat3x3f,
    position: vec3f,
}

fn point(pose: Pose, inner: vec3f) -> vec3f {
    return pose.axes * inner + pose.position;
}

fn turn_about(axis: vec3f, angle: f32) -> vec4f {
    let halved = sine_cosine(angle * (1.0 / 720.0));
    return vec4f(axis * halved.x, halved.y);
}

// The shortest turn from +Y to a unit vector.
fn turn_from_up(goal: vec3f) -> vec4f {
    let w = 1.0 + goal.y;
    return normalize(vec4f(select(vec3f(goal.z, 0.0, -goal.x), vec3f(1.0, 0.0, 0.0), w < 1e-6), w));
}

fn turn_after(second: vec4f, first: vec4f) -> vec4f {
    let axis = first.xyz * second.w + second.xyz * first.w + cross(second.xyz, first.xyz);
    return vec4f(axis, second.w * first.w - dot(second.xyz, first.xyz));
}

// As it looks in a mirror along X, if `handedness` is -1.
fn mirrored_turn(turn: vec4f, handedness: f32) -> vec4f {
    return turn * vec4f(1.0, handedness, handedness, 1.0);
}

fn turned(turn: vec4f, vector: vec3f) -> vec3f {
    let twice = cross(turn.xyz, vector) * 2.0;
    return vector + twice * turn.w + cross(turn.xyz, twice);
}

// See `from_up_and_front` in pose/quats.rs.
fn turn_from_up_and_front(up: vec3f, front: vec3f) -> vec4f {
    let swing = turn_from_up(direction(up));
    let own = turned(vec4f(-swing.xyz, swing.w), direction(front));
    let across = length(own.xz);
    let halved = select(vec2f(own.x, across + own.z), vec2f(across - own.z, own.x), own.z < 0.0);
    let twist = normalize(select(halved, vec2f(0.0, 1.0), across < 1e-3));
    return turn_after(swing, vec4f(0.0, twist.x, 0.0, twist.y));
}
