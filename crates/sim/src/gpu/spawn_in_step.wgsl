// Has a step make its tick's last run of births, which saves a dispatch. Returns the thread's slot.
//
// The threads go round the ring from that run, so that its slower workgroups are not the last to start.
fn spawn_in_step(thread: u32) -> u32 {
    spawn(thread);
    let slots = (values.pool.used + GROUP_THREADS - 1u) / GROUP_THREADS * GROUP_THREADS;
    let slot = values.run.first_slot + thread;
    return select(thread, select(slot, slot - slots, slot >= slots), thread < slots);
}
