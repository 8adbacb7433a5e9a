// Each of a tick's sorted children retires the one born `cap` births before. After the two halves that are sorted
// between, the entries hold a ring of the slots of the last `cap` births.

fn retire(index: u32) {
    if index >= cap_count(CAP_BORN) {
        return;
    }
    let slot = entries[values.cap.first_entry + index].w;
    let at = address(slot, values.columns.count);
    let born = load_whole(at, BORN);
    let number = cap_count(CAP_EARLIER) + index;
    let turn = 2u * values.cap.cap + number % values.cap.cap;
    if number >= values.cap.cap {
        store_whole(address(entries[turn].w, values.columns.count), values.pool.cap_column, born);
    }
    entries[turn] = vec4u(slot);
    store_whole(at, values.pool.cap_column, born + 0x7ff00000);
}
