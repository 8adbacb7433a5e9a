// Where a material that has extra rows reads its main texture.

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
