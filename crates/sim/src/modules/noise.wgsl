// The twin of noise.rs.

struct Waves {
    strength: Field,
    curve: Curve,
    axes: vec3f,
    // Each wave takes two rows of the tables: its heading and salt, and its sway and rate.
    first: u32,
    end: u32,
}

fn sum_waves(own: Waves) -> vec3f {
    let place = middle() * (1.0 / values.scene.scale);
    var sum = vec3f(0.0);
    for (var row = own.first; row < own.end; row += 2u) {
        let heading = tables[row];
        let sway = tables[row + 1u];
        let phase = bitcast<i32>(values.scene.seed * heading.w + values.scene.phase_time * sway.w);
        sum += bitcast<vec3f>(sway.xyz) * wave(dot(place, bitcast<vec3f>(heading.xyz)) + f32(phase) * (1.0 / 4294967296.0));
    }
    return sum * own.axes * (number(own.strength, motion.key) * over_life(own.curve));
}

fn noise(own: Waves) {
    motion.acceleration += sum_waves(own);
}

fn curl(own: Waves) {
    motion.shift += sum_waves(own) * motion.time;
}
