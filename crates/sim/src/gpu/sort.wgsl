// A merge sort in which each entry finds its own place. No two entries are equal, since each ends with its slot.

struct Merge {
    @align(16) counter: u32,
    // Where the entries are read and written, and the length of the runs that are in order already.
    source: u32,
    destination: u32,
    run: u32,
}

var<workgroup> block: array<vec4u, GROUP_THREADS>;

fn precedes(a: vec4u, b: vec4u) -> bool {
    return select(select(select(a.w < b.w, a.z < b.z, a.z != b.z), a.y < b.y, a.y != b.y), a.x < b.x, a.x != b.x);
}

// Sorts each workgroup's entries, by counting those that precede each one.
fn sort_blocks(index: u32) {
    let count = atomicLoad(&counts[values.merge.counter]);
    let lane = index % GROUP_THREADS;
    if index < count {
        block[lane] = entries[values.merge.source + index];
    }
    workgroupBarrier();
    if index < count {
        let own = block[lane];
        let first = index - lane;
        var place = first;
        for (var other = 0u; other < min(count - first, GROUP_THREADS); other++) {
            place += u32(precedes(block[other], own));
        }
        entries[values.merge.destination + place] = own;
    }
}

// Merges each pair of runs.
fn merge_runs(index: u32) {
    let merge = values.merge;
    let count = atomicLoad(&counts[merge.counter]);
    if index >= count {
        return;
    }
    let own = entries[merge.source + index];
    let other_run = min((index & ~(merge.run - 1u)) ^ merge.run, count);
    var low = other_run;
    var high = min(other_run + merge.run, count);
    while low < high {
        let probe = (low + high) / 2u;
        if precedes(entries[merge.source + probe], own) {
            low = probe + 1u;
        } else {
            high = probe;
        }
    }
    entries[merge.destination + (index & ~merge.run) + low - other_run] = own;
}
