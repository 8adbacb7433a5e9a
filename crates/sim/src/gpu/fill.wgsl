// Filling the slot of a newborn particle: the twin of `fill` in cpu/spawn.rs.

struct Cradle {
    columns: Columns,
    looks: Looks,
    capacity: u32,
    least_life: i32,
    life_range: f32,
    density: f32,
}

struct Newborn {
    key: u32,
    serial: u32,
    born: i32,
    lead: f32,
    // Which of how many evenly spaced places it takes.
    ordinal: vec2u,
    pose: Pose,
    velocity: vec3f,
    size: f32,
    tint: vec3f,
}

fn set_bits(at: u32, column: u32, bits: u32) {
    nursery[at + column * BLOCK_SLOTS] = bits;
}

fn set_vector(at: u32, column: u32, value: vec3f) {
    let bits = bitcast<vec3u>(value);
    set_bits(at, column, bits.x);
    set_bits(at, column + 1u, bits.y);
    set_bits(at, column + 2u, bits.z);
}

fn keep_number(at: u32, kept: Kept, key: u32, factor: f32) {
    if kept.column != 0u {
        set_bits(at, kept.column, bitcast<u32>(min(number(kept.field, key) * factor, 1e9)));
    }
}

fn keep_vector(at: u32, kept: Kept, key: u32) {
    if kept.column != 0u {
        set_vector(at, kept.column, vector(kept.field, key));
    }
}

// `place` counts round the ring.
fn fill(place: u32, newborn: Newborn) {
    let key = newborn.key;
    let columns = values.cradle.columns;
    let at = address(place % values.cradle.capacity, columns.count);
    var life = max(values.cradle.least_life + i32(values.cradle.life_range * random(key, DRAW_LIFETIME)), 0);
    if random(key, DRAW_THINNING) >= values.cradle.density {
        life = 0;
    }
    let start = launch(values.launch, key, newborn.ordinal);
    let velocity = bounded(newborn.pose.axes * start.heading + newborn.velocity);
    let position = bounded(point(newborn.pose, start.position) + velocity * newborn.lead);
    set_bits(at, BORN, bitcast<u32>(newborn.born));
    set_bits(at, END, bitcast<u32>(newborn.born + life));
    set_bits(at, KEY, key);
    set_bits(at, SERIAL, newborn.serial);
    set_vector(at, POSITION, position);
    set_vector(at, VELOCITY, velocity);

    if columns.life != 0u {
        set_bits(at, columns.life, u32(life));
    }
    if columns.hits != 0u {
        set_bits(at, columns.hits, 0u);
        set_bits(at, columns.rest_age, 0x7fffffffu);
        set_bits(at, columns.hit_age, 0x80000000u);
    }
    for (var sample = 0u; sample < columns.samples; sample++) {
        set_vector(at, columns.history + 3u * sample, position);
    }
    let looks = values.cradle.looks;
    keep_number(at, looks.size, key, newborn.size);
    keep_number(at, looks.rotation, key, 1.0);
    keep_number(at, looks.spin, key, 1.0);
    keep_number(at, looks.opacity, key, 1.0);
    keep_vector(at, looks.size_axes, key);
    keep_vector(at, looks.tilt, key);
    keep_vector(at, looks.tumble, key);
    if looks.color.column != 0u {
        let own = color(looks.color.field, key);
        set_vector(at, looks.color.column, own.rgb * newborn.tint);
        set_bits(at, looks.color.column + 3u, bitcast<u32>(own.a));
    }
}
