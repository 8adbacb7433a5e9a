// Giving birth to children that inherit a frame: the GPU's form of cpu/inherit.rs. Each firing takes two rows of the
// tables: its time, `through`, count and `fewer`; then its jitter, misses, steady number plus 1 and place among the keys.

// What `finish_birth` stores.
struct Inherited {
    frame: ParentFrame,
    parent: vec3u,
    strand: u32,
    start_turn: vec4f,
    start_scale: f32,
}

var<private> inherited: Inherited;

fn firing_row(index: u32) -> vec4u {
    return tables[values.clock.first_row + 2u * index];
}

// How many firings have a time, or else a `through`, of at most `most`.
fn firings_up_to(most: i32, by_time: bool) -> u32 {
    var low = 0u;
    var high = values.clock.firings;
    while low < high {
        let middle = (low + high) / 2u;
        let row = firing_row(middle);
        let within = bitcast<i32>(select(row.y, row.x, by_time)) <= most;
        low = select(low, middle + 1u, within);
        high = select(middle, high, within);
    }
    return low;
}

// The most particles that those due by `time` make.
fn most_by(time: i32) -> u32 {
    let due = firings_up_to(time, true);
    return select(0u, firing_row(max(due, 1u) - 1u).y, due > 0u);
}

// Fills the columns of a newborn that is at `position` within its frame, and returns where that is in pool space.
fn finish_birth(at: u32, position: vec3f) -> vec3f {
    let columns = values.inherit.columns;
    if columns.strand != 0u {
        set_bits(at, columns.strand, inherited.strand);
    }
    if KEEPS_START {
        set_four(at, columns.start, inherited.start_turn);
        set_bits(at, columns.start + 4u, bitcast<u32>(inherited.start_scale));
    }
    if columns.parent != 0u {
        set_bits(at, columns.parent, inherited.parent.x);
        set_bits(at, columns.parent + 1u, inherited.parent.y);
        set_bits(at, columns.parent + 2u, inherited.parent.z);
    }
    if columns.frame_after == 0u {
        return position;
    }
    set_frame(at, columns.frame_before, inherited.frame);
    set_frame(at, columns.frame_after, inherited.frame);
    return frame_point(inherited.frame, position);
}

// Notes what a child with these axes in `frame` keeps of the start of its group.
fn keep_start(parent: Particle, frame: ParentFrame, axes: mat3x3f) {
    var turn = select(frame.turn, vec4f(0.0, 0.0, 0.0, 1.0), values.inherit.columns.parent != 0u);
    var scale = largest_scale(frame);
    if HANDS_ON_TURN {
        turn = start_turn(parent);
    }
    if HANDS_ON_SCALE {
        scale = start_scale(parent);
    }
    inherited.start_turn = turn_after(turn, turn_from_up_and_front(axes[1], axes[2]));
    inherited.start_scale = scale;
}

// A child of the parent at this age, `share` of the way between two of its own key times.
fn inherit_from(parent: Particle, age: i32, share: f32) -> Newborn {
    let link = values.link;
    let clock = values.clock;
    evaluate(parent, age);
    let event = event_place(parent);
    var frame = offered_frame(parent, event.position, event.heading);
    var newborn: Newborn;
    newborn.pose.axes = clock.first_pose.axes + (clock.last_pose.axes - clock.first_pose.axes) * share;
    newborn.pose.position = clock.first_pose.position + (clock.last_pose.position - clock.first_pose.position) * share;
    newborn.scale = clock.first_scale + (clock.last_scale - clock.first_scale) * share;
    // The parent's size has the start's scale in it already.
    newborn.size = select(1.0, drawn.size / select(1.0, max(largest_scale(frame), TINY), SCALE_FROM_START), link.inherit_size != 0u);
    if KEEPS_START {
        keep_start(parent, frame, newborn.pose.axes);
    }
    newborn.tint = select(vec3f(1.0), drawn.color.rgb, link.inherit_color != 0u);
    if values.inherit.columns.parent == 0u {
        let axes = newborn.pose.axes;
        let origin = select(frame.position, vec3f(0.0), values.inherit.columns.frame_after != 0u);
        newborn.pose.axes = mat3x3f(frame_vector(frame, axes[0]), frame_vector(frame, axes[1]), frame_vector(frame, axes[2]));
        newborn.pose.position = bounded(origin + frame_vector(frame, newborn.pose.position));
        newborn.velocity = link.child_from_parent.axes * bounded(drawn.velocity) * link.inherit_velocity;
        newborn.size *= largest_scale(frame);
        frame = ParentFrame(frame.position, vec4f(0.0, 0.0, 0.0, 1.0), vec3f(1.0), vec4f(1.0));
    }
    inherited.frame = frame;
    return newborn;
}

// One of the births of a start. Its time is on the child's clock.
struct Candidate {
    number: u32,
    firing: u32,
    time: i32,
    // Its place among those of its firing, and how many they are. It is not made unless it is one of them.
    offset: u32,
    count: u32,
}

