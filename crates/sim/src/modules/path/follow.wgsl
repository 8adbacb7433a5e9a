// Adds a particle's paths to the move in `motion`. See cpu/path.rs.
fn follow_paths(at: u32, keep: bool) {
    for (var index = 0u; index < values.paths.count && motion.time > 0.0; index++) {
        let own = values.paths.items[index];
        var state = PathState(load_vector(at, own.column), bitcast<f32>(load_bits(at, own.column + 3u)), vec3f(0.0));
        if own.circles != 0u {
            state.side = load_vector(at, own.column + 4u);
        }
        // In its first step it finds where it started, too. As a loop, the path's code is there only once.
        let end = vec3f(motion.t + motion.t_span * 0.5, motion.age + motion.time, motion.time);
        var before = state;
        var after = state;
        for (var left = 1u + u32(motion.age == 0.0); left > 0u; left--) {
            before = after;
            after = advance_on_path(own, state, motion.key, select(end, vec3f(0.0), left > 1u), motion.axes);
        }
        motion.shift += after.place - before.place;
        if keep {
            store_vector(at, own.column, after.place + (state.place - before.place));
            if own.circles != 0u {
                store_vector(at, own.column + 4u, after.side);
            }
        }
    }
}
