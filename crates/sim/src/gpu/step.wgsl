// Moving the particles whose paths have no closed form: the twin of cpu/step.rs.

struct Scene {
    // The axes that gravity and wind are given in.
    weather_axes: mat3x3f,
    scale: f32,
    seed: u32,
    phase_time: u32,
    // Where this tick's sample of the trail goes, or 0.
    sample_column: u32,
}

struct Motion {
    key: u32,
    t: f32,
    t_span: f32,
    age: f32,
    time: f32,
    start: vec3f,
    shift: vec3f,
    velocity: vec3f,
    acceleration: vec3f,
    drag: f32,
}

var<private> motion: Motion;

fn middle() -> vec3f {
    return motion.start + motion.shift * 0.5;
}

fn over_life(curve: Curve) -> f32 {
    return sample_curve(curve, motion.t, motion.key).x;
}

fn record(particle: Particle, contacts: Contacts, stint: Stint, hits_before: i32) {
    let columns = values.pool.columns;
    let earliest = stint.start + i32(stint.age >= values.pool.tick_length);
    var hits = hits_before;
    if contacts.hit {
        hits = min(hits + 1, STUCK - 1);
        store_whole(particle.at, columns.hit_age, max(stint.start + i32(contacts.share * f32(stint.length) + 0.5), earliest));
        store_vector(particle.at, columns.hit_position, contacts.position);
        store_vector(particle.at, columns.hit_normal, contacts.normal);
    }
    if contacts.hit || contacts.stuck {
        store_whole(particle.at, columns.hits, select(hits, hits | STUCK, contacts.stuck));
    }
    if contacts.stuck || contacts.resting {
        store_whole(particle.at, columns.rest_age, min(load_whole(particle.at, columns.rest_age), stint.age));
    }
    if contacts.killed {
        let age = max(stint.start + i32(contacts.lived * f32(stint.length) + 0.5), earliest);
        store_whole(particle.at, END, particle.born + age);
    }
}

fn step_particle(slot: u32) {
    let particle = load_particle(slot);
    if !particle.in_use || values.pool.tick_end - values.pool.tick_length - particle.end >= values.pool.afterlife {
        return;
    }
    let stint = stint_of(particle);
    let life = lifetime(particle);
    let per_life = 1.0 / f32(max(life, 1));
    motion.key = particle.key;
    motion.t = (f32(stint.start) + f32(stint.length) * 0.5) * per_life;
    motion.t_span = f32(stint.length) * per_life;
    motion.age = f32(stint.start) * SECONDS_PER_UNIT;
    motion.time = f32(stint.length) * SECONDS_PER_UNIT;
    motion.start = particle.position;
    motion.shift = particle.velocity * motion.time;
    motion.velocity = particle.velocity;
    apply_forces();
    let flight = fly(particle.velocity, motion.acceleration, motion.drag, motion.time);
    motion.shift = bounded(flight.shift);
    motion.velocity = bounded(flight.velocity);
    apply_other_movers();

    var moves = stint.length > 0;
    if COLLIDES {
        motion.shift = bounded(motion.shift);
        let hits = load_whole(particle.at, values.pool.columns.hits);
        moves = (moves || (stint.age == 0 && life > 0)) && hits < STUCK;
        if moves {
            record(particle, collide(motion.velocity - particle.velocity, hits == 0), stint, hits);
        }
    }
    let end = select(particle.position, bounded(motion.start + motion.shift), moves);
    store_vector(particle.at, values.pool.columns.previous, particle.position);
    store_vector(particle.at, POSITION, end);
    store_vector(particle.at, VELOCITY, select(particle.velocity, motion.velocity, moves));
    if values.scene.sample_column != 0u {
        store_vector(particle.at, values.scene.sample_column, end);
    }
}
