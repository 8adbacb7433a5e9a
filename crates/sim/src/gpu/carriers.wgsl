// Lists the particles that carry a light, as `Carrier` in draw/lights.rs. They go among the counts, so that one copy
// brings back all of a page's.

fn store_row(first: u32, row: vec4u) {
    atomicStore(&counts[first], row.x);
    atomicStore(&counts[first + 1u], row.y);
    atomicStore(&counts[first + 2u], row.z);
    atomicStore(&counts[first + 3u], row.w);
}

fn find_carriers(slot: u32) {
    let particle = load_particle(slot);
    let choice = values.choice;
    let ordinal = select(load_bits(particle.at, SERIAL), particle.key, values.pool.is_child != 0u) % choice.period;
    if !is_present(particle) || ordinal % choice.stride != 0u || ordinal > choice.period - choice.stride {
        return;
    }
    let place = atomicAdd(&counts[choice.counter], 1u);
    if place < choice.room {
        let age = values.pool.now - particle.born;
        let first = choice.first_word + 12u * place;
        evaluate(particle, age);
        store_row(first, bitcast<vec4u>(vec4f(world_position(), drawn.size * values.evaluation.size_scale)));
        store_row(first + 4u, bitcast<vec4u>(drawn.color));
        store_row(first + 8u, vec4u(u32(age), particle.key, bitcast<u32>(drawn.t), 0u));
    }
}
