// What both stages share. Geometry is worked out in view space, where the camera looks along -Z.
//
// These files name no bindings. An engine supplies `shading_row`, `record_words`, `detail_words` and `scene_color`.
// `Shading`, the feature constants and the `sample_` functions follow from material.rs.

const RIGHT = vec3f(1.0, 0.0, 0.0);
const UP = vec3f(0.0, 1.0, 0.0);
const BACK = vec3f(0.0, 0.0, 1.0);

struct View {
    view_from_world: mat4x4f,
    clip_from_view: mat4x4f,
    // In pixels.
    size: vec2f,
    pixel_scale: f32,
    // 1, or 0 for a parallel view.
    perspective: f32,
    // A unit vector toward the light, in view space.
    light_direction: vec3f,
    light_color: vec3f,
    ambient: vec3f,
}

// A ramp has two rows, for the two ends of its random range.
fn ramp(row: u32, t: f32, between: f32) -> vec4f {
    let u = (saturate(t) * (f32(RAMP_WIDTH) - 1.0) + 0.5) / f32(RAMP_WIDTH);
    return sample_ramps(vec2f(u, (f32(row) + between + 0.5) / f32(RAMP_ROWS)));
}

fn pixels_per_metre(view: View, depth: f32) -> f32 {
    return abs(view.clip_from_view[1].y) * 0.5 * view.size.y / max(mix(1.0, depth, view.perspective), 1e-20);
}

fn unit_or(vector: vec3f, fallback: vec3f) -> vec3f {
    let square = dot(vector, vector);
    return select(fallback, vector * inverseSqrt(max(square, 1e-30)), square > 1e-30);
}

// Solves the projection for the distance. The divisor is made positive, so that it can be kept from reaching zero at
// an infinite far plane.
fn distance_from_depth(view: View, depth: f32) -> f32 {
    let scale = view.clip_from_view[2].zw;
    let offset = view.clip_from_view[3].zw;
    let side = sign(scale.y * 0.5 - scale.x);
    return (offset.y * depth - offset.x) * side / max((scale.y * depth - scale.x) * side, 1e-20);
}

fn on_screen(view: View, position: vec3f) -> vec2f {
    let clip = view.clip_from_view * vec4f(position, 1.0);
    // Some engines' projections turn the picture upside down.
    return 0.5 + clip.xy / clip.w * vec2f(view.size.x / view.size.y, -sign(view.clip_from_view[1].y)) * 0.5;
}

fn mirrored(place: vec2f) -> vec2f {
    return 1.0 - abs(fract(place * 0.5) * 2.0 - 1.0);
}
