// The GPU's form of sweep.rs.

fn sweep_places(given: Draws, ordinal: vec2u, born: i32) -> Draws {
    let own = values.launch.sweep;
    var elapsed = bitcast<u32>(born - values.launch_input.sweep_start);
    if own.period != 0u {
        elapsed %= own.period;
    }
    var share = fraction(elapsed * own.rate + own.phase);
    share = select(share, 1.0 - abs(share * 2.0 - 1.0), own.ping_pong != 0u);
    share = select(share, given.level, own.at_random != 0u);
    var count = own.steps;
    var place = pick(share, count);
    if own.by_burst != 0u || own.in_sequence != 0u {
        count = select(ordinal.y, values.launch_input.sequence_length, own.in_sequence != 0u);
        place = ordinal.x % count;
    }
    share = select(share, 1.0 - share, own.backwards != 0u);
    var draws = Draws(given.key, share, share, share, given.second, given.third, true);
    if count > 0u {
        draws = at_place(draws, f32(select(place, count - 1u - place, own.backwards != 0u)), count);
    }
    if own.jitter > 0.0 {
        let change = (random(draws.key, own.jitter_purpose) * 2.0 - 1.0) * own.jitter;
        draws.around = wrap(draws.around + change - 0.5) + 0.5;
        draws.along = saturate(draws.along + change);
        draws.level = saturate(draws.level + change);
    }
    return draws;
}
