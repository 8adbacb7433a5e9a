// A frame's last step and its records in one pass, so that each particle is read only once.

fn step_and_pack(thread: u32) {
    pack_particle(thread, stepped(thread));
}
