// The twin of steady.rs.

struct Gravity {
    acceleration: Field,
}

fn gravity(own: Gravity) {
    motion.acceleration += values.scene.weather_axes * vector(own.acceleration, motion.key);
}

struct Wind {
    velocity: Field,
    grip: Field,
}

fn wind(own: Wind) {
    let grip = number(own.grip, motion.key);
    motion.acceleration += values.scene.weather_axes * vector(own.velocity, motion.key) * grip;
    motion.drag += grip;
}
