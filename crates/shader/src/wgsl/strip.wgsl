// Trails, ribbons and beams: a quad from each point to the next, or a row of quads along a curve.

// A point's place in the records, and that of its first detail.
struct Point {
    record: u32,
    detail: u32,
}

// Where a vertex is in view space.
struct Placed {
    position: vec3f,
    // The unit vector toward the edge that shows the texture's top.
    side: vec3f,
    facing: vec3f,
}

fn neighbour(point: Point, forwards: bool) -> Point {
    var other: Point;
    other.record = select(point.record - 1u, point.record + 1u, forwards);
    other.detail = select(point.detail - details_per_record(), point.detail + details_per_record(), forwards);
    return other;
}

fn is_end(index: u32, forwards: bool) -> bool {
    return ((record_words(2u * index + 1u).w >> 24u) & select(STRIP_FIRST, STRIP_LAST, forwards)) != 0u;
}

fn strip_position(index: u32) -> vec3f {
    return bitcast<vec4f>(record_words(2u * index)).xyz;
}

fn strip_width(index: u32) -> f32 {
    return max(abs(bitcast<f32>(record_words(2u * index).w)), 1e-12);
}

// The direction of the strip within `points` of `start`, past any that rounding cannot tell from it, or else zero.
fn direction_beyond(start: u32, forwards: bool, points: u32) -> vec3f {
    let here = strip_position(start);
    var index = start;
    var direction = vec3f(0.0);
    for (var looked = 0u; looked < points; looked++) {
        if is_end(index, forwards) {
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

// The direction that a curve has at a point, from those of the straight pieces on its two sides. Where the strip ends,
// `other` is zero, and the curve mirrors the direction `far` that it has at the piece's other point.
fn tangent_at(own: vec3f, other: vec3f, far: vec3f) -> vec3f {
    let mirrored = 2.0 * dot(own, far) * own - far;
    return select(mirrored, unit_or(own + other, own), dot(other, other) > 0.0);
}

struct Curved {
    position: vec3f,
    heading: vec3f,
}

// A cubic from `start` to `end`, with the directions of the pieces before and after. Its speed at each end is that of
// the straight line, so uneven spacing makes no loops.
fn curved(before: vec3f, start: vec3f, end: vec3f, after: vec3f, t: f32) -> Curved {
    let chord = end - start;
    let own = unit_or(chord, vec3f(0.0));
    let leaving = tangent_at(own, before, unit_or(own + after, own)) * length(chord) - chord;
    let arriving = tangent_at(own, after, unit_or(own + before, own)) * length(chord) - chord;
    let rest = 1.0 - t;
    var out: Curved;
    out.position = mix(start, end, t) + (leaving * rest - arriving * t) * (t * rest);
    out.heading = chord + leaving * (rest * (rest - 2.0 * t)) + arriving * (t * (t - 2.0 * rest));
    return out;
}

fn strip_facing(view: View, shading: Shading, position: vec3f) -> vec3f {
    return select(toward_camera(view, position), view_direction(view, shading.normal), SHAPE == SHAPE_FLAT_STRIP);
}

// A vertex of a strip that lies across its path. `across` is its distance from the middle.
fn on_path(view: View, shading: Shading, record: u32, along: vec3f, t: f32, across: f32) -> Placed {
    var out: Placed;
    if SMOOTHED {
        let before = direction_beyond(record, false, STRIP_LOOKAHEAD);
        let after = direction_beyond(record + 1u, true, STRIP_LOOKAHEAD);
        let middle = curved(before, strip_position(record), strip_position(record + 1u), after, t);
        out.position = view_point(view, middle.position);
        out.facing = strip_facing(view, shading, out.position);
        out.side = unit_or(cross(out.facing, view_direction(view, unit_or(middle.heading, along))), UP);
        out.position += out.side * across;
    } else {
        let at_end = t > 0.5;
        let index = record + u32(at_end);
        out.position = view_point(view, strip_position(index));
        out.facing = strip_facing(view, shading, out.position);
        let side = unit_or(cross(out.facing, view_direction(view, along)), UP);
        let beyond = view_direction(view, direction_beyond(index, at_end, STRIP_LOOKAHEAD));
        let edge = mitre(side, unit_or(cross(out.facing, beyond), side));
        out.side = normalize(edge);
        out.position += edge * across;
    }
    return out;
}

fn twisted_side(view: View, point: Point) -> vec3f {
    let axis = view_direction(view, detail_row(point.detail, ROW_FORM).xyz);
    let toward = toward_camera(view, view_point(view, strip_position(point.record)));
    return select(unit_or(cross(axis, toward), unit_or(cross(UP, axis), RIGHT)), axis, SHAPE == SHAPE_FLAT_STRIP);
}

fn twisted_edge(view: View, point: Point, widths: f32) -> vec3f {
    let middle = view_point(view, strip_position(point.record));
    return middle + twisted_side(view, point) * (widths * strip_width(point.record));
}

// A vertex of a ribbon whose edges turn with its particles. Each edge is a curve of its own.
fn on_twist(view: View, start: Point, t: f32, widths: f32) -> Placed {
    let end = neighbour(start, true);
    let first = twisted_edge(view, start, widths);
    let last = twisted_edge(view, end, widths);
    var before = vec3f(0.0);
    var after = vec3f(0.0);
    if !is_end(start.record, false) {
        before = unit_or(first - twisted_edge(view, neighbour(start, false), widths), before);
    }
    if !is_end(end.record, true) {
        after = unit_or(twisted_edge(view, neighbour(end, true), widths) - last, after);
    }
    let edge = curved(before, first, last, after, t);
    var out: Placed;
    out.position = edge.position;
    out.side = unit_or(mix(twisted_side(view, start), twisted_side(view, end), t), RIGHT);
    out.facing = unit_or(cross(edge.heading, out.side), BACK);
    return out;
}

// What a point gives its vertices, with its U in `rotation`, its width in `size.x` and its place in `size.y`.
fn load_point(point: Point) -> Particle {
    let tail = record_words(2u * point.record + 1u);
    var out: Particle;
    out.color = unpack_color(tail.xy);
    out.life = f32(tail.w & 0xffffu) / 65535.0;
    out.frame = f32((tail.w >> 16u) & 0xffu);
    out.rotation = bitcast<f32>(tail.z);
    out.size.x = strip_width(point.record);
    if TINTED {
        out.color = detail_row(point.detail, 0u);
    }
    if details_per_record() > 0u {
        let own = detail_row(point.detail, 1u);
        out.size = vec3f(out.size.x, own.xy);
    }
    return with_extras(out, point.detail);
}

fn point_between(start: Particle, end: Particle, t: f32) -> Particle {
    var out = start;
    out.color = mix(start.color, end.color, t);
    out.life = mix(start.life, end.life, t);
    out.rotation = mix(start.rotation, end.rotation, t);
    out.size = mix(start.size, end.size, t);
    out.age = mix(start.age, end.age, t);
    out.custom = mix(start.custom, end.custom, t);
    out.region = mix(start.region, end.region, t);
    return out;
}

fn expand_vertex(view: View, vertex: Vertex, first_record: u32, first_detail: u32, instance: u32) -> Varyings {
    var start: Point;
    start.record = first_record + instance;
    start.detail = first_detail + instance * details_per_record();
    let along = direction_beyond(start.record, true, 1u);
    var out = outside_view();
    if select(dot(along, along) > 0.0, !is_end(start.record, true), TWISTED) {
        let shading = load_shading();
        let t = vertex.position.x + 0.5;
        let across = vertex.position.y;
        var point: Particle;
        if SMOOTHED {
            point = point_between(load_point(start), load_point(neighbour(start, true)), t);
        } else {
            var own = start;
            own.record += u32(t > 0.5);
            own.detail += u32(t > 0.5) * details_per_record();
            point = load_point(own);
            point.frame = f32((record_words(2u * start.record + 1u).w >> 16u) & 0xffu);
        }
        let width = point.size.x;
        var placed: Placed;
        if TWISTED {
            placed = on_twist(view, start, t, across - shading.pivot.x);
        } else {
            placed = on_path(view, shading, start.record, along, t, across * width);
        }
        var normal = placed.facing + placed.side * (across * 2.0 * ROUNDNESS);
        if SHAPE == SHAPE_FLAT_STRIP || TWISTED {
            normal = placed.facing * select(-1.0, 1.0, dot(placed.facing, toward_camera(view, placed.position)) >= 0.0);
        }
        point.position = placed.position - placed.side * (across * width);
        out = with_uv(vertex_at(view, point, placed.position, normal), point, vec2f(point.rotation, 0.5 - across), width);
        out.particle.w = 0.5;
        out.uv.w = point.size.y;
        out.extra.w = point.size.z;
        out = finish_vertex(view, shading, point, out);
    }
    return out;
}
