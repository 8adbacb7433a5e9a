// The GPU's form of mod.rs.

struct PathState {
    place: vec3f,
    start: f32,
    side: vec3f,
}

struct OnPath {
    point: vec3f,
    tangent: vec3f,
}

fn path_point(own: Path, index: u32, key: u32) -> vec3f {
    return vector(values.path_points.items[own.first_point + index % own.points].position, key);
}

fn path_segments(own: Path) -> u32 {
    return own.points + own.closed - 1u;
}

fn path_spline(own: Path, key: u32, place: f32) -> OnPath {
    let last = path_segments(own) - 1u;
    let segment = min(u32(max(place, 0.0)), last);
    let u = place - f32(segment);
    let head = path_point(own, segment, key);
    let tail = path_point(own, segment + 1u, key);
    let chord = tail - head;
    let before = (tail - path_point(own, segment + own.points - 1u, key)) * 0.5;
    let after = (path_point(own, segment + 2u, key) - head) * 0.5;
    let is_first = own.bends == 0u || (own.closed == 0u && segment == 0u);
    let is_last = own.bends == 0u || (own.closed == 0u && segment == last);
    let leaving = select(before, select(chord * 1.5 - after * 0.5, chord, is_last), is_first);
    let arriving = select(after, select(chord * 1.5 - before * 0.5, chord, is_first), is_last);
    let square = chord * 3.0 - leaving * 2.0 - arriving;
    let cube = leaving + arriving - chord * 2.0;
    return OnPath(head + (leaving + (square + cube * u) * u) * u, leaving + (square * 2.0 + cube * (u * 3.0)) * u);
}

fn locate_on_path(own: Path, key: u32, start: f32, done: f32) -> OnPath {
    let travel = number(own.travel, key);
    let segments = f32(path_segments(own));
    let stop = start + travel * saturate(done);
    let raw = start + travel * done;
    let share = select(raw - (stop - saturate(stop)), wrap(raw - 0.5) + 0.5, own.closed != 0u);
    let held = saturate(share);
    var place = held * segments;
    if own.is_measured != 0u {
        place = sample_curve(own.by_length, held, key).x;
    }
    let found = path_spline(own, key, place);
    return OnPath(bounded(found.point + found.tangent * ((share - held) * segments)), found.tangent);
}

// `moment` is the share of life that has passed, the age, and the seconds since `state` was made.
fn advance_on_path(own: Path, state: PathState, key: u32, moment: vec3f, starting_axes: mat3x3f) -> PathState {
    let t = curve_place(own.per_second, moment.x, moment.y);
    let found = locate_on_path(own, key, state.start, sample_curve(own.curve, t, key).x);
    var axes = starting_axes;
    if own.has_frame != 0u {
        axes = own.pose.axes;
    }
    var place = axes * found.point + own.pose.position;
    var side = state.side;
    if own.circles != 0u {
        let tangent = direction(bounded(axes * found.tangent));
        let carried = side - tangent * dot(side, tangent);
        let is_new = length(carried) < 1e-3;
        let angle = select(number(own.spin, key) * moment.z, number(own.angle, key), is_new);
        side = about(select(unit(carried), basis(tangent)[0], is_new), tangent, sine_cosine(angle * (1.0 / 360.0)));
        place += side * (number(own.radius, key) * sample_curve(own.radius_curve, t, key).x * own.scale);
    }
    return PathState(bounded(place), state.start, side);
}
