// Bevy's bindings and entry points, around the functions of motefx-shader. The uniforms are in uniforms.rs.

#import bevy_render::view::View as BevyView
#ifdef MAPS_TONES
#import bevy_core_pipeline::tonemapping::tone_mapping
#endif

struct Fog {
    color: vec4f,
    extinction: vec3f,
    squared: f32,
    inscattering: vec3f,
    linear_start: f32,
    linear_slope: f32,
}

struct Scene {
    camera: View,
    fog: Fog,
}

struct Batch {
    first_record: u32,
    first_detail: u32,
    shading: array<vec4f, SHADING_ROWS>,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var<uniform> batch: Batch;
@group(0) @binding(2) var<uniform> bevy_view: BevyView;
#ifdef MULTISAMPLED
@group(0) @binding(3) var depth_copy: texture_depth_multisampled_2d;
#else
@group(0) @binding(3) var depth_copy: texture_depth_2d;
#endif
@group(0) @binding(4) var color_copy: texture_2d<f32>;
@group(0) @binding(5) var color_sampler: sampler;
// Bindings 6 and 7 are the tone mapping's table.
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

// Another camera's picture may lie past the viewport's edge.
fn scene_color(pixel: vec2f) -> vec3f {
    let viewport = bevy_view.main_pass_viewport;
    let inside = clamp(pixel, viewport.xy + 0.5, viewport.xy + viewport.zw - 0.5);
    return textureSampleLevel(color_copy, color_sampler, inside / vec2f(textureDimensions(color_copy)), 0.0).rgb;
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
    let v = expand_vertex(scene.camera, vertex, batch.first_record, batch.first_detail, instance);
    return Interpolated(v.clip, v.color, v.uv, v.position, v.normal, v.particle, v.custom, v.extra);
}

fn fog_share(density: vec3f, range: f32) -> vec3f {
    let thickness = density * range;
    let exponential = 1.0 - exp(-thickness * mix(vec3f(1.0), thickness, scene.fog.squared));
    return (exponential + saturate((range - scene.fog.linear_start) * scene.fog.linear_slope)) * scene.fog.color.a;
}

// What covers the scene takes the fog's colour. What adds light or filters it fades away.
fn fogged(color: vec4f, range: f32) -> vec4f {
    let lost = fog_share(scene.fog.extinction, range);
    if MULTIPLIES {
        return vec4f(mix(color.rgb, vec3f(1.0), lost), color.a * (1.0 - peak(lost)));
    }
    let scattered = scene.fog.color.rgb * fog_share(scene.fog.inscattering, range) * select(1.0, 0.0, SUBTRACTS);
    return vec4f(color.rgb * (1.0 - lost) + scattered * color.a, color.a);
}

@fragment
fn fragment_main(v: Interpolated, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    var here = Fragment(v.clip.xy, front, 1e30);
    if READS_SCENE_DEPTH {
        here.scene_distance = distance_from_depth(scene.camera, textureLoad(depth_copy, vec2i(v.clip.xy), 0));
    }
    let shaded = shade_fragment(scene.camera, Varyings(v.clip, v.color, v.uv, v.position, v.normal, v.particle, v.custom, v.extra), here);
    var color = shaded.color;
    // The scene that a distorting particle shows has its fog and its tones already.
    if !DISTORTS {
#ifdef FOGGY
        color = fogged(color, length(v.position.xyz));
#endif
#ifdef MAPS_TONES
        if !MULTIPLIES && !SUBTRACTS {
            let straight = vec4f(color.rgb / max(shaded.cover, 1e-6), 1.0);
            color = vec4f(tone_mapping(straight, bevy_view.color_grading).rgb * shaded.cover, color.a);
        }
#endif
    }
    if DISCARDS && shaded.discarded {
        discard;
    }
#ifdef HOLDS_AT_ZERO
    color = vec4f(0.0);
#endif
    return color;
}
