// Trims a quad to a polygon round what its frame shows. outline.rs lays out the tables, and motefx-sim's trim.rs does
// the same on the CPU.

// Four bytes of the last three ramps. Rows 0 and 1 describe the outlines, whose cuts are in rows 2 and 3 and bevels in 4 and 5.
fn outline_bytes(column: u32, row: f32) -> vec4f {
    let place = vec2f((f32(column) + 0.5) / f32(RAMP_WIDTH), 1.0 + (row - 5.5) / f32(RAMP_ROWS));
    return floor(sample_ramps(place) * 255.0 + 0.5);
}

// A row of the outline that holds both of the frames that are blended.
fn outline_row(columns: vec2u, row: f32) -> vec4f {
    var bytes = outline_bytes(columns.x, row);
    if BLEND_FRAMES {
        bytes = min(bytes, outline_bytes(columns.y, row));
    }
    return bytes;
}

// The one of four numbers that is for the corner on these sides.
fn at_corner(numbers: vec4f, is_high: vec2f) -> f32 {
    return mix(mix(numbers.x, numbers.y, is_high.x), mix(numbers.z, numbers.w, is_high.x), is_high.y);
}

// The most 8-bit steps that a pixel can change by, for each of the four levels in this row. sRGB is steepest at black.
fn outline_steps(shading: Shading, row: f32, light: f32, opacity: f32, erosion: f32) -> vec4f {
    let alphas = outline_bytes(1u, row);
    var steps = alphas * opacity * max(outline_bytes(2u, row) * (light * 12.92 / 255.0), vec4f(select(1.0, 0.0, ADDITIVE)));
    if ERODED {
        steps *= saturate(((alphas + 0.25) / 255.0 - erosion) / max(shading.erosion_softness, 1e-4));
    }
    return steps;
}

// Which of a frame's outlines a particle needs. A faint one hides more of its texture's rim, and so does an eroded one.
fn outline_level(view: View, shading: Shading, color: vec4f, erosion: f32, levels: f32, tolerance: f32) -> u32 {
    let received = select(1.0, max(peak(view.ambient + view.light_color), 1.0), LIT);
    // Of the colour modes that have levels, only the first lets the particle dim the texture.
    let light = select(peak(color.rgb), 1.0, COLOR_MODE != 0u) * shading.intensity * received;
    let unseen = step(outline_steps(shading, 0.0, light, color.a, erosion), vec4f(tolerance))
        + step(outline_steps(shading, 1.0, light, color.a, erosion), vec4f(select(tolerance, 0.0, ERODED)));
    return u32(select(max(min(dot(unseen, vec4f(1.0)), levels - 1.0), 0.0), 0.0, LIGHTS > 0u));
}

// The most that the quad's U changes over a pixel along X and Y, and then its V. `across` and `up` are its sides.
fn uv_rates(view: View, middle: vec4f, across: vec4f, up: vec4f) -> vec4f {
    let to_pixels = vec3f(view.size * 0.5, 1.0);
    let a = across.xyw * to_pixels;
    let b = up.xyw * to_pixels;
    let c = middle.xyw * to_pixels;
    let plane = cross(a, b);
    let slopes = abs(vec4f(cross(b, c).xy, cross(c, a).xy)) + 0.5 * abs(plane.xyxy);
    let furthest = abs(c.z) + 0.5 * (abs(a.z) + abs(b.z));
    return min(slopes * (furthest / max(abs(dot(plane, c)), 1e-20)), vec4f(1.0));
}

// How far outside its outline a texel can show, along the texture's U and V.
fn outline_margin(shading: Shading, rates: vec4f, size: vec2f, even_mipmaps: f32) -> vec2f {
    let texels = rates * size.xxyy;
    // The smaller of the two mipmaps that are read. It spreads a texel further where an odd side was halved.
    let mipmap = ceil(log2(max(1.05 * max(length(texels.xz), length(texels.yw)), 1.0)));
    let spread = select(2.5 * sign(even_mipmaps), 1.5, mipmap < even_mipmaps) * (exp2(mipmap) - 1.0);
    // With several samples, all of a pixel takes the colour at its middle.
    var margin = spread / size + 0.6 * (rates.xz + rates.yw);
    if WARPED {
        margin += vec2f(1.01 * shading.warp_strength);
    }
    if FLOWS {
        margin += vec2f(1.01 * abs(shading_row(OPTIONS_ROW + 2u).z));
    }
    return margin;
}

