// A layered material's colour, alpha and emission. A graph has a `painted` of its own in place of this file.
//
// crates/assets turns these steps into nodes, so a change here needs one there.

fn dissolved(in: Varyings, whole: Surface, value: f32) -> Surface {
    let edge_color = shading_row(DISSOLVE_ROW + 3u);
    // The softness, and the edge's width, softness and intensity.
    let numbers = max(shading_row(DISSOLVE_ROW + 4u), vec4f(1e-4, 0.0, 1e-4, 0.0));
    let over_life = ramp(DISSOLVES_ROW, particle_life(in), particle_random(in)).r;
    let amount = over_life + shading_row(DISSOLVE_ROW + 1u).w + driven(in, TARGET_DISSOLVE, 0.0);
    // At 0 even the edge has not reached the lowest value, and at 1 the highest is gone.
    let left = value - amount + (1.0 - amount) * (numbers.x + numbers.y);
    let edge = saturate((numbers.x + numbers.y - left) / max(numbers.y * numbers.z, 1e-6)) * edge_color.a * sign(numbers.y);
    var surface = whole;
    surface.alpha *= saturate(left / numbers.x);
    surface.color *= 1.0 - edge;
    surface.emission = mix(whole.emission, edge_color.rgb * (numbers.w * max(driven(in, TARGET_EDGE, 1.0), 0.0)), edge);
    return surface;
}

fn painted(view: View, shading: Shading, in: Varyings, fragment: Fragment, sheet: Sheet, bend: vec2f) -> Surface {
    var first: Layer;
    first.mask = 1.0;
    let sheet1 = lookup(view, in, sheet, LAYER1, LAYER1_TARGETS, LAYER1_ROW, bend, first.shift);
    let layer1 = layer_of(in, first, layer1_texel(sheet1), LAYER1, LAYER1_TARGETS, LAYER1_ROW);
    let sheet2 = lookup(view, in, sheet, LAYER2, LAYER2_TARGETS, LAYER2_ROW, bend, layer1.shift);
    let layer2 = layer_of(in, layer1, layer2_texel(sheet2), LAYER2, LAYER2_TARGETS, LAYER2_ROW);
    let sheet3 = lookup(view, in, sheet, LAYER3, LAYER3_TARGETS, LAYER3_ROW, bend, layer2.shift);
    let layer3 = layer_of(in, layer2, layer3_texel(sheet3), LAYER3, LAYER3_TARGETS, LAYER3_ROW);
    let sheet4 = lookup(view, in, sheet, LAYER4, LAYER4_TARGETS, LAYER4_ROW, bend, layer3.shift);
    let layer4 = layer_of(in, layer3, layer4_texel(sheet4), LAYER4, LAYER4_TARGETS, LAYER4_ROW);

    var surface = surface_of(main_texel(sheet), texture_uv(in));
    let base = shading_row(OPTIONS_ROW + 1u);
    surface.color *= select(base.rgb, vec3f(1.0), DISTORTS);
    surface = combined(combined(surface, layer1, LAYER1, true), layer2, LAYER2, true);
    surface = combined(combined(surface, layer3, LAYER3, true), layer4, LAYER4, true);
    let left = uncovered(shading, in, surface.alpha);
    var tint = particle_color(in);
    if CORNER_COLORS {
        let uv = saturate(surface_uv(in));
        let top = mix(shading_row(CORNER_COLORS_ROW), shading_row(CORNER_COLORS_ROW + 1u), uv.x);
        tint *= mix(top, mix(shading_row(CORNER_COLORS_ROW + 2u), shading_row(CORNER_COLORS_ROW + 3u), uv.x), uv.y);
    }
    surface = gradient_mapped(shading, in, surface);
    surface.color = colored(surface.color, tint.rgb);
    surface = combined(combined(surface, layer1, LAYER1, false), layer2, LAYER2, false);
    surface = combined(combined(surface, layer3, LAYER3, false), layer4, LAYER4, false);
    surface.alpha *= left * tint.a * base.a;

    if DISSOLVES {
        let texel = dissolve_texel(lookup(view, in, sheet, DISSOLVE, 0u, DISSOLVE_ROW, bend, vec2f(0.0)));
        surface = dissolved(in, surface, select(surface.alpha, channel_of(texel, DISSOLVE), DISSOLVE_TEXTURED));
    }
    return surface;
}
