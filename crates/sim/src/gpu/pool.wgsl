// Reading and writing the particles of `values.pool`, whose struct comes from `write_pool` in parts.rs.

struct Particle {
    at: u32,
    in_use: bool,
    born: i32,
    end: i32,
    key: u32,
    // Where it is at the end of the tick, and where it was at the start if it is stepped.
    position: vec3f,
    previous: vec3f,
    velocity: vec3f,
}

fn load_bits(at: u32, column: u32) -> u32 {
    return pool[at + column * BLOCK_SLOTS];
}

fn load_whole(at: u32, column: u32) -> i32 {
    return bitcast<i32>(load_bits(at, column));
}

fn load_vector(at: u32, column: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(load_bits(at, column), load_bits(at, column + 1u), load_bits(at, column + 2u)));
}

fn load_turn(at: u32, column: u32) -> vec4f {
    return vec4f(load_vector(at, column), bitcast<f32>(load_bits(at, column + 3u)));
}

fn store_whole(at: u32, column: u32, value: i32) {
    pool[at + column * BLOCK_SLOTS] = bitcast<u32>(value);
}

fn store_vector(at: u32, column: u32, value: vec3f) {
    let bits = bitcast<vec3i>(value);
    store_whole(at, column, bits.x);
    store_whole(at, column + 1u, bits.y);
    store_whole(at, column + 2u, bits.z);
}

// Everything is asked for at once, so that a thread waits for memory only once.
fn load_particle(slot: u32) -> Particle {
    var used = values.pool.used;
    if values.pool.used_counter != 0u {
        used = atomicLoad(&counts[values.pool.used_counter]);
    }
    let at = address(select(0u, slot, slot < used), values.columns.count);
    return Particle(
        at,
        slot < used,
        load_whole(at, BORN),
        load_whole(at, END),
        load_bits(at, KEY),
        load_vector(at, values.pool.end_position),
        load_vector(at, values.pool.start_position),
        load_vector(at, VELOCITY),
    );
}

// Whether a particle that ends then was gone before the tick began.
fn is_gone(end: i32) -> bool {
    return values.pool.tick_end - values.pool.tick_length - end >= values.pool.after_death;
}

// The same, but an old slot whose particle is gone counts as unused, and no more of it is fetched. See ring.rs.
fn load_unless_gone(slot: u32) -> Particle {
    var wanted = slot;
    if slot - values.pool.first_old < values.pool.old_count && slot < values.pool.used {
        wanted = select(slot, 0xffffffffu, is_gone(load_whole(address(slot, values.columns.count), END)));
    }
    return load_particle(wanted);
}

// False for those that the CPU would have swept from its pool by `now`.
fn remains(particle: Particle) -> bool {
    var stays = particle.in_use && values.pool.now - particle.end < values.pool.after_death;
    if values.pool.cap != 0u {
        // A child holds the time at which it is retired, and any other particle its birth number.
        let held = load_whole(particle.at, values.pool.cap_column);
        let among_last = bitcast<i32>(values.pool.next_serial) - held <= i32(values.pool.cap);
        stays = stays && select(among_last, values.pool.now - held < 0, values.pool.is_child != 0u);
    }
    return stays;
}

fn is_present(particle: Particle) -> bool {
    return remains(particle) && values.pool.now - particle.born >= 0 && particle.end != particle.born;
}

fn lifetime(particle: Particle) -> i32 {
    var life = particle.end - particle.born;
    if values.columns.life != 0u {
        life = load_whole(particle.at, values.columns.life);
    }
    return life;
}

// The first of the four columns of a particle's impact with this number.
fn impact_column(ordinal: i32) -> u32 {
    return values.columns.impacts + 4u * (u32(ordinal) % values.columns.impact_count);
}

// The part of the tick that a particle is alive for, as ages in units.
struct LiveSpan {
    age: i32,
    start: i32,
    length: i32,
}

fn live_span_of(particle: Particle) -> LiveSpan {
    let age = values.pool.tick_end - particle.born;
    let start = max(age - values.pool.tick_length, 0);
    return LiveSpan(age, start, max(min(age, particle.end - particle.born) - start, 0));
}

// A number that a particle was born with, from its column if it has one.
fn born_with(field: Field, column: u32, particle: Particle) -> f32 {
    var value = number(field, particle.key);
    if column != 0u {
        value = bitcast<f32>(load_bits(particle.at, column));
    }
    return value;
}
