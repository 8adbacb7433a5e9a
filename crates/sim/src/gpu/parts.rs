//! The values of the kernels that give birth to particles and move them.

use glam::Vec3;
use motefx_effect::model::Trigger;
use motefx_effect::param::Kind;

use super::ring::Ring;
use super::{Dispatch, Layout};
use crate::compile::Plan;
use crate::cpu::LONGEST_TRAVEL;
use crate::modules::{Appearance, PathPlan, SubEmitter, Turning, Uniform};
use crate::play::{Birth, CurrentValues, EmitterState, MOST_SCALE_KEYS, Run, SizeScale, Tick};
use crate::pose::Pose;
use crate::time::{BirthNumber, Time};
use crate::values::Columns;
use crate::values::columns::POSITION;
use crate::values::writer::Writer;

/// A pool as one kernel looks at it.
#[derive(Clone, Copy)]
pub struct RingView<'a> {
    pub plan: &'a Plan,
    pub state: &'a EmitterState,
    pub ring: Ring,
    pub tick_end: Time,
    pub tick_length: i32,
    /// How long before the end of the tick it is looked at.
    pub back: i32,
    pub after_death: Time,
    pub next_serial: BirthNumber,
}

impl<'a> RingView<'a> {
    /// The time that is looked at.
    pub fn now(&self) -> Time {
        self.tick_end - Time::from(self.back)
    }

    /// A thread for each slot that has been filled.
    pub fn dispatch(&self) -> Dispatch {
        let used = self.ring.used;
        if self.plan.is_child { Dispatch::counted(used, self.plan.index) } else { Dispatch::threads(used) }
    }

    pub fn write_pool(&self, out: &mut Writer<'_>) {
        let plan = self.plan;
        // The two positions change columns in each tick, so that a step writes only the new one.
        let mut positions = [POSITION, plan.columns.previous.unwrap_or(POSITION)];
        positions.rotate_left(((self.tick_end / Time::from(self.tick_length)) & 1) as usize);
        out.constant(|out| write_columns(&plan.columns, out)).record("pool", "Pool", |out| {
            let used_counter = plan.is_child.then(|| Layout::ring_counter(plan.index) + 1);
            let [first_old, old_count] = self.ring.old_slots(self.state.current.lifetime);
            out.whole("used", self.ring.used).option("used_counter", used_counter);
            out.whole("first_old", first_old).whole("old_count", old_count);
            out.signed("tick_end", self.tick_end.wrapped()).signed("tick_length", self.tick_length);
            out.signed("now", self.now().wrapped()).signed("after_death", self.after_death.wrapped());
            out.option("cap", plan.cap).whole("next_serial", self.next_serial.wrapped());
            out.index("end_position", positions[0]).index("start_position", positions[1]);
            out.index("cap_column", plan.columns.birth_number).flag("is_child", plan.is_child)
        });
        self.write_frame_functions(out);
    }

    /// The pool, with all that evaluate.wgsl needs.
    pub fn write_evaluation(&self, out: &mut Writer<'a>) {
        self.write_evaluation_with(self.state.size_scale(self.plan), out);
    }

    pub fn write_evaluation_with(&self, sizes: SizeScale<'_>, out: &mut Writer<'a>) {
        let (plan, current) = (self.plan, &self.state.current);
        let scene = current.scene(plan, self.state.seed, 0);
        out.slots = scene.slots;
        self.write_pool(out);
        let (column, history) = match sizes {
            SizeScale::Shared(_) => (0, None),
            SizeScale::Column(column, _) => (column, None),
            SizeScale::AtBirth(history, own) => (0, Some(history.lines(self.tick_end.wrapped(), own))),
        };
        let lines: Vec<_> = history.into_iter().flatten().collect();
        // A look that can change is read from its column.
        out.constant(|out| {
            plan.looks.write("looks", &scene, out);
            for (name, look) in [("rotation", plan.looks.rotation), ("spin", plan.looks.spin)] {
                let is_zero = look.column.is_none() && scene.slots[look.field.slot as usize].min[0] == 0.0;
                out.fix(is_zero, &["looks", name, "field.least"], "vec4f(0.0)");
            }
            out
        });
        out.record("evaluation", "Evaluation", |out| {
            write_pose("world_from_pool", &current.spaces.world_from_pool, out);
            out.vector("acceleration", current.acceleration)
                .number("drag", current.drag)
                .number("scale", scene.scale());
            out.number("size_scale", sizes.shared()).index("scale_column", column).index("scale_lines", lines.len());
            out.fix(plan.columns.birth_scale.is_none(), &["scale_column"], "0u");
            out.flag("carried", plan.carried).flag("points_along_velocity", plan.points_along_velocity)
        });
        out.last_rows("scales", MOST_SCALE_KEYS - 1, lines);
        let unframed = "fn place_in_frame(particle: Particle, age: i32) {}";
        out.once(if plan.columns.frame.is_some() { include_str!("place_in_frame.wgsl") } else { unframed });
        out.switch("STEPPED", plan.is_stepped());
        Appearance::write_all(&plan.appearance, &scene, out);
        plan.orientation.write(plan.launch.pole(), &scene, out);
        let (signature, line) = ("apply_turnings(particle: Particle, age: i32)", "drawn.added += turning_angles");
        Turning::write_all(plan.turnings.iter(), [signature, line, ", particle, age, drawn.turning"], &scene, out);
    }

