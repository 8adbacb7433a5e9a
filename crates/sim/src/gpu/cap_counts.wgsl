// What a capped child keeps among the counts, from `values.cap.counter` on. See child_cap.rs.

// How many were born in this tick, and before it. The latter is kept below twice the cap.
const CAP_BORN = 0u;
const CAP_EARLIER = 1u;
// How many are still to be kept among those that share the rank so far, and that rank's time and key.
const CAP_WANTED = 2u;
const CAP_RANK = 3u;
const CAP_HISTOGRAM = 5u;

fn cap_count(which: u32) -> u32 {
    return atomicLoad(&counts[values.cap.counter + which]);
}

fn set_cap_count(which: u32, count: u32) {
    atomicStore(&counts[values.cap.counter + which], count);
}

// Which word of a rank this pass looks at, and how far up it the byte lies.
fn rank_byte() -> vec2u {
    return select(vec2u(1u, 40u - 8u * values.cap.byte), vec2u(0u, 8u - 8u * values.cap.byte), values.cap.byte < 2u);
}

// Settles one more byte of the least rank that is kept, and empties the histogram.
fn select_children(thread: u32) {
    if thread != 0u {
        return;
    }
    if values.cap.byte == 0u {
        let earlier = cap_count(CAP_EARLIER) + cap_count(CAP_BORN);
        set_cap_count(CAP_EARLIER, earlier - select(0u, values.cap.cap, earlier >= 2u * values.cap.cap));
        set_cap_count(CAP_BORN, 0u);
        set_cap_count(CAP_WANTED, values.cap.cap);
        set_cap_count(CAP_RANK, 0u);
        set_cap_count(CAP_RANK + 1u, 0u);
    }
    var wanted = cap_count(CAP_WANTED);
    var chosen = 0u;
    for (var left = 256u; left > 0u; left--) {
        let count = cap_count(CAP_HISTOGRAM + left - 1u);
        set_cap_count(CAP_HISTOGRAM + left - 1u, 0u);
        chosen = select(chosen, left, chosen == 0u && count >= wanted);
        wanted -= select(0u, count, chosen == 0u);
    }
    let byte = rank_byte();
    set_cap_count(CAP_RANK + byte.x, cap_count(CAP_RANK + byte.x) | ((max(chosen, 1u) - 1u) << byte.y));
    // With too few for the cap, more are wanted than any later histogram can hold, so the rank stays 0.
    set_cap_count(CAP_WANTED, select(wanted, values.cap.cap + 1u, chosen == 0u));
}
