// Replaces the U of each point of a ribbon with its distance along it, in tiles. One workgroup shares out the points.

struct Tiling {
    @align(16) counter: u32,
    tile_length: f32,
}

var<workgroup> lengths: array<f32, GROUP_THREADS>;

fn gap_before(index: u32) -> f32 {
    return distance(bitcast<vec3f>(records[2u * index].xyz), bitcast<vec3f>(records[2u * (max(index, 1u) - 1u)].xyz));
}

fn tile(thread: u32) {
    let count = atomicLoad(&counts[values.tiling.counter]);
    let each = (count + GROUP_THREADS - 1u) / GROUP_THREADS;
    let end = min((thread + 1u) * each, count);
    var travelled = 0.0;
    for (var index = thread * each; index < end; index++) {
        travelled += gap_before(index);
    }
    lengths[thread] = travelled;
    workgroupBarrier();
    travelled = 0.0;
    for (var other = 0u; other < thread; other++) {
        travelled += lengths[other];
    }
    for (var index = thread * each; index < end; index++) {
        travelled += gap_before(index);
        records[2u * index + 1u].z = bitcast<u32>(travelled / max(values.tiling.tile_length, 1e-6));
    }
}
