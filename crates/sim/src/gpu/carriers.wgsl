// Lists the particles that carry a light, as `Carrier` in draw/lights.rs.

fn find_carriers(slot: u32) {
    let particle = load_particle(slot);
    let choice = values.choice;
    let ordinal = select(load_bits(particle.at, SERIAL), particle.key, values.pool.is_child != 0u) % choice.period;
    if !is_present(particle) || ordinal % choice.stride != 0u || ordinal > choice.period - choice.stride {
        return;
    }
    let place = atomicAdd(&counts[0], 1u);
    if place < choice.room {
        let age = values.pool.now - particle.born;
        evaluate(particle, age);
        records[3u * place] = bitcast<vec4u>(vec4f(world_position(), drawn.size * values.evaluation.size_scale));
        records[3u * place + 1u] = bitcast<vec4u>(drawn.color);
        records[3u * place + 2u] = vec4u(u32(age), particle.key, bitcast<u32>(drawn.t), 0u);
    }
}
