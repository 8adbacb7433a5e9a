// Colour arithmetic that every shader shares.

const LUMINANCE = vec3f(0.2126, 0.7152, 0.0722);

fn linear_from_srgb(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

fn srgb_from_linear(light: vec3f) -> vec3f {
    return select(1.055 * pow(abs(light), vec3f(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
}

fn peak(light: vec3f) -> f32 {
    return max(light.r, max(light.g, light.b));
}

// The share of a point light that arrives, by the square of the distance from it. It is 0 from `range` on.
fn light_falloff(square: f32, range: f32) -> f32 {
    let share = min(square / max(range * range, 1e-12), 1.0);
    let window = 1.0 - share * share;
    return window * window / max(square, 0.01);
}