    /// A run with no births in it.
    pub fn write_empty_run(&self, tick: &Tick, out: &mut Writer<'a>) {
        let (run, poses) = (Run { count: 1, burst: true, ..Run::default() }, [Pose::IDENTITY; 2]);
        let birth = Birth { run, part: 0..0, seed: 0, poses, velocity: Vec3::ZERO, added_velocity: Vec3::ZERO };
        write_run((self.plan, &self.state.current), &birth, tick, &self.ring, out);
    }

    /// What step.wgsl needs besides the pool, and the run that it makes if it makes one.
    pub fn write_motion(&self, tick: &Tick, out: &mut Writer<'a>) {
        let (plan, scene) = (self.plan, self.state.current.scene(self.plan, self.state.seed, tick.phase_time));
        out.slots = scene.slots;
        let sample = plan.columns.history.and_then(|history| history.column_at(tick.number));
        out.record("scene", "Scene", |out| {
            out.axes("force_axes", scene.spaces.force_axes).number("scale", scene.scale());
            out.whole("seed", scene.seed).whole("phase_time", scene.phase_time).flag("carried", plan.carried);
            out.index("sample_column", sample.unwrap_or(0)).fix(
                plan.columns.history.is_none(),
                &["sample_column"],
                "0u",
            );
            plan.looks.size.write("size", &scene, out);
            out.index("axes_column", plan.orientation.axes_column.unwrap_or(0))
        });
        let (forces, others) = plan.forces_and_others();
        out.function("apply_forces(particle: Particle)", (1..).zip(forces), |(count, mover), out| {
            mover.write(&scene, out);
            if count == plan.upright_forces {
                out.code(&["    motion.acceleration = into_frame_axes(particle.at, motion.acceleration);"]);
            }
        });
        out.function("apply_other_movers()", others, |mover, out| mover.write(&scene, out));
        let call =
            ["gather_spins(particle: Particle, speed: f32, span: i32)", "gather_spin", ", particle, speed, span"];
        Turning::write_all(plan.turnings.iter().filter(|turning| turning.reads_speed()), call, &scene, out);
        out.once(if plan.chases_parent { include_str!("chase.wgsl") } else { "fn stay_behind(at: u32) {}" });
        PathPlan::write_step(&plan.paths, &scene, out);
        if plan.columns.travel.is_some() {
            let motion = self.state.pool_motion();
            out.once(include_str!("travel.wgsl")).record("travel", "Travel", |out| {
                write_pose("pool_from_last", &motion.pool_from_last, out);
                out.number("metres", motion.metres).number("longest", LONGEST_TRAVEL)
            });
        } else {
            out.once("fn add_travel(particle: Particle, live_span: LiveSpan) {}");
        }
        let no_births = "fn spawn_in_step(thread: u32) -> u32 { return thread; }";
        out.once(if self.ring.spawns_in_step { include_str!("spawn_in_step.wgsl") } else { no_births });
        out.switch("KEEPS_HEADING", plan.columns.heading.is_some());
        if plan.colliders.is_empty() {
            out.once("fn meet_colliders(own: Particle, live_span: LiveSpan) -> Outcome { return Outcome(live_span.length > 0, false); }");
        } else {
            self.state.obstacles(plan, tick).write(&scene, out.once(include_str!("contacts.wgsl")));
        }
    }

