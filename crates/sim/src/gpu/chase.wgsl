// The GPU's form of cpu/chase.rs.
fn stay_behind(at: u32) {
    let before = load_frame(at, values.columns.frame_before);
    let after = load_frame(at, values.columns.frame_after);
    if -largest(-abs(after.scale)) > 1e-6 {
        let back = vec4f(-after.turn.xyz, after.turn.w);
        let offset = before.position - after.position + frame_vector(before, motion.start + motion.shift);
        motion.shift = bounded(turned(back, offset) / after.scale) - motion.start;
        motion.velocity = bounded(turned(back, frame_vector(before, motion.velocity)) / after.scale);
    }
}
