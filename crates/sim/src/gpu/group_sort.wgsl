// Sorting a layer that fits one workgroup, before its records are written.

var<workgroup> group_entries: array<vec4u, GROUP_THREADS>;

// Turns a place among the workgroup's into the sorted one, if the layer is sorted so. Every thread must call it.
fn sort_in_group(place: u32, present: bool, particle: Particle) -> u32 {
    let sorts = present && values.order.in_group != 0u;
    if sorts {
        group_entries[place] = vec4u(sort_keys(particle), place);
    }
    workgroupBarrier();
    var sorted = place;
    if sorts {
        sorted = 0u;
        for (var other = atomicLoad(&claimed); other > 0u; other--) {
            sorted += u32(precedes(group_entries[other - 1u], group_entries[place]));
        }
    }
    return sorted;
}
