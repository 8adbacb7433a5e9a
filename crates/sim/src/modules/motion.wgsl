// What the kernels of the modules that move particles act on, and what they share. See motion.rs.

struct Motion {
    key: u32,
    t: f32,
    t_span: f32,
    age: f32,
    time: f32,
    start: vec3f,
    shift: vec3f,
    velocity: vec3f,
    acceleration: vec3f,
    drag: f32,
    // These mean something, and are fetched, only if a module reads them.
    size: f32,
    axes: mat3x3f,
}

var<private> motion: Motion;

fn middle() -> vec3f {
    return motion.start + motion.shift * 0.5;
}

fn over_life(curve: Curve) -> f32 {
    return sample_curve(curve, motion.t, motion.key).x;
}

fn scaled_over_life(amount: Field, curve: Curve) -> f32 {
    return number(amount, motion.key) * over_life(curve) * values.scene.scale;
}

fn directed(given: vec3f, axes: mat3x3f, own_axes: u32) -> vec3f {
    var found = axes * given;
    if own_axes != 0u {
        found = motion.axes * given / values.scene.scale;
    }
    return found;
}

fn offset_from_line(place: vec3f, origin: vec3f, axis: vec3f) -> vec3f {
    let offset = place - origin;
    return offset - axis * dot(offset, axis);
}

fn fractions(bits: vec3u) -> vec3f {
    return vec3f(fraction(bits.x), fraction(bits.y), fraction(bits.z));
}

// How much three waves of the particle's age change over the step.
fn wave_change(frequency: vec3f, phase: vec3f) -> vec3f {
    let before = frequency * motion.age + phase;
    let after = frequency * (motion.age + motion.time) + phase;
    return vec3f(wave(after.x) - wave(before.x), wave(after.y) - wave(before.y), wave(after.z) - wave(before.z));
}
