// The twin of sub_emitter.rs.

struct Link {
    // From the parent's pool space into the child's, and the turn of that alone.
    child_from_parent: Pose,
    turn: vec4f,
    // The child's own transform, as an offset from the event, and its scale alone.
    shape: Pose,
    scale: f32,
    trigger: u32,
    count: u32,
    // How many threads share a parent.
    parts: u32,
    interval: i32,
    collisions: i32,
    probability: f32,
    inherit_velocity: f32,
    inherit_color: u32,
    inherit_size: u32,
    align: u32,
    purpose: u32,
    // The child's seed, and where its births are counted.
    seed: u32,
    counter: u32,
}

fn lineage(link: Link, key: u32, serial: u32, event: u32) -> vec2u {
    let own = mix_bits(key + link.purpose, event);
    return vec2u(own, mix_bits(serial, own));
}

fn descendant(family: u32, ordinal: u32, seed: u32) -> u32 {
    return hash((family + ordinal * GOLDEN) ^ seed);
}
