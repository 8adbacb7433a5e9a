// Giving birth from the events of parent particles: the GPU's form of cpu/children.rs.

fn set_bits(at: u32, column: u32, bits: u32) {
    birth_pool[at + column * BLOCK_SLOTS] = bits;
}

struct EventPlace {
    position: vec3f,
    heading: vec3f,
}

// Where the event of the parent in `drawn` is, and the direction that children may align with.
fn event_place(parent: Particle) -> EventPlace {
    var event = EventPlace(drawn.position, drawn.velocity);
    if values.link.trigger == ON_COLLISION {
        let columns = values.columns;
        let age = load_whole(parent.at, columns.hit_age);
        event.position = placed_at(parent, age, load_vector(parent.at, columns.hit_position));
        event.heading = turned(frame_turn(parent, age), load_vector(parent.at, columns.hit_normal));
    }
    return event;
}

// Several threads share a parent that has many children.
fn spawn_children(thread: u32) {
    let link = values.link;
    let parent = load_particle(thread / link.parts);
    if !remains(parent) {
        return;
    }
    let live_span = live_span_of(parent);
    // The events of this tick are numbered from `first` to `last`.
    var first = 0;
    var last = 0;
    var age = 0;
    if link.trigger == ON_PATH {
        first = live_span.start / link.interval + 1;
        last = (live_span.start + live_span.length) / link.interval;
    } else if link.runs_with_parent == 0u {
        if link.trigger == ON_DEATH {
            age = parent.end - parent.born;
        } else if link.trigger == ON_COLLISION {
            age = load_whole(parent.at, values.columns.hit_age);
            first = load_whole(parent.at, values.columns.hits) & HIT_COUNT;
        }
        let in_tick = age <= live_span.age && age > live_span.age - values.pool.tick_length;
        last = select(first - 1, first, in_tick && lifetime(parent) > 0 && first <= link.collisions);
    }
    for (var event = first; event <= last; event++) {
        give_birth(parent, select(age, event * link.interval, link.trigger == ON_PATH), u32(event), thread);
    }
}
