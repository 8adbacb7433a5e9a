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
    var within_decal = 1.0;
    if DECAL {
        // Its fade is kept apart from the particle's opacity, which a graph need not use.
        in.color.a = 1.0;
        in = projected(view, in, fragment);
        within_decal = in.color.a;
        in.color.a = given.color.a;
    }
    in.position.w += driven(in, TARGET_EROSION, 0.0);
    var shading = shared_shading;
    shading.warp_strength *= driven(in, TARGET_WARP, 1.0);
    shading.mask_strength = saturate(shading.mask_strength * driven(in, TARGET_MASK, 1.0));
    shading.distortion *= driven(in, TARGET_DISTORTION, 1.0);

    let bend = warp_at(shading, in);
    let sheet = layered_sheet(shading, in, bend);
    var surface = painted(view, shading, in, fragment, sheet, bend);
    surface.alpha *= within_decal;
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
