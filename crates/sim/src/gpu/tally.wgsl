// Turns the count of a ring that only the card knows into the size of the next dispatches.

@group(0) @binding(4) var<storage, read_write> arguments: array<u32>;

struct Tally {
    // The count that was added to. The next holds the result.
    @align(16) counter: u32,
    ring: u32,
    first_argument: u32,
}

fn tally(thread: u32) {
    if thread != 0u {
        return;
    }
    let own = values.tally;
    let added = atomicLoad(&counts[own.counter]);
    let count = min(max(added, atomicLoad(&counts[own.counter + 1u])), own.ring);
    atomicStore(&counts[own.counter], added % own.ring);
    atomicStore(&counts[own.counter + 1u], count);
    let groups = (count + GROUP_THREADS - 1u) / GROUP_THREADS;
    arguments[own.first_argument] = min(groups, ROW_GROUPS);
    arguments[own.first_argument + 1u] = (groups + ROW_GROUPS - 1u) / ROW_GROUPS;
    arguments[own.first_argument + 2u] = 1u;
}
