// A child under a cap. It is counted in the histogram until the least rank is known, and then born if it reaches that.

fn add_child(unused: u32, newborn: Newborn) {
    let rank = vec2u(u32(newborn.born - values.pool.tick_end + 0xffff), newborn.key);
    let least = vec2u(cap_count(CAP_RANK), cap_count(CAP_RANK + 1u));
    if values.cap.byte < RANK_BYTES {
        let byte = rank_byte();
        let word = select(rank.y, rank.x, byte.x == 0u) >> byte.y;
        let same_above = (word >> 8u) == ((select(least.y, least.x, byte.x == 0u) >> byte.y) >> 8u);
        if values.cap.byte == 0u || (same_above && (byte.x == 0u || rank.x == least.x)) {
            atomicAdd(&counts[values.cap.counter + CAP_HISTOGRAM + (word & 0xffu)], 1u);
        }
        return;
    }
    if rank.x < least.x || (rank.x == least.x && rank.y < least.y) {
        return;
    }
    let place = atomicAdd(&counts[values.cap.counter + CAP_BORN], 1u);
    // Two can share the least rank.
    if place >= values.cap.cap {
        atomicSub(&counts[values.cap.counter + CAP_BORN], 1u);
        return;
    }
    let slot = atomicAdd(&counts[values.link.counter], 1u) % values.births.capacity;
    entries[place] = vec4u(rank, newborn.serial, slot);
    fill(slot, newborn);
}
