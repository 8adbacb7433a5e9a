// Filling the slot of a newborn particle: the GPU's form of `fill` in cpu/spawn.rs. The kernel's `set_bits` says which
// pool that is in.

struct Newborn {
    key: u32,
    serial: u32,
    born: i32,
    clock_start: i32,
    lead: f32,
    // Which of how many evenly spaced places it takes.
    ordinal: vec2u,
    pose: Pose,
    scale: f32,
    velocity: vec3f,
    size: f32,
    tint: vec3f,
}

fn set_vector(at: u32, column: u32, value: vec3f) {
    let bits = bitcast<vec3u>(value);
    set_bits(at, column, bits.x);
    set_bits(at, column + 1u, bits.y);
    set_bits(at, column + 2u, bits.z);
}

// `place` counts round the ring.
fn fill(place: u32, newborn: Newborn) {
    let key = newborn.key;
    let columns = values.births.columns;
    let at = address(place % values.births.capacity, columns.count);
    var life = max(values.births.least_life + i32(values.births.life_range * random(key, DRAW_LIFETIME)), 0);
    if random(key, DRAW_THINNING) >= values.births.density {
        life = 0;
    }
    let start = launch(key, newborn.ordinal, newborn.born - newborn.clock_start);
    let velocity = bounded(newborn.pose.axes * start.velocity + newborn.velocity);
    let on_paths = start_paths(at, newborn, store_starting_axes(at, newborn.pose.axes, start));
    let position = bounded(point(newborn.pose, start.position) + velocity * newborn.lead + on_paths);
    set_bits(at, BORN, bitcast<u32>(newborn.born));
    set_bits(at, END, bitcast<u32>(newborn.born + life));
    set_bits(at, KEY, key);
    set_bits(at, SERIAL, newborn.serial);
    set_vector(at, POSITION, position);
    set_vector(at, VELOCITY, velocity);

    if columns.previous != 0u {
        // Either may be where its first step starts from.
        set_vector(at, columns.previous, position);
    }
    if columns.life != 0u {
        set_bits(at, columns.life, u32(life));
    }
    if columns.hits != 0u {
        set_bits(at, columns.hits, 0u);
        set_bits(at, columns.rest_age, 0x7fffffffu);
        set_bits(at, columns.hit_age, 0x80000000u);
    }
    let in_pool = finish_birth(at, position);
    for (var sample = 0u; sample < columns.samples; sample++) {
        set_vector(at, columns.history + 3u * sample, in_pool);
    }
    if columns.heading != 0u {
        set_vector(at, columns.heading, velocity);
    }
    if columns.birth_scale != 0u {
        set_bits(at, columns.birth_scale, bitcast<u32>(newborn.scale));
    }
    store_looks(at, newborn);
}
