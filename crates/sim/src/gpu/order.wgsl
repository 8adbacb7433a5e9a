// The order of entries. No two are equal, since each ends with its slot or its place.

fn precedes(a: vec4u, b: vec4u) -> bool {
    let less = a < b;
    let same = a == b;
    return less.x | (same.x & (less.y | (same.y & (less.z | (same.z & less.w)))));
}

// How many of four entries precede `own`. Taking them singly spends as long on the loop as on the comparisons.
fn preceding(a: vec4u, b: vec4u, c: vec4u, d: vec4u, own: vec4u) -> u32 {
    return u32(precedes(a, own)) + u32(precedes(b, own)) + u32(precedes(c, own)) + u32(precedes(d, own));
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
