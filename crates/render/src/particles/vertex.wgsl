// Turns records into geometry. All of it is worked out in view space, where the camera looks along -Z.

const RIGHT = vec3f(1.0, 0.0, 0.0);
const UP = vec3f(0.0, 1.0, 0.0);
const BACK = vec3f(0.0, 0.0, 1.0);
const TURN = 6.283185307;
// How far the normal of a round thing leans at its edge, as a tangent.
const ROUNDNESS = 1.4;
// Neighbouring pieces of a strip share an edge unless the cosine of their turn is below this.
const SHARPEST_JOIN = -0.2;

struct Particle {
    position: vec3f,
    size: vec3f,
    color: vec4f,
    rotation: f32,
    life: f32,
    frame: f32,
    random: u32,
    orientation: vec4f,
}

fn view_point(bits: vec3u) -> vec3f {
    return (frame.view_from_world * vec4f(bitcast<vec3f>(bits), 1.0)).xyz;
}

fn view_direction(direction: vec3f) -> vec3f {
    return (frame.view_from_world * vec4f(direction, 0.0)).xyz;
}

fn toward_camera(position: vec3f) -> vec3f {
    return unit_or(-position * frame.perspective, BACK);
}

fn rotate(quaternion: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, vector) + quaternion.w * vector);
}

fn unpack_color(bits: vec2u) -> vec4f {
    let color = vec4f(vec4u(bits.x & 0xffffu, bits.x >> 16u, bits.y & 0xffffu, bits.y >> 16u)) / 65535.0;
    return vec4f(linear_from_srgb(color.rgb), color.a);
}

fn load_particle(index: u32) -> Particle {
    let record = records[call.first_record + index];
    var particle: Particle;
    particle.position = view_point(record.head.xyz);
    particle.size = vec3f(bitcast<f32>(record.head.w));
    particle.color = unpack_color(record.tail.xy);
    particle.rotation = f32(record.tail.z & 0xffffu) * (TURN / 65536.0);
    particle.life = f32(record.tail.z >> 16u) / 65535.0;
    // Just under one step more, so that a whole frame that was rounded down is still that frame.
    particle.frame = (f32(record.tail.w & 0xffffu) + 0.98) / 65536.0 * f32(call.frames);
    particle.random = record.tail.w >> 16u;
    particle.orientation = vec4f(0.0, 0.0, 0.0, 1.0);
    if DETAILED {
        let detail = details[call.first_detail + index];
        particle.orientation = bitcast<vec4f>(detail.head);
        particle.size *= bitcast<vec3f>(detail.tail.xyz);
    }
    return particle;
}

fn vertex_at(position: vec3f, particle: Particle) -> Varyings {
    var out: Varyings;
    let between = f32(particle.random) / 65535.0;
    out.clip = frame.clip_from_view * vec4f(position, 1.0);
    out.color = particle.color;
    out.normal = BACK;
    out.depth_and_erosion.x = -position.z;
    if ERODED {
        out.depth_and_erosion.y = ramp(2.0, particle.life, between).r;
    }
    if FLIPBOOK || MASKED || GRADIENT_MAPPED {
        out.own = vec4f(particle.frame, vec2f(vec2u(particle.random & 0xffu, particle.random >> 8u)) / 256.0, between);
    }
    return out;
}

fn shifted(clip: vec4f, pixels: vec2f) -> vec4f {
    return clip + vec4f(pixels * 2.0 / frame.size * clip.w, 0.0, 0.0);
}

fn turned(point: vec2f, angle: f32) -> vec2f {
    return point * cos(angle) + vec2f(-point.y, point.x) * sin(angle);
}

