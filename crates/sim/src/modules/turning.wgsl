// The GPU's form of the turning modules. See cpu/orientation.rs.

// The angles that a module adds to the tilt and, last, to the rotation.
fn turning_angles(own: Turning, particle: Particle, age: i32, turning: f32) -> vec4f {
    let life = f32(max(lifetime(particle), 1)) * SECONDS_PER_UNIT;
    var progress = 0.0;
    if own.column != 0u {
        let span = live_span_of(particle);
        let ahead = f32(clamp(span.start + span.length - age, 0, span.length)) * SECONDS_PER_UNIT;
        progress = bitcast<f32>(load_bits(particle.at, own.column)) - bitcast<f32>(load_bits(particle.at, own.column + 1u)) * ahead;
    } else {
        let seconds = select(f32(age) * SECONDS_PER_UNIT, turning, own.integrates != 0u);
        let place = curve_place(own.per_second, f32(age) / f32(max(lifetime(particle), 1)), seconds);
        progress = sample_curve(own.curve, select(place, seconds / life, own.integrates != 0u), particle.key).x;
        progress *= select(1.0, life, own.integrates != 0u);
    }
    let start = number(own.start, particle.key);
    let angle = start + (number(own.angle, particle.key) - start) * progress
        + number(own.acceleration, particle.key) * (turning * turning * 0.5);
    return select(vec4f(0.0), vec4f(angle), vec4u(own.axis) == vec4u(0u, 1u, 2u, 3u));
}

// Adds a step at this speed, of `span` units, to what spin by speed has gathered.
fn gather_spin(own: Turning, particle: Particle, speed: f32, span: i32) {
    let reading = select(0.0, sample_curve(own.curve, (speed - own.slow) * own.per_speed, particle.key).x, span > 0);
    let before = select(0.0, bitcast<f32>(load_bits(particle.at, own.column)), live_span_of(particle).start > 0);
    store_whole(particle.at, own.column, bitcast<i32>(before + reading * f32(span) * SECONDS_PER_UNIT));
    store_whole(particle.at, own.column + 1u, bitcast<i32>(reading));
}
