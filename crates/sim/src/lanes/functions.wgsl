// The GPU's form of functions.rs and vector.rs.

const TINY = 1e-12;
const TAU = 6.283185307;
const UP = vec3f(0.0, 1.0, 0.0);

fn wrap(value: f32) -> f32 {
    return value - round(value);
}

// Of an angle in turns. The built-in sine may be wrong in the fourth digit.
fn sine(angle: f32) -> f32 {
    let turns = wrap(angle);
    let x = min(abs(turns), 0.5 - abs(turns)) * sign(turns) * TAU;
    let s = x * x;
    return x * (1.0 + s * (-1.0 / 6.0 + s * (1.0 / 120.0 + s * (-1.0 / 5040.0 + s * (1.0 / 362880.0 - s * (1.0 / 39916800.0))))));
}

fn sine_cosine(turns: f32) -> vec2f {
    return vec2f(sine(turns), sine(wrap(turns) + 0.25));
}

fn wave(angle: f32) -> f32 {
    let turns = wrap(angle);
    return turns * (8.0 - 16.0 * abs(turns));
}

struct Ballistic {
    shift: vec3f,
    velocity: vec3f,
}

// The exact solution of dv/dt = acceleration - drag v.
fn fly(velocity: vec3f, acceleration: vec3f, drag: f32, time: f32) -> Ballistic {
    let x = drag * time;
    var second = 0.5 + x * (-1.0 / 6.0 + x * (1.0 / 24.0 + x * (-1.0 / 120.0 + x * (1.0 / 720.0))));
    var first = 1.0 - x * second;
    var kept = 1.0 - x * first;
    if x > 0.25 {
        kept = exp(-min(x, 30.0));
        first = (1.0 - kept) / x;
        second = (1.0 - first) / x;
    }
    let once = time * first;
    return Ballistic(velocity * once + acceleration * (time * time * second), velocity * kept + acceleration * once);
}

// Keeps a position or a velocity where no square or product of it overflows.
fn bounded(vector: vec3f) -> vec3f {
    return clamp(vector, vec3f(-1e9), vec3f(1e9));
}

fn largest(vector: vec3f) -> f32 {
    return max(max(vector.x, vector.y), vector.z);
}

// At unit length. Zero stays zero.
fn unit(vector: vec3f) -> vec3f {
    return vector * (1.0 / max(length(vector), TINY));
}

// At unit length, or +Y if it has no length.
fn direction(vector: vec3f) -> vec3f {
    return select(UP, unit(vector), length(vector) > TINY);
}

// `angle` is a sine and a cosine.
fn about(vector: vec3f, axis: vec3f, angle: vec2f) -> vec3f {
    return vector * angle.y + cross(axis, vector) * angle.x + axis * (dot(axis, vector) * (1.0 - angle.y));
}

// The axes after the shortest turn that takes +Y to the unit vector `up`.
fn basis(up: vec3f) -> mat3x3f {
    let side = select(1.0, -1.0, up.y < 0.0);
    let factor = -1.0 / (side + up.y);
    let both = up.x * up.z * factor;
    return mat3x3f(
        vec3f(1.0 + side * up.x * up.x * factor, -side * up.x, side * both),
        up,
        vec3f(both, -up.z, side + up.z * up.z * factor),
    );
}

// 1 at no distance and a half at `range`. With no range it is always 1.
fn falloff(away: f32, range: f32) -> f32 {
    return select(1.0, range * range / max(range * range + away * away, 1e-30), range > 1e-6);
}

// A direction within `turns` of +Y, that `share` of the cone's solid angle lies inside of.
fn within_cone(turns: f32, share: f32, around: vec2f) -> vec3f {
    let halved = sine(turns * 0.5);
    let drop = share * halved * halved * 2.0;
    let across = sqrt(max(drop * (2.0 - drop), 0.0));
    return vec3f(across * around.y, 1.0 - drop, -across * around.x);
}
