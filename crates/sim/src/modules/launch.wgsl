// The GPU's form of launch.rs.

const PLASTIC = 0xc13fa9a9u;

struct Launched {
    position: vec3f,
    velocity: vec3f,
    heading: vec3f,
    normal: vec3f,
}

// What a particle inherits from the point that was last sampled.
var<private> point_velocity: vec3f;

fn draws_for(key: u32, ordinal: vec2u) -> Draws {
    if values.launch.steps == 0u {
        let three = random_vector(key, DRAW_PLACE);
        return Draws(key, three.x, three.x, three.x, three.y, three.z, false);
    }
    let draws = Draws(key, 0.0, 0.0, 0.0, fraction(ordinal.x * GOLDEN), fraction(ordinal.x * PLASTIC), false);
    return at_place(draws, f32(ordinal.x), ordinal.y);
}

fn any_direction(key: u32, purpose: u32) -> vec3f {
    return within_cone(0.5, random(key, purpose), sine_cosine(random(key, component(purpose, 1u))));
}

fn vary(spot: Spot, key: u32) -> Spot {
    let depth = largest(random_vector(key, component(values.launch.jitter_draw, 2u)));
    let position = spot.position + any_direction(key, values.launch.jitter_draw) * (depth * values.launch.jitter);
    let heading = direction(mix(spot.heading, unit(position - shape_centre()), values.launch.spherical_direction));
    let other = any_direction(key, values.launch.direction_draw);
    return Spot(position, direction(mix(heading, other, values.launch.random_direction)));
}

fn scatter(heading: vec3f, key: u32, turns: f32) -> vec3f {
    let first = random(key, DRAW_SPREAD);
    if is_flat() {
        return about(heading, vec3f(0.0, 0.0, 1.0), sine_cosine((first * 2.0 - 1.0) * turns));
    }
    return basis(heading) * within_cone(turns, first, sine_cosine(random(key, component(DRAW_SPREAD, 1u))));
}

// It leaves the shape's colour in `shape_color`.
fn launch(key: u32, ordinal: vec2u, born: i32) -> Launched {
    let draws = sweep_places(draws_for(key, ordinal), ordinal, born);
    shape_color = vec4f(1.0);
    var spot: Spot;
    if values.launch_input.point_count > 0u {
        spot = point_spot(draws);
    } else {
        spot = transform_shape(sample_shape(values.launch.shape, draws));
    }
    let normal = spot.heading;
    if values.launch.aimed != 0u {
        spot.heading = direction(values.launch.direction);
    }
    if values.launch.jitter + values.launch.spherical_direction + values.launch.random_direction > 0.0 {
        spot = vary(spot, key);
    }
    if is_flat() {
        spot = Spot(vec3f(spot.position.xy, 0.0), direction(vec3f(spot.heading.xy, 0.0)));
    }
    if values.launch.scatters != 0u {
        spot.heading = scatter(spot.heading, key, values.launch.spread / 360.0);
    }
    let inherited = point_velocity * vec3f(1.0, 1.0, f32(!is_flat()));
    return Launched(spot.position, spot.heading * number(values.launch.speed, key) + inherited, spot.heading, normal);
}
