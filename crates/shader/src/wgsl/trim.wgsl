// Trims a quad to an octagon round what its frame shows. outline.rs lays out the tables, and motefx-sim's trim.rs does
// the same on the CPU.

// Four bytes of the last two ramps. Rows 0 and 1 describe the outlines, whose sides are in row 2 and corners in row 3.
fn outline_bytes(column: u32, row: f32) -> vec4f {
    let place = vec2f((f32(column) + 0.5) / f32(RAMP_WIDTH), 1.0 + (row - 3.5) / f32(RAMP_ROWS));
    return floor(sample_ramps(place) * 255.0 + 0.5);
}

// Which of a frame's outlines a particle of this colour needs. A faint one hides more of its texture's rim.
fn outline_level(view: View, shading: Shading, color: vec4f, levels: f32, tolerance: f32) -> u32 {
    let received = select(1.0, max(peak(view.ambient + view.light_color), 1.0), LIT);
    // The most 8-bit steps that one step of a texel can change a pixel by. sRGB is steepest at black.
    let steps = color.a * max(peak(color.rgb) * shading.intensity * received * 12.92, select(1.0, 0.0, ADDITIVE));
    let level = floor(log2(max(tolerance / max(steps, 1e-6), 0.5))) + 1.0;
    return u32(select(max(min(level, levels - 1.0), 0.0), 0.0, LAYERED || DISTORTS));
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
fn outline_margin(shading: Shading, rates: vec4f, size: vec2f, spread: f32) -> vec2f {
    let texels = rates * size.xxyy;
    // The side of a texel in the smaller of the two mipmaps that are read.
    let side = exp2(ceil(log2(max(1.05 * max(length(texels.xz), length(texels.yw)), 1.0))));
    // With several samples, all of a pixel takes the colour at its middle.
    var margin = 0.5 * spread * (side - 1.0) / size + 0.6 * (rates.xz + rates.yw);
    if WARPED {
        margin += vec2f(1.01 * shading.warp_strength);
    }
    if FLOWS {
        margin += vec2f(1.01 * abs(shading_row(OPTIONS_ROW + 2u).z));
    }
    return margin;
}

// Where on the quad a vertex of the octagon goes. `middle` is the quad's middle, and `across` and `up` are its sides.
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

    let level = outline_level(view, shading, particle.color, numbers.y, numbers.z / 255.0);
    let column = min(u32(particle.frame), u32(shading.frames) - 1u) * u32(numbers.y) + level;
    var sides = outline_bytes(column, 2.0);
    var cuts = outline_bytes(column, 3.0);
    if BLEND_FRAMES {
        let next_column = next_frame(shading, middle) * u32(numbers.y) + level;
        sides = min(sides, outline_bytes(next_column, 2.0));
        cuts = min(cuts, outline_bytes(next_column, 3.0));
    }
    let low = clamp(sides.xy / 255.0 - margin, first, last);
    let high = clamp(1.0 - sides.zw / 255.0 + margin, low, last);
    let insets = vec4f(low, 1.0 - high);
    cuts = max(cuts / 255.0 - (margin.x + margin.y) - insets.xzxz - insets.yyww, vec4f(0.0));
    // Neighbouring cuts must not cross.
    let room = min((high.x - low.x) / max(cuts + cuts.yxwz, vec4f(1e-6)), (high.y - low.y) / max(cuts + cuts.zwxy, vec4f(1e-6)));
    cuts *= min(room, vec4f(1.0));

    let downward = vec2f(vertex.x, -vertex.y);
    let toward = select(downward, downward.yx, TRANSPOSED) * sign(scale);
    let is_high = step(vec2f(0.0), toward);
    let cut = mix(mix(cuts.x, cuts.y, is_high.x), mix(cuts.z, cuts.w, is_high.x), is_high.y);
    let place = mix(low, high, is_high) - sign(toward) * step(abs(toward), abs(toward.yx)) * cut;
    let along = saturate((place - shift) * sign(scale) / max(abs(scale), vec2f(1e-4)));
    let uv = select(along, along.yx, TRANSPOSED);

    let is_within = min(first.x, first.y) > -1e-4 && max(last.x, last.y) < 1.0001 && min(abs(scale.x), abs(scale.y)) > 1e-4;
    let is_cut = is_within && shading.particle_scroll == 0.0 && OUTPUT != OUTPUT_OPAQUE;
    return select(sign(vertex) * 0.5, vec2f(uv.x - 0.5, 0.5 - uv.y), is_cut);
}
