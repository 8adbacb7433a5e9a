// A mesh for each particle.

fn expand_vertex(view: View, vertex: Vertex, first_record: u32, first_detail: u32, instance: u32) -> Varyings {
    let shading = load_shading();
    let particle = load_particle(view, shading, first_record + instance, first_detail + instance * details_per_record());
    let size = particle.size;
    let position = particle.position + view_direction(view, rotate(particle.orientation, vertex.position * size));
    // The cofactors of the scale, which unlike its inverse allow a mesh that is squashed flat.
    let normal = view_direction(view, rotate(particle.orientation, vertex.normal * size.yzx * size.zxy));
    let signs = select(vec3f(1.0), vec3f(-1.0), size < vec3f(0.0));
    let handedness = signs.x * signs.y * signs.z;
    // Both copies of a face must move the same way, so they have the outer normal until they have moved.
    let is_inner = (abs(vertex.handedness) > 1.5) != (handedness < 0.0);
    var out = vertex_at(view, particle, position, unit_or(normal, BACK) * select(1.0, -1.0, is_inner));
    out.color *= vertex.color;
    out = finish_vertex(view, shading, particle, with_uv(out, particle, vertex.uv, 1.0));
    if NEEDS_NORMAL && is_inner {
        out.normal = vec4f(out.normal.xyz * -INNER_NORMAL, out.normal.w);
    }

    // Mirroring reverses the winding, so the base mesh has faces for each handedness.
    if vertex.handedness * handedness < 0.0 {
        out = outside_view();
    }
    return out;
}
