// The GPU's form of `starting_axes` in orientation.rs, and of storing them.

fn store_starting_axes(at: u32, outer: mat3x3f, launched: Launched) -> mat3x3f {
    let own = values.starting_axes;
    var axes = outer;
    if own.along_normal + own.along_heading != 0u {
        let turn = turn_from_up_and_front(select(launched.heading, launched.normal, own.along_normal != 0u), own.pole);
        axes = outer * mat3x3f(turned(turn, UP.yxx), turned(turn, UP), turned(turn, UP.xxy));
    }
    if own.column != 0u {
        let turn = turn_from_up_and_front(axes[1], axes[2]);
        set_vector(at, own.column, turn.xyz);
        set_bits(at, own.column + 3u, bitcast<u32>(turn.w));
    }
    if own.axes_column != 0u {
        set_vector(at, own.axes_column, axes[0]);
        set_vector(at, own.axes_column + 3u, axes[1]);
        set_vector(at, own.axes_column + 6u, axes[2]);
    }
    return axes;
}
