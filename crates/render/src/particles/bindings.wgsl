// What the particle shaders are given. The overrides are set in variant.rs, and the uniforms in uniforms.rs.

override SHAPE: u32;
override OUTPUT: u32;
override DETAILED: bool;
override TEXTURED: bool;
override FLIPBOOK: bool;
override BLEND_FRAMES: bool;
override MASKED: bool;
override GRADIENT_MAPPED: bool;
override ERODED: bool;
override SOFT: bool;
override NEAR_FADE: bool;
override LIT: bool;
override SOLID: bool;

struct Frame {
    view_from_world: mat4x4f,
    clip_from_view: mat4x4f,
    depth_decode: vec4f,
    size: vec2f,
    pixel_scale: f32,
    perspective: f32,
    light_direction: vec4f,
    light_color: vec4f,
    ambient: vec4f,
}

struct Call {
    arguments: vec4u,
    first_instance: u32,
    count: u32,
    skipped: u32,
    capacity: u32,
    indices_per_record: u32,
    records_per_instance: u32,
    first_record: u32,
    last_record: u32,
    first_detail: u32,
    frames: u32,
    stored_frames: u32,
    frame_after_last: u32,
    texture_transform: vec4f,
    mask_transform: vec4f,
    normal: vec3f,
    intensity: f32,
    pivot: vec2f,
    pixels: vec2f,
    aspect: f32,
    stretch: f32,
    soft_distance: f32,
    near_fade: f32,
    lighting: f32,
    distortion: f32,
    mask_strength: f32,
    erosion_softness: f32,
    coverage: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> call: Call;
@group(0) @binding(2) var scene_depth: texture_2d<f32>;
@group(0) @binding(3) var scene_color: texture_2d<f32>;
@group(0) @binding(4) var smooth_sampler: sampler;

@group(1) @binding(0) var sheet: texture_2d_array<f32>;
@group(1) @binding(1) var sheet_sampler: sampler;
@group(1) @binding(2) var mask: texture_2d_array<f32>;
@group(1) @binding(3) var mask_sampler: sampler;
@group(1) @binding(4) var ramps: texture_2d<f32>;

// Particles, details and strip points are all 32 bytes.
struct Record {
    head: vec4u,
    tail: vec4u,
}

@group(2) @binding(0) var<storage, read> records: array<Record>;
@group(2) @binding(1) var<storage, read> details: array<Record>;

struct Varyings {
    @builtin(position) clip: vec4f,
    // Linear, with straight alpha.
    @location(0) color: vec4f,
    // On a strip, V is centred and multiplied by the width in `z`, so that tapering does not kink the texture.
    // On a line, `y / z` is the distance from its middle in pixels.
    @location(1) uv: vec3f,
    @location(2) normal: vec3f,
    @location(3) depth_and_erosion: vec2f,
    // The flipbook's frame, the mask's random offset, and the mix between two gradients.
    @location(4) @interpolate(flat) own: vec4f,
}

// Rows 0 and 1 hold the two ends of the gradient map's range, and rows 2 and 3 those of the erosion curve.
fn ramp(row: f32, t: f32, between: f32) -> vec4f {
    let uv = vec2f((saturate(t) * (RAMP_WIDTH - 1.0) + 0.5) / RAMP_WIDTH, (row + between + 0.5) / 4.0);
    return textureSampleLevel(ramps, smooth_sampler, uv, 0.0);
}

fn pixels_per_metre(depth: f32) -> f32 {
    return abs(frame.clip_from_view[1].y) * 0.5 * frame.size.y / max(mix(1.0, depth, frame.perspective), 1e-20);
}

fn unit_or(vector: vec3f, fallback: vec3f) -> vec3f {
    let square = dot(vector, vector);
    return select(fallback, vector * inverseSqrt(max(square, 1e-30)), square > 1e-30);
}
