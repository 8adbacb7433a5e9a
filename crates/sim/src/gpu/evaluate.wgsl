// A particle at an exact time: the twin of cpu/evaluate.rs.

struct Showing {
    looks: Looks,
    world_from_pool: Pose,
    // The sum of the forces, where they are steady.
    acceleration: vec3f,
    drag: f32,
    // The emitter's scale in pool space, and what sizes are multiplied by in the world.
    scale: f32,
    size_scale: f32,
    // Whether something other than momentum moves particles.
    carried: u32,
}

struct Drawn {
    key: u32,
    position: vec3f,
    velocity: vec3f,
    age: f32,
    t: f32,
    turning: f32,
    size: f32,
    size_axes: vec3f,
    color: vec4f,
    rotation: f32,
}

var<private> drawn: Drawn;

fn kept_number(kept: Kept, particle: Particle) -> f32 {
    var value = number(kept.field, particle.key);
    if kept.column != 0u {
        value = bitcast<f32>(load_bits(particle.at, kept.column));
    }
    return value;
}

fn kept_vector(kept: Kept, particle: Particle) -> vec3f {
    var value = vector(kept.field, particle.key);
    if kept.column != 0u {
        value = load_vector(particle.at, kept.column);
    }
    return value;
}

fn kept_color(kept: Kept, particle: Particle) -> vec4f {
    var value = color(kept.field, particle.key);
    if kept.column != 0u {
        value = vec4f(load_vector(particle.at, kept.column), bitcast<f32>(load_bits(particle.at, kept.column + 3u)));
    }
    return value;
}

fn locate(particle: Particle, age: i32) {
    if STEPPED {
        let stint = stint_of(particle);
        let shift = particle.position - load_vector(particle.at, values.pool.columns.previous);
        let per_unit = 1.0 / f32(max(stint.length, 1));
        let ahead = f32(clamp(stint.start + stint.length - age, 0, stint.length)) * per_unit;
        let shown = values.showing.carried != 0u && stint.length > 16;
        drawn.position = particle.position - shift * ahead;
        drawn.velocity = select(particle.velocity, shift * (per_unit / SECONDS_PER_UNIT), shown);
    } else {
        let flight = fly(particle.velocity, values.showing.acceleration, values.showing.drag, drawn.age);
        drawn.position = particle.position + flight.shift;
        drawn.velocity = flight.velocity;
    }
}

// Leaves in `drawn` the particle at an age within the last tick. The dead are as they were when they died.
fn evaluate(particle: Particle, wanted_age: i32) {
    let age = min(max(wanted_age, 0), particle.end - particle.born);
    drawn.key = particle.key;
    drawn.age = f32(age) * SECONDS_PER_UNIT;
    locate(particle, age);
    drawn.t = f32(age) / f32(max(lifetime(particle), 1));
    drawn.turning = drawn.age;
    if values.pool.columns.rest_age != 0u {
        drawn.turning = f32(min(age, load_whole(particle.at, values.pool.columns.rest_age))) * SECONDS_PER_UNIT;
    }
    let looks = values.showing.looks;
    drawn.size = kept_number(looks.size, particle);
    drawn.size_axes = kept_vector(looks.size_axes, particle);
    drawn.color = kept_color(looks.color, particle) * vec4f(1.0, 1.0, 1.0, kept_number(looks.opacity, particle));
    drawn.rotation = kept_number(looks.rotation, particle) + kept_number(looks.spin, particle) * drawn.turning;
    apply_painters();
    drawn.color = saturate(drawn.color);
}
