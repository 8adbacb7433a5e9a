// Moving the particles whose paths have no closed form: the GPU's form of cpu/step.rs.

// A particle's way through a tick.
struct TickPath {
    start: vec3f,
    end: vec3f,
    velocity: vec3f,
}

var<private> tick_path: TickPath;

// Whether a particle takes the move in `motion`, and whether it is stuck after that.
struct Outcome {
    moves: bool,
    stuck: bool,
}

// Leaves in `motion` a step from the age `start`, of `span` units, that meets nothing. A trial leaves no trace.
fn integrate(particle: Particle, start: i32, span: i32, is_trial: bool) {
    let axes = values.scene.axes_column;
    let per_life = 1.0 / f32(max(lifetime(particle), 1));
    let time = f32(span) * SECONDS_PER_UNIT;
    motion = Motion(
        particle.key,
        (f32(start) + f32(span) * 0.5) * per_life,
        f32(span) * per_life,
        f32(start) * SECONDS_PER_UNIT,
        time,
        particle.position,
        particle.velocity * time,
        particle.velocity,
        vec3f(0.0),
        0.0,
        born_with(values.scene.size.field, values.scene.size.column, particle),
        mat3x3f(load_vector(particle.at, axes), load_vector(particle.at, axes + 3u), load_vector(particle.at, axes + 6u)),
    );
    apply_forces(particle);
    let flight = fly(particle.velocity, motion.acceleration, motion.drag, time);
    motion.shift = bounded(flight.shift);
    motion.velocity = bounded(flight.velocity);
    apply_other_movers();
    follow_paths(particle.at, !is_trial);
}

// The velocity that the step in `motion` is seen to have.
fn seen_velocity(particle: Particle) -> vec3f {
    let shift = (motion.start - particle.position) + motion.shift;
    return select(motion.velocity, shift / max(motion.time, TINY), values.scene.carried != 0u);
}

// See `updated` in cpu/heading.rs.
fn update_heading(particle: Particle, stuck: bool) {
    let heading = load_vector(particle.at, values.columns.heading);
    let seen = seen_velocity(particle);
    let has_one = dot(heading, heading) > 0.0;
    let least = TURNING_SPEED * values.scene.scale * select(1e-3, 1.0, has_one);
    let braked = dot(motion.velocity, motion.velocity) < dot(particle.velocity, particle.velocity) * 0.01;
    if length(seen) > least && !(braked && dot(seen, heading) < 0.0) && !(stuck && has_one) {
        store_vector(particle.at, values.columns.heading, bounded(seen));
    }
}

fn step_particle(thread: u32) {
    stepped(thread);
}

// Steps a particle, and returns it as it then is. Every thread must call it.
fn stepped(thread: u32) -> Particle {
    var particle = load_unless_gone(spawn_in_step(thread));
    particle.position = particle.previous;
    tick_path = TickPath(particle.position, particle.position, particle.velocity);
    if particle.in_use {
        if !is_gone(particle.end) {
            find_path(particle);
        }
        // The dead are written too, since memory takes whole lines faster than parts of them.
        store_vector(particle.at, values.pool.end_position, tick_path.end);
        store_vector(particle.at, VELOCITY, tick_path.velocity);
    }
    if values.columns.life != 0u {
        particle.end = load_whole(particle.at, END);
    }
    return Particle(
        particle.at,
        particle.in_use,
        particle.born,
        particle.end,
        particle.key,
        tick_path.end,
        tick_path.start,
        tick_path.velocity,
    );
}

// Leaves a particle's way through the tick in `tick_path`, and stores all else that changes.
fn find_path(particle: Particle) {
    let live_span = live_span_of(particle);
    if KEEPS_HEADING {
        // A newborn takes a trial step first. As a loop, the modules' code is there only once.
        for (var trials = u32(live_span.age <= SHORTEST_STEP); ; trials--) {
            integrate(particle, live_span.start, select(live_span.length, TRIAL_STEP, trials > 0u), trials > 0u);
            if trials == 0u {
                break;
            }
            let seen = seen_velocity(particle);
            if dot(seen, seen) > 0.0 {
                store_vector(particle.at, values.columns.heading, bounded(seen));
            }
        }
    } else {
        integrate(particle, live_span.start, live_span.length, false);
    }
    stay_behind(particle.at);
    let outcome = meet_colliders(particle, live_span);
    if outcome.moves {
        tick_path = TickPath(particle.position, bounded(motion.start + motion.shift), motion.velocity);
        if KEEPS_HEADING && live_span.age > SHORTEST_STEP && live_span.length > 0 {
            update_heading(particle, outcome.stuck);
        }
    }
    let went = select(0.0, length((motion.start - particle.position) + motion.shift), outcome.moves);
    gather_spins(particle, went / (f32(max(live_span.length, 1)) * SECONDS_PER_UNIT * values.scene.scale), live_span.length);
    add_travel(particle, live_span);
    if values.scene.sample_column != 0u {
        store_vector(particle.at, values.scene.sample_column, placed(particle.at, tick_path.end));
    }
}
