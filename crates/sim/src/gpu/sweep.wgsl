// Times wrap, so the dead are now and then moved up to the present, lest they come round again.
fn sweep(slot: u32) {
    let particle = load_particle(slot);
    if particle.in_use && !remains(particle) {
        store_whole(particle.at, BORN, values.pool.now - values.pool.after_death);
        store_whole(particle.at, END, values.pool.now - values.pool.after_death);
    }
    if particle.in_use && values.shift.moves != 0u {
        shift_places(particle.at);
    }
}

fn shift_place(at: u32, column: u32) {
    if column != 0u {
        store_vector(at, column, load_vector(at, column) + values.shift.offset);
    }
}

// These are the columns of `Columns::places`.
fn shift_places(at: u32) {
    let columns = values.columns;
    if columns.frame_after == 0u {
        shift_place(at, POSITION);
        shift_place(at, columns.previous);
        shift_place(at, columns.hit_position);
        shift_path_places(at);
    }
    shift_place(at, columns.frame_after);
    shift_place(at, select(columns.frame_before, 0u, columns.frame_before == columns.frame_after));
    for (var sample = 0u; sample < columns.samples; sample++) {
        shift_place(at, columns.history + 3u * sample);
    }
    for (var impact = 0u; impact < columns.impact_count; impact++) {
        shift_place(at, columns.impacts + 4u * impact + 1u);
    }
}
