// What every kernel is given. kernels.rs declares `Values` for each, and gives it its `values` at binding 0.
// Those that never change are read from binding 8 instead.

@group(0) @binding(1) var<storage, read> tables: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read_write> pool: array<u32>;
// The pool that children are born into.
@group(0) @binding(4) var<storage, read_write> birth_pool: array<u32>;
@group(0) @binding(5) var<storage, read_write> entries: array<vec4u>;
@group(0) @binding(6) var<storage, read_write> records: array<vec4u>;
@group(0) @binding(7) var<storage, read_write> details: array<vec4u>;

// Dispatches are in rows, since one dimension cannot hold enough workgroups.
fn thread_number(id: vec3u) -> u32 {
    return id.y * (ROW_GROUPS * GROUP_THREADS) + id.x;
}

// Where a slot's first column is. Slots are stored in blocks, with a run of words for each column.
fn address(slot: u32, columns: u32) -> u32 {
    return slot / BLOCK_SLOTS * (columns * BLOCK_SLOTS) + slot % BLOCK_SLOTS;
}

fn table(index: u32) -> vec4f {
    return bitcast<vec4f>(tables[index]);
}

struct Field {
    least: vec4f,
    range: vec4f,
    purpose: u32,
}

fn number(field: Field, key: u32) -> f32 {
    var value = field.least.x;
    if field.purpose != 0u {
        value += field.range.x * random(key, field.purpose);
    }
    return value;
}

fn vector(field: Field, key: u32) -> vec3f {
    var value = field.least.xyz;
    if field.purpose != 0u {
        value += field.range.xyz * random_vector(key, field.purpose);
    }
    return value;
}

fn color(field: Field, key: u32) -> vec4f {
    var value = field.least;
    if field.purpose != 0u {
        value += field.range * random(key, field.purpose);
    }
    return value;
}

struct Ramps {
    start: vec4f,
    // Each ramp takes five rows of the tables: where it lies, the sum of those before it, and three coefficients.
    first: u32,
    count: u32,
    // Whether they are known to have only the first coefficient.
    are_straight: u32,
}

struct Curve {
    low: Ramps,
    high: Ramps,
    // 0 if there is only `low`.
    purpose: u32,
}

// A large pool's kernel knows the count, so it has no loop for a short curve. FXC is slow over each copy of a loop, and
// only an `if` of a constant alone keeps one from it.
fn sum_ramps(ramps: Ramps, t: f32) -> vec4f {
    var sum = ramps.start;
    var ramp = 0u;
    if HAS_LONG_CURVE {
        if ramps.count > MOST_SUMMED {
            // Halving finds the last ramp before which all have fully risen.
            for (var left = ramps.count; left > 1u; left -= left / 2u) {
                ramp += select(0u, left / 2u, table(ramps.first + 5u * (ramp + left / 2u)).w <= t);
            }
            sum = table(ramps.first + 5u * ramp + 1u);
        }
    }
    for (; ramp < ramps.count; ramp++) {
        let row = ramps.first + 5u * ramp;
        let place = table(row);
        if HAS_LONG_CURVE {
            if ramps.count > MOST_SUMMED && place.x > t {
                break;
            }
        }
        let u = saturate((t - place.x) * place.y + place.z);
        var slope = table(row + 2u);
        if ramps.are_straight == 0u {
            slope += u * (table(row + 3u) + u * table(row + 4u));
        }
        sum += u * slope;
    }
    return sum;
}

fn sample_curve(curve: Curve, t: f32, key: u32) -> vec4f {
    var value = sum_ramps(curve.low, t);
    if HAS_RANDOM_CURVE {
        if curve.purpose != 0u {
            value += (sum_ramps(curve.high, t) - value) * random(key, curve.purpose);
        }
    }
    return value;
}

// See `Duration` in values/curve.rs.
fn curve_place(per_second: f32, t: f32, age: f32) -> f32 {
    return select(t, min(age * per_second, 1.0), per_second > 0.0);
}
