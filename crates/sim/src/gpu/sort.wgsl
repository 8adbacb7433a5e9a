// A merge sort in which each entry finds its own place. See `Merging` in sort.rs.

var<workgroup> block: array<vec4u, GROUP_THREADS>;

// Sorts each workgroup's entries, by counting those that precede each one.
fn sort_blocks(index: u32) {
    let merge = values.merge;
    let listed = atomicLoad(&counts[merge.counter]);
    let count = (listed + merge.stride - 1u) / merge.stride;
    let lane = index % GROUP_THREADS;
    if index < count {
        // A sample at even steps could fall in with a pattern in the births.
        block[lane] = entries[merge.source + min(index * merge.stride + hash(index) % merge.stride, listed - 1u)];
    } else {
        block[lane] = vec4u(0xffffffffu);
    }
    workgroupBarrier();
    if index < count {
        let own = block[lane];
        let first = index - lane;
        var place = first;
        for (var other = 0u; other < min(count - first, GROUP_THREADS); other += 4u) {
            place += preceding(block[other], block[other + 1u], block[other + 2u], block[other + 3u], own);
        }
        entries[merge.destination + place] = own;
    }
}

// Merges each pair of runs.
fn merge_runs(index: u32) {
    let merge = values.merge;
    let count = (atomicLoad(&counts[merge.counter]) + merge.stride - 1u) / merge.stride;
    if index >= count {
        return;
    }
    let own = entries[merge.source + index];
    let other_run = merge.source + min((index & ~(merge.run - 1u)) ^ merge.run, count);
    let before = place_among(other_run, min(other_run + merge.run, merge.source + count), own) - other_run;
    entries[merge.destination + (index & ~merge.run) + before] = own;
}
