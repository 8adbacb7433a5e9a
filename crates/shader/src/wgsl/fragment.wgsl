// Fades a surface, and gives what its blend must write.

const WIRE_COLOR = vec4f(0.1, 0.45, 1.0, 1.0);
// The largest number that a 16-bit float holds.
const BRIGHTEST = 65504.0;

struct Shaded {
    // What to write, for the blend that the layer's state gives. It is multiplied by alpha.
    color: vec4f,
    // The same for a target that blends sRGB values as they are. `scene_color` must then give those too.
    encoded: vec4f,
    // What `color` was multiplied by, for an engine that must map tones in each fragment.
    cover: f32,
    discarded: bool,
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

// The scene, moved by these pixels toward the right and the top of `uv`.
fn shifted_scene(fragment: Fragment, uv: vec2f, pixels: vec2f) -> vec3f {
    let right = unit_or(vec3f(dpdx(uv.x), dpdy(uv.x), 0.0), RIGHT).xy;
    let down = unit_or(vec3f(dpdx(uv.y), dpdy(uv.y), 0.0), UP).xy;
    return scene_color(fragment.pixel - right * pixels.x + down * pixels.y);
}

// How bright the clear parts of a texture are when alpha is off. A quad's outline tells it from those behind it.
fn clear_shade(uv: vec2f) -> f32 {
    let inset = (0.5 - abs(uv - 0.5)) / max(fwidth(uv), vec2f(1e-9));
    return mix(0.6, 0.15, select(1.0, saturate(min(inset.x, inset.y) - 0.5), SHAPE < SHAPE_STRIP));
}

// `hides` is the alpha that covers what is behind. Where a blend has none, it is the nearest that a picture with
// a transparent background can hold.
fn blended(light: vec3f, hides: f32) -> vec4f {
    var color = vec4f(light, select(hides, 0.0, ADDITIVE));
    if MULTIPLIES {
        let passed = light + (1.0 - hides);
        color = vec4f(passed, saturate(1.0 - dot(passed, LUMINANCE)));
    } else if SUBTRACTS {
        color.a = saturate(dot(light, LUMINANCE));
    } else if SCREENS {
        color = saturate(vec4f(light, min(light.r, min(light.g, light.b))));
    }
    return color;
}

fn shade_fragment(view: View, in: Varyings, fragment: Fragment) -> Shaded {
    let shading = load_shading();
    let surface = surface_at(view, shading, in, fragment);
    // Multisampling can read a little outside a triangle.
    let faded = saturate(surface.alpha) * unfaded(view, shading, in, fragment);

    var out: Shaded;
    out.cover = 1.0;
    if OUTPUT == OUTPUT_WIRE {
        out.color = WIRE_COLOR;
    } else if OUTPUT == OUTPUT_COUNT {
        out.color = vec4f(1.0, 0.0, 0.0, 0.0);
    } else if OUTPUT == OUTPUT_OPAQUE {
        let clear = (1.0 - surface.texture_alpha * surface.covers) * clear_shade(surface_uv(in));
        out.color = vec4f(surface.color * surface.texture_alpha + particle_color(in).rgb * clear, 1.0);
    } else {
        out.discarded = (CUT_OFF && surface.alpha < surface.cutoff) || (SOLID && !OPAQUE && faded * surface.covers < 0.004);
        if DISTORTS {
            let pixels = surface.shift * (faded * pixels_per_metre(view, -in.position.z));
            // A faint edge gives way to the particles under it.
            out.cover = saturate(faded * 8.0);
            out.color = vec4f(shifted_scene(fragment, surface.uv, pixels), 1.0) * out.cover;
            out.encoded = out.color;
        } else {
            let lit = (surface.color * surface.received + surface.emission) * shading.intensity;
            let light = clamp(lit, vec3f(0.0), vec3f(BRIGHTEST));
            let alpha = select(faded, 1.0, OPAQUE);
            let hides = alpha * surface.covers * select(1.0 - surface.additive, 1.0, MULTIPLIES || OPAQUE);
            // A premultiplied texture's bytes already hold its alpha, and such a target takes them as they are.
            let held = select(1.0, max(surface.texture_alpha, 1e-6), PREMULTIPLIED);
            out.color = blended(light * alpha, hides);
            out.encoded = blended(srgb_from_linear(light * held) * (alpha / held), hides);
            out.cover = select(alpha, 1.0, MULTIPLIES);
        }
    }
    if OUTPUT != OUTPUT_SHADED {
        out.encoded = vec4f(srgb_from_linear(out.color.rgb), out.color.a);
    }
    if SHAPE != SHAPE_MESH && FACES >= FACES_FRONT && fragment.front != (FACES == FACES_FRONT) {
        out.discarded = true;
    }
    return out;
}
