// A frame's last step and its records in one pass, so that each particle is read only once.

fn step_and_pack(slot: u32) {
    pack_particle(slot, stepped(slot));
}
