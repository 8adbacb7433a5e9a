// Adds each `Term` of compile/extras.rs to `extras`.

fn add_terms(particle: Particle) {
    for (var index = 0u; index < values.terms.count; index++) {
        let own = values.terms.items[index];
        let key = select(drawn.key, 0u, own.is_shared != 0u);
        var value = select(vec4f(-drawn.age), sample_curve(own.curve, drawn.t, key), own.has_curve != 0u);
        if own.column != 0u {
            value *= bitcast<f32>(load_bits(particle.at, own.column));
        } else if own.has_factor != 0u {
            value *= number(own.factor, key);
        }
        extras[own.row] += select(value.xxxx, value, own.is_color != 0u) * own.floats;
    }
}
