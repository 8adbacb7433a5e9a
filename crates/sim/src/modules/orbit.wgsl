// The twin of orbit.rs.

struct Orbit {
    axis: Axis,
    speed: Field,
    outward: Field,
    curve: Curve,
    radius: Curve,
    range: f32,
}

fn orbit(own: Orbit) {
    let offset = offset_from(own.axis, bounded(motion.start + motion.shift));
    let away = length(offset);
    let speed = number(own.speed, motion.key) * over_life(own.curve);
    let angle = sine_cosine(speed * falloff(away, own.range) * motion.time * (1.0 / 360.0));
    let before = sample_curve(own.radius, motion.t - motion.t_span * 0.5, motion.key).x;
    let after = sample_curve(own.radius, motion.t + motion.t_span * 0.5, motion.key).x;
    let growth = max(after, 1e-6) / max(before, 1e-6);
    let radius = max(away * growth + number(own.outward, motion.key) * motion.time * values.scene.scale, 0.0);
    motion.shift += about(unit(offset), own.axis.direction, angle) * radius - offset;
    motion.velocity = about(motion.velocity, own.axis.direction, angle);
}
