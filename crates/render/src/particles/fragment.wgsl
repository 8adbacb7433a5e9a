// Shades a fragment. Textures hold colour that is multiplied by alpha, and so does the result.

const WIRE_COLOR = vec4f(0.1, 0.45, 1.0, 1.0);
// The largest number that a 16-bit float holds.
const BRIGHTEST = 65504.0;

fn sample_frame(uv: vec2f, number: u32) -> vec4f {
    return textureSample(sheet, sheet_sampler, uv, number * call.stored_frames / call.frames);
}

fn sample_sheet(uv: vec2f, place: f32) -> vec4f {
    var texel = vec4f(1.0);
    if FLIPBOOK {
        let number = min(u32(place), call.frames - 1u);
        texel = sample_frame(uv, number);
        if BLEND_FRAMES {
            let next = select(number + 1u, call.frame_after_last, number + 1u == call.frames);
            texel = mix(texel, sample_frame(uv, next), fract(place));
        }
    } else if TEXTURED {
        texel = textureSample(sheet, sheet_sampler, uv, 0);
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
    let color = ramp(0.0, brightness * amount, between);
    return vec4f(color.rgb * amount, texel.a) * color.a;
}

// What the mask, erosion, the scene and the camera leave of the particle's alpha.
fn visibility(in: Varyings, uv: vec2f, texture_alpha: f32) -> f32 {
    var share = 1.0;
    if SHAPE == SHAPE_LINE {
        share = saturate(0.5 * frame.pixel_scale + 0.5 - abs(in.uv.y / in.uv.z));
    }
    if MASKED {
        let texel = textureSample(mask, mask_sampler, uv * call.mask_transform.xy + call.mask_transform.zw + in.own.yz, 0);
        share = mix(1.0, texel.r * texel.a, call.mask_strength);
    }
    if ERODED {
        share *= saturate((texture_alpha * share - in.depth_and_erosion.y) / max(call.erosion_softness, 1e-4));
    }
    let depth = in.depth_and_erosion.x;
    if SOFT {
        let stored = textureLoad(scene_depth, vec2i(in.clip.xy), 0).r;
        let fraction = frame.depth_decode.xy * stored + frame.depth_decode.zw;
        share *= saturate((fraction.x / max(fraction.y, 1e-20) - depth) / max(call.soft_distance, 1e-12));
    }
    if NEAR_FADE {
        share *= select(1.0, saturate(depth / max(call.near_fade, 1e-12)), call.near_fade > 0.0);
    }
    return share * in.color.a;
}

fn scene_light(normal: vec3f) -> vec3f {
    // The light wraps past the terminator, as it does in smoke.
    let diffuse = saturate((dot(unit_or(normal, BACK), frame.light_direction.xyz) + 0.5) / 1.5);
    return mix(vec3f(1.0), frame.ambient.rgb + frame.light_color.rgb * diffuse, call.lighting);
}

fn distorted(in: Varyings, uv: vec2f, texel: vec4f, strength: f32) -> vec4f {
    let right = unit_or(vec3f(dpdx(uv.x), dpdy(uv.x), 0.0), RIGHT).xy;
    let down = unit_or(vec3f(dpdx(uv.y), dpdy(uv.y), 0.0), UP).xy;
    let direction = (texel.rg * 255.0 - 128.0) / 127.0;
    let reach = strength * call.distortion * pixels_per_metre(in.depth_and_erosion.x);
    let source = in.clip.xy - (right * direction.x - down * direction.y) * reach;
    let behind = textureSampleLevel(scene_color, smooth_sampler, source / vec2f(textureDimensions(scene_color)), 0.0);
    // A faint edge gives way to the particles under it.
    return vec4f(behind.rgb, 1.0) * saturate(strength * 8.0);
}

// How bright the clear parts of a texture are when alpha is off. A quad's outline tells it from those behind it.
fn clear_shade(uv: vec2f) -> f32 {
    let inset = (0.5 - abs(uv - 0.5)) / max(fwidth(uv), vec2f(1e-9));
    let has_outline = SHAPE != SHAPE_MESH && SHAPE != SHAPE_STRIP && SHAPE != SHAPE_FLAT_STRIP;
    return mix(0.6, 0.15, select(1.0, saturate(min(inset.x, inset.y) - 0.5), has_outline));
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    if OUTPUT == OUTPUT_WIRE {
        return WIRE_COLOR;
    }
    if OUTPUT == OUTPUT_COUNT {
        return vec4f(1.0, 0.0, 0.0, 0.0);
    }

    var uv = in.uv.xy;
    if SHAPE == SHAPE_STRIP || SHAPE == SHAPE_FLAT_STRIP {
        uv.y = 0.5 + uv.y / in.uv.z;
    }
    var texel = sample_sheet(uv * call.texture_transform.xy + call.texture_transform.zw, in.own.x);
    if OUTPUT == OUTPUT_SHIFT {
        return distorted(in, uv, texel, texel.a * visibility(in, uv, texel.a));
    }
    let texture_alpha = presence(texel);
    if GRADIENT_MAPPED {
        texel = gradient_mapped(texel, in.own.w);
    }
    if OUTPUT == OUTPUT_OPAQUE {
        return vec4f(in.color.rgb * (texel.rgb + (1.0 - texel.a) * clear_shade(uv)), 1.0);
    }

    var light = texel.rgb * in.color.rgb * call.intensity;
    if LIT {
        light *= scene_light(select(-in.normal, in.normal, front || SHAPE != SHAPE_MESH));
    }
    let color = vec4f(min(light, vec3f(BRIGHTEST)), texel.a) * visibility(in, uv, texture_alpha);
    if SOLID && color.a < 0.004 {
        discard;
    }
    if OUTPUT == OUTPUT_FILTER {
        let passed = color.rgb + (1.0 - color.a);
        return vec4f(passed, saturate(1.0 - dot(passed, LUMINANCE)));
    }
    return vec4f(color.rgb, color.a * call.coverage);
}