fn timed_birth(number: u32, family: u32) -> Candidate {
    let clock = values.clock;
    let index = firings_up_to(i32(number), false);
    let firing = firing_row(index);
    let more = tables[clock.first_row + 2u * index + 1u];
    let bits = mix_bits(mix_bits(family, values.link.seed), firing.y);
    let is_kept = more.z == 0u || ((more.z - 1u) * clock.rate_share) % WHOLE_RATE + clock.rate_share >= WHOLE_RATE;
    let count = select(firing.z - hash(bits + 1u) % (firing.w + 1u), 0u, (bits >> 8u) < more.y || !is_kept);
    let time = bitcast<i32>(firing.x) + i32(hash(bits + 2u) % (2u * more.x + 1u)) - i32(more.x);
    return Candidate(number, index, time, number - (firing.y - firing.z), count);
}

// See `Passage` in cpu/wake.rs.
struct Passage {
    births: vec2f,
    stride: u32,
    span: LiveSpan,
}

fn passage_of(parent: Particle) -> Passage {
    let column = values.columns.travel;
    let metres = bitcast<vec2f>(vec2u(load_bits(parent.at, column), load_bits(parent.at, column + 1u)));
    let span = live_span_of(parent);
    let most = max(values.clock.most_per_unit * f32(span.length), 1e-30);
    let stride = u32(min((metres.y - metres.x) * values.clock.per_metre / most, 1e9)) + 1u;
    return Passage(min(metres * (values.clock.per_metre / f32(stride)), vec2f(1e9)), stride, span);
}

fn wake_birth(passage: Passage, birth: u32, delay: i32) -> Candidate {
    let share = (f32(birth) - passage.births.x) / (passage.births.y - passage.births.x);
    let time = passage.span.start + max(min(i32(share * f32(passage.span.length) + 0.5), passage.span.length), 1) - delay;
    let index = min(firings_up_to(time - 1, true), max(values.clock.firings, 1u) - 1u);
    let ahead = bitcast<i32>(firing_row(index).x) - time;
    let is_active = ahead >= 0 && ahead < values.clock.interval && values.clock.firings > 0u;
    return Candidate(values.clock.first_number | (birth * passage.stride), index, time, 0u, u32(is_active));
}

// The threads of one parent take turns at its births.
fn give_birth(parent: Particle, event_age: i32, event: u32, thread: u32) {
    let link = values.link;
    let clock = values.clock;
    let serial = load_bits(parent.at, SERIAL);
    let family = lineage(link.purpose, parent.key, serial, event);
    if random(family.x, link.purpose) >= link.probability {
        return;
    }
    var delay = 0;
    for (var row = clock.first_delay; row < clock.delays_end; row++) {
        delay += i32(mix_bits(family.x, tables[row].y) % (tables[row].x + 1u));
    }
    var window = vec2i(-1, clock.span);
    if link.runs_with_parent != 0u {
        let age = values.pool.tick_end - parent.born;
        window = vec2i(age - values.pool.tick_length, min(age, parent.end - parent.born - 1)) - delay;
    }
    inherited.parent = vec3u(parent.key, serial, thread / link.parts);
    inherited.strand = select(lineage(link.purpose, parent.key, serial, 0u).y, family.y, clock.is_own != 0u);
    var near = vec2u(most_by(window.x - clock.jitter), most_by(window.y + clock.jitter));
    var passage: Passage;
    if WAKE {
        passage = passage_of(parent);
        near = vec2u(passage.births) + 1u;
    }
    for (var index = near.x + thread % link.parts; index < near.y; index += link.parts) {
        var birth: Candidate;
        if WAKE {
            birth = wake_birth(passage, index, delay);
        } else {
            birth = timed_birth(index, family.x);
        }
        let number = birth.number;
        let more = tables[clock.first_row + 2u * birth.firing + 1u];
        let key_place = bitcast<f32>(more.w);
        if birth.offset < birth.count && birth.time > window.x && birth.time <= window.y && u32(key_place) == clock.key_time {
            let age = event_age + birth.time + delay;
            var newborn = inherit_from(parent, select(event_age, age, link.runs_with_parent != 0u), fract(key_place));
            newborn.born = parent.born + age;
            newborn.key = descendant(family.x, number, link.seed);
            newborn.serial = select(descendant(family.y, number, link.seed), family.y + number, values.inherit.columns.strand != 0u);
            newborn.clock_start = select(0, parent.born + event_age + delay, clock.times_sweep != 0u);
            let places = select(clock.burst_places, clock.steady_places, more.z != 0u);
            newborn.ordinal = select(vec2u(birth.offset, birth.count), vec2u(number % max(places, 1u), places), places != 0u);
            var place = 0u;
            if !CAPPED {
                place = atomicAdd(&counts[link.counter], 1u);
            }
            add_child(place, newborn);
        }
    }
}
