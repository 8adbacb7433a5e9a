// A paved ground and a ring of pillars, lit by the torch and by the latest explosion.

struct Scene {
    clip_from_world: mat4x4f,
    // The place and the strength.
    lights: array<vec4f, 2>,
}

@group(0) @binding(0) var<uniform> scene: Scene;

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) place: vec3f,
    @location(1) normal: vec3f,
}

@vertex
fn box_corner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) number: u32) -> Surface {
    let face = vertex / 6u;
    let corner = vertex % 6u % 3u + vertex % 6u / 3u;
    let axis = vec3f(vec3u(face % 3u) == vec3u(0u, 1u, 2u));
    let normal = axis * select(1.0, -1.0, face > 2u);
    let own = normal + axis.yzx * (f32(corner & 1u) * 2.0 - 1.0) + axis.zxy * (f32(corner >> 1u) * 2.0 - 1.0);

    let angle = radians(f32(number) * 60.0);
    let pillar = vec3f(cos(angle) * 3.0, 1.2, sin(angle) * 3.0) + own * vec3f(0.3, 1.2, 0.3);
    let place = select(pillar, vec3f(0.0, -1.0, 0.0) + own * vec3f(40.0, 1.0, 40.0), number == 0u);
    return Surface(scene.clip_from_world * vec4f(place, 1.0), place, normal);
}

@fragment
fn shade(in: Surface) -> @location(0) vec4f {
    var light = vec3f(0.035, 0.045, 0.08) * (1.0 + dot(in.normal, vec3f(0.3, 0.5, 0.2)));
    for (var index = 0; index < 2; index++) {
        let toward = scene.lights[index].xyz - in.place;
        let received = saturate(dot(in.normal, normalize(toward))) / (0.5 + dot(toward, toward));
        light += vec3f(1.0, 0.5, 0.2) * scene.lights[index].w * received;
    }
    let block = floor(in.place * 1.25 - in.normal * 0.01 + 0.125);
    let stone = 0.2 + 0.1 * fract(sin(dot(block, vec3f(12.9, 78.2, 37.7))) * 437.5);
    return vec4f(light * stone * exp(-0.008 * dot(in.place, in.place)), 1.0);
}
