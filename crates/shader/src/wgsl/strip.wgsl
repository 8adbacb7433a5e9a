// Trails, ribbons and beams: a quad from each point to the next.

fn strip_ends(index: u32) -> u32 {
    return record_words(2u * index + 1u).w >> 24u;
}

fn strip_position(index: u32) -> vec3f {
    return bitcast<vec4f>(record_words(2u * index)).xyz;
}

// The direction of the strip within `points` of `start`, past any that rounding cannot tell from it, or else zero.
fn direction_beyond(start: u32, forwards: bool, points: u32) -> vec3f {
    let here = strip_position(start);
    let end = select(STRIP_FIRST, STRIP_LAST, forwards);
    var index = start;
    var direction = vec3f(0.0);
    for (var looked = 0u; looked < points; looked++) {
        if (strip_ends(index) & end) != 0u {
            break;
        }
        index = select(index - 1u, index + 1u, forwards);
        let away = strip_position(index) - here;
        if dot(away, away) > 1e-13 * dot(here, here) + 1e-20 {
            direction = normalize(select(-away, away, forwards));
            break;
        }
    }
    return direction;
}

// From the middle of a strip toward its edge, where `side` is that for one piece and `other` for its neighbour. Both
// reach the same mitre, so there is no crack and neither narrows. A hairpin is left open, or it would grow a spike.
fn mitre(side: vec3f, other: vec3f) -> vec3f {
    let cosine = dot(side, other);
    return select(side, (side + other) / max(1.0 + cosine, 1e-3), cosine > SHARPEST_JOIN);
}

fn expand_vertex(view: View, vertex: Vertex, record: u32, detail: u32) -> Varyings {
    let along = direction_beyond(record, true, 1u);
    var out = outside_view();
    if dot(along, along) > 0.0 {
        let at_end = vertex.position.x > 0.0;
        let index = record + u32(at_end);
        let head = bitcast<vec4f>(record_words(2u * index));
        let tail = record_words(2u * index + 1u);
        let position = view_point(view, head.xyz);
        let toward = toward_camera(view, position);
        let facing = select(toward, view_direction(view, load_shading().normal), SHAPE == SHAPE_FLAT_STRIP);
        let side = unit_or(cross(facing, view_direction(view, along)), UP);
        let beyond = view_direction(view, direction_beyond(index, at_end, STRIP_LOOKAHEAD));
        let edge = mitre(side, unit_or(cross(facing, beyond), side));

        var point: Particle;
        point.color = unpack_color(tail.xy);
        point.life = f32(tail.w & 0xffffu) / 65535.0;
        point.frame = f32((record_words(2u * record + 1u).w >> 16u) & 0xffu);
        var place = 0.0;
        if TINTED {
            point.color = bitcast<vec4f>(detail_words(2u * (detail + u32(at_end))));
            place = bitcast<f32>(detail_words(2u * (detail + u32(at_end)) + 1u).x);
        }
        let width = max(abs(head.w), 1e-12);
        let across = vertex.position.y;
        var normal = facing + normalize(edge) * (across * 2.0 * ROUNDNESS);
        if SHAPE == SHAPE_FLAT_STRIP {
            normal = facing * select(-1.0, 1.0, dot(facing, toward) >= 0.0);
        }
        out = vertex_at(view, point, position + edge * (across * width), normal);
        out.particle.w = 0.5;
        out.uv = vec4f(bitcast<f32>(tail.z), -across * width, width, place);
        out = finish_vertex(view, load_shading(), point, out);
    }
    return out;
}
