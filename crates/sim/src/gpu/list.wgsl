// Lists a layer's particles with the keys of draw/sort.rs. Ties go by age and then by id, and never by slot.

struct Order {
    eye: vec3f,
    by_depth: u32,
    forward: vec3f,
    // All ones to put the oldest last.
    flip: u32,
    by_strand: u32,
}

fn list(slot: u32) {
    let particle = load_particle(slot);
    let present = is_present(particle);
    let place = claim(slot, present);
    if !present {
        return;
    }
    let age = values.pool.now - particle.born;
    var depth = 0u;
    if values.order.by_depth != 0u {
        evaluate(particle, age);
        let ahead = dot(world_position() - values.order.eye, values.order.forward);
        let bits = bitcast<u32>(ahead);
        depth = select(~bits & 0x7fffffffu, bits, ahead < 0.0);
    }
    var rank = select(load_bits(particle.at, SERIAL) - values.pool.next_serial, particle.key, values.pool.is_child != 0u);
    if values.pool.is_child != 0u && values.pool.columns.strand != 0u {
        // Each parent's ribbon is kept together, and its serials count up.
        let strand = load_bits(particle.at, values.pool.columns.strand);
        rank = load_bits(particle.at, SERIAL) - strand;
        depth = select(depth, strand, values.order.by_strand != 0u);
    }
    entries[place] = vec4u(depth, ~u32(age) ^ values.order.flip, rank ^ values.order.flip, slot);
}
