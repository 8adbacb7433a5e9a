// Counts a pool's live particles, for tools that show how many there are.

fn count_live(slot: u32) {
    if is_present(load_particle(slot)) {
        atomicAdd(&counts[values.counter], 1u);
    }
}
