// Puts a newborn particle on its paths, and returns how far that moves it. See cpu/path.rs.
fn start_paths(at: u32, newborn: Newborn, axes: mat3x3f) -> vec3f {
    var offset = vec3f(0.0);
    for (var index = 0u; index < values.paths.count; index++) {
        let own = values.paths.items[index];
        var within = f32(newborn.ordinal.x) / f32(max(newborn.ordinal.y + own.closed, 2u) - 1u);
        if own.spread_purpose != 0u {
            within = random(newborn.key, own.spread_purpose);
        }
        let blank = PathState(vec3f(0.0), number(own.start, newborn.key) + within * own.spread, vec3f(0.0));
        let state = advance_on_path(own, blank, newborn.key, vec3f(0.0), axes);
        set_vector(at, own.column, state.place);
        set_bits(at, own.column + 3u, bitcast<u32>(state.start));
        if own.circles != 0u {
            set_vector(at, own.column + 4u, state.side);
        }
        offset += state.place - select(vec3f(0.0), newborn.pose.position, own.has_frame != 0u);
    }
    return offset;
}