    /// Each parent has `parts` threads, which make the births of the child's key time with that number.
    /// `capacity` is that of the child's ring. For a child with a cap, `pass` is which time the events are gone over.
    pub fn write_link(
        &self,
        link: &SubEmitter,
        (child, state): (&'a Plan, &'a EmitterState),
        (parts, key_time): (u32, usize),
        [capacity, cap_counter, pass]: [u32; 3],
        out: &mut Writer<'a>,
    ) {
        // Children inherit a size with no scale.
        self.write_evaluation_with(SizeScale::Shared(1.0), out);
        let (slots, own) = (out.slots, &state.current.spaces);
        let child_from_parent = state.current.pool_from_parent(child, &self.state.current);
        out.record("link", "Link", |out| {
            write_pose("child_from_parent", &child_from_parent, out)
                .axes("heading_axes", child_from_parent.direction_axes());
            // The child's own transform, as an offset from the event.
            write_pose("shape", &Pose { position: own.offset_from_event, ..own.pool_from_emitter }, out)
                .number("scale", own.pool_from_emitter.scale);
            out.whole("trigger", link.trigger as u32).whole("count", link.count).whole("parts", parts);
            out.whole("most", most_children(link, child));
            out.signed("interval", link.interval.min(Time::from(i32::MAX)).wrapped())
                .signed("collisions", link.collisions);
            out.number("probability", link.probability.shared(slots));
            out.number("inherit_velocity", link.inherit_velocity.shared(slots));
            out.whole("inherit_color", link.inherit_color).whole("inherit_size", link.inherit_size);
            out.whole("runs_with_parent", link.clock.as_ref().is_some_and(|clock| clock.runs_with_parent));
            out.whole("align", link.align).whole("purpose", link.purpose);
            out.number("handedness", own.pool_from_emitter.handedness());
            out.whole("seed", state.seed).whole("counter", Layout::ring_counter(child.index))
        });
        let mut current = &state.current;
        if let Some(clock) = &link.clock {
            self.write_inheritance(link, (child, state), out);
            self.write_clock((link, clock), (child, state), key_time, out);
            current = state.at_key_time(key_time).0;
        }
        write_births(child, current, capacity, link.density(state.quality, state.distance), out);
        out.switch("CAPPED", child.cap.is_some());
        match child.cap {
            Some(cap) => write_cap(cap, cap_counter, pass, 0, out.once(include_str!("capped_birth.wgsl"))),
            None => _ = out.once("fn add_child(place: u32, newborn: Newborn) { fill(place, newborn); }"),
        }
    }
}

/// What the sweep kernel needs besides the pool: an offset to add to every place that it stores.
pub fn write_shift(offset: Vec3, out: &mut Writer<'_>) {
    out.record("shift", "Shift", |out| out.vector("offset", offset).whole("moves", offset != Vec3::ZERO));
}

pub const TRIGGERS: [(&str, Trigger); 3] =
    [("ON_DEATH", Trigger::Death), ("ON_COLLISION", Trigger::Collision), ("ON_PATH", Trigger::Path)];

fn most_children(link: &SubEmitter, child: &Plan) -> u32 {
    child.cap.map_or(link.count, |cap| link.count.min(cap))
}

/// What cap_counts.wgsl needs, to look at this byte of the children's ranks.
pub fn write_cap(cap: u32, counter: u32, byte: u32, first_entry: u32, out: &mut Writer<'_>) {
    out.once(include_str!("cap_counts.wgsl")).record("cap", "Cap", |out| {
        out.whole("cap", cap).whole("counter", counter).whole("byte", byte).whole("first_entry", first_entry)
    });
}

