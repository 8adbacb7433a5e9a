// What the vertex stage hands to the fragment stage, and how to read it.

// Every engine declares these, so a new feature works from what is here and adds none.
struct Varyings {
    clip: vec4f,
    // Straight alpha. It is linear, except on a strip, where colours mix in sRGB as they do in a gradient.
    color: vec4f,
    // A strip's V and a ring's U are multiplied by the width or the radius in `z`, so that tapering does not kink the
    // texture. On a line, `y / z` is the distance from its middle in pixels. `w` is the place along a strip, and
    // otherwise the frame to blend into.
    uv: vec4f,
    // With the erosion threshold in `w`.
    position: vec4f,
    // With the share of life that has passed in `w`.
    normal: vec4f,
    // Not interpolated: the flipbook's frame, a random offset along U and V, and the mix between two ramps.
    particle: vec4f,
    // The particle's custom data.
    custom: vec4f,
    // `uv.xy` within the particle's region, its age in seconds, and on a strip its random number.
    extra: vec4f,
}

// How long the normal is on a face of a mesh that looks inward, which tells it from one that looks outward.
const INNER_NORMAL = 8.0;

fn is_strip() -> bool {
    return SHAPE == SHAPE_STRIP || SHAPE == SHAPE_FLAT_STRIP;
}

// What U and V are multiplied by while they are interpolated.
fn uv_weights(weight: f32) -> vec2f {
    return vec2f(select(1.0, weight, RING), select(1.0, weight, is_strip()));
}

// From 0 to 1 over the quad, strip, ring or mesh.
fn surface_uv(in: Varyings) -> vec2f {
    return in.uv.xy / uv_weights(in.uv.z) + vec2f(0.0, select(0.0, 0.5, is_strip()));
}

// The same within the particle's region of the texture, before tiling.
fn texture_uv(in: Varyings) -> vec2f {
    var uv = surface_uv(in);
    if CROPPED {
        uv = in.extra.xy / uv_weights(in.uv.z);
    }
    return select(uv, uv.yx, TRANSPOSED);
}

// Linear light and straight alpha.
fn particle_color(in: Varyings) -> vec4f {
    var color = in.color;
    if TINTED {
        color *= ramp(TINTED_ROW, in.uv.w, 0.0);
    }
    if TINTED_ACROSS {
        color *= ramp(TINTED_ACROSS_ROW, surface_uv(in).y, saturate(1.0 - abs(2.0 * in.uv.w - 1.0)));
    }
    if is_strip() {
        // Multisampling can read a little outside a triangle.
        color = vec4f(linear_from_srgb(saturate(color.rgb)), color.a);
    }
    return color;
}

// What a particle with these 16 random bits offsets a mask by.
fn random_offset(bits: u32) -> vec2f {
    return vec2f(vec2u(bits & 0xffu, bits >> 8u)) / 256.0;
}

fn particle_life(in: Varyings) -> f32 {
    return in.normal.w;
}

// In seconds. It is 0 unless the layer is EXTENDED.
fn particle_age(in: Varyings) -> f32 {
    return in.extra.z;
}

// From 0 to 1. On a strip it is 0.5 unless the layer is EXTENDED.
fn particle_random(in: Varyings) -> f32 {
    return select(in.particle.w, in.extra.w, EXTENDED && is_strip());
}

// The frame that the present one blends into.
fn next_frame(shading: Shading, in: Varyings) -> u32 {
    let frames = u32(shading.frames);
    let next = min(u32(in.particle.x) + 1u, frames);
    return select(select(next, u32(shading.frame_after_last), next == frames), u32(in.uv.w + 0.5), REORDERED);
}

// The unit vector from a place in view space to the camera.
fn toward_camera(view: View, position: vec3f) -> vec3f {
    return unit_or(-position * view.perspective, BACK);
}

// It divides by the squares of the axes, since a 2D engine's view may be scaled.
fn world_direction(view: View, direction: vec3f) -> vec3f {
    let x = view.view_from_world[0].xyz;
    let y = view.view_from_world[1].xyz;
    let z = view.view_from_world[2].xyz;
    return vec3f(dot(x, direction), dot(y, direction), dot(z, direction)) / vec3f(dot(x, x), dot(y, y), dot(z, z));
}

fn world_position(view: View, in: Varyings) -> vec3f {
    return world_direction(view, in.position.xyz - view.view_from_world[3].xyz);
}
