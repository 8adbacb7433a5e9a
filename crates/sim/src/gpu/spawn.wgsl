// A run of births: the twin of cpu/spawn.rs.

struct Run {
    first_pose: Pose,
    last_pose: Pose,
    inherit_velocity: Field,
    velocity: vec3f,
    count: u32,
    first_slot: u32,
    serial: u32,
    index: u32,
    seed: u32,
    tick_end: i32,
    first_age: u32,
    age_step: u32,
    // The first one's place among those that are evenly spaced, and how many of them there are.
    first_place: u32,
    places: u32,
    // Those from `part_start` up to `part_end` are made.
    part_start: u32,
    part_end: u32,
    // What is written to a ribbon's column, which is 0 if there is none.
    strand: u32,
    strand_column: u32,
}

fn spawn(thread: u32) {
    let run = values.run;
    let ordinal = run.part_start + thread;
    if ordinal >= run.part_end {
        return;
    }
    let age = run.first_age - ordinal * run.age_step;
    let share = f32(ordinal) / f32(max(run.count - 1u, 1u));
    var newborn: Newborn;
    newborn.key = hash(hash(ordinal + run.index) ^ run.seed);
    newborn.serial = ordinal + run.serial;
    newborn.born = run.tick_end - i32(age >> AGE_BITS);
    newborn.lead = f32(age & ((1u << AGE_BITS) - 1u)) * (SECONDS_PER_UNIT / f32(1u << AGE_BITS));
    newborn.ordinal = vec2u((run.first_place + ordinal) % run.places, run.places);
    newborn.pose.axes = run.first_pose.axes + (run.last_pose.axes - run.first_pose.axes) * share;
    newborn.pose.position = run.first_pose.position + (run.last_pose.position - run.first_pose.position) * share;
    newborn.velocity = run.velocity * number(run.inherit_velocity, newborn.key);
    newborn.size = 1.0;
    newborn.tint = vec3f(1.0);
    fill(run.first_slot + thread, newborn);
    if run.strand_column != 0u {
        let at = address((run.first_slot + thread) % values.cradle.capacity, values.cradle.columns.count);
        set_bits(at, run.strand_column, run.strand);
    }
}
