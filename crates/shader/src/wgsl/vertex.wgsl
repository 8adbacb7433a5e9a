// What every shape's `expand_vertex` is made of.

const TURN = 6.283185307;
// How far the normal of a round thing leans at its edge, as a tangent.
const ROUNDNESS = 1.4;

// A vertex of the layer's base mesh.
struct Vertex {
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    color: vec4f,
    handedness: f32,
}

struct Particle {
    position: vec3f,
    size: vec3f,
    color: vec4f,
    rotation: f32,
    life: f32,
    frame: f32,
    random: u32,
    orientation: vec4f,
    // The rest are zero unless the layer is EXTENDED.
    age: f32,
    custom: vec4f,
    // What U and V are multiplied by, and what is then added.
    region: vec4f,
    next_frame: f32,
}

// See `Variant::details_per_record`.
fn details_per_record() -> u32 {
    let first = select(u32(DETAILED || TINTED || TINTED_ACROSS), 2u, EXTENDED);
    return select(select(first, 3u, TWISTED || REORDERED), 5u, RING);
}

// Four numbers of the details that begin at `detail`.
fn detail_row(detail: u32, row: u32) -> vec4f {
    return bitcast<vec4f>(detail_words(2u * detail + row));
}

fn with_extras(particle: Particle, detail: u32) -> Particle {
    var out = particle;
    if EXTENDED {
        out.age = detail_row(detail, 1u).w;
        out.custom = detail_row(detail, ROW_CUSTOM);
    }
    if CROPPED {
        out.region = detail_row(detail, ROW_REGION);
    }
    if REORDERED {
        out.next_frame = detail_row(detail, ROW_FORM).w;
    }
    return out;
}

fn view_point(view: View, point: vec3f) -> vec3f {
    return (view.view_from_world * vec4f(point, 1.0)).xyz;
}

fn view_direction(view: View, direction: vec3f) -> vec3f {
    return (view.view_from_world * vec4f(direction, 0.0)).xyz;
}

fn rotate(quaternion: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, vector) + quaternion.w * vector);
}

fn unpack_color(bits: vec2u) -> vec4f {
    return vec4f(vec4u(bits.x & 0xffffu, bits.x >> 16u, bits.y & 0xffffu, bits.y >> 16u)) / 65535.0;
}

fn load_particle(view: View, shading: Shading, record: u32, detail: u32) -> Particle {
    let head = bitcast<vec4f>(record_words(2u * record));
    let tail = record_words(2u * record + 1u);
    let color = unpack_color(tail.xy);
    var particle: Particle;
    particle.position = view_point(view, head.xyz);
    particle.size = vec3f(head.w);
    particle.color = vec4f(linear_from_srgb(color.rgb), color.a);
    particle.rotation = f32(tail.z & 0xffffu) * (TURN / 65536.0);
    particle.life = f32(tail.z >> 16u) / 65535.0;
    // Just under one step more, so that a whole frame that was rounded down is still that frame.
    particle.frame = (f32(tail.w & 0xffffu) + 0.98) / 65536.0 * shading.frames;
    particle.random = tail.w >> 16u;
    particle.orientation = vec4f(0.0, 0.0, 0.0, 1.0);
    if DETAILED {
        particle.orientation = detail_row(detail, 0u);
        particle.size *= detail_row(detail, 1u).xyz;
    }
    return with_extras(particle, detail);
}

fn vertex_at(view: View, particle: Particle, position: vec3f, normal: vec3f) -> Varyings {
    let between = f32(particle.random) / 65535.0;
    var out: Varyings;
    out.clip = view.clip_from_view * vec4f(position, 1.0);
    out.color = particle.color;
    out.position = vec4f(position, 0.0);
    if ERODED {
        out.position.w = ramp(ERODED_ROW, particle.life, between).r;
    }
    out.normal = vec4f(normal, particle.life);
    out.particle = vec4f(particle.frame, random_offset(particle.random), between);
    out.custom = particle.custom;
    out.extra.z = particle.age;
    return out;
}

// A particle's region along the surface's U and V.
fn own_region(particle: Particle) -> vec4f {
    return select(particle.region, particle.region.yxwz, TRANSPOSED);
}

// Gives a vertex its texture coordinates. `weight` is a strip's width or a ring's radius there.
fn with_uv(in: Varyings, particle: Particle, uv: vec2f, weight: f32) -> Varyings {
    var out = in;
    let centred = uv - vec2f(0.0, select(0.0, 0.5, is_strip()));
    out.uv = vec4f(centred * uv_weights(weight), weight, particle.next_frame);
    if CROPPED {
        let region = own_region(particle);
        out.extra = vec4f((uv * region.xy + region.zw) * uv_weights(weight), out.extra.zw);
    }
    return out;
}

fn outside_view() -> Varyings {
    var out: Varyings;
    out.clip = vec4f(2.0, 2.0, 2.0, 1.0);
    return out;
}
