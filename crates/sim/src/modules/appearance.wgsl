// The GPU's form of appearance.rs.

// Values of `acts_on`. Below these it is the axis whose size changes.
const ON_SIZE = 3u;
const ON_COLOR = 4u;
const ON_OPACITY = 5u;

fn change_look(own: Appearance) {
    var place = curve_place(own.per_second, drawn.t, drawn.age);
    if own.purpose != 0u {
        place = random(drawn.key, own.purpose);
    } else if own.per_speed != 0.0 {
        place = (length(drawn.velocity) / values.evaluation.scale - own.slow) * own.per_speed;
    }
    let value = sample_curve(own.curve, place, drawn.key);
    if own.acts_on == ON_SIZE {
        drawn.size = clamp(drawn.size * grown(own, value.x), 0.0, 1e9);
    } else if own.acts_on == ON_COLOR {
        drawn.color *= saturate(value);
    } else if own.acts_on == ON_OPACITY {
        drawn.color.a *= saturate(value.x);
    } else {
        let scaled = clamp(drawn.size_axes * grown(own, value.x), vec3f(-1e6), vec3f(1e6));
        drawn.size_axes = select(drawn.size_axes, scaled, vec3u(own.acts_on) == vec3u(0u, 1u, 2u));
    }
}