fn sprite(particle: Particle, corner: vec2f) -> Varyings {
    var pixels = vec2f(frame.pixel_scale);
    var angle = 0.0;
    if SHAPE != SHAPE_POINT {
        angle = particle.rotation;
        pixels *= particle.size.xy;
    }
    if SHAPE == SHAPE_SPRITE_IN_METRES {
        let natural = abs(particle.size.xy) * pixels_per_metre(-particle.position.z);
        let limits = call.pixels * frame.pixel_scale;
        pixels = sign(particle.size.xy) * min(max(natural, vec2f(limits.x)), vec2f(limits.y));
    }
    var out = vertex_at(particle.position, particle);
    out.clip = shifted(out.clip, turned(corner * pixels, angle));
    out.normal = vec3f(turned(corner, angle) * (2.0 * ROUNDNESS), 1.0);
    return out;
}

fn billboard(particle: Particle, corner: vec2f) -> Varyings {
    var size = vec2f(particle.size.x, particle.size.y / call.aspect);
    var right = RIGHT;
    var up = UP;
    if SHAPE == SHAPE_ALONG_VELOCITY || SHAPE == SHAPE_ALONG_AXIS {
        let along = view_direction(particle.orientation.xyz);
        up = unit_or(along, UP);
        right = unit_or(cross(up, toward_camera(particle.position)), unit_or(cross(UP, up), RIGHT));
        if SHAPE == SHAPE_ALONG_VELOCITY {
            size.y += length(along) * call.stretch;
        }
    }
    if SHAPE == SHAPE_IN_PLANE {
        right = view_direction(rotate(particle.orientation, RIGHT));
        up = view_direction(rotate(particle.orientation, UP));
    }
    let offset = turned((corner - call.pivot) * size, particle.rotation);
    var out = vertex_at(particle.position + right * offset.x + up * offset.y, particle);
    if LIT {
        out.normal = cross(right, up);
        if SHAPE == SHAPE_IN_PLANE {
            out.normal *= select(-1.0, 1.0, dot(out.normal, toward_camera(particle.position)) >= 0.0);
        } else {
            let lean = turned(corner * sign(size), particle.rotation) * (2.0 * ROUNDNESS);
            out.normal += right * lean.x + up * lean.y;
        }
    }
    return out;
}

fn streak(particle: Particle, corner: vec2f) -> Varyings {
    let head = particle.position;
    let tail = head - view_direction(particle.orientation.xyz) * call.stretch;
    let head_clip = frame.clip_from_view * vec4f(head, 1.0);
    let tail_clip = frame.clip_from_view * vec4f(tail, 1.0);
    let along = unit_or(vec3f((head_clip.xy * tail_clip.w - tail_clip.xy * head_clip.w) * frame.size, 0.0), UP).xy;

    // An end behind the camera is drawn in to just before it, where it would otherwise turn the quad inside out.
    var to_head = corner.y + 0.5;
    let nearest = max(head_clip.w, tail_clip.w) * 1e-3;
    if nearest > 0.0 && mix(tail_clip.w, head_clip.w, to_head) < nearest {
        to_head = (nearest - tail_clip.w) / (head_clip.w - tail_clip.w);
    }
    var out = vertex_at(mix(tail, head, to_head), particle);
    out.color.a *= to_head;
    // Half a pixel more on each side leaves room for a smooth edge.
    let across = corner.x * (frame.pixel_scale + 1.0);
    out.clip = shifted(out.clip, along * (corner.y * frame.pixel_scale) + vec2f(along.y, -along.x) * across);
    out.uv = vec3f(0.0, across, 1.0) * out.clip.w;
    return out;
}

fn outside_view() -> Varyings {
    var out: Varyings;
    out.clip = vec4f(2.0, 2.0, 2.0, 1.0);
    return out;
}

@vertex
fn point_vertex(@builtin(vertex_index) vertex: u32) -> Varyings {
    let particle = load_particle(vertex);
    return vertex_at(particle.position, particle);
}

