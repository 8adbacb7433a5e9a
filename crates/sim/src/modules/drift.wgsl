// The twin of drift.rs.

struct Pace {
    curve: Curve,
}

fn pace(own: Pace) {
    motion.shift = bounded(motion.shift * over_life(own.curve));
}

struct Drift {
    axes: mat3x3f,
    velocity: Field,
    curve: Curve,
}

fn drift(own: Drift) {
    motion.shift += own.axes * vector(own.velocity, motion.key) * (over_life(own.curve) * motion.time * values.scene.scale);
}

struct Wander {
    axes: mat3x3f,
    reach: Field,
    frequency: Field,
    purpose: u32,
}

fn wave_change(frequency: f32, phase: f32) -> f32 {
    return wave(frequency * (motion.age + motion.time) + phase) - wave(frequency * motion.age + phase);
}

fn wander_along(own: Wander, axis: u32) -> f32 {
    let bits = hash(motion.key + component(own.purpose, axis));
    let slow = number(own.frequency, motion.key) * (0.3 + 0.2 * fraction(bits));
    return 0.68 * wave_change(slow, fraction(bits << 8u)) + 0.32 * wave_change(slow * 2.37, fraction(bits << 16u));
}

fn wander(own: Wander) {
    let change = vec3f(wander_along(own, 0u), wander_along(own, 1u), wander_along(own, 2u));
    motion.shift += own.axes * (change * vector(own.reach, motion.key));
}
