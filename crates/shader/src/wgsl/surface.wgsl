// What plain and layered materials are both made of. Textures hold colour that is multiplied by alpha.

struct Fragment {
    // Its place in the target, with Y either way up.
    pixel: vec2f,
    front: bool,
    // How far the solid scene is along -Z there, or 1e30 if that is not known.
    scene_distance: f32,
}

// A material at one fragment, before its intensity, its fades and its blend.
struct Surface {
    // Straight, in linear light.
    color: vec3f,
    alpha: f32,
    // The share of `alpha` that hides what is behind it. It is 1 unless a premultiplied texture glows.
    covers: f32,
    // What `alpha` was before anything but the textures had multiplied it.
    texture_alpha: f32,
    // Multiplies `color`, and then `emission` is added.
    received: vec3f,
    emission: vec3f,
    // How far a distortion moves the scene toward the right and the top of `uv`, in metres, before alpha.
    shift: vec2f,
    uv: vec2f,
    cutoff: f32,
    additive: f32,
}

// Where the main texture is read, and with it any that is laid out alike. Two readings are mixed by `between`.
struct Sheet {
    place: vec2f,
    next_place: vec2f,
    frame: u32,
    next_frame: u32,
    frames: u32,
    between: f32,
}

// The direction toward a texture's right and top that its red and green hold, each from -1 to 1.
fn direction_in(texel: vec4f) -> vec2f {
    return (texel.rg * 255.0 - 128.0) / 127.0;
}

// What to add to coordinates to move a picture that way. V runs downwards, and a picture moves against them.
fn bend_in(texel: vec4f) -> vec2f {
    return direction_in(texel) * vec2f(-1.0, 1.0) * texel.a;
}

fn warp_at(shading: Shading, in: Varyings) -> vec2f {
    var bend = vec2f(0.0);
    if WARPED {
        let place = surface_uv(in) * shading.warp_tiling + shading.warp_offset + in.particle.yz;
        bend = bend_in(sample_warp(place, 0u, 1u)) * shading.warp_strength;
    }
    return bend;
}

fn texture_place(shading: Shading, in: Varyings) -> vec2f {
    let own_scroll = max(vec2f(shading.particle_scroll, -shading.particle_scroll), vec2f(0.0)) * in.particle.w;
    return texture_uv(in) * shading.tiling + shading.texture_offset + own_scroll;
}

fn sheet_at(shading: Shading, in: Varyings, place: vec2f) -> Sheet {
    var sheet: Sheet;
    sheet.place = place;
    sheet.next_place = place;
    sheet.frames = select(1u, u32(shading.frames), FLIPBOOK);
    sheet.frame = min(u32(in.particle.x), sheet.frames - 1u);
    sheet.next_frame = sheet.frame;
    if BLEND_FRAMES {
        sheet.next_frame = next_frame(shading, in);
        sheet.between = fract(in.particle.x);
    }
    return sheet;
}

fn main_texel(sheet: Sheet) -> vec4f {
    var texel = sample_texture(sheet.place, sheet.frame, sheet.frames);
    if BLEND_FRAMES || FLOWS {
        texel = mix(texel, sample_texture(sheet.next_place, sheet.next_frame, sheet.frames), sheet.between);
    }
    return texel;
}

fn surface_of(texel: vec4f, uv: vec2f) -> Surface {
    var surface: Surface;
    // A premultiplied texture can glow where it covers nothing.
    surface.alpha = select(max(texel.a, peak(texel.rgb)), texel.a, DISTORTS);
    surface.color = texel.rgb / select(max(surface.alpha, 1e-9), 1.0, DISTORTS);
    surface.covers = select(1.0, texel.a / max(surface.alpha, 1e-9), PREMULTIPLIED && surface.alpha > 0.0);
    surface.received = vec3f(1.0);
    surface.uv = uv;
    return surface;
}

// Ends the steps that act on the textures alone. `alpha` is then theirs, and a distortion knows its direction.
fn gradient_mapped(shading: Shading, in: Varyings, textures: Surface) -> Surface {
    var surface = textures;
    surface.shift = direction_in(vec4f(surface.color, 1.0)) * shading.distortion;
    if GRADIENT_MAPPED && !DISTORTS {
        let brightness = srgb_from_linear(vec3f(dot(surface.color, LUMINANCE))).r;
        let color = ramp(GRADIENT_MAPPED_ROW, brightness * surface.alpha, in.particle.w);
        surface.color = color.rgb;
        surface.alpha *= color.a;
    }
    surface.texture_alpha = surface.alpha;
    return surface;
}

// What the mask and erosion leave of a texel with this alpha.
fn uncovered(shading: Shading, in: Varyings, alpha: f32) -> f32 {
    var share = 1.0;
    if MASKED {
        let texel = sample_mask(surface_uv(in) * shading.mask_tiling + shading.mask_offset + in.particle.yz, 0u, 1u);
        share = mix(1.0, texel.r * texel.a, shading.mask_strength);
    }
    if ERODED {
        share *= saturate((alpha * share - in.position.w) / max(shading.erosion_softness, 1e-4));
    }
    return share;
}

fn facing_normal(in: Varyings, fragment: Fragment) -> vec3f {
    return unit_or(select(-in.normal.xyz, in.normal.xyz, fragment.front || SHAPE != SHAPE_MESH), BACK);
}

// With `wrap`, light reaches past the terminator, as it does in smoke.
fn diffuse(normal: vec3f, toward_light: vec3f, wrap: f32) -> f32 {
    return saturate((dot(normal, toward_light) + wrap) / (1.0 + wrap));
}