@vertex
fn quad_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let index = instance * call.records_per_instance + (vertex >> 2u);
    if index >= call.count {
        return outside_view();
    }
    let particle = load_particle(index);
    let corner = vec2f(vec2u(vertex & 1u, (vertex >> 1u) & 1u)) - 0.5;
    if SHAPE == SHAPE_LINE {
        return streak(particle, corner);
    }
    var out: Varyings;
    if SHAPE == SHAPE_POINT || SHAPE == SHAPE_SPRITE_IN_PIXELS || SHAPE == SHAPE_SPRITE_IN_METRES {
        out = sprite(particle, corner);
    } else {
        out = billboard(particle, corner);
    }
    out.uv = vec3f(0.5 + corner.x, 0.5 - corner.y, 1.0);
    return out;
}

@vertex
fn mesh_vertex(
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
) -> Varyings {
    let particle = load_particle(instance);
    let size = particle.size;
    var out = vertex_at(particle.position + view_direction(rotate(particle.orientation, position * size)), particle);
    out.uv = vec3f(uv, 1.0);
    if LIT {
        // The cofactors of the scale, which unlike its inverse allow a mesh that is squashed flat.
        out.normal = unit_or(view_direction(rotate(particle.orientation, normal * size.yzx * size.zxy)), BACK);
    }
    return out;
}

fn strip_ends(index: u32) -> u32 {
    return records[index].tail.w >> 24u;
}

fn strip_position(index: u32) -> vec3f {
    return bitcast<vec3f>(records[index].head.xyz);
}

// Closer than rounding can tell apart.
fn coincide(a: vec3f, b: vec3f) -> bool {
    return dot(a - b, a - b) <= 1e-13 * dot(a, a) + 1e-20;
}

// The direction of the strip beyond a point, past any that coincide with it, or zero at the strip's end.
fn direction_beyond(start: u32, forwards: bool) -> vec3f {
    let here = strip_position(start);
    let end = select(STRIP_FIRST, STRIP_LAST, forwards);
    var index = start;
    var direction = vec3f(0.0);
    for (var looked = 0u; looked < STRIP_LOOKAHEAD; looked++) {
        if (strip_ends(index) & end) != 0u || index == select(0u, call.last_record, forwards) {
            break;
        }
        index = select(index - 1u, index + 1u, forwards);
        let there = strip_position(index);
        if !coincide(here, there) {
            direction = normalize(select(here - there, there - here, forwards));
            break;
        }
    }
    return view_direction(direction);
}

@vertex
fn strip_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let piece = instance * call.records_per_instance + (vertex >> 2u);
    let start = min(call.first_record + piece, call.last_record);
    let origin = strip_position(start);
    let destination = strip_position(min(start + 1u, call.last_record));
    if piece >= call.count || (strip_ends(start) & STRIP_LAST) != 0u || coincide(origin, destination) {
        return outside_view();
    }

    let index = start + (vertex & 1u);
    let record = records[index];
    let position = view_point(record.head.xyz);
    var facing = toward_camera(position);
    if SHAPE == SHAPE_FLAT_STRIP {
        facing = view_direction(call.normal);
    }
    // Both pieces at a join reach the same side vector, so there is no crack. A hairpin is left open instead,
    // since a shared edge would pinch or twist it.
    var side = unit_or(cross(facing, view_direction(normalize(destination - origin))), UP);
    let other_side = unit_or(cross(facing, direction_beyond(index, index != start)), side);
    if dot(side, other_side) > SHARPEST_JOIN {
        side = normalize(side + other_side);
    }

    var point: Particle;
    point.color = unpack_color(record.tail.xy);
    point.life = f32(record.tail.w & 0xffffu) / 65535.0;
    point.frame = f32((records[start].tail.w >> 16u) & 0xffu);
    let width = max(abs(bitcast<f32>(record.head.w)), 1e-12);
    let across = f32((vertex >> 1u) & 1u) - 0.5;
    var out = vertex_at(position + side * (across * width), point);
    out.own.w = 0.5;
    out.uv = vec3f(bitcast<f32>(record.tail.z), -across * width, width);
    if SHAPE == SHAPE_FLAT_STRIP {
        out.normal = facing * select(-1.0, 1.0, dot(facing, toward_camera(position)) >= 0.0);
    } else {
        out.normal = facing + side * (across * 2.0 * ROUNDNESS);
    }
    return out;
}
