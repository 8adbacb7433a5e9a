// Additive points, summed by a compute shader and then added to the target by one triangle.

struct Splat {
    view_from_world: mat4x4f,
    clip_from_view: mat4x4f,
    size: vec2u,
    counter: u32,
    intensity: f32,
    first_record: u32,
}

@group(0) @binding(0) var<uniform> splat: Splat;
// For each pixel, red, green and blue in fixed point, and then ten bits of carry for each.
@group(0) @binding(1) var<storage, read_write> sums: array<atomic<u32>>;
@group(0) @binding(1) var<storage, read> summed: array<vec4u>;
@group(0) @binding(2) var<storage, read> records: array<vec4u>;
@group(0) @binding(3) var<storage, read> counts: array<u32>;

const ONE = 1048576.0;

fn add(pixel: u32, channel: u32, amount: u32) {
    if atomicAdd(&sums[4u * pixel + channel], amount) > ~amount {
        atomicAdd(&sums[4u * pixel + 3u], 1u << (10u * channel));
    }
}

@compute @workgroup_size(GROUP_THREADS)
fn sum_points(@builtin(global_invocation_id) id: vec3u) {
    let thread = id.y * (ROW_GROUPS * GROUP_THREADS) + id.x;
    if thread >= counts[splat.counter] {
        return;
    }
    let index = splat.first_record + thread;
    let clip = splat.clip_from_view * (splat.view_from_world * vec4f(bitcast<vec3f>(records[2u * index].xyz), 1.0));
    // The pixel that the particle shader moves a point to the middle of. That counts rows from the bottom.
    let from_bottom = floor((clip.xy / clip.w + 1.0) * 0.5 * vec2f(splat.size));
    let pixel = vec2f(from_bottom.x, f32(splat.size.y) - 1.0 - from_bottom.y);
    if clip.w > 0.0 && clip.z >= 0.0 && clip.z <= clip.w && all(pixel >= vec2f(0.0)) && all(pixel < vec2f(splat.size)) {
        let bits = records[2u * index + 1u].xy;
        let color = vec4f(vec4u(bits.x & 0xffffu, bits.x >> 16u, bits.y & 0xffffu, bits.y >> 16u)) / 65535.0;
        let light = vec3u(linear_from_srgb(color.rgb) * (color.a * ONE) + 0.5);
        let number = u32(pixel.y) * splat.size.x + u32(pixel.x);
        add(number, 0u, light.r);
        add(number, 1u, light.g);
        add(number, 2u, light.b);
    }
}

struct Covered {
    @builtin(position) clip: vec4f,
    // From 0 to 1 across the viewport, which need not begin at the target's corner.
    @location(0) share: vec2f,
}

@vertex
fn cover(@builtin(vertex_index) vertex: u32) -> Covered {
    let place = vec2f(vec2u(vertex & 1u, vertex >> 1u)) * 4.0 - 1.0;
    return Covered(vec4f(place, 0.5, 1.0), place * vec2f(0.5, -0.5) + 0.5);
}

@fragment
fn add_sums(covered: Covered) -> @location(0) vec4f {
    let pixel = min(vec2u(covered.share * vec2f(splat.size)), splat.size - 1u);
    let sum = summed[pixel.y * splat.size.x + pixel.x];
    let carries = (vec3u(sum.w) >> vec3u(0u, 10u, 20u)) & vec3u(1023u);
    let light = (vec3f(sum.rgb) + vec3f(carries) * 4294967296.0) * (splat.intensity / ONE);
    return vec4f(min(light, vec3f(65504.0)), 0.0);
}