/// The run's births take the ring's next slots.
pub fn write_run<'a>(
    (plan, current): (&'a Plan, &'a CurrentValues),
    Birth { run, part, seed, poses, velocity, added_velocity }: &Birth,
    tick: &Tick,
    ring: &Ring,
    out: &mut Writer<'a>,
) {
    write_births(plan, current, ring.capacity, tick.density, out.once(include_str!("spawn.wgsl")));
    let skipped = ring.skipped_threads();
    let (first_place, places) = match plan.launch.places(&current.launch, run.burst) {
        Some(steps) => ((run.index.0 % u64::from(steps)) as u32, steps),
        None => (0, run.count),
    };
    out.record("run", "Run", |out| {
        write_pose("first_pose", &poses[0], out).number("first_scale", poses[0].scale);
        write_pose("last_pose", &poses[1], out).number("last_scale", poses[1].scale);
        out.member("inherit_velocity", "Field", |out| out.field(plan.inherit_velocity)).vector("velocity", *velocity);
        out.vector("added_velocity", *added_velocity);
        out.whole("count", run.count).whole("first_slot", ring.next_slot - skipped).whole("skipped", skipped);
        out.flag("by_lifetime", ring.by_lifetime);
        out.whole("serial", run.serial.wrapped()).whole("index", run.index.wrapped()).whole("seed", *seed);
        out.signed("tick_end", tick.end.wrapped()).whole("first_age", run.first_age).whole("age_step", run.age_step);
        out.whole("first_place", first_place).whole("places", places);
        out.whole("part_start", part.start).whole("part_count", part.len() as u32);
        out.whole("strand", run.strand).index("strand_column", plan.columns.strand.unwrap_or(0))
    });
}

/// `number` is the place of the dispatch's size among the indirect arguments.
pub fn write_tally([counter, number]: [u32; 2], ring: u32, out: &mut Writer<'_>) {
    out.member("tally", "Tally", |out| {
        out.whole("counter", counter).whole("ring", ring).whole("first_argument", 3 * number)
    });
}

pub fn write_pose<'w, 'a>(name: &str, pose: &Pose, out: &'w mut Writer<'a>) -> &'w mut Writer<'a> {
    out.member(name, "Pose", |out| out.pose(pose))
}

/// What fill.wgsl needs of the pool that particles are born into.
fn write_births<'a>(plan: &'a Plan, current: &'a CurrentValues, capacity: u32, density: f32, out: &mut Writer<'a>) {
    let scene = current.scene(plan, 0, 0);
    out.slots = scene.slots;
    out.once(include_str!("fill.wgsl")).record("births", "Births", |out| {
        write_columns(&plan.columns, out);
        out.whole("capacity", capacity).signed("least_life", current.lifetime.0);
        out.number("life_range", current.lifetime.1).number("density", density * current.density)
    });
    plan.launch.write_with(&current.launch, &scene, out);
    plan.orientation.write_start(plan.launch.shape_pole(scene.slots), out);
    PathPlan::write_start(&plan.paths, &scene, out);
    if !plan.role.inherits_frame {
        out.once("fn finish_birth(at: u32, position: vec3f) -> vec3f { return position; }");
    }
    let no_looks = "fn store_looks(at: u32, newborn: Newborn) {}";
    out.once(if plan.columns.looks.is_empty() { no_looks } else { include_str!("looks.wgsl") });
    out.array("stored_looks", "StoredLook", &plan.columns.looks, |look, out| {
        look.field.write("field", &scene, out);
        out.index("column", look.column).whole("inherited", look.inherited);
        out.whole("is_vector", look.kind == Kind::Vector).whole("is_color", look.kind == Kind::Color)
    });
}

/// The first column of each thing that a pool may store, or 0 if it does not.
pub fn write_columns<'w, 'a>(columns: &Columns, out: &'w mut Writer<'a>) -> &'w mut Writer<'a> {
    let [hits, rest_age, age, position, normal] =
        columns.contact.map_or([0; 5], |own| [own.hits, own.rest_age, own.age, own.position, own.normal]);
    let [history, samples] = columns.history.map_or([0; 2], |history| [history.column, history.samples]);
    let [impacts, impact_count] = columns.impacts.map_or([0; 2], |impacts| [impacts.column, impacts.count]);
    let [before, after, width, parent] =
        columns.frame.map_or([0; 4], |frame| [frame.before, frame.after, frame.width, frame.parent.unwrap_or(0)]);
    out.record("columns", "Columns", |out| {
        out.index("frame_before", before).index("frame_after", after).index("frame_width", width);
        out.index("parent", parent).index("strand", columns.strand.unwrap_or(0));
        out.index("count", columns.count).index("previous", columns.previous.unwrap_or(0));
        out.option("life", columns.life).option("heading", columns.heading);
        out.index("birth_scale", columns.birth_scale.unwrap_or(0));
        out.index("start", columns.start.unwrap_or(0)).index("travel", columns.travel.unwrap_or(0));
        out.index("hits", hits).option("rest_age", Some(rest_age)).index("hit_age", age);
        out.index("hit_position", position).index("hit_normal", normal);
        out.index("impacts", impacts).index("impact_count", impact_count);
        out.index("history", history).index("samples", samples)
    })
}
