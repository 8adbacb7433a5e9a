// The last steps of every shape, when all the varyings are set: a material's displacement, and a decal's box.

// `offset` is in view space.
fn moved(view: View, in: Varyings, offset: vec3f) -> Varyings {
    var out = in;
    out.position += vec4f(offset, 0.0);
    out.clip += view.clip_from_view * vec4f(offset, 0.0);
    return out;
}

// In view space. `center` is the particle's place, which the noise travels with.
fn displacement(view: View, in: Varyings, center: vec3f) -> vec3f {
    // The strength, the frequency and the phase.
    let numbers = shading_row(DISPLACEMENT_ROW);
    var place = world_direction(view, in.position.xyz - center) * numbers.y + vec3f(in.particle.yz, 0.0);
    if is_strip() {
        place = world_position(view, in) * numbers.y;
    }
    let noise = smooth_noise(place, numbers.z);
    var direction = view_direction(view, noise) * 0.57735;
    if DISPLACED_OUTWARD {
        direction = unit_or(in.normal.xyz, BACK) * dot(noise, vec3f(1.0 / 3.0));
    }
    return direction * (numbers.x * clamp(driven(in, TARGET_DISPLACEMENT, 1.0), -1.0, 1.0));
}

fn finish_vertex(view: View, shading: Shading, particle: Particle, in: Varyings) -> Varyings {
    var out = in;
    if DISPLACED {
        out = moved(view, in, displacement(view, in, particle.position));
    }
    if LAYERED {
        out = moved(view, out, graph_offset(view, in));
    }
    if !NEEDS_NORMAL {
        // A compiler can then leave out the work that went into it.
        out.normal = vec4f(BACK, out.normal.w);
    }
    return out;
}

fn in_box(vector: vec3f, right: vec3f, up: vec3f, axis: vec3f) -> vec3f {
    let squares = max(vec3f(dot(right, right), dot(up, up), dot(axis, axis)), vec3f(1e-20));
    return vec3f(dot(vector, right), dot(vector, up), dot(vector, axis)) / squares;
}

// A corner of the box around a quad, whose own corner is `quad` and whose sides are `right` and `up`. In the box's
// axes, `uv` is then the vertex, and `normal` is a step along the ray through it.
fn boxed(view: View, quad: Varyings, right: vec3f, up: vec3f, corner: vec3f) -> Varyings {
    let axis = unit_or(cross(right, up), BACK) * max(shading_row(DECAL_ROW).x, 1e-4);
    let eye = in_box(right * corner.x + up * corner.y - quad.position.xyz, right, up, axis);
    let ends = vec2f(distance_from_depth(view, 0.0), distance_from_depth(view, 1.0));
    let margin = in_box((normalize(right) + normalize(up) + normalize(axis)) * (3.0 * min(ends.x, ends.y)), right, up, axis);
    let outside = abs(eye) - vec3f(0.5, 0.5, 1.0) - margin;
    // From inside, its far faces are drawn instead, in front of everything.
    let is_inside = view.perspective > 0.0 && max(outside.x, max(outside.y, outside.z)) < 0.0;
    let own = vec3f(corner.xy, select(corner.z, -corner.z, is_inside));
    var out = moved(view, quad, axis * own.z);
    if is_inside {
        out.clip.z = out.clip.w * select(0.001, 0.999, ends.y < ends.x);
    }
    out.uv = vec4f(own, quad.uv.w);
    out.normal = vec4f(mix(in_box(-BACK, right, up, axis), own - eye, view.perspective), quad.normal.w);
    return out;
}
