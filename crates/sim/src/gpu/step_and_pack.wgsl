// A frame's last step and its records in one pass, while each particle is still in the cache.

fn step_and_pack(slot: u32) {
    step_particle(slot);
    pack(slot);
}
