struct Batch {
    first_record: u32,
    first_detail: u32,
    has_scene_depth: u32,
    shading: array<vec4f, SHADING_ROWS>,
}

@group(0) @binding(0) var<uniform> camera: View;
@group(0) @binding(1) var<uniform> batch: Batch;
@group(0) @binding(2) var depth_copy: texture_2d<f32>;
@group(0) @binding(3) var color_copy: texture_2d<f32>;
@group(0) @binding(4) var color_sampler: sampler;
// Two elements for each record.
@group(2) @binding(0) var<storage, read> records: array<vec4u>;
@group(2) @binding(1) var<storage, read> details: array<vec4u>;

fn shading_row(index: u32) -> vec4f {
    return batch.shading[index];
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

// FUNCTIONS

struct Interpolated {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
    @location(1) uv: vec4f,
    @location(2) position: vec4f,
    @location(3) normal: vec4f,
    @location(4) @interpolate(flat) particle: vec4f,
    @location(5) custom: vec4f,
    @location(6) extra: vec4f,
}

fn interpolated(v: Varyings) -> Interpolated {
    return Interpolated(v.clip, v.color, v.uv, v.position, v.normal, v.particle, v.custom, v.extra);
}

@vertex
fn vertex_main(
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) handedness: f32,
) -> Interpolated {
    let vertex = Vertex(position, normal, uv, color, handedness);
    return interpolated(expand_vertex(camera, vertex, batch.first_record, batch.first_detail, instance));
}

fn shade_or_discard(v: Interpolated, front: bool) -> Shaded {
    var fragment = Fragment(v.clip.xy, front, 1e30);
    if READS_SCENE_DEPTH && batch.has_scene_depth != 0u {
        fragment.scene_distance = distance_from_depth(camera, textureLoad(depth_copy, vec2i(v.clip.xy), 0).r);
    }
    let shaded = shade_fragment(camera, Varyings(v.clip, v.color, v.uv, v.position, v.normal, v.particle, v.custom, v.extra), fragment);
    if DISCARDS && shaded.discarded {
        discard;
    }
    return shaded;
}

@fragment
fn fragment_main(v: Interpolated, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return shade_or_discard(v, front).color;
}
