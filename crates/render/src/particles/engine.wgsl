// What this renderer adds to motefx-shader's complete shader, whose `vertex_main` draws its meshes.

// The uniforms are in uniforms.rs.
struct Call {
    // A plain material's `batch` is bound over these bytes.
    batch: array<vec4u, 9>,
    arguments: vec4u,
    first_instance: u32,
    count: u32,
    skipped: u32,
    capacity: u32,
    indices_per_record: u32,
    records_per_instance: u32,
}

@group(0) @binding(5) var<uniform> call: Call;

fn expanded(corner: vec2f, index: u32) -> Interpolated {
    var vertex: Vertex;
    vertex.position = vec3f(corner, 0.0);
    return interpolated(expand_vertex(camera, vertex, batch.first_record, batch.first_detail, index));
}

@vertex
fn point_vertex(@builtin(vertex_index) index: u32) -> Interpolated {
    return expanded(vec2f(0.0), index);
}

// An instance is many quads, which have no vertex buffer.
@vertex
fn quad_vertex(@builtin(vertex_index) number: u32, @builtin(instance_index) instance: u32) -> Interpolated {
    let index = instance * call.records_per_instance + (number >> select(2u, 4u + u32(HOLLOW), TRIMMED));
    if index >= call.count {
        return interpolated(outside_view());
    }
    if TRIMMED {
        // These stand for the corners of motefx-shader's POLYGON, of which only the directions are read, and of its hole.
        let angle = (f32(number & 15u) - 3.5) * (TURN / 16.0);
        return expanded(vec2f(cos(angle), sin(angle)) * select(1.0, 0.25, HOLLOW && (number & 16u) != 0u), index);
    }
    return expanded(vec2f(vec2u(number & 1u, (number >> 1u) & 1u)) - 0.5, index);
}

@fragment
fn srgb_fragment(v: Interpolated, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return shade_or_discard(v, front).encoded;
}

@fragment
fn saturated_fragment(v: Interpolated, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return saturate(shade_or_discard(v, front).encoded);
}

@vertex
fn screen_vertex(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(vertex & 1u, vertex >> 1u)) * 4.0 - 1.0, 0.5, 1.0);
}

@fragment
fn limit_fragment() -> @location(0) vec4f {
    return vec4f(select(1.0, 0.0, SUBTRACTS));
}
