// What the vertex stage hands to the fragment stage, and how to read it.

// Every engine declares these, so a new feature works from what is here and adds none.
struct Varyings {
    clip: vec4f,
    // Straight alpha. It is linear, except on a strip, where colours mix in sRGB as they do in a gradient.
    color: vec4f,
    // On a strip, V is centred and multiplied by the width in `z`, so that tapering does not kink the texture, and `w`
    // is the place along it. On a line, `y / z` is the distance from its middle in pixels.
    uv: vec4f,
    // With the erosion threshold in `w`.
    position: vec4f,
    // With the share of life that has passed in `w`.
    normal: vec4f,
    // Not interpolated: the flipbook's frame, a random offset along U and V, and the mix between two ramps.
    particle: vec4f,
}

fn is_strip() -> bool {
    return SHAPE == SHAPE_STRIP || SHAPE == SHAPE_FLAT_STRIP;
}

// From 0 to 1 over the quad, strip or mesh.
fn surface_uv(in: Varyings) -> vec2f {
    return vec2f(in.uv.x, select(in.uv.y, 0.5 + in.uv.y / in.uv.z, is_strip()));
}

// Where the main texture is read, before tiling.
fn texture_uv(in: Varyings) -> vec2f {
    return surface_uv(in);
}

// Linear light and straight alpha.
fn particle_color(in: Varyings) -> vec4f {
    var color = in.color;
    if TINTED {
        color *= ramp(TINTED_ROW, in.uv.w, 0.0);
    }
    if is_strip() {
        // Multisampling can read a little outside a triangle.
        color = vec4f(linear_from_srgb(saturate(color.rgb)), color.a);
    }
    return color;
}

fn particle_life(in: Varyings) -> f32 {
    return in.normal.w;
}

fn particle_random(in: Varyings) -> f32 {
    return in.particle.w;
}

// The frame that the present one blends into.
fn next_frame(shading: Shading, in: Varyings) -> u32 {
    let frames = u32(shading.frames);
    let next = min(u32(in.particle.x) + 1u, frames);
    return select(next, u32(shading.frame_after_last), next == frames);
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
