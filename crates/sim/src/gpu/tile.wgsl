// Replaces the U of each point of a ribbon with its distance along it, in tiles. One workgroup shares out the points.

struct Tiling {
    @align(16) counter: u32,
    tile_length: f32,
    // Whether each strip counts from its own start, as those of different parents do.
    restarts: u32,
}

// How far each thread's points go, and whether they leave what came before them standing.
var<workgroup> lengths: array<vec2f, GROUP_THREADS>;

fn gap_before(index: u32) -> f32 {
    return distance(bitcast<vec3f>(records[2u * index].xyz), bitcast<vec3f>(records[2u * (max(index, 1u) - 1u)].xyz));
}

fn carried_over(index: u32) -> f32 {
    return f32(values.tiling.restarts == 0u || ((records[2u * index + 1u].w >> 24u) & STRIP_FIRST) == 0u);
}

fn tile(thread: u32) {
    let count = atomicLoad(&counts[values.tiling.counter]);
    let each = (count + GROUP_THREADS - 1u) / GROUP_THREADS;
    let end = min((thread + 1u) * each, count);
    var own = vec2f(0.0, 1.0);
    for (var index = thread * each; index < end; index++) {
        own = (own + vec2f(gap_before(index), 0.0)) * carried_over(index);
    }
    lengths[thread] = own;
    workgroupBarrier();
    var travelled = 0.0;
    for (var other = 0u; other < thread; other++) {
        travelled = travelled * lengths[other].y + lengths[other].x;
    }
    for (var index = thread * each; index < end; index++) {
        travelled = (travelled + gap_before(index)) * carried_over(index);
        records[2u * index + 1u].z = bitcast<u32>(travelled / max(values.tiling.tile_length, 1e-6));
    }
}
