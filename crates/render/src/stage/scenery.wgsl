// The background image, the floor, the grid and the figure, each found by following a pixel's ray.
// No branch here tests uniforms alone: lavapipe 22 would compile the shader again at each draw, and free no copy.

// A level of the grid starts to show when its cells are this many pixels wide.
const SMALLEST_CELL = 7.0;
// The share of an effect's lights that the floor gives back.
const FLOOR_ALBEDO = 0.25;
const DECADES_PER_OCTAVE = 0.30103;

struct Ray {
    origin: vec3f,
    // One step along it is one metre of depth.
    direction: vec3f,
}

struct Surface {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

fn ray_through(uv: vec2f) -> Ray {
    let offset = setting.right * (uv.x * 2.0 - 1.0) + setting.up * (1.0 - uv.y * 2.0);
    return Ray(setting.eye + offset * (1.0 - setting.perspective), setting.forward + offset * setting.perspective);
}

fn encode_depth(metres: f32) -> f32 {
    let clip = setting.depth_encode.xy * metres + setting.depth_encode.zw;
    return saturate(clip.x / clip.y);
}

fn over(top: vec4f, bottom: vec4f) -> vec4f {
    return top + bottom * (1.0 - top.a);
}

fn depth_of_plane(ray: Ray, normal: vec3f) -> f32 {
    let slope = dot(ray.direction, normal);
    return -dot(ray.origin, normal) / select(1e-9, slope, abs(slope) > 1e-9);
}

fn is_ahead(depth: f32) -> bool {
    return depth > 0.0 || setting.perspective == 0.0;
}

fn fade_with_distance(point: vec2f, focus: vec2f) -> f32 {
    let near = 1.0 - smoothstep(0.1, 1.0, distance(point, focus) / setting.fade_radius);
    return near * near;
}

fn axis_color(axis: vec3f) -> vec4f {
    let colors = mat3x3f(vec3f(0.62, 0.07, 0.08), vec3f(0.14, 0.48, 0.08), vec3f(0.07, 0.2, 0.72));
    return vec4f(stored(colors * axis), 1.0) * 0.55;
}

fn grid(ray: Ray) -> vec4f {
    let axes = mat2x3f(setting.grid_across, setting.grid_along);
    let depth = depth_of_plane(ray, cross(setting.grid_across, setting.grid_along));
    let point = (ray.origin + ray.direction * depth) * axes;
    let pixel = max(sqrt(dpdx(point) * dpdx(point) + dpdy(point) * dpdy(point)), vec2f(1e-12)) * setting.pixel_scale;

    // Three powers of ten show at once. Each strengthens as its cells grow, so zooming never makes a jump.
    let level = log2(sqrt(pixel.x * pixel.y) * SMALLEST_CELL) * DECADES_PER_OCTAVE;
    var spacing = exp2(ceil(level) / DECADES_PER_OCTAVE);
    var lines = 0.0;
    for (var decade = 0; decade < 3; decade++) {
        let cell = spacing / pixel;
        let cover = saturate(1.0 - abs(fract(point / spacing + 0.5) - 0.5) * cell) * saturate(cell * 0.2 - 0.4);
        let strength = saturate((ceil(level) - level + f32(decade)) * 0.5);
        lines = max(lines, max(cover.x, cover.y) * strength * sqrt(strength));
        spacing *= 10.0;
    }
    let on_axis = saturate(1.1 - abs(point) / pixel);
    var color = setting.grid_color * lines;
    color = over(axis_color(setting.grid_across) * on_axis.y, color);
    color = over(axis_color(setting.grid_along) * on_axis.x, color);
    return select(vec4f(0.0), color * fade_with_distance(point, setting.focus * axes), is_ahead(depth));
}

fn lit_floor(point: vec3f) -> vec4f {
    var color = setting.floor_color;
    if LIGHTS {
        var light = light_of(color.rgb);
        for (var row = 0; row < 16; row += 2) {
            let toward = setting.lights[row].xyz - point;
            let square = max(dot(toward, toward), 1e-12);
            let share = light_falloff(square, setting.lights[row].w) * saturate(toward.y * inverseSqrt(square));
            light += setting.lights[row + 1].rgb * (share * FLOOR_ALBEDO * color.a);
        }
        color = vec4f(stored(min(light, vec3f(65504.0))), color.a);
    }
    return color;
}

fn ground(ray: Ray) -> Surface {
    let edge_on = (setting.perspective == 0.0) & (setting.grid_along.y != 0.0);
    let depth = depth_of_plane(ray, vec3f(0.0, 1.0, 0.0));
    // All the samples of a pixel get one depth, which must be that of its far side.
    let across_pixel = select(0.0, min(0.5 * fwidth(depth), abs(depth)), MULTISAMPLED);
    var out = Surface(vec4f(0.0), 0.0);
    if edge_on & (ray.origin.y < 0.0) {
        out = Surface(setting.floor_color, 1.0);
    } else if !edge_on & (ray.direction.y < 0.0) & is_ahead(depth) {
        let point = ray.origin + ray.direction * depth;
        // A hair further than it is, so that particles that lie on it are drawn.
        let pushed = depth + across_pixel + 2e-4 * (abs(depth) + distance(setting.eye, setting.focus));
        out = Surface(lit_floor(point) * fade_with_distance(point.xz, setting.focus.xz), encode_depth(pushed));
    }
    return out;
}

@fragment
fn surroundings(in: Screen) -> Surface {
    let ray = ray_through(in.uv);
    var out = Surface(vec4f(0.0), 0.0);
    if FLOOR {
        out = ground(ray);
    }
    var color = out.color;
    if GRID {
        color = over(grid(ray), color);
    }
    out.color = vec4f(color.rgb + backdrop(in.uv) * (1.0 - color.a), color.a);
    return out;
}

fn limb(point: vec3f, start: vec4f, end: vec4f) -> f32 {
    let span = end.xyz - start.xyz;
    let along = saturate(dot(point - start.xyz, span) / dot(span, span));
    return distance(point, start.xyz + span * along) - mix(start.w, end.w, along);
}

fn blended(a: f32, b: f32, radius: f32) -> f32 {
    let overlap = saturate(1.0 - abs(a - b) / radius);
    return min(a, b) - overlap * overlap * radius * 0.25;
}

// The distance to a mannequin that stands on the origin, faces +Z and is 1.8 m tall.
fn to_figure(place: vec3f) -> f32 {
    let point = vec3f(abs(place.x), place.yz);
    let shoulder = vec4f(0.195, 1.425, 0.0, 0.054);
    let elbow = vec4f(0.255, 1.14, -0.015, 0.041);
    let hip = vec4f(0.082, 0.9, 0.0, 0.078);
    let knee = vec4f(0.105, 0.51, 0.01, 0.055);
    let ankle = vec4f(0.115, 0.075, -0.015, 0.036);
    let head = length((point - vec3f(0.0, 1.685, 0.008)) * vec3f(1.0, 0.72, 0.9)) - 0.0828;
    let neck = limb(point, vec4f(0.0, 1.62, -0.005, 0.042), vec4f(0.0, 1.48, -0.01, 0.05));
    let narrowed = point * vec3f(0.66, 1.0, 1.0);
    let waist = vec4f(0.0, 1.1, 0.0, 0.09);
    let chest = limb(narrowed, vec4f(0.0, 1.38, 0.0, 0.118), waist);
    let trunk = blended(chest, limb(narrowed, waist, vec4f(0.0, 0.95, -0.005, 0.102)), 0.02);
    let arm = min(limb(point, shoulder, elbow), limb(point, elbow, vec4f(0.285, 0.81, 0.04, 0.029)));
    let leg = min(limb(point, hip, knee), limb(point, knee, ankle));
    let foot = limb(point, vec4f(0.115, 0.04, -0.025, 0.04), vec4f(0.135, 0.029, 0.125, 0.029));
    return blended(blended(blended(head, neck, 0.02), blended(trunk, arm, 0.05), 0.04), min(leg, foot), 0.045);
}

@fragment
fn figure(in: Screen) -> Surface {
    let ray = ray_through(in.uv);
    let direction = normalize(ray.direction);
    let origin = ray.origin - setting.figure;
    let middle = dot(vec3f(0.0, 0.9, 0.0) - origin, direction);
    let pixel = 2.0 * length(setting.up) / setting.size.y * mix(1.0, max(middle, 0.1), setting.perspective);

    var travelled = select(middle - 1.0, max(middle - 1.0, 0.0), setting.perspective != 0.0);
    var closest = vec2f(1e9, travelled);
    for (var steps = 0; steps < 48; steps++) {
        let gap = to_figure(origin + direction * travelled);
        if gap < closest.x {
            closest = vec2f(gap, travelled);
        }
        travelled += gap;
        if gap < pixel * 0.05 || travelled > middle + 1.0 {
            break;
        }
    }

    let point = origin + direction * closest.y;
    let nudge = vec2f(0.002, 0.0);
    let slope = vec3f(to_figure(point + nudge.xyy), to_figure(point + nudge.yxy), to_figure(point + nudge.yyx));
    let normal = normalize(slope - to_figure(point));
    let key = saturate(dot(normal, normalize(vec3f(0.4, 0.8, 0.45))) * 0.6 + 0.4);
    let shade = vec3f(0.2, 0.215, 0.25) * (0.12 + 0.7 * key * key + 0.2 * saturate(-dot(normal, direction)));
    let cover = saturate(1.05 - closest.x / pixel);
    if cover <= 0.0 {
        discard;
    }
    return Surface(vec4f(stored(shade), 1.0) * cover, encode_depth(closest.y / length(ray.direction)));
}
