// The details after the first, for the particle in `drawn`: the GPU's form of draw/extras.rs.

var<private> extras: array<vec4f, 2u * MOST_DETAILS>;

fn find_extras(particle: Particle) {
    for (var row = 0u; row < 2u * MOST_DETAILS; row++) {
        extras[row] = vec4f(0.0);
    }
    add_terms(particle);
    let own = values.extras;
    let region = extras[ROW_REGION];
    let flipped = random_vector(select(drawn.key, 0u, own.shares_region != 0u), own.flip_purpose).xy < own.flip.xy;
    extras[ROW_REGION] = select(region, vec4f(-region.xy, region.zw + region.xy), flipped.xyxy);
    if TWISTS {
        let turn = turn_after(base_in_world(particle), own_turn(particle, true));
        extras[ROW_FORM] = vec4f(turned(turn, own.twist * values.orientation.handedness), 0.0);
    }
    extras[ROW_FORM].w = f32(next_cell());
}

fn write_extras(place: u32) {
    for (var row = 2u; row < 2u * DETAILS; row++) {
        details[2u * DETAILS * place + row] = bitcast<vec4u>(extras[row]);
    }
}
