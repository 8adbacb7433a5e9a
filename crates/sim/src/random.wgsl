// The GPU's form of random.rs. It is all whole numbers, so both give the same bits.

fn hash(input: u32) -> u32 {
    var bits = (input ^ (input >> 16u)) * 0x85ebca6bu;
    bits = (bits ^ (bits >> 13u)) * 0xc2b2ae35u;
    return bits ^ (bits >> 16u);
}

fn mix_bits(seed: u32, part: u32) -> u32 {
    return hash(hash(seed + GOLDEN) ^ part);
}

fn component(purpose: u32, index: u32) -> u32 {
    return purpose + GOLDEN * index;
}

fn fraction(bits: u32) -> f32 {
    return f32(bits >> 8u) * (1.0 / 16777216.0);
}

fn random(key: u32, purpose: u32) -> f32 {
    return fraction(hash(key + purpose));
}

fn random_vector(key: u32, purpose: u32) -> vec3f {
    return vec3f(random(key, purpose), random(key, component(purpose, 1u)), random(key, component(purpose, 2u)));
}
