// The GPU's form of launch.rs.

const PLASTIC = 0xc13fa9a9u;

fn draws_for(key: u32, ordinal: vec2u) -> Draws {
    if values.launch.steps == 0u {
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

struct Launched {
    position: vec3f,
    velocity: vec3f,
    normal: vec3f,
    heading: vec3f,
}

fn launch(key: u32, ordinal: vec2u) -> Launched {
    var spot = sample_shape(values.launch.shape, draws_for(key, ordinal));
    let normal = spot.heading;
    if values.launch.aimed != 0u {
        spot.heading = direction(values.launch.direction);
    }
    if is_flat() {
        spot = Spot(vec3f(spot.position.xy, 0.0), direction(vec3f(spot.heading.xy, 0.0)));
    }
    if values.launch.scatters != 0u {
        spot.heading = scatter(spot.heading, key, values.launch.spread / 360.0);
    }
    return Launched(spot.position, spot.heading * number(values.launch.speed, key), normal, spot.heading);
}
