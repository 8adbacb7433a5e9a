// A run of births: the GPU's form of cpu/spawn.rs.

const BANDS = 16u;

var<workgroup> band_sizes: array<atomic<u32>, BANDS>;

// Shares out a workgroup's slots roughly in order of lifetime. Every thread must call it. See ring.rs.
fn slot_by_lifetime(thread: u32, is_born: bool, key: u32) -> u32 {
    let lane = thread % GROUP_THREADS;
    let is_ordered = is_born && values.run.by_lifetime != 0u;
    var band = u32(random(key, DRAW_LIFETIME) * f32(BANDS));
    // Every other workgroup goes backwards, so that like meets like where they join.
    band = select(band, BANDS - 1u - band, thread / GROUP_THREADS % 2u == 1u);
    if lane < BANDS {
        atomicStore(&band_sizes[lane], 0u);
    }
    workgroupBarrier();
    var slot = thread;
    if is_ordered {
        slot = thread - lane + atomicAdd(&band_sizes[band], 1u);
    }
    workgroupBarrier();
    for (var earlier = select(0u, band, is_ordered); earlier > 0u; earlier--) {
        slot += atomicLoad(&band_sizes[earlier - 1u]);
    }
    return slot;
}

fn spawn(thread: u32) {
    let run = values.run;
    let ordinal = run.part_start + thread;
    let key = hash(hash(ordinal + run.index) ^ run.seed);
    let slot = run.first_slot + slot_by_lifetime(thread, ordinal < run.part_end, key);
    if ordinal >= run.part_end {
        return;
    }
    let age = run.first_age - ordinal * run.age_step;
    let share = f32(ordinal) / f32(max(run.count - 1u, 1u));
    var newborn: Newborn;
    newborn.key = key;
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
    fill(slot, newborn);
    if run.strand_column != 0u {
        let at = address(slot % values.births.capacity, values.births.columns.count);
        set_bits(at, run.strand_column, run.strand);
    }
}
