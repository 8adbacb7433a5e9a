// The children of a plain sub-emitter, which are only put at its event.

fn give_birth(parent: Particle, age: i32, event: u32, thread: u32) {
    let link = values.link;
    let family = lineage(link.purpose, parent.key, load_bits(parent.at, SERIAL), event);
    if random(family.x, link.purpose) >= link.probability {
        return;
    }
    evaluate(parent, age);
    let at = event_place(parent);
    var newborn: Newborn;
    newborn.born = parent.born + age;
    newborn.pose = Pose(link.shape.axes, bounded(point(link.child_from_parent, bounded(at.position)) + link.shape.position));
    newborn.scale = link.scale;
    if link.align != 0u {
        newborn.pose.axes = basis(direction(link.heading_axes * bounded(at.heading))) * link.scale;
        newborn.pose.axes[0] *= link.handedness;
    }
    newborn.velocity = link.child_from_parent.axes * bounded(drawn.velocity) * link.inherit_velocity;
    newborn.size = select(1.0, drawn.size, link.inherit_size != 0u);
    newborn.tint = select(vec3f(1.0), drawn.color.rgb, link.inherit_color != 0u);

    let first = thread % link.parts * CHILDREN_PER_THREAD;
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
