// Trails, ribbons and beams: the twin of draw/strips.rs. Each particle has a fixed share of the points, and those
// that it does not need are strips of one point, which draw nothing.

struct Strip {
    width: Curve,
    tint: Curve,
    // A beam's end, and the space that it is given in. For a particle in a frame, that is placed within the frame.
    end: Field,
    world_from_end: Pose,
    jitter: Field,
    jitter_scale: f32,
    jitter_rate: f32,
    points: u32,
    // In the world, or 0 to stretch the texture.
    tile_length: f32,
    inherit_color: u32,
    // A ribbon breaks where this column changes. It is 0 if there is none.
    strand_column: u32,
    // The time between a trail's samples, how long ago the latest was taken, and its place in their ring.
    interval: i32,
    since_sample: i32,
    latest_sample: u32,
}

// The strip that is being written: its next point, where the last one was, and its length so far.
struct Pen {
    place: u32,
    position: vec3f,
    travelled: f32,
}

var<private> pen: Pen;

fn add_point(position: vec3f, along: f32, ends: u32) {
    let strip = values.strip;
    pen.travelled = select(0.0, pen.travelled + distance(position, pen.position), (ends & STRIP_FIRST) == 0u);
    pen.position = position;
    let size = drawn.size * values.evaluation.size_scale * select(1.0, drawn.size_axes.x, TAKES_WIDTH_AXIS);
    let width = size * max(sample_curve(strip.width, along, 0u).x, 0.0);
    let tint = vec4u(saturate(sample_curve(strip.tint, along, 0u)) * 65536.0 + 0.5);
    let own = share_bits(select(vec4f(1.0), drawn.color, strip.inherit_color != 0u));
    let u = select(along, pen.travelled / max(strip.tile_length, 1e-6), strip.tile_length > 0.0);
    let frame = min((frame_bits() * u32(values.flipbook.frames)) >> 16u, 255u);
    let rest = share_bits(vec4f(saturate(drawn.t))).x | (frame << 16u) | (ends << 24u);
    records[2u * pen.place] = bitcast<vec4u>(vec4f(position, width));
    records[2u * pen.place + 1u] = vec4u(pair_up((own * tint) >> vec4u(16u)), bitcast<u32>(u), rest);
    if DETAILS > 0u {
        let particle = select(vec2f(0.0), vec2f(f32(drawn.key >> 16u) / 65535.0, drawn.age), DETAILS > 1u);
        details[2u * DETAILS * pen.place] = bitcast<vec4u>(vec4f(own) / 65535.0);
        details[2u * DETAILS * pen.place + 1u] = bitcast<vec4u>(vec4f(along, particle.x, 0.0, particle.y));
        write_extras(pen.place);
    }
    pen.place++;
}

fn ends_of(index: u32, count: u32) -> u32 {
    return select(0u, STRIP_FIRST, index == 0u) | select(0u, STRIP_LAST, index + 1u == count);
}

// The first listed place from `start` up to `end` that is of this strand, or with `inside` false the first that is not.
fn strand_edge(start: u32, end: u32, strand: u32, inside: bool) -> u32 {
    var low = start;
    var high = end;
    while low < high {
        let middle = (low + high) / 2u;
        let at = address(entries[values.layer.first_entry + middle].w, values.columns.count);
        let found = (load_bits(at, values.strip.strand_column) == strand) == inside;
        high = select(high, middle, found);
        low = select(middle + 1u, low, found);
    }
    return low;
}

fn ribbon(place: u32, particle: Particle, age: i32) {
    var first = 0u;
    var end = listed_count();
    if values.strip.strand_column != 0u {
        let strand = load_bits(particle.at, values.strip.strand_column);
        first = strand_edge(0u, place, strand, true);
        end = strand_edge(place, end, strand, false);
    }
    add_point(world_position(), f32(place - first) / f32(max(end - first - 1u, 1u)), ends_of(place - first, end - first));
}

