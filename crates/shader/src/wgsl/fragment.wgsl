// Shades a fragment. Textures hold colour that is multiplied by alpha, and so does the result.

const WIRE_COLOR = vec4f(0.1, 0.45, 1.0, 1.0);
// The largest number that a 16-bit float holds.
const BRIGHTEST = 65504.0;

struct Fragment {
    // Its place in the target, with Y either way up.
    pixel: vec2f,
    front: bool,
    // How far the solid scene is along -Z there, or 1e30 if that is not known.
    scene_distance: f32,
}

struct Shaded {
    // What to write, for the blend that the layer's state gives.
    color: vec4f,
    // What the colour was multiplied by, for an engine that must map tones or encode each fragment.
    cover: f32,
    discarded: bool,
}

// Solves the projection for the distance. The divisor is made positive, so that it can be kept from reaching zero at
// an infinite far plane.
fn distance_from_depth(view: View, depth: f32) -> f32 {
    let scale = view.clip_from_view[2].zw;
    let offset = view.clip_from_view[3].zw;
    let side = sign(scale.y * 0.5 - scale.x);
    return (offset.y * depth - offset.x) * side / max((scale.y * depth - scale.x) * side, 1e-20);
}

fn is_strip() -> bool {
    return SHAPE == SHAPE_STRIP || SHAPE == SHAPE_FLAT_STRIP;
}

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

// The direction toward a texture's right and top that its red and green hold, each from -1 to 1.
fn direction_in(texel: vec4f) -> vec2f {
    return (texel.rg * 255.0 - 128.0) / 127.0;
}

fn texel_at(shading: Shading, in: Varyings, uv: vec2f) -> vec4f {
    let own_scroll = max(vec2f(shading.particle_scroll, -shading.particle_scroll), vec2f(0.0)) * in.particle.w;
    var place = uv * shading.tiling + shading.texture_offset + own_scroll;
    if WARPED {
        let warp = sample_warp(uv * shading.warp_tiling + shading.warp_offset + in.particle.yz, 0u, 1u);
        // V runs downwards, and the picture moves against its coordinates.
        place += direction_in(warp) * vec2f(-1.0, 1.0) * (warp.a * shading.warp_strength);
    }
    let frames = select(1u, u32(shading.frames), FLIPBOOK);
    let frame = min(u32(in.particle.x), frames - 1u);
    var texel = sample_texture(place, select(0u, frame, FLIPBOOK), frames);
    if BLEND_FRAMES {
        let next = select(frame + 1u, u32(shading.frame_after_last), frame + 1u == frames);
        texel = mix(texel, sample_texture(place, next, frames), fract(in.particle.x));
    }
    return texel;
}

// A premultiplied texture can glow where it covers nothing.
fn presence(texel: vec4f) -> f32 {
    return max(texel.a, peak(texel.rgb));
}

fn gradient_mapped(texel: vec4f, between: f32) -> vec4f {
    let amount = presence(texel);
    let brightness = srgb_from_linear(vec3f(dot(texel.rgb, LUMINANCE) / max(amount, 1e-6))).r;
    let color = ramp(GRADIENT_MAPPED_ROW, brightness * amount, between);
    return vec4f(color.rgb * amount, texel.a) * color.a;
}

// What the mask and erosion leave of a texel whose alpha is `texture_alpha`.
fn uncovered(shading: Shading, in: Varyings, uv: vec2f, texture_alpha: f32) -> f32 {
    var share = 1.0;
    if MASKED {
        let texel = sample_mask(uv * shading.mask_tiling + shading.mask_offset + in.particle.yz, 0u, 1u);
        share = mix(1.0, texel.r * texel.a, shading.mask_strength);
    }
    if ERODED {
        share *= saturate((texture_alpha * share - in.position.w) / max(shading.erosion_softness, 1e-4));
    }
    return share;
}

