// The twin of brake.rs.

struct Shaped {
    amount: Field,
    curve: Curve,
}

fn shaped(own: Shaped) -> f32 {
    return number(own.amount, motion.key) * over_life(own.curve) * values.scene.scale;
}

fn thrust(own: Shaped) {
    motion.acceleration += unit(motion.velocity) * max(shaped(own), -length(motion.velocity) / max(motion.time, 1e-6));
}

fn damping(own: Shaped) {
    let heading = unit(motion.velocity);
    let speed = length(motion.velocity);
    let loss = min(max(shaped(own), 0.0) * motion.time, speed);
    motion.velocity = heading * (speed - loss);
    motion.shift -= heading * (loss * motion.time * 0.5);
}

struct SpeedLimit {
    limit: Field,
}

fn speed_limit(own: SpeedLimit) {
    let limit = number(own.limit, motion.key) * values.scene.scale;
    motion.velocity *= min(limit / max(length(motion.velocity), TINY), 1.0);
    motion.shift *= min(limit * motion.time / max(length(motion.shift), TINY), 1.0);
}
