// How far a particle has gone: the GPU's form of `add_travel` in cpu/wake.rs.

fn add_travel(particle: Particle, live_span: LiveSpan) {
    let column = values.columns.travel;
    let start = point(values.travel.pool_from_last, placed_at(particle, live_span.start, tick_path.start));
    let went = select(0.0, length(placed(particle.at, tick_path.end) - start), live_span.length > 0);
    let before = select(0.0, bitcast<f32>(load_bits(particle.at, column + 1u)), live_span.start > 0);
    store_whole(particle.at, column, bitcast<i32>(before));
    store_whole(particle.at, column + 1u, bitcast<i32>(min(before + went * values.travel.metres, values.travel.longest)));
}