// What a line's edge, the scene and the camera leave.
fn unfaded(view: View, shading: Shading, in: Varyings, fragment: Fragment) -> f32 {
    var share = 1.0;
    if SHAPE == SHAPE_LINE {
        share = saturate(0.5 * view.pixel_scale + 0.5 - abs(in.uv.y / in.uv.z));
    }
    if SOFT {
        share *= saturate(min(fragment.scene_distance + in.position.z, 1e20) / max(shading.soft_distance, 1e-12));
    }
    if NEAR_FADE {
        let range = mix(-in.position.z, length(in.position.xyz), view.perspective);
        share *= select(1.0, saturate(range / max(shading.near_fade, 1e-12)), shading.near_fade > 0.0);
    }
    return share;
}

fn scene_light(view: View, shading: Shading, normal: vec3f) -> vec3f {
    // The light wraps past the terminator, as it does in smoke.
    let diffuse = saturate((dot(unit_or(normal, BACK), view.light_direction) + 0.5) / 1.5);
    return mix(vec3f(1.0), view.ambient + view.light_color * diffuse, shading.lighting);
}

// The scene, moved by up to `pixels`.
fn shifted_scene(fragment: Fragment, uv: vec2f, texel: vec4f, pixels: f32) -> vec3f {
    let right = unit_or(vec3f(dpdx(uv.x), dpdy(uv.x), 0.0), RIGHT).xy;
    let down = unit_or(vec3f(dpdx(uv.y), dpdy(uv.y), 0.0), UP).xy;
    let direction = direction_in(texel);
    return scene_color(fragment.pixel - (right * direction.x - down * direction.y) * pixels);
}

// How bright the clear parts of a texture are when alpha is off. A quad's outline tells it from those behind it.
fn clear_shade(uv: vec2f) -> f32 {
    let inset = (0.5 - abs(uv - 0.5)) / max(fwidth(uv), vec2f(1e-9));
    return mix(0.6, 0.15, select(1.0, saturate(min(inset.x, inset.y) - 0.5), SHAPE < SHAPE_STRIP));
}

fn shade_fragment(view: View, in: Varyings, fragment: Fragment) -> Shaded {
    let shading = load_shading();
    let tint = particle_color(in);
    var uv = in.uv.xy;
    if is_strip() {
        uv.y = 0.5 + uv.y / in.uv.z;
    }
    var texel = texel_at(shading, in, uv);
    let texture_alpha = select(presence(texel), texel.a, DISTORTS);
    let share = uncovered(shading, in, uv, texture_alpha) * unfaded(view, shading, in, fragment) * tint.a;

    var out: Shaded;
    out.cover = 1.0;
    if OUTPUT == OUTPUT_WIRE {
        out.color = WIRE_COLOR;
    } else if OUTPUT == OUTPUT_COUNT {
        out.color = vec4f(1.0, 0.0, 0.0, 0.0);
    } else if DISTORTS {
        let strength = texel.a * share;
        let pixels = strength * shading.distortion * pixels_per_metre(view, -in.position.z);
        // A faint edge gives way to the particles under it.
        out.cover = saturate(strength * 8.0);
        out.color = vec4f(shifted_scene(fragment, uv, texel, pixels), 1.0) * out.cover;
    } else {
        if GRADIENT_MAPPED {
            texel = gradient_mapped(texel, in.particle.w);
        }
        var light = texel.rgb * tint.rgb * shading.intensity;
        if LIT {
            light *= scene_light(view, shading,
                select(-in.normal.xyz, in.normal.xyz, fragment.front || SHAPE != SHAPE_MESH));
        }
        let color = vec4f(min(light, vec3f(BRIGHTEST)), texel.a) * share;
        if OUTPUT == OUTPUT_OPAQUE {
            out.color = vec4f(tint.rgb * (texel.rgb + (1.0 - texel.a) * clear_shade(uv)), 1.0);
        } else {
            out.discarded = SOLID && color.a < 0.004;
            if MULTIPLIES {
                let passed = color.rgb + (1.0 - color.a);
                out.color = vec4f(passed, saturate(1.0 - dot(passed, LUMINANCE)));
            } else {
                out.color = vec4f(color.rgb, select(color.a, 0.0, ADDITIVE));
                out.cover = presence(texel) * share;
            }
        }
    }
    return out;
}
