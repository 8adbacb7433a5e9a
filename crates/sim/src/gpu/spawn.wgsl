// A run of births: the GPU's form of cpu/spawn.rs. Each thread fills its own slot, so that it can go on to step it.

const BANDS = 16u;

var<workgroup> band_sizes: array<atomic<u32>, BANDS>;
var<workgroup> ordered_births: array<u32, GROUP_THREADS>;

fn set_bits(at: u32, column: u32, bits: u32) {
    pool[at + column * BLOCK_SLOTS] = bits;
}

fn birth_key(index: u32) -> u32 {
    return hash(hash(values.run.part_start + index + values.run.index) ^ values.run.seed);
}

// Shares out a workgroup's births roughly in order of lifetime. Every thread must call it. See ring.rs.
fn birth_by_lifetime(thread: u32, index: u32, is_ordered: bool) -> u32 {
    let lane = thread % GROUP_THREADS;
    if lane < BANDS {
        atomicStore(&band_sizes[lane], 0u);
    }
    workgroupBarrier();
    var band = 0u;
    var place = 0u;
    if is_ordered {
        band = u32(random(birth_key(index), DRAW_LIFETIME) * f32(BANDS));
        // Every other workgroup goes backwards, so that like meets like where they join.
        band = select(band, BANDS - 1u - band, thread / GROUP_THREADS % 2u == 1u);
        place = atomicAdd(&band_sizes[band], 1u);
    }
    workgroupBarrier();
    if is_ordered {
        for (; band > 0u; band--) {
            place += atomicLoad(&band_sizes[band - 1u]);
        }
        ordered_births[place] = index;
    }
    workgroupBarrier();
    var taken = index;
    if is_ordered {
        // Only the first workgroup's births begin after its first lane.
        taken = ordered_births[min(index, lane)];
    }
    return taken;
}

fn spawn(thread: u32) {
    let index = thread - values.run.skipped;
    let is_born = index < values.run.part_count;
    let taken = birth_by_lifetime(thread, index, is_born && values.run.by_lifetime != 0u);
    if is_born {
        spawn_in_slot(values.run.first_slot + thread, taken);
    }
}

fn spawn_in_slot(slot: u32, index: u32) {
    let run = values.run;
    let ordinal = run.part_start + index;
    let age = run.first_age - ordinal * run.age_step;
    let share = f32(ordinal) / f32(max(run.count - 1u, 1u));
    var newborn: Newborn;
    newborn.key = birth_key(index);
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