// Where on the quad a vertex of the polygon goes. `middle` is the quad's middle, and `across` and `up` are its sides.
fn trimmed(view: View, shading: Shading, particle: Particle, middle: Varyings, across: vec4f, up: vec4f, vertex: vec2f) -> vec2f {
    var scale = shading.tiling;
    var shift = shading.texture_offset;
    if LAYERED {
        shift += shading_row(OPTIONS_ROW).xy;
    }
    if CROPPED {
        shift += particle.region.zw * scale;
        scale *= particle.region.xy;
    }
    // The part of the frame that the quad shows.
    let first = min(shift, shift + scale);
    let last = max(shift, shift + scale);

    let digits = outline_bytes(0u, 0.0);
    let numbers = outline_bytes(0u, 1.0);
    let own_rates = uv_rates(view, middle.clip, across, up);
    let rates = select(own_rates, own_rates.zwxy, TRANSPOSED) * (last - first).xxyy;
    let margin = outline_margin(shading, rates, max(digits.xz * 256.0 + digits.yw, vec2f(1.0)), numbers.x);

    let level = outline_level(view, shading, particle.color, middle.position.w, numbers.y, numbers.w / 255.0);
    let frames = vec2u(min(u32(particle.frame), u32(shading.frames) - 1u), next_frame(shading, middle));
    let columns = frames / max(u32(numbers.z), 1u) * u32(numbers.y) + level;

    // First a box, and then a cut across each of its corners. Neighbouring cuts must not cross.
    let sides = outline_row(columns, 2.0) / 256.0;
    let low = clamp(sides.xy - margin, first, last);
    let high = clamp(1.0 - sides.zw + margin, low, last);
    let insets = vec4f(low, 1.0 - high);
    var cuts = max(outline_row(columns, 3.0) / 256.0 - (margin.x + margin.y) - insets.xzxz - insets.yyww, vec4f(0.0));
    let room = min((high.x - low.x) / max(cuts + cuts.yxwz, vec4f(1e-6)), (high.y - low.y) / max(cuts + cuts.zwxy, vec4f(1e-6)));
    cuts *= min(room, vec4f(1.0));

    let downward = vec2f(vertex.x, -vertex.y);
    let toward = select(downward, downward.yx, TRANSPOSED) * sign(scale);
    let is_high = step(vec2f(0.0), toward);
    // The axis of the box's side that this end of the cut is on.
    let side = step(abs(toward), abs(toward.yx));
    let cut = at_corner(cuts, is_high);

    // Last, that end is bevelled, with one vertex on the side and one on the cut. Each may take half of its edge.
    let end = mix(insets.xy, insets.zw, is_high) + side * cut;
    let bevel = max(at_corner(outline_row(columns, 4.0 + side.y), is_high) / 170.0 - dot(2.0 - side, end + margin), 0.0);
    let side_length = dot(high - low, side) - cut - at_corner(cuts, abs(is_high - side));
    let is_on_side = dot(abs(toward), side) < 0.4 * dot(abs(toward), side.yx);
    let inward = select((side.yx - side) * min(bevel, 0.5 * cut), side * min(bevel, 0.5 * side_length), is_on_side);
    var place = mix(low, high, is_high) - sign(toward) * (side * cut + inward);

    // A corner of the hole lies on the way from the box's middle to a corner of the polygon.
    let is_inner = HOLLOW && dot(vertex, vertex) < 0.1;
    if is_inner {
        let center = 0.5 * (low + high);
        let own = min(level, 7u);
        let hole = at_corner(outline_bytes(3u, f32(own >> 2u)), vec2f(vec2u(own & 1u, (own >> 1u) & 1u))) / 255.0;
        let radius = hole - distance(center, vec2f(0.5)) - length(margin);
        place = center + (place - center) * saturate(radius / max(distance(place, center), 1e-6));
    }
    let along = saturate((place - shift) * sign(scale) / max(abs(scale), vec2f(1e-4)));
    let uv = select(along, along.yx, TRANSPOSED);

    let is_within = min(first.x, first.y) > -1e-4 && max(last.x, last.y) < 1.0001 && min(abs(scale.x), abs(scale.y)) > 1e-4;
    let is_cut = is_within && shading.particle_scroll == 0.0 && OUTPUT != OUTPUT_OPAQUE;
    return select(sign(vertex) * select(0.5, 0.0, is_inner), vec2f(uv.x - 0.5, 0.5 - uv.y), is_cut);
}
