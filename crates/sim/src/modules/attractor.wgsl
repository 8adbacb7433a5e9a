// The twin of attractor.rs.

struct Attractor {
    strength: Field,
    curve: Curve,
    centre: vec3f,
    range: f32,
    // The emitter's scale, negated for a pull.
    push: f32,
}

fn attractor(own: Attractor) {
    let offset = middle() - own.centre;
    let strength = number(own.strength, motion.key) * over_life(own.curve);
    motion.acceleration += unit(offset) * (strength * falloff(length(offset), own.range) * own.push);
}
