// The twin of launch.rs.

const PLASTIC = 0xc13fa9a9u;

struct Launch {
    speed: Field,
    // The unit direction that is given, or zero to take the shape's.
    aim: vec3f,
    // In turns.
    spread: f32,
    evenly_spaced: u32,
}

fn draws_for(own: Launch, key: u32, ordinal: vec2u) -> Draws {
    if own.evenly_spaced == 0u {
        let three = random_vector(key, DRAW_PLACE);
        return Draws(key, three.x, three.x, three.x, three.y, three.z);
    }
    let place = f32(ordinal.x);
    let places = f32(ordinal.y);
    let along = select(0.5, place / max(places - 1.0, 1.0), ordinal.y > 1u);
    return Draws(key, place / places, along, (place + 0.5) / places, fraction(ordinal.x * GOLDEN), fraction(ordinal.x * PLASTIC));
}

fn scatter(heading: vec3f, key: u32, turns: f32) -> vec3f {
    let first = random(key, DRAW_SPREAD);
    if is_flat() {
        return about(heading, vec3f(0.0, 0.0, 1.0), sine_cosine((first * 2.0 - 1.0) * turns));
    }
    return basis(heading) * within_cone(turns, first, sine_cosine(random(key, component(DRAW_SPREAD, 1u))));
}

// The heading that it returns is the velocity.
fn launch(own: Launch, key: u32, ordinal: vec2u) -> Spot {
    var spot = sample_shape(values.shape, draws_for(own, key, ordinal));
    if any(own.aim != vec3f(0.0)) {
        spot.heading = own.aim;
    }
    if is_flat() {
        spot = Spot(vec3f(spot.position.xy, 0.0), direction(vec3f(spot.heading.xy, 0.0)));
    }
    if own.spread != 0.0 {
        spot.heading = scatter(spot.heading, key, own.spread);
    }
    return Spot(spot.position, spot.heading * number(own.speed, key));
}
