// Lists a layer's particles with the keys of draw/sort.rs. Ties go by age and then by id, and never by slot.

struct Order {
    eye: vec3f,
    by_depth: u32,
    forward: vec3f,
    // All ones to put the oldest last.
    flip: u32,
    by_strand: u32,
    // Whether the layer is so small that its one workgroup sorts it.
    in_group: u32,
}

// The keys of the particle in `drawn`, which need be there only for an order by depth.
fn sort_keys(particle: Particle) -> vec3u {
    let age = values.pool.now - particle.born;
    var depth = 0u;
    if values.order.by_depth != 0u {
        let ahead = dot(world_position() - values.order.eye, values.order.forward);
        let bits = bitcast<u32>(ahead);
        depth = select(~bits & 0x7fffffffu, bits, ahead < 0.0);
    }
    var rank = select(load_bits(particle.at, SERIAL) - values.pool.next_serial, particle.key, values.pool.is_child != 0u);
    if values.pool.is_child != 0u && values.columns.strand != 0u {
        // Each parent's ribbon is kept together, and its serials count up.
        let strand = load_bits(particle.at, values.columns.strand);
        rank = load_bits(particle.at, SERIAL) - strand;
        depth = select(depth, strand, values.order.by_strand != 0u);
    }
    return vec3u(depth, ~u32(age) ^ values.order.flip, rank ^ values.order.flip);
}

// The entry of a record that is written before the sort.
fn list_record(place: u32, particle: Particle) {
    if values.order.in_group == 0u {
        entries[place] = vec4u(sort_keys(particle), place);
    }
}

// For strips, whose points are written after the sort.
fn list(slot: u32) {
    let particle = load_particle(slot);
    let present = is_present(particle);
    let place = claim(slot, present);
    if present {
        if values.order.by_depth != 0u {
            evaluate(particle, values.pool.now - particle.born);
        }
        entries[place] = vec4u(sort_keys(particle), slot);
    }
}
