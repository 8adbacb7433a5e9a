// Filling the columns of the looks that a newborn particle stores.

fn store_looks(at: u32, newborn: Newborn) {
    for (var index = 0u; index < values.stored_looks.count; index++) {
        let own = values.stored_looks.items[index];
        if own.is_color != 0u {
            let value = color(own.field, newborn.key) * select(vec4f(1.0), shape_color, own.inherited != 0u);
            set_vector(at, own.column, value.rgb * newborn.tint);
            set_bits(at, own.column + 3u, bitcast<u32>(value.a));
        } else if own.is_vector != 0u {
            set_vector(at, own.column, vector(own.field, newborn.key));
        } else {
            let value = number(own.field, newborn.key) * select(1.0, newborn.size, own.inherited != 0u);
            set_bits(at, own.column, bitcast<u32>(min(value, 1e9)));
        }
    }
}
