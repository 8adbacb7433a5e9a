// The nodes of a material graph that move coordinates, and those that draw noises and shapes over them.

fn node_tile(uv: vec2f, tiling: vec2f, offset: vec2f) -> vec4f { return (uv * tiling + offset).xyyy; }
fn node_scroll(uv: vec2f, offset: vec2f) -> vec4f { return (uv + offset).xyyy; }
fn node_mirror(uv: vec2f) -> vec4f { return mirrored(uv).xyyy; }

fn node_rotate(uv: vec2f, angle: f32, center: vec2f) -> vec4f {
    let outward = uv - center;
    return (center + outward * cos(angle * DEGREE) + vec2f(-outward.y, outward.x) * sin(angle * DEGREE)).xyyy;
}

fn node_twirl(uv: vec2f, angle: f32, center: vec2f) -> vec4f {
    return node_rotate(uv, angle * saturate(1.0 - 2.0 * distance(uv, center)), center);
}

// V runs downwards, and a picture moves against its coordinates.
fn node_warp(uv: vec2f, direction: vec2f, strength: f32) -> vec4f {
    return (uv + (direction * 255.0 - 128.0) / 127.0 * vec2f(-strength, strength)).xyyy;
}

fn whole_cells(cells: vec3f) -> vec3f {
    return clamp(floor(cells + 0.5), vec3f(1.0), vec3f(65536.0));
}

// Three numbers from 0 to 1 for a cell of a grid that repeats. Whole numbers give the same on every device.
fn cell_hash(cell: vec3f, cells: vec3f, seed: f32) -> vec3f {
    let wrapped = clamp(cell - cells * floor((cell + 0.5) / cells), vec3f(0.0), cells);
    var state = (vec3u(wrapped) + u32(min(abs(seed), 65535.0) * 256.0) * vec3u(7919u, 104729u, 1299709u)) * 1664525u + 1013904223u;
    state += state.yzx * state.zxy;
    state += state >> vec3u(16u);
    state += state.yzx * state.zxy;
    state += state >> vec3u(15u);
    return vec3f((state * 747796405u) >> vec3u(8u)) / 16777216.0;
}

// Two Perlin noises, which share their hashes.
fn perlin(place: vec3f, cells: vec3f, seed: f32) -> vec2f {
    let cell = floor(place);
    let within = place - cell;
    let fade = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    var sum = vec2f(0.0);
    for (var index = 0u; index < 8u; index++) {
        let corner = vec3f(vec3u(index, index >> 1u, index >> 2u) & vec3u(1u));
        let slope = cell_hash(cell + corner, cells, seed) * 2.0 - 1.0;
        let weights = mix(1.0 - fade, fade, corner);
        sum += vec2f(dot(slope, within - corner), dot(slope.yzx, within - corner)) * (weights.x * weights.y * weights.z);
    }
    return sum;
}

fn node_flow_noise(uv: vec2f, z: f32, cells: vec3f, phase: f32, octaves: f32, roughness: f32, seed: f32) -> vec4f {
    let place = fract(vec3f(uv, z + phase));
    var grid = whole_cells(cells);
    var sum = vec2f(0.0);
    var strength = 1.0;
    var squares = 0.0;
    for (var octave = 0u; octave < 8u; octave++) {
        let weight = strength * saturate(max(octaves, 1.0) - f32(octave));
        if weight <= 0.0 {
            break;
        }
        // Shifted, the octaves do not all pass through zero at the same points.
        sum += perlin(place * grid + f32(octave) * 0.37, grid, seed + f32(octave) * 101.0) * weight;
        squares += weight * weight;
        strength *= saturate(roughness);
        grid *= 2.0;
    }
    return saturate(0.5 + sum * inverseSqrt(squares)).xyyy;
}

fn node_noise(uv: vec2f, z: f32, cells: vec3f, phase: f32, octaves: f32, roughness: f32, seed: f32) -> vec4f {
    return node_flow_noise(uv, z, cells, phase, octaves, roughness, seed).xxxx;
}

