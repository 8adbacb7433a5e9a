// Turning pools into records: the GPU's form of draw/pack.rs.

struct Layer {
    // The turn between a particle's base and its own, or the axis that it stands on among its base's.
    orientation: vec4f,
    // What a detail's orientation is: one of the `HOLDS_` constants.
    holds: u32,
    // Where its particles are counted, and where their sorted entries begin.
    counter: u32,
    first_entry: u32,
    // -1 if it mirrors each particle along its X.
    width_sign: f32,
}

var<workgroup> claimed: atomic<u32>;
var<workgroup> first_claimed: u32;
// A workgroup's records wait here, since memory takes them faster in whole lines than half a record at a time.
var<workgroup> staged: array<vec4u, 2u * GROUP_THREADS>;

// Gives each thread that wants one a place among its workgroup's. Every thread must call it. After the next barrier,
// `first_claimed` is where those places begin in the layer.
fn claim_in_group(thread: u32, wanted: bool) -> u32 {
    // Workgroup memory is not zeroed for us.
    if thread % GROUP_THREADS == 0u {
        atomicStore(&claimed, 0u);
    }
    workgroupBarrier();
    var place = 0u;
    if wanted {
        place = atomicAdd(&claimed, 1u);
    }
    workgroupBarrier();
    if thread % GROUP_THREADS == 0u {
        first_claimed = atomicAdd(&counts[values.layer.counter], atomicLoad(&claimed));
    }
    return place;
}

// The same for a place in the layer.
fn claim(thread: u32, wanted: bool) -> u32 {
    let place = claim_in_group(thread, wanted);
    workgroupBarrier();
    return first_claimed + place;
}

fn share_bits(share: vec4f) -> vec4u {
    return vec4u(share * 65535.0 + 0.5);
}

fn pair_up(bits: vec4u) -> vec2u {
    return bits.xz | (bits.yw << vec2u(16u));
}

fn world_position() -> vec3f {
    return point(values.evaluation.world_from_pool, drawn.position);
}

fn orientation(particle: Particle) -> vec4f {
    let holds = values.layer.holds;
    let velocity = drawn_velocity(particle);
    if !TUMBLES {
        return vec4f(select(velocity, turned(base_in_world(particle), values.layer.orientation.xyz), holds == HOLDS_AXIS), 0.0);
    }
    let base = turn_after(base_in_world(particle), values.layer.orientation);
    let own = own_turn(particle, holds >= HOLDS_MESH_TURN);
    let whole = turn_after(select(base, turn_from_up(direction(velocity)), holds == HOLDS_ALIGNED_TURN), own);
    return select(select(whole, own, holds == HOLDS_OWN_TURN), vec4f(turned(whole, UP), 0.0), holds == HOLDS_OWN_AXIS);
}

// The record of the particle in `drawn`.
fn stage_record(place: u32) {
    let turns = select(drawn.rotation * (values.orientation.handedness * (1.0 / 360.0)), 0.0, values.layer.holds >= HOLDS_MESH_TURN || (TUMBLES && HAS_AXIS));
    let turn = u32(wrap(turns) * 65536.0 + 65536.5) & 0xffffu;
    let rest = vec4u(turn, share_bits(vec4f(saturate(drawn.t))).x, frame_bits(), drawn.key >> 16u);
    staged[2u * place] = bitcast<vec4u>(vec4f(world_position(), drawn.size * values.evaluation.size_scale));
    staged[2u * place + 1u] = vec4u(pair_up(share_bits(drawn.color)), pair_up(rest));
}

fn write_staged(row: u32) {
    if row < 2u * atomicLoad(&claimed) {
        records[2u * first_claimed + row] = staged[row];
    }
}

fn write_details(place: u32, particle: Particle) {
    if DETAILS > 0u {
        details[2u * DETAILS * place] = bitcast<vec4u>(orientation(particle));
        details[2u * DETAILS * place + 1u] = bitcast<vec4u>(vec4f(drawn.size_axes.x * values.layer.width_sign, drawn.size_axes.yz, drawn.age));
        find_extras(particle);
        write_extras(place);
    }
}

// Writes a particle's record. A sorted layer of one workgroup is then in order, and a larger one has entries to sort.
fn pack_particle(thread: u32, particle: Particle) {
    let present = is_present(particle);
    var place = claim_in_group(thread, present);
    if present {
        evaluate(particle, values.pool.now - particle.born);
    }
    place = sort_in_group(place, present, particle);
    if present {
        stage_record(place);
    }
    workgroupBarrier();
    write_staged(thread % GROUP_THREADS);
    write_staged(thread % GROUP_THREADS + GROUP_THREADS);
    if present {
        write_details(first_claimed + place, particle);
        list_record(first_claimed + place, particle);
    }
}

fn pack(slot: u32) {
    pack_particle(slot, load_unless_gone(slot));
}

fn listed_count() -> u32 {
    return atomicLoad(&counts[values.layer.counter]);
}

fn listed_particle(place: u32) -> Particle {
    return load_particle(entries[values.layer.first_entry + place].w);
}

// For tests and tools: the words that inspect.rs reads.
fn inspect(slot: u32) {
    let particle = load_particle(slot);
    let present = is_present(particle);
    let row = 4u * claim(slot, present);
    if present {
        let age = values.pool.now - particle.born;
        evaluate(particle, age);
        records[row] = vec4u(particle.key, load_bits(particle.at, SERIAL), u32(age), 0u);
        records[row + 1u] = bitcast<vec4u>(vec4f(world_position(), drawn.size * values.evaluation.size_scale));
        records[row + 2u] = bitcast<vec4u>(vec4f(values.evaluation.world_from_pool.axes * drawn.velocity, drawn.rotation));
        records[row + 3u] = bitcast<vec4u>(drawn.color);
    }
}
