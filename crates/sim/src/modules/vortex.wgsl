// The twin of vortex.rs.

struct Axis {
    position: vec3f,
    direction: vec3f,
}

fn offset_from(axis: Axis, place: vec3f) -> vec3f {
    let offset = place - axis.position;
    return offset - axis.direction * dot(offset, axis.direction);
}

struct Vortex {
    axis: Axis,
    swirl: Field,
    pull: Field,
    lift: Field,
    curve: Curve,
    range: f32,
}

fn vortex(own: Vortex) {
    let offset = offset_from(own.axis, middle());
    let outward = unit(offset);
    let push = cross(own.axis.direction, outward) * number(own.swirl, motion.key) - outward * number(own.pull, motion.key)
        + own.axis.direction * number(own.lift, motion.key);
    motion.acceleration += push * (falloff(length(offset), own.range) * over_life(own.curve) * values.scene.scale);
}
