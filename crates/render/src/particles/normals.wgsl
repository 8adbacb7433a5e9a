// Draws each surface's normal in view space, as a colour. variant.rs adds the `normal_at` that suits the material.

@fragment
fn normal_fragment(v: Interpolated, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let in = Varyings(v.clip, v.color, v.uv, v.position, v.normal, v.particle, v.custom, v.extra);
    let normal = normal_at(in, Fragment(v.clip.xy, front, 1e30));
    let color = shade_or_discard(v, front).color;
    // Added light covers nothing, so it counts by its brightness.
    let light = select(max(color.r, max(color.g, color.b)), 0.0, MULTIPLIES);
    return vec4f(normal * 0.5 + 0.5, 1.0) * saturate(max(color.a, light));
}
