// What a material's layers need in both stages: its drivers, and its noise.

// `slots` has four bits for each target: the number of the driver that changes it, or 0.
fn driven_by(in: Varyings, slots: u32, place: u32, otherwise: f32) -> f32 {
    let slot = (slots >> (4u * place)) & 15u;
    var value = otherwise;
    if slot != 0u {
        let index = max(slot, 1u) - 1u;
        let source = (DRIVER_INPUTS >> (4u * index)) & 15u;
        let custom = dot(in.custom, select(vec4f(0.0), vec4f(1.0), vec4u(source) == vec4u(0u, 1u, 2u, 3u)));
        let own = select(particle_random(in), particle_life(in), source == INPUT_LIFE);
        let ends = shading_row(DRIVERS_ROW + index);
        value = mix(ends.x, ends.y, select(own, custom, source < INPUT_LIFE));
    }
    return value;
}

fn driven(in: Varyings, number: u32, otherwise: f32) -> f32 {
    return driven_by(in, select(LATER_TARGETS, EARLIER_TARGETS, number < 8u), number & 7u, otherwise);
}

// Waves that bend each other, from -1 to 1 along each axis. It repeats after a unit of `place` or of `phase`.
fn smooth_noise(place: vec3f, phase: f32) -> vec3f {
    let bent = sin((place.zxy - phase + vec3f(0.1, 0.4, 0.7)) * 6.283185307);
    return sin((place.yzx + phase + 0.2 * bent + 0.1 * bent.zxy) * 6.283185307);
}