// Times here are in units before the time shown.
fn trail(place: u32, particle: Particle, age: i32) {
    let strip = values.strip;
    let columns = values.columns;
    let dead_for = max(age - (particle.end - particle.born), 0);
    let reach = min(age, values.pool.after_death);
    if reach <= dead_for {
        return;
    }
    let per_unit = 1.0 / f32(reach);
    let skipped = (dead_for - strip.since_sample + strip.interval) / strip.interval;
    var sample = (strip.latest_sample + columns.samples - u32(skipped) % columns.samples) % columns.samples;
    var ago = strip.since_sample + skipped * strip.interval;
    add_point(world_position(), f32(dead_for) * per_unit, STRIP_FIRST);
    // The impacts that are still to come are those above `forgotten`, up to `impact`.
    var impact = 0;
    if columns.impacts != 0u {
        impact = load_whole(particle.at, columns.hits) & HIT_COUNT;
    }
    let latest = impact;
    let forgotten = max(impact - i32(columns.impact_count), 0);
    while impact > forgotten && age - load_whole(particle.at, impact_column(impact)) <= dead_for {
        impact--;
    }
    loop {
        // Derived, since Wine's DX12 mistranslates a loop variable that holds another's last value.
        var newer = max(ago - strip.interval, dead_for);
        if impact < latest {
            newer = max(newer, age - load_whole(particle.at, impact_column(impact + 1)));
        }
        // A sample from before the birth holds the birth point.
        var older = min(ago, age);
        var column = columns.history + 3u * sample;
        if impact > forgotten && age - load_whole(particle.at, impact_column(impact)) < older {
            older = age - load_whole(particle.at, impact_column(impact));
            column = impact_column(impact) + 1u;
            impact--;
        } else {
            ago += strip.interval;
            sample = (sample + columns.samples - 1u) % columns.samples;
        }
        let taken = point(values.evaluation.world_from_pool, load_vector(particle.at, column));
        let tail = pen.position + (taken - pen.position) * (f32(reach - newer) / f32(max(older - newer, 1)));
        let is_last = older >= reach;
        add_point(select(taken, tail, is_last), select(f32(older) * per_unit, 1.0, is_last), select(0u, STRIP_LAST, is_last));
        if is_last {
            break;
        }
    }
}

fn kink(form: u32, knot: u32) -> vec3f {
    return (random_vector(mix_bits(form, knot), DRAW_JITTER).xzy * 2.0 - 1.0) * vec3f(1.0, 0.0, 1.0);
}

fn beam(place: u32, particle: Particle, age: i32) {
    let strip = values.strip;
    let start = world_position();
    var end = bounded(point(strip.world_from_end, vector(strip.end, particle.key)));
    if END_IN_FRAME {
        end = bounded(point(values.evaluation.world_from_pool, placed_at(particle, age, end)));
    }
    let turn = turn_from_up(direction(end - start));
    let jitter = number(strip.jitter, particle.key) * strip.jitter_scale;
    // A card's division may fall just short of a whole number, so the quotient is checked.
    let product = f32(age) * strip.jitter_rate;
    let changes = round(product * SECONDS_PER_UNIT);
    let form = mix_bits(particle.key, u32(changes) - u32(changes * UNITS_PER_SECOND > product));
    for (var index = 0u; index < strip.points; index++) {
        let u = f32(index) / f32(strip.points - 1u);
        let coarse = ~(index / 4u);
        let offset = mix(kink(form, coarse), kink(form, coarse - 1u), f32(index % 4u) / 4.0) * 0.7 + kink(form, index) * 0.3;
        let aside = turned(turn, offset) * (jitter * min(min(u, 1.0 - u) * 5.0, 1.0));
        add_point(start + (end - start) * u + aside, u, ends_of(index, strip.points));
    }
}

fn build_strip(place: u32) {
    if place >= listed_count() {
        return;
    }
    if place == 0u {
        atomicStore(&counts[values.layer.counter + 1u], listed_count() * values.strip.points);
    }
    let particle = listed_particle(place);
    let age = values.pool.now - particle.born;
    evaluate(particle, age);
    find_extras(particle);
    pen.place = place * values.strip.points;
    add_points(place, particle, age);
    for (var spare = pen.place; spare < (place + 1u) * values.strip.points; spare++) {
        records[2u * spare] = vec4u(0u);
        records[2u * spare + 1u] = vec4u(0u, 0u, 0u, (STRIP_FIRST | STRIP_LAST) << 24u);
    }
}
