// The twin of painter.rs.

struct Painter {
    curve: Curve,
    angle: Field,
    // 1 on the axis whose size it changes.
    axis: vec3f,
    // The curve is read at a random place if this is not 0; else by speed if `per_speed` is not 0; else by life.
    purpose: u32,
    slow: f32,
    per_speed: f32,
}

fn paint(own: Painter) -> vec4f {
    var place = drawn.t;
    if own.purpose != 0u {
        place = random(drawn.key, own.purpose);
    } else if own.per_speed != 0.0 {
        place = (length(drawn.velocity) / values.showing.scale - own.slow) * own.per_speed;
    }
    return sample_curve(own.curve, place, drawn.key);
}

fn paint_size(own: Painter) {
    drawn.size = clamp(drawn.size * paint(own).x, 0.0, 1e9);
}

fn paint_axis(own: Painter) {
    let scaled = clamp(drawn.size_axes * paint(own).x, vec3f(-1e6), vec3f(1e6));
    drawn.size_axes = select(drawn.size_axes, scaled, own.axis > vec3f(0.0));
}

fn paint_color(own: Painter) {
    drawn.color *= saturate(paint(own));
}

fn paint_opacity(own: Painter) {
    drawn.color.a *= saturate(paint(own).x);
}

fn paint_rotation(own: Painter) {
    drawn.rotation += number(own.angle, drawn.key) * paint(own).x;
}
