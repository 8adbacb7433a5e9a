// A flipbook that goes evenly through every cell. See draw/frames.rs.

fn frame_bits() -> u32 {
    let flipbook = values.flipbook;
    var passes = flipbook.start + drawn.t * flipbook.per_life + drawn.age * flipbook.per_second;
    if flipbook.random_start != 0u {
        passes += floor(random(drawn.key, DRAW_FRAME) * flipbook.frames) / flipbook.frames;
    }
    if flipbook.loops != 0u {
        return u32(fract(passes) * 65536.0 + 0.99) & 0xffffu;
    }
    return min(u32(passes * 65536.0 + 0.99), 0xffffu);
}
