// Takes an evaluated particle from its frame into pool space. See `place_in_frames` in cpu/frames.rs.

fn place_in_frame(particle: Particle, age: i32) {
    let within = drawn.position;
    let frame = frame_at(particle, age);
    let largest = largest_scale(frame);
    drawn.position = frame_point(frame, within);
    drawn.size = min(drawn.size * largest, 1e9);
    drawn.size_axes *= frame.scale / max(largest, TINY);
    drawn.color *= frame.color;
    let span = live_span_of(particle).length;
    let moved = placed(particle.at, within) - frame_point(load_frame(particle.at, values.columns.frame_before), within);
    let carried = moved * select(0.0, UNITS_PER_SECOND / f32(max(span, 1)), span > SHORTEST_STEP);
    drawn.velocity = bounded(frame_vector(frame, drawn.velocity) + carried);
}
