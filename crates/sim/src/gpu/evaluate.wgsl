// A particle at an exact time: the GPU's form of cpu/evaluate.rs.

struct Drawn {
    key: u32,
    // Its age in units.
    units: i32,
    position: vec3f,
    velocity: vec3f,
    age: f32,
    t: f32,
    turning: f32,
    size: f32,
    size_axes: vec3f,
    color: vec4f,
    rotation: f32,
    // What modules add to the tilt and, last, to the rotation.
    added: vec4f,
}

var<private> drawn: Drawn;

fn kept_number(kept: Kept, particle: Particle) -> f32 {
    return born_with(kept.field, kept.column, particle);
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
        let live_span = live_span_of(particle);
        let shift = particle.position - particle.previous;
        let per_unit = 1.0 / f32(max(live_span.length, 1));
        let ahead = f32(clamp(live_span.start + live_span.length - age, 0, live_span.length)) * per_unit;
        let shown = values.evaluation.carried != 0u && live_span.length > SHORTEST_STEP;
        drawn.position = particle.position - shift * ahead;
        drawn.velocity = select(particle.velocity, shift * (per_unit / SECONDS_PER_UNIT), shown);
        if values.evaluation.carried != 0u && values.columns.heading != 0u && live_span.age <= SHORTEST_STEP {
            drawn.velocity = load_vector(particle.at, values.columns.heading);
        }
    } else {
        let flight = fly(particle.velocity, values.evaluation.acceleration, values.evaluation.drag, drawn.age);
        drawn.position = particle.position + flight.shift;
        drawn.velocity = flight.velocity;
    }
}

// The part of the scale of a particle's size that is its own. See `scale_as_born` in cpu/evaluate.rs.
fn birth_scale(particle: Particle) -> f32 {
    var scale = 1.0;
    if values.evaluation.scale_column != 0u {
        scale = bitcast<f32>(load_bits(particle.at, values.evaluation.scale_column));
    }
    let born = f32(particle.born - values.pool.tick_end);
    if values.evaluation.scale_lines > 0u {
        for (var index = 0u; index < values.evaluation.scale_lines; index++) {
            let own = values.scales.items[index].row;
            let along = own.z + (own.w - own.z) * (max(born - own.x, 0.0) / max(own.y - own.x, 1.0));
            scale = select(select(scale, along, born > own.x || index == 0u), own.w, born >= own.y);
        }
    }
    return scale;
}

// The velocity in the world that a record holds. See cpu/heading.rs.
fn drawn_velocity(particle: Particle) -> vec3f {
    let axes = values.evaluation.world_from_pool.axes;
    let column = values.columns.heading;
    var velocity = axes * bounded(drawn.velocity);
    if values.evaluation.points_along_velocity != 0u && (column != 0u || length(velocity) < LEAST_SPEED) {
        var heading = select(values.evaluation.acceleration, particle.velocity, dot(particle.velocity, particle.velocity) > 0.0);
        if column != 0u {
            heading = load_vector(particle.at, column);
        } else if STEPPED {
            heading = particle.position - particle.previous;
        }
        velocity = unit(axes * bounded(heading)) * max(length(velocity), LEAST_SPEED);
    }
    return velocity;
}

// Leaves in `drawn` the particle at an age within the last tick. The dead are as they were when they died.
fn evaluate(particle: Particle, wanted_age: i32) {
    let age = min(max(wanted_age, 0), particle.end - particle.born);
    drawn.key = particle.key;
    drawn.units = age;
    drawn.age = f32(age) * SECONDS_PER_UNIT;
    locate(particle, age);
    drawn.t = f32(age) / f32(max(lifetime(particle), 1));
    drawn.turning = drawn.age;
    if values.columns.rest_age != 0u {
        drawn.turning = f32(min(age, load_whole(particle.at, values.columns.rest_age))) * SECONDS_PER_UNIT;
    }
    drawn.size = kept_number(values.looks.size, particle);
    drawn.size_axes = kept_vector(values.looks.size_axes, particle);
    drawn.color = kept_color(values.looks.color, particle) * vec4f(1.0, 1.0, 1.0, kept_number(values.looks.opacity, particle));
    drawn.rotation = kept_number(values.looks.rotation, particle) + kept_number(values.looks.spin, particle) * drawn.turning;
    place_in_frame(particle, age);
    drawn.added = vec4f(0.0);
    apply_turnings(particle, age);
    drawn.rotation += drawn.added.w;
    apply_appearance();
    drawn.size *= birth_scale(particle);
    drawn.color = saturate(drawn.color);
}