fn node_voronoi(uv: vec2f, z: f32, cells: vec2f, phase: f32, jitter: f32, seed: f32) -> vec4f {
    let grid = whole_cells(vec3f(cells, 1.0));
    let place = fract(uv) * grid.xy;
    // The nearest distance, the next, and the nearest cell's number.
    var found = vec3f(8.0, 8.0, 0.0);
    for (var index = 0u; index < 9u; index++) {
        let row = index / 3u;
        let cell = floor(place) + vec2f(f32(index - row * 3u), f32(row)) - 1.0;
        let hash = cell_hash(vec3f(cell, 0.0), grid, seed);
        let turn = fract(hash.x + z + phase) * FULL_TURN;
        let away = distance(cell + 0.5 + vec2f(cos(turn), sin(turn)) * (0.5 * saturate(jitter) * sqrt(hash.y)), place);
        found = select(vec3f(found.x, min(found.y, away), found.z), vec3f(away, found.x, hash.z), away < found.x);
    }
    return vec4f(found.x, found.y - found.x, found.z, 0.0);
}

fn node_white_noise(uv: vec2f, cells: vec2f, seed: f32) -> vec4f {
    let grid = whole_cells(vec3f(cells, 1.0));
    return cell_hash(vec3f(floor(fract(uv) * grid.xy), 0.0), grid, seed).xyzz;
}

fn node_linear_gradient(uv: vec2f, angle: f32) -> vec4f { return saturate(node_rotate(uv, angle, vec2f(0.5)).xxxx); }

fn node_radial_gradient(uv: vec2f, radius: f32) -> vec4f {
    return 1.0 - share_between(vec4f(length(uv - 0.5)), vec4f(0.0), vec4f(radius));
}

// `outside` is the distance past a shape's edge, on which the fade is centred.
fn filled(outside: f32, softness: f32) -> vec4f {
    return eased(vec4f(saturate(0.5 - outside / max(softness, 1e-6))));
}

fn node_circle(uv: vec2f, radius: f32, softness: f32) -> vec4f { return filled(length(uv - 0.5) - radius, softness); }

fn node_ring(uv: vec2f, radius: f32, width: f32, softness: f32) -> vec4f {
    return filled(abs(length(uv - 0.5) - radius) - 0.5 * width, softness);
}

fn node_box(uv: vec2f, size: vec2f, corner: f32, softness: f32) -> vec4f {
    let radius = max(min(corner, 0.5 * min(size.x, size.y)), 0.0);
    let past = abs(uv - 0.5) - 0.5 * size + radius;
    return filled(length(max(past, vec2f(0.0))) + min(max(past.x, past.y), 0.0) - radius, softness);
}

fn half_sector(count: f32) -> f32 { return 0.5 * FULL_TURN / max(floor(count + 0.5), 2.0); }

fn node_star(uv: vec2f, count: f32, radius: f32, inner: f32, softness: f32) -> vec4f {
    let sector = half_sector(count);
    let folded = abs(fract(angle_of(0.5 - uv.y, uv.x - 0.5) / (2.0 * sector) + 0.5) * 2.0 - 1.0) * sector;
    let from_tip = vec2f(sin(folded), cos(folded)) * length(uv - 0.5) - vec2f(0.0, radius);
    let side = vec2f(sin(sector), cos(sector)) * (radius * inner) - vec2f(0.0, radius);
    // Past the tip it is the distance to that, so that the fade is round there.
    let nearest = from_tip - side * saturate(dot(from_tip, side) / max(dot(side, side), 1e-12));
    return filled(length(nearest) * sign(side.x * from_tip.y - side.y * from_tip.x), softness);
}

fn node_polygon(uv: vec2f, count: f32, radius: f32, softness: f32) -> vec4f {
    return node_star(uv, max(count, 3.0), radius, cos(half_sector(max(count, 3.0))), softness);
}

fn node_streak(uv: vec2f, span: f32, width: f32) -> vec4f {
    let along = (2.0 * uv.x - 1.0) / max(span, 1e-6);
    let taper = saturate(1.0 - along * along);
    let across = (2.0 * uv.y - 1.0) / max(width * taper, 1e-6);
    let core = saturate(1.0 - across * across);
    return vec4f(core * core * taper);
}

fn node_stripes(uv: vec2f, count: f32, fill: f32, softness: f32) -> vec4f {
    return filled(abs(fract(uv.x * count) - 0.5) - 0.5 * fill, softness);
}

fn node_checker(uv: vec2f, cells: vec2f) -> vec4f {
    return vec4f(2.0 * fract(0.5 * dot(floor(uv * cells), vec2f(1.0))));
}
