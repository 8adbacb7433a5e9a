// The nodes of a material graph that only the fragment stage has. The graph's own `painted` follows them.

fn node_pixel_width(value: vec4f) -> vec4f { return fwidth(value); }
fn node_polar(uv: vec2f) -> vec4f { return polar(uv).xyyy; }

// The material's own sheet, read as far from its usual place as `uv` is from the surface's coordinates.
fn sheet_moved_to(shading: Shading, in: Varyings, bend: vec2f, uv: vec2f) -> Sheet {
    return layered_sheet(shading, in, bend + (uv - surface_uv(in)) * shading.tiling);
}

fn node_main_texture(shading: Shading, in: Varyings, bend: vec2f, uv: vec2f) -> vec4f {
    let surface = surface_of(main_texel(sheet_moved_to(shading, in, bend, uv)), uv);
    return vec4f(surface.color, surface.alpha);
}

fn sheet_places(shading: Shading, in: Varyings, bend: vec2f, uv: vec2f) -> vec4f {
    let sheet = sheet_moved_to(shading, in, bend, uv);
    return vec4f(sheet.place, sheet.next_place);
}

fn between_frames(sheet: Sheet, first: vec4f, second: vec4f) -> vec4f {
    return select(first, mix(first, second, sheet.between), BLEND_FRAMES || FLOWS);
}

fn node_output(
    shading: Shading, in: Varyings, sheet: Sheet, color: vec3f, alpha: f32, emission: vec3f, distortion: vec2f, tinted: f32
) -> Surface {
    let tint = mix(vec4f(1.0), particle_color(in), tinted);
    // A premultiplied texture still says where it glows rather than covers.
    var surface = surface_of(main_texel(sheet), texture_uv(in));
    surface.texture_alpha = select(saturate(finite(alpha)), surface.alpha, PREMULTIPLIED);
    surface.color = max(finite_vector(color), vec3f(0.0)) * tint.rgb;
    surface.alpha = saturate(finite(alpha)) * tint.a;
    surface.emission = max(finite_vector(emission), vec3f(0.0));
    surface.shift = finite_vector(distortion.xyy).xy * shading.distortion;
    return surface;
}
