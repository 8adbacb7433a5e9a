// Copies a layer's records, or its details, into the order of its entries.

@group(0) @binding(4) var<storage, read_write> unsorted: array<vec4u>;

fn gather(place: u32) {
    let own = values.gather;
    if place < atomicLoad(&counts[own.counter]) {
        let listed = entries[own.first_entry + place].w;
        for (var row = 0u; row < own.rows; row += 2u) {
            let first = unsorted[listed * own.rows + row];
            let second = unsorted[listed * own.rows + row + 1u];
            records[place * own.rows + row] = first;
            records[place * own.rows + row + 1u] = second;
        }
    }
}
