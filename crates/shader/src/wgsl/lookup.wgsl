// Where a layer's or a dissolve's texture is read, and what is taken from it. blocks.rs packs its `code` and its rows.

fn bits(code: u32, first: u32) -> u32 {
    return (code >> first) & 15u;
}

fn has(code: u32, flag: u32) -> bool {
    return (code & flag) != 0u;
}

fn polar(uv: vec2f) -> vec2f {
    let outward = uv * 2.0 - 1.0;
    let turn = atan2(outward.x, 1e-9 - outward.y) / 6.283185307;
    // Each of the two forms jumps somewhere, which would choose the smallest mipmap there.
    return vec2f(select(fract(turn), turn, fwidth(fract(turn)) > fwidth(turn) + 0.25), length(outward));
}

// `bend` is the material's warp, and `shift` that of the layers before this one.
fn lookup(view: View, in: Varyings, main_sheet: Sheet, code: u32, slots: u32, row: u32, bend: vec2f, shift: vec2f) -> Sheet {
    let mapping = bits(code, MAPPING_BIT);
    var sheet = main_sheet;
    if mapping != MAPPING_TEXTURE {
        let tiling = shading_row(row);
        let placing = shading_row(row + 1u);
        var place = surface_uv(in);
        if mapping == MAPPING_SCREEN {
            place = on_screen(view, in.position.xyz);
        }
        let angle = (placing.z + driven_by(in, slots, TARGET_LAYER_ROTATION & 7u, 0.0)) * 0.01745329252;
        let outward = (place - 0.5) * driven_by(in, slots, TARGET_LAYER_TILING & 7u, 1.0);
        place = 0.5 + outward * cos(angle) + vec2f(-outward.y, outward.x) * sin(angle);
        if mapping == MAPPING_POLAR {
            place = polar(place);
        }
        if mapping == MAPPING_DISTANCE {
            let sphere = shading_row(row + 2u);
            let center = (view.view_from_world * vec4f(sphere.xyz, 1.0)).xyz;
            let radius = sphere.w * driven_by(in, slots, TARGET_LAYER_RADIUS & 7u, 1.0);
            place = vec2f(distance(in.position.xyz, center) / max(radius, 1e-6), 0.5);
        }
        place = place * tiling.xy + tiling.zw + placing.xy + shift;
        place += vec2f(driven_by(in, slots, TARGET_LAYER_U & 7u, 0.0), driven_by(in, slots, TARGET_LAYER_V & 7u, 0.0));
        place += select(vec2f(0.0), in.particle.yz, has(code, RANDOM_OFFSET)) + select(vec2f(0.0), bend, has(code, BENT));
        sheet.place = select(place, mirrored(place), has(code, MIRRORS));
        sheet.frame = 0u;
        sheet.frames = 1u;
    }
    return sheet;
}

fn channel_of(texel: vec4f, code: u32) -> f32 {
    let channel = bits(code, CHANNEL_BIT);
    let chosen = select(vec4f(0.0), vec4f(1.0), vec4u(channel) == vec4u(CHANNEL_RED) + vec4u(0u, 1u, 2u, 3u));
    return select(dot(texel, chosen), dot(texel.rgb, LUMINANCE) * texel.a, channel < CHANNEL_RED);
}

fn reads_twice(code: u32) -> bool {
    return (BLEND_FRAMES || FLOWS) && bits(code, MAPPING_BIT) == MAPPING_TEXTURE;
}

fn layer1_texel(sheet: Sheet) -> vec4f {
    var texel = sample_layer1(sheet.place, sheet.frame, sheet.frames);
    if reads_twice(LAYER1) {
        texel = mix(texel, sample_layer1(sheet.next_place, sheet.next_frame, sheet.frames), sheet.between);
    }
    return texel;
}

fn layer2_texel(sheet: Sheet) -> vec4f {
    var texel = sample_layer2(sheet.place, sheet.frame, sheet.frames);
    if reads_twice(LAYER2) {
        texel = mix(texel, sample_layer2(sheet.next_place, sheet.next_frame, sheet.frames), sheet.between);
    }
    return texel;
}

fn layer3_texel(sheet: Sheet) -> vec4f {
    var texel = sample_layer3(sheet.place, sheet.frame, sheet.frames);
    if reads_twice(LAYER3) {
        texel = mix(texel, sample_layer3(sheet.next_place, sheet.next_frame, sheet.frames), sheet.between);
    }
    return texel;
}

fn layer4_texel(sheet: Sheet) -> vec4f {
    var texel = sample_layer4(sheet.place, sheet.frame, sheet.frames);
    if reads_twice(LAYER4) {
        texel = mix(texel, sample_layer4(sheet.next_place, sheet.next_frame, sheet.frames), sheet.between);
    }
    return texel;
}

fn dissolve_texel(sheet: Sheet) -> vec4f {
    var texel = sample_dissolve(sheet.place, sheet.frame, sheet.frames);
    if reads_twice(DISSOLVE) {
        texel = mix(texel, sample_dissolve(sheet.next_place, sheet.next_frame, sheet.frames), sheet.between);
    }
    return texel;
}

fn light_map_texel(sheet: Sheet) -> vec4f {
    var texel = sample_light_map(sheet.place, sheet.frame, sheet.frames);
    if BLEND_FRAMES || FLOWS {
        texel = mix(texel, sample_light_map(sheet.next_place, sheet.next_frame, sheet.frames), sheet.between);
    }
    return texel;
}

fn negative_map_texel(sheet: Sheet) -> vec4f {
    var texel = sample_negative_map(sheet.place, sheet.frame, sheet.frames);
    if BLEND_FRAMES || FLOWS {
        texel = mix(texel, sample_negative_map(sheet.next_place, sheet.next_frame, sheet.frames), sheet.between);
    }
    return texel;
}
