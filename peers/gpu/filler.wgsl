// Arithmetic that keeps a card at its full clock. The harnesses put in the number of rounds.

@group(0) @binding(0) var<storage, read_write> sink: u32;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var bits = id.x;
    for (var done = 0; done < ROUNDS; done++) {
        bits = (bits ^ (bits >> 7u)) * 747796405u + 1u;
    }
    if bits == 1u {
        sink = bits;
    }
}
