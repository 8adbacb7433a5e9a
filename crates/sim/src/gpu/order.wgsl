// The order of entries. No two are equal, since each ends with its slot or its place.

fn precedes(a: vec4u, b: vec4u) -> bool {
    return select(select(select(a.w < b.w, a.z < b.z, a.z != b.z), a.y < b.y, a.y != b.y), a.x < b.x, a.x != b.x);
}

// The first place from `start` up to `end` whose entry does not precede `own`. They must be in order.
fn place_among(start: u32, end: u32, own: vec4u) -> u32 {
    var low = start;
    var high = end;
    while low < high {
        let probe = (low + high) / 2u;
        let is_after = precedes(entries[probe], own);
        low = select(low, probe + 1u, is_after);
        high = select(probe, high, is_after);
    }
    return low;
}
