// This renderer's bindings and entry points, around the functions of motefx-shader. The uniforms are in uniforms.rs.

struct Call {
    arguments: vec4u,
    first_instance: u32,
    count: u32,
    skipped: u32,
    capacity: u32,
    indices_per_record: u32,
    records_per_instance: u32,
    first_record: u32,
    first_detail: u32,
    has_scene_depth: u32,
    shading: array<vec4f, SHADING_ROWS>,
}

@group(0) @binding(0) var<uniform> camera: View;
@group(0) @binding(1) var<uniform> call: Call;
@group(0) @binding(2) var depth_copy: texture_2d<f32>;
@group(0) @binding(3) var color_copy: texture_2d<f32>;
@group(0) @binding(4) var color_sampler: sampler;
@group(2) @binding(0) var<storage, read> records: array<vec4u>;
@group(2) @binding(1) var<storage, read> details: array<vec4u>;

fn shading_row(index: u32) -> vec4f {
    return call.shading[index];
}

fn record_words(index: u32) -> vec4u {
    return records[index];
}

fn detail_words(index: u32) -> vec4u {
    return details[index];
}

fn scene_color(pixel: vec2f) -> vec3f {
    return textureSampleLevel(color_copy, color_sampler, pixel / vec2f(textureDimensions(color_copy)), 0.0).rgb;
}

struct Interpolated {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
    @location(1) uv: vec4f,
    @location(2) position: vec4f,
    @location(3) normal: vec4f,
    @location(4) @interpolate(flat) particle: vec4f,
}

fn interpolated(v: Varyings) -> Interpolated {
    return Interpolated(v.clip, v.color, v.uv, v.position, v.normal, v.particle);
}

fn expanded(vertex: Vertex, index: u32) -> Interpolated {
    return interpolated(expand_vertex(camera, vertex, call.first_record + index, call.first_detail + index));
}

@vertex
fn point_vertex(@builtin(vertex_index) index: u32) -> Interpolated {
    return expanded(Vertex(), index);
}

// An instance is many quads, which have no vertex buffer.
@vertex
fn quad_vertex(@builtin(vertex_index) number: u32, @builtin(instance_index) instance: u32) -> Interpolated {
    let index = instance * call.records_per_instance + (number >> 2u);
    if index >= call.count {
        return interpolated(outside_view());
    }
    var vertex: Vertex;
    vertex.position = vec3f(vec2f(vec2u(number & 1u, (number >> 1u) & 1u)) - 0.5, 0.0);
    return expanded(vertex, index);
}

@vertex
fn mesh_vertex(
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) handedness: f32,
) -> Interpolated {
    return expanded(Vertex(position, normal, uv, color, handedness), instance);
}

@fragment
fn fragment(v: Interpolated, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    var here = Fragment(v.clip.xy, front, 1e30);
    if SOFT && call.has_scene_depth != 0u {
        here.scene_distance = distance_from_depth(camera, textureLoad(depth_copy, vec2i(v.clip.xy), 0).r);
    }
    let shaded = shade_fragment(camera, Varyings(v.clip, v.color, v.uv, v.position, v.normal, v.particle), here);
    if SOLID && shaded.discarded {
        discard;
    }
    return shaded.color;
}
