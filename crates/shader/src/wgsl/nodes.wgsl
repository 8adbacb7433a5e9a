// The nodes of a material graph that both stages have. Each gives four numbers, of which only its own are read.
// An input that takes any count of numbers is given four, with the last repeated.

const FULL_TURN = 6.283185307;
const DEGREE = 0.01745329252;

// What the nodes that have no inputs give.
struct Place {
    uv: vec4f,
    screen_uv: vec4f,
    age: vec4f,
    seconds_lived: vec4f,
    particle_color: vec4f,
    custom: vec4f,
    random: vec4f,
    normal: vec4f,
    view: vec4f,
    light_direction: vec4f,
    position: vec4f,
    camera: vec4f,
    depth: vec4f,
    scene_depth: vec4f,
    front: vec4f,
}

fn world_unit(view: View, direction: vec3f) -> vec4f {
    return vec4f(unit_or(world_direction(view, direction), BACK), 0.0);
}

fn place_at(view: View, in: Varyings, front: bool, scene_distance: f32) -> Place {
    let side = select(-1.0, 1.0, front || SHAPE != SHAPE_MESH);
    var place: Place;
    place.uv = surface_uv(in).xyyy;
    place.screen_uv = on_screen(view, in.position.xyz).xyyy;
    place.age = vec4f(particle_life(in));
    place.seconds_lived = vec4f(particle_age(in));
    place.particle_color = particle_color(in);
    place.custom = in.custom;
    place.random = vec4f(in.particle.yz, particle_random(in), 0.0);
    place.normal = world_unit(view, in.normal.xyz * side);
    place.view = world_unit(view, toward_camera(view, in.position.xyz));
    place.light_direction = world_unit(view, view.light_direction);
    place.position = vec4f(world_position(view, in), 0.0);
    place.camera = vec4f(world_direction(view, -view.view_from_world[3].xyz), 0.0);
    place.depth = vec4f(-in.position.z);
    place.scene_depth = vec4f(min(scene_distance, 1e6));
    let is_inner = SHAPE == SHAPE_MESH && length(in.normal.xyz) > INNER_NORMAL / 6.0;
    place.front = vec4f(max(select(side, -side, is_inner), 0.0));
    return place;
}

// No comparison holds for a NaN, which so becomes 0.
fn finite(value: f32) -> f32 {
    return select(select(0.0, max(value, -65504.0), value < 0.0), min(value, 65504.0), value > 0.0);
}

fn finite_vector(value: vec3f) -> vec3f {
    return vec3f(finite(value.x), finite(value.y), finite(value.z));
}

// In view space. `furthest` has grown with the emitter's scale already.
fn node_offset(view: View, offset: vec3f, furthest: f32, inverse_scale: f32) -> vec3f {
    let wanted = finite_vector(offset) / max(inverse_scale, 1e-9);
    return (view.view_from_world * vec4f(wanted * min(furthest / max(length(wanted), 1e-20), 1.0), 0.0)).xyz;
}

fn node_number(value: f32) -> vec4f { return vec4f(value); }
fn node_vector(value: vec3f) -> vec4f { return value.xyzz; }
fn node_color(value: vec4f) -> vec4f { return value; }

// A colour texture is stored multiplied by its alpha.
fn straight(texel: vec4f) -> vec4f { return vec4f(texel.rgb / max(texel.a, 1e-6), texel.a); }

fn node_add(a: vec4f, b: vec4f) -> vec4f { return a + b; }
fn node_subtract(a: vec4f, b: vec4f) -> vec4f { return a - b; }
fn node_multiply(a: vec4f, b: vec4f) -> vec4f { return a * b; }

fn node_divide(a: vec4f, b: vec4f) -> vec4f {
    return clamp(a * sign(b) / max(abs(b), vec4f(1e-20)), vec4f(-1e30), vec4f(1e30));
}

fn node_modulo(a: vec4f, b: vec4f) -> vec4f { return (a - b * floor(node_divide(a, b))) * abs(sign(b)); }
fn is_positive(value: vec4f) -> vec4f { return saturate(sign(value)); }
fn node_logarithm(value: vec4f) -> vec4f { return log2(max(value, vec4f(1e-30))) * is_positive(value); }

fn node_power(value: vec4f, exponent: vec4f) -> vec4f {
    return exp2(min(node_logarithm(value) * exponent, vec4f(99.0))) * is_positive(value);
}

fn node_square_root(value: vec4f) -> vec4f { return sqrt(max(value, vec4f(0.0))); }
fn node_one_minus(value: vec4f) -> vec4f { return 1.0 - value; }
fn node_absolute(value: vec4f) -> vec4f { return abs(value); }
fn node_sign(value: vec4f) -> vec4f { return sign(value); }
fn node_floor(value: vec4f) -> vec4f { return floor(value); }
fn node_ceiling(value: vec4f) -> vec4f { return ceil(value); }
fn node_fraction(value: vec4f) -> vec4f { return fract(value); }
// A device's sine is exact only near 0.
fn node_sine(value: vec4f, period: vec4f) -> vec4f { return sin(fract(node_divide(value, period)) * FULL_TURN); }
fn node_cosine(value: vec4f, period: vec4f) -> vec4f { return cos(fract(node_divide(value, period)) * FULL_TURN); }

