// The GPU's form of sub_emitter.rs.

fn lineage(purpose: u32, key: u32, serial: u32, event: u32) -> vec2u {
    let own = mix_bits(key + purpose, event);
    return vec2u(own, mix_bits(serial, own));
}

fn descendant(family: u32, ordinal: u32, seed: u32) -> u32 {
    return hash((family + ordinal * GOLDEN) ^ seed);
}
