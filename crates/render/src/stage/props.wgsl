// The solid meshes of a backdrop. The structs are filled in props.rs.

struct PropView {
    clip_from_world: mat4x4f,
    // The camera's place, or with w = 0 the way to it.
    eye: vec4f,
    // Its w is 1 if the target holds sRGB values.
    to_sun: vec4f,
    sun: vec4f,
    above: vec4f,
    below: vec4f,
    // Each light's place and range, and then its light.
    lights: array<vec4f, 16>,
}

@group(0) @binding(0) var<uniform> view: PropView;
@group(0) @binding(1) var<storage> joints: array<mat4x4f>;
@group(0) @binding(2) var repeating: sampler;
@group(1) @binding(0) var image: texture_2d_array<f32>;

struct PropVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) joints: vec4u,
    @location(5) weights: vec4f,
    // These are the same for the whole of a prop.
    @location(6) tint: vec4f,
    @location(7) first_joint: u32,
    @location(8) cutoff: f32,
}

struct Skinned {
    @builtin(position) clip: vec4f,
    @location(0) place: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv_cutoff: vec3f,
    @location(3) color: vec4f,
}

@vertex
fn prop_vertex(in: PropVertex) -> Skinned {
    let own = in.joints + in.first_joint;
    let skin = joints[own.x] * in.weights.x + joints[own.y] * in.weights.y + joints[own.z] * in.weights.z
        + joints[own.w] * in.weights.w;
    let place = (skin * vec4f(in.position, 1.0)).xyz;
    // The cofactors keep a normal square to its surface, and on the side of its front, under any scale.
    let x = skin[0].xyz;
    let y = skin[1].xyz;
    let z = skin[2].xyz;
    let normal = normalize(mat3x3f(cross(y, z), cross(z, x), cross(x, y)) * in.normal);
    return Skinned(view.clip_from_world * vec4f(place, 1.0), place, normal, vec3f(in.uv, in.cutoff), in.color * in.tint);
}

@fragment
fn prop_fragment(in: Skinned, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let texel = textureSample(image, repeating, in.uv_cutoff.xy, 0);
    if texel.a * in.color.a < in.uv_cutoff.z {
        discard;
    }
    let normal = normalize(in.normal) * select(-1.0, 1.0, is_front);
    let to_eye = normalize(view.eye.xyz - in.place * view.eye.w);
    let rim = pow(1.0 - saturate(abs(dot(normal, to_eye))), 3.0);
    var light = mix(view.below.rgb, view.above.rgb, normal.y * 0.5 + 0.5) + view.above.rgb * rim;
    light += view.sun.rgb * saturate(dot(normal, view.to_sun.xyz) * 0.85 + 0.15);
    for (var row = 0; row < 16; row += 2) {
        let toward = view.lights[row].xyz - in.place;
        let square = max(dot(toward, toward), 1e-12);
        let facing = saturate(dot(normal, toward) * inverseSqrt(square));
        // A light in a character's hand would otherwise burn the hand out.
        light += view.lights[row + 1].rgb * (min(light_falloff(square, view.lights[row].w), 4.0) * facing * 0.3183);
    }
    let color = clamp(light * texel.rgb / max(texel.a, 1e-3) * in.color.rgb, vec3f(0.0), vec3f(65504.0));
    return vec4f(select(color, srgb_from_linear(color), view.to_sun.w > 0.0), 1.0);
}
