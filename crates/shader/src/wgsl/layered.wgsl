// The surface of a material that has extra rows, which blocks.rs lays out. It takes the place of plain.wgsl.

// Moves a fragment of a decal's box to the scene behind it or, where that is not known, to the decal's own plane.
fn projected(view: View, boxed: Varyings, fragment: Fragment) -> Varyings {
    let numbers = shading_row(DECAL_ROW);
    let depth = -boxed.position.z;
    let to_scene = (min(fragment.scene_distance, 1e9) - depth) / mix(1.0, depth, view.perspective);
    let to_plane = -boxed.uv.z / select(boxed.normal.z, -1e-9, abs(boxed.normal.z) < 1e-9);
    let steps = select(to_plane, to_scene, fragment.scene_distance < 1e30);
    let own = boxed.uv.xyz + boxed.normal.xyz * steps;
    let position = boxed.position.xyz + mix(-BACK, boxed.position.xyz, view.perspective) * steps;

    let across = dpdx(position);
    let down = dpdy(position);
    let area = cross(across, down);
    let normal = unit_or(area, BACK);
    // How fast the surface climbs through the box is the sine of its lean.
    let climb = (cross(down, normal) * dpdx(own.z) + cross(normal, across) * dpdy(own.z)) * numbers.x;
    let cosine = sqrt(saturate(1.0 - dot(climb, climb) / max(dot(area, area), 1e-30)));
    let inside = step(max(abs(own.x), abs(own.y)), 0.5) * saturate(2.0 - 2.0 * abs(own.z));

    var out = boxed;
    out.uv = vec4f(0.5 + own.x, 0.5 - own.y, 1.0, boxed.uv.w);
    if CROPPED {
        out.extra = vec4f(out.uv.xy * boxed.particle.yz + boxed.extra.xy, boxed.extra.zw);
        out.particle = vec4f(boxed.particle.x, random_offset(u32(boxed.particle.w * 65535.0 + 0.5)), boxed.particle.w);
    }
    out.position = vec4f(position, boxed.position.w);
    out.normal = vec4f(normal * sign(dot(normal, toward_camera(view, position))), boxed.normal.w);
    out.color.a *= inside * saturate((cosine - numbers.y) / clamp(1.0 - numbers.y, 1e-3, 0.1));
    return out;
}

fn layered_sheet(shading: Shading, in: Varyings, bend: vec2f) -> Sheet {
    let own = vec2f(driven(in, TARGET_TEXTURE_U, 0.0), driven(in, TARGET_TEXTURE_V, 0.0));
    var sheet = sheet_at(shading, in, texture_place(shading, in) + shading_row(OPTIONS_ROW).xy + own + bend);
    let place = select(sheet.place, mirrored(sheet.place), MIRRORED);
    let strength = shading_row(OPTIONS_ROW + 2u).z;
    if FLOWS && BLEND_FRAMES {
        sheet.place += bend_in(sample_flow(place, sheet.frame, sheet.frames)) * (strength * sheet.between);
        sheet.next_place += bend_in(sample_flow(place, sheet.next_frame, sheet.frames)) * (strength * (sheet.between - 1.0));
    } else if FLOWS {
        let numbers = shading_row(OPTIONS_ROW + 3u);
        let flow = bend_in(sample_flow(surface_uv(in) * numbers.xy, 0u, 1u)) * (strength * driven(in, TARGET_FLOW, 1.0));
        // Each copy is hidden as it jumps back.
        sheet.place += flow * (numbers.z - 0.5);
        sheet.next_place += flow * (fract(numbers.z + 0.5) - 0.5);
        sheet.between = abs(2.0 * numbers.z - 1.0);
    }
    if MIRRORED {
        sheet.place = mirrored(sheet.place);
        sheet.next_place = mirrored(sheet.next_place);
    }
    return sheet;
}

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

fn with_fresnel(view: View, in: Varyings, fragment: Fragment, under: Surface, normal: vec3f) -> Surface {
    // The power, the intensity, the contact distance, and 1 if the power is the inner colour's.
    let numbers = shading_row(FRESNEL_ROW + 2u);
    let facing = saturate(abs(dot(normal, toward_camera(view, in.position.xyz))));
    let raised = pow(max(mix(1.0 - facing, facing, numbers.w), 1e-9), numbers.x);
    var rim = mix(raised, 1.0 - raised, numbers.w);
    if READS_SCENE_DEPTH && !DECAL {
        let gap = abs(min(fragment.scene_distance, 1e20) + in.position.z);
        rim = max(rim, saturate((numbers.z - gap) / max(numbers.z, 1e-9)));
    }
    let color = mix(shading_row(FRESNEL_ROW), shading_row(FRESNEL_ROW + 1u), rim);
    let light = color.rgb * (numbers.y * max(driven(in, TARGET_FRESNEL, 1.0), 0.0));
    var surface = under;
    surface.alpha *= color.a;
    if FRESNEL_COMBINE == FRESNEL_ADD {
        surface.emission += light;
    } else if FRESNEL_COMBINE == FRESNEL_SUBTRACT {
        surface.color = max(under.color - light, vec3f(0.0));
    } else {
        surface.color *= light;
    }
    return surface;
}

fn surface_at(view: View, shared_shading: Shading, given: Varyings, fragment: Fragment) -> Surface {
    var in = given;
    if DECAL {
        in = projected(view, given, fragment);
    }
    in.position.w += driven(in, TARGET_EROSION, 0.0);
    var shading = shared_shading;
    shading.warp_strength *= driven(in, TARGET_WARP, 1.0);
    shading.mask_strength = saturate(shading.mask_strength * driven(in, TARGET_MASK, 1.0));
    shading.distortion *= driven(in, TARGET_DISTORTION, 1.0);

    let bend = warp_at(shading, in);
    let sheet = layered_sheet(shading, in, bend);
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
    if NEEDS_NORMAL {
        let receiver = receiver_at(view, in, fragment, sheet);
        if FRESNEL {
            surface = with_fresnel(view, in, fragment, surface, receiver.normal);
        }
        if LIT {
            let share = saturate(shading.lighting * driven(in, TARGET_LIGHTING, 1.0));
            surface.received = mix(vec3f(1.0), received(view, receiver, in.position.xyz), share);
        }
    }
    let intensity = max(driven(in, TARGET_INTENSITY, 1.0), 0.0);
    surface.received *= intensity;
    surface.emission *= intensity;
    surface.additive = saturate(shading_row(OPTIONS_ROW).z + driven(in, TARGET_ADDITIVE, 0.0));
    surface.cutoff = shading_row(OPTIONS_ROW).w + driven(in, TARGET_CUTOFF, 0.0);
    return surface;
}
