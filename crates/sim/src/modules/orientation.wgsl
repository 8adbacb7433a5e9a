// The GPU's form of `starting_turn` in orientation.rs.

fn starting_turn(axes: mat3x3f, launched: Launched) -> vec4f {
    let own = values.starting_turn;
    var up = UP;
    var front = vec3f(0.0, 0.0, 1.0);
    if own.along_normal + own.along_heading != 0u {
        up = select(launched.heading, launched.normal, own.along_normal != 0u);
        front = turned(turn_from_up_and_front(up, own.pole), front);
    }
    return turn_from_up_and_front(axes * up, axes * front);
}

fn store_starting_turn(at: u32, axes: mat3x3f, launched: Launched) {
    let turn = starting_turn(axes, launched);
    set_vector(at, values.starting_turn.column, turn.xyz);
    set_bits(at, values.starting_turn.column + 3u, bitcast<u32>(turn.w));
}
