// Giving birth from the events of parent particles: the GPU's form of cpu/children.rs.

fn give_birth(parent: Particle, age: i32, event: u32, part: u32) {
    let link = values.link;
    let family = lineage(link.purpose, parent.key, load_bits(parent.at, SERIAL), event);
    if random(family.x, link.purpose) >= link.probability {
        return;
    }
    evaluate(parent, age);
    var position = drawn.position;
    var heading = drawn.velocity;
    if link.trigger == ON_COLLISION {
        position = load_vector(parent.at, values.pool.columns.hit_position);
        heading = load_vector(parent.at, values.pool.columns.hit_normal);
    }
    var newborn: Newborn;
    newborn.born = parent.born + age;
    newborn.pose = Pose(link.shape.axes, bounded(point(link.child_from_parent, bounded(position)) + link.shape.position));
    newborn.scale = link.scale;
    if link.align != 0u {
        newborn.pose.axes = basis(direction(turned(link.turn, bounded(heading)))) * link.scale;
    }
    newborn.velocity = link.child_from_parent.axes * bounded(drawn.velocity) * link.inherit_velocity;
    newborn.size = select(1.0, drawn.size, link.inherit_size != 0u);
    newborn.tint = select(vec3f(1.0), drawn.color.rgb, link.inherit_color != 0u);

    let first = part * CHILDREN_PER_THREAD;
    let count = min(link.most - first, CHILDREN_PER_THREAD);
    var place = 0u;
    if !CAPPED {
        place = atomicAdd(&counts[link.counter], count);
    }
    for (var index = 0u; index < count; index++) {
        newborn.key = descendant(family.x, first + index, link.seed);
        newborn.serial = descendant(family.y, first + index, link.seed);
        newborn.ordinal = vec2u(first + index, link.count);
        add_child(place + index, newborn);
    }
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
    } else {
        if link.trigger == ON_DEATH {
            age = parent.end - parent.born;
        } else if link.trigger == ON_COLLISION {
            age = load_whole(parent.at, values.pool.columns.hit_age);
            first = load_whole(parent.at, values.pool.columns.hits) & HIT_COUNT;
        }
        let in_tick = age <= live_span.age && age > live_span.age - values.pool.tick_length;
        last = select(first - 1, first, in_tick && lifetime(parent) > 0 && first <= link.collisions);
    }
    for (var event = first; event <= last; event++) {
        give_birth(parent, select(age, event * link.interval, link.trigger == ON_PATH), u32(event), thread % link.parts);
    }
}
