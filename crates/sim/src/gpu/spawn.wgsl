// A run of births: the GPU's form of cpu/spawn.rs.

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
    newborn.scale = run.first_scale + (run.last_scale - run.first_scale) * share;
    newborn.velocity = run.velocity * number(run.inherit_velocity, newborn.key) + run.added_velocity;
    newborn.size = 1.0;
    newborn.tint = vec3f(1.0);
    fill(run.first_slot + thread, newborn);
    if run.strand_column != 0u {
        let at = address((run.first_slot + thread) % values.births.capacity, values.births.columns.count);
        set_bits(at, run.strand_column, run.strand);
    }
}
