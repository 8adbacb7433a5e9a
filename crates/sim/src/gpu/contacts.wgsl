// The GPU's form of cpu/contacts.rs.

fn record_contacts(particle: Particle, contacts: Contacts, live_span: LiveSpan, hits_before: i32) {
    let columns = values.columns;
    let earliest = live_span.start + i32(live_span.age >= values.pool.tick_length);
    var hits = hits_before;
    if contacts.hit {
        hits = min(hits + 1, HIT_COUNT);
        let age = max(live_span.start + i32(contacts.share * f32(live_span.length) + 0.5), earliest);
        store_whole(particle.at, columns.hit_age, age);
        store_vector(particle.at, columns.hit_position, contacts.position);
        store_vector(particle.at, columns.hit_normal, contacts.normal);
        if columns.impacts != 0u {
            store_whole(particle.at, impact_column(hits), age);
            store_vector(particle.at, impact_column(hits) + 1u, contacts.position);
        }
    }
    if contacts.hit || contacts.stuck {
        let stuck_hits = hits | STUCK | i32(contacts.collider << COLLIDER_SHIFT);
        store_whole(particle.at, columns.hits, select(hits, stuck_hits, contacts.stuck));
    }
    if contacts.stuck || contacts.resting {
        store_whole(particle.at, columns.rest_age, min(load_whole(particle.at, columns.rest_age), live_span.age));
    }
    if contacts.killed {
        let age = max(live_span.start + i32(contacts.lived * f32(live_span.length) + 0.5), earliest);
        store_whole(particle.at, END, particle.born + age);
    }
}

fn carry_stuck(particle: Particle, hits: i32) {
    let own = values.colliders.items[u32(hits & (STUCK - 1)) >> COLLIDER_SHIFT];
    tick_path.velocity = vec3f(0.0);
    if own.releases != 0u {
        store_whole(particle.at, values.columns.hits, hits & HIT_COUNT);
    } else if own.jumped != 0u || own.moves != 0u {
        tick_path.start = bounded(tick_path.start + carry(own.form, own.before, own.start, tick_path.start));
        store_vector(particle.at, values.pool.start_position, tick_path.start);
        let shift = carry(own.form, own.start, own.end, tick_path.start);
        tick_path.end = bounded(tick_path.start + shift);
        tick_path.velocity = bounded(shift * values.sweep.per_second);
        if KEEPS_HEADING {
            let column = values.columns.heading;
            store_vector(particle.at, column, turn_along(own.before, own.end, load_vector(particle.at, column)));
        }
    }
}

// Sweeps the move in `motion` against the colliders.
fn meet_colliders(particle: Particle, live_span: LiveSpan) -> Outcome {
    let hits = load_whole(particle.at, values.columns.hits);
    var outcome = Outcome(false, hits >= STUCK);
    if outcome.stuck {
        if live_span.length > 0 {
            carry_stuck(particle, hits);
        }
    } else if live_span.length > 0 || (live_span.age == 0 && lifetime(particle) > 0) {
        motion.shift = bounded(motion.shift);
        let ahead = f32(min(live_span.age, values.pool.tick_length)) / f32(values.pool.tick_length);
        let contacts = collide(motion.velocity - particle.velocity, ahead, hits == 0);
        record_contacts(particle, contacts, live_span, hits);
        outcome = Outcome(true, contacts.stuck);
    }
    return outcome;
}