fn node_minimum(a: vec4f, b: vec4f) -> vec4f { return min(a, b); }
fn node_maximum(a: vec4f, b: vec4f) -> vec4f { return max(a, b); }
fn node_clamp(value: vec4f, least: vec4f, most: vec4f) -> vec4f { return min(max(value, least), most); }
fn node_saturate(value: vec4f) -> vec4f { return saturate(value); }
fn node_mix(a: vec4f, b: vec4f, t: vec4f) -> vec4f { return mix(a, b, t); }
fn node_step(value: vec4f, edge: vec4f) -> vec4f { return step(edge, value); }

// Between equal ends it is a step.
fn share_between(value: vec4f, start: vec4f, end: vec4f) -> vec4f {
    return saturate(node_divide(value - start, end - start)) + step(start, value) * (1.0 - abs(sign(end - start)));
}

fn eased(t: vec4f) -> vec4f { return t * t * (3.0 - 2.0 * t); }
fn node_smoothstep(value: vec4f, start: vec4f, end: vec4f) -> vec4f { return eased(share_between(value, start, end)); }

fn node_remap(value: vec4f, start: vec4f, end: vec4f, least: vec4f, most: vec4f) -> vec4f {
    return mix(least, most, share_between(value, start, end));
}

fn node_posterize(value: vec4f, levels: vec4f) -> vec4f {
    return saturate(node_divide(floor(value * levels), levels - 1.0));
}

fn node_compare(a: vec4f, b: vec4f, below: vec4f, same: vec4f, above: vec4f) -> vec4f {
    let side = sign(a - b);
    return below * saturate(-side) + same * (1.0 - abs(side)) + above * saturate(side);
}

fn node_pair(x: f32, y: f32) -> vec4f { return vec4f(x, y, y, y); }
fn node_combine(x: f32, y: f32, z: f32, w: f32) -> vec4f { return vec4f(x, y, z, w); }

fn node_dot(a: vec4f, b: vec4f, count: u32) -> vec4f {
    return vec4f(dot(a * step(vec4f(0.5, 1.5, 2.5, 3.5), vec4f(f32(count))), b));
}

fn node_length(value: vec4f, count: u32) -> vec4f { return sqrt(node_dot(value, value, count)); }
fn node_distance(a: vec4f, b: vec4f, count: u32) -> vec4f { return node_length(a - b, count); }
fn node_normalize(value: vec4f, count: u32) -> vec4f { return node_divide(value, node_length(value, count)); }
fn node_cross(a: vec3f, b: vec3f) -> vec4f { return cross(a, b).xyzz; }
// The angle of no direction is not defined on a device.
fn angle_of(x: f32, y: f32) -> f32 { return atan2(y, select(x, 1e-12, abs(x) < 1e-12)); }
fn node_angle(x: f32, y: f32) -> vec4f { return vec4f(angle_of(x, y) / DEGREE); }

fn node_luminance(color: vec3f) -> vec4f { return vec4f(dot(color, LUMINANCE)); }

// A turn about the axis of greys.
fn node_hue(color: vec3f, hue: f32, saturation: f32) -> vec4f {
    let grey = dot(color, vec3f(1.0 / 3.0));
    let turned = (color - grey) * cos(hue * DEGREE) + cross(vec3f(0.57735027), color) * sin(hue * DEGREE);
    return max(grey + turned * saturation, vec3f(0.0)).xyzz;
}

fn node_to_srgb(color: vec3f) -> vec4f { return srgb_from_linear(max(color, vec3f(0.0))).xyzz; }
fn node_to_linear(color: vec3f) -> vec4f { return linear_from_srgb(max(color, vec3f(0.0))).xyzz; }

fn node_fresnel(normal: vec3f, toward: vec3f, power: f32) -> vec4f {
    return node_power(vec4f(1.0 - abs(dot(unit_or(normal, BACK), unit_or(toward, BACK)))), vec4f(power));
}

fn node_depth_fade(scene: f32, surface: f32, gap: f32) -> vec4f {
    return share_between(vec4f(scene - surface), vec4f(0.0), vec4f(gap));
}

// At 0 even the edge has not reached the lowest value, and at 1 the highest is gone.
fn node_dissolve(pattern: f32, amount: f32, softness: f32, width: f32) -> vec4f {
    let soft = max(softness, 1e-4);
    let left = pattern - amount + (1.0 - amount) * (soft + width);
    return saturate(node_divide(vec2f(left, soft + width - left).xyyy, vec2f(soft, width).xyyy));
}
