// What the stage's passes share. The uniform and the overrides are filled in setting.rs.

override IMAGE: bool;
override SKY: bool;
override GRID: bool;
override FLOOR: bool;
override LIGHTS: bool;
override BLOOM: bool;
override FILMIC: bool;
override OVERDRAW: bool;
// Whether the scene's texture, and each colour here, holds sRGB values rather than linear light.
override SRGB: bool;
// This one follows the target.
override MULTISAMPLED: bool = false;

struct Setting {
    // A ray starts at `eye` and runs along `forward`. Its offset from the middle of the screen turns it in a
    // perspective view, and moves it in a parallel one.
    eye: vec3f,
    perspective: f32,
    right: vec3f,
    exposure: f32,
    up: vec3f,
    bloom: f32,
    forward: vec3f,
    depth_encode: vec4f,
    background: vec4f,
    size: vec2f,
    // The share of the background image that the canvas shows.
    image_share: vec2f,
    // The grid's plane, and the disc within which it and the floor show.
    grid_across: vec3f,
    fade_radius: f32,
    grid_along: vec3f,
    pixel_scale: f32,
    focus: vec3f,
    grid_color: vec4f,
    floor_color: vec4f,
    figure: vec3f,
    // Overhead, at the horizon, and below it, in linear light.
    sky: array<vec4f, 3>,
    // Each light's place and range, and then its light.
    lights: array<vec4f, 16>,
}

@group(0) @binding(0) var<uniform> setting: Setting;
@group(0) @binding(1) var image: texture_2d_array<f32>;
@group(0) @binding(2) var smooth_sampler: sampler;

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn whole_screen(@builtin(vertex_index) vertex: u32) -> Screen {
    let uv = vec2f(vec2u((vertex & 1u) * 2u, vertex & 2u));
    return Screen(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

fn stored(light: vec3f) -> vec3f {
    return select(light, srgb_from_linear(light), SRGB);
}

fn light_of(color: vec3f) -> vec3f {
    return select(color, linear_from_srgb(color), SRGB);
}

// Rounded to 16 bits as the scene's texture is, so that it can be taken out again exactly.
fn backdrop(uv: vec2f) -> vec3f {
    var color = setting.background.rgb;
    if IMAGE {
        let level = log2(f32(textureDimensions(image).x) * setting.image_share.x / setting.size.x);
        let texel = textureSampleLevel(image, smooth_sampler, 0.5 + (uv - 0.5) * setting.image_share, 0, level);
        color = bitcast<vec3f>(bitcast<vec3u>(stored(texel.rgb + light_of(color) * (1.0 - texel.a))) & vec3u(0xffffe000u));
    }
    if SKY {
        // A parallel view is given the sky that a narrow perspective would have.
        let spread = select(0.36 / length(setting.up), 1.0, setting.perspective != 0.0);
        let offset = setting.right * (uv.x * 2.0 - 1.0) + setting.up * (1.0 - uv.y * 2.0);
        let height = normalize(setting.forward + offset * spread).y;
        let beyond = select(setting.sky[2].rgb, setting.sky[0].rgb, height > 0.0);
        let haze = exp2(select(height * 30.0, height * -6.0, height > 0.0));
        color = bitcast<vec3f>(bitcast<vec3u>(stored(mix(beyond, setting.sky[1].rgb, haze))) & vec3u(0xffffe000u));
    }
    return color;
}
