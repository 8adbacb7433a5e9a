// Shrinks the scene's depth for drawing at half resolution, and lays what was drawn over the scene.

// The start of the particles' `View`.
struct View {
    view_from_world: mat4x4f,
    clip_from_view: mat4x4f,
    size: vec2f,
}

// Depths are of one surface while they are no further apart than this many pixels are wide.
const SAME_SURFACE = 8.0;

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var scene_depth: texture_2d<f32>;
@group(1) @binding(0) var small_depth: texture_2d<f32>;
@group(1) @binding(1) var small_color: texture_2d<f32>;

// As in motefx-shader's common.wgsl.
fn distance_from_depth(depth: f32) -> f32 {
    let scale = view.clip_from_view[2].zw;
    let offset = view.clip_from_view[3].zw;
    let side = sign(scale.y * 0.5 - scale.x);
    return (offset.y * depth - offset.x) * side / max((scale.y * depth - scale.x) * side, 1e-20);
}

// Under 1 if the two depths are of one surface.
fn gap(depth: f32, other: f32) -> f32 {
    let distances = vec2f(distance_from_depth(depth), distance_from_depth(other));
    let divisor = select(1.0, min(distances.x, distances.y), view.clip_from_view[2].w != 0.0);
    let pixel = abs(2.0 * divisor / (view.clip_from_view[1].y * view.size.y));
    return min(abs(distances.x - distances.y) / max(SAME_SURFACE * pixel, 1e-12), 1e4);
}

fn depth_at(pixel: vec2i, sample: i32) -> f32 {
    return textureLoad(scene_depth, min(pixel, vec2i(textureDimensions(scene_depth)) - 1), sample).r;
}

@vertex
fn whole_screen(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(vertex & 1u, vertex >> 1u)) * 4.0 - 1.0, 0.5, 1.0);
}

struct Shrunk {
    @location(0) copy: f32,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn shrink(@builtin(position) place: vec4f) -> Shrunk {
    let own = vec2i(place.xy);
    let depths = vec4f(depth_at(2 * own, 0), depth_at(2 * own + vec2i(1, 0), 0), depth_at(2 * own + vec2i(0, 1), 0), depth_at(2 * own + 1, 0));
    let least = min(min(depths.x, depths.y), min(depths.z, depths.w));
    let most = max(max(depths.x, depths.y), max(depths.z, depths.w));
    // Along an edge the two surfaces take turns, so that each pixel has a neighbour that is of its own.
    let depth = select(select(least, most, ((own.x + own.y) & 1) == 1), dot(depths, vec4f(0.25)), gap(least, most) < 1.0);
    return Shrunk(depth, depth);
}

@fragment
fn enlarge(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let between = place.xy * 0.5 - 0.5;
    let last = vec2i(textureDimensions(small_color)) - 1;
    let low = clamp(vec2i(floor(between)), vec2i(0), last);
    let high = clamp(vec2i(floor(between)) + 1, vec2i(0), last);
    let mixed = vec4i(high.x, low.y, low.x, high.y);
    let colors = mat4x4f(textureLoad(small_color, low, 0), textureLoad(small_color, mixed.xy, 0), textureLoad(small_color, mixed.zw, 0), textureLoad(small_color, high, 0));
    if all(colors * vec4f(1.0) == vec4f(0.0)) {
        discard;
    }
    let depths = vec4f(textureLoad(small_depth, low, 0).r, textureLoad(small_depth, mixed.xy, 0).r, textureLoad(small_depth, mixed.zw, 0).r, textureLoad(small_depth, high, 0).r);
    let share = fract(between);
    let nearness = vec4f(1.0 - share.x, share.x, 1.0 - share.x, share.x) * vec4f(vec2f(1.0 - share.y), vec2f(share.y));

    // Each sample takes its colour from the neighbours that are of its own surface.
    var weights = vec4f(0.0);
    for (var sample = 0; sample < SAMPLES; sample++) {
        let depth = depth_at(vec2i(place.xy), sample);
        let gaps = vec4f(gap(depth, depths.x), gap(depth, depths.y), gap(depth, depths.z), gap(depth, depths.w));
        let own = nearness / (1.0 + gaps * gaps * gaps * gaps);
        weights += own / dot(own, vec4f(1.0));
    }
    return colors * (weights / f32(SAMPLES));
}
