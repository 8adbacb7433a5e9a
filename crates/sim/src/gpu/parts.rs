//! The values of the kernels that give birth to particles and move them.

use motefx_effect::model::{Frame, Trigger};

use super::values::Writer;
use super::{CHILDREN_PER_THREAD, Layout};
use crate::compile::{Columns, Looks, Plan};
use crate::modules::{Scene, Stage, SubEmitter};
use crate::play::{Birth, EmitterState, Latched, Tick};
use crate::pose::Pose;

/// A pool as one kernel looks at it.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    pub plan: &'a Plan,
    pub state: &'a EmitterState,
    /// The slots that have been filled. For a child only the card knows, and this is the most.
    pub used: u32,
    pub tick_end: i64,
    pub tick_length: i32,
    /// How long before the end of the tick it is looked at.
    pub back: i32,
    pub afterlife: i64,
    pub next_serial: u64,
}

impl<'a> Sight<'a> {
    pub fn write_pool(&self, out: &mut Writer<'_>) {
        let plan = self.plan;
        out.member("pool", "Pool", |out| {
            write_columns(&plan.columns, out);
            let used_counter = if plan.is_child { Layout::ring_counter(plan.index) + 1 } else { 0 };
            out.whole("used", self.used).whole("used_counter", used_counter);
            out.whole("tick_end", self.tick_end).whole("tick_length", self.tick_length);
            out.whole("now", self.tick_end - i64::from(self.back)).whole("afterlife", self.afterlife);
            out.whole("cap", plan.cap.unwrap_or(0)).whole("next_serial", self.next_serial as u32);
            out.whole("is_child", plan.is_child)
        });
    }

    /// The pool, with all that evaluate.wgsl needs.
    pub fn write_showing(&self, out: &mut Writer<'a>) {
        let (plan, latched) = (self.plan, &self.state.latched);
        out.slots = latched.slots(plan);
        self.write_pool(out);
        out.member("showing", "Showing", |out| {
            write_looks(&plan.looks, out);
            out.pose(&latched.world_from_pool).vector("acceleration", latched.acceleration);
            out.number("drag", latched.drag).number("scale", latched.pool_from_emitter.scale);
            out.number("size_scale", if plan.sized_in_pixels { 1.0 } else { latched.world_from_emitter.scale });
            out.whole("carried", plan.movers.last().is_some_and(|mover| mover.stage() >= Stage::Pace))
        });
        out.switch("STEPPED", plan.is_stepped());
        out.function("apply_painters()", &plan.painters, |painter, out| painter.write(out));
    }

    pub fn write_step(&self, tick: &Tick, out: &mut Writer<'a>) {
        self.write_pool(out);
        self.write_motion(tick, out);
    }

    /// What step.wgsl needs besides the pool.
    pub fn write_motion(&self, tick: &Tick, out: &mut Writer<'a>) {
        let (plan, scene) = (self.plan, Scene::new(self.plan, self.state, tick.phase_time));
        out.slots = scene.slots;
        let history = plan.columns.history.filter(|history| tick.number % history.stride == 0);
        out.member("scene", "Scene", |out| {
            out.axes("weather_axes", scene.latched.weather_axes).number("scale", scene.scale());
            out.whole("seed", scene.seed).whole("phase_time", scene.phase_time);
            out.index("sample_column", history.map_or(0, |history| history.column_of(tick.number / history.stride)))
        });
        let (forces, others) = plan.movers.split_at(plan.movers.partition_point(|mover| mover.stage() == Stage::Force));
        out.function("apply_forces()", forces, |mover, out| mover.write(&scene, out));
        out.function("apply_other_movers()", others, |mover, out| mover.write(&scene, out));
        out.switch("COLLIDES", !plan.colliders.is_empty());
        out.function("meet_colliders(start: vec3f, end: vec3f)", &plan.colliders, |own, out| own.write(&scene, out));
    }

    /// `capacity` is that of the child's ring.
    pub fn write_link(
        &self,
        link: &SubEmitter,
        (child, state): (&'a Plan, &'a EmitterState),
        capacity: u32,
        out: &mut Writer<'a>,
    ) {
        self.write_showing(out);
        let (slots, own) = (out.slots, &state.latched);
        let child_from_parent = own.pool_from_world.after(&self.state.latched.world_from_pool);
        let offset = own.pool_from_emitter.position - own.pool_from(Frame::Effect).position;
        out.member("link", "Link", |out| {
            out.pose(&child_from_parent).turn("turn", child_from_parent.turn);
            out.pose(&Pose { position: offset, ..own.pool_from_emitter }).number("scale", own.pool_from_emitter.scale);
            out.whole("trigger", link.trigger as u32).whole("count", link.count).whole("parts", parts(link));
            out.whole("interval", link.interval.min(i32::MAX.into())).whole("collisions", link.collisions);
            out.number("probability", link.probability.shared(slots));
            out.number("inherit_velocity", link.inherit_velocity.shared(slots));
            out.whole("inherit_color", link.inherit_color).whole("inherit_size", link.inherit_size);
            out.whole("align", link.align).whole("purpose", link.purpose);
            out.whole("seed", state.seed).whole("counter", Layout::ring_counter(child.index))
        });
        write_cradle(child, own, capacity, 1.0, out);
    }
}

pub const TRIGGERS: [(&str, Trigger); 3] =
    [("ON_DEATH", Trigger::Death), ("ON_COLLISION", Trigger::Collision), ("ON_PATH", Trigger::Path)];

/// How many threads share the children of one event.
pub fn parts(link: &SubEmitter) -> u32 {
    link.count.div_ceil(CHILDREN_PER_THREAD).max(1)
}

/// The run's births take the slots from `first_slot` on, round a ring of `capacity`.
pub fn write_run<'a>(
    (plan, latched): (&'a Plan, &'a Latched),
    Birth { run, part, seed, poses, velocity }: &Birth,
    tick: &Tick,
    [first_slot, capacity]: [u32; 2],
    out: &mut Writer<'a>,
) {
    write_cradle(plan, latched, capacity, tick.density, out);
    let (first_place, places) = match plan.launch.steps {
        Some(steps) if !run.burst => ((run.index % u64::from(steps)) as u32, steps),
        _ => (0, run.count),
    };
    out.member("run", "Run", |out| {
        out.pose(&poses[0]).pose(&poses[1]).field(plan.inherit_velocity).vector("velocity", *velocity);
        out.whole("count", run.count).whole("first_slot", first_slot);
        out.whole("serial", run.serial as u32).whole("index", run.index as u32).whole("seed", *seed);
        out.whole("tick_end", tick.end).whole("first_age", run.first_age).whole("age_step", run.age_step);
        out.whole("first_place", first_place).whole("places", places);
        out.whole("part_start", part.start).whole("part_end", part.end);
        out.whole("strand", run.strand).index("strand_column", plan.columns.strand.unwrap_or(0))
    });
}

/// `number` is the place of the dispatch's size among the indirect arguments.
pub fn write_tally([counter, number]: [u32; 2], ring: u32, records_per_particle: usize, out: &mut Writer<'_>) {
    out.member("tally", "Tally", |out| {
        out.whole("counter", counter).whole("ring", ring).index("records_per_particle", records_per_particle);
        out.whole("first_argument", 3 * number)
    });
}

fn write_cradle<'a>(plan: &'a Plan, latched: &'a Latched, capacity: u32, density: f32, out: &mut Writer<'a>) {
    out.slots = latched.slots(plan);
    out.member("cradle", "Cradle", |out| {
        write_columns(&plan.columns, out);
        write_looks(&plan.looks, out);
        out.whole("capacity", capacity).whole("least_life", latched.lifetime.0);
        out.number("life_range", latched.lifetime.1).number("density", density)
    });
    plan.launch.write(out);
}

fn write_columns(Columns { count, previous, life, contact, history, .. }: &Columns, out: &mut Writer<'_>) {
    let [hits, rest_age, age, position, normal] =
        contact.map_or([0; 5], |own| [own.hits, own.rest_age, own.age, own.position, own.normal]);
    let [history, samples] = history.map_or([0; 2], |history| [history.column, history.samples]);
    out.group(|out| {
        out.index("count", *count).index("previous", previous.unwrap_or(0)).index("life", life.unwrap_or(0));
        out.index("hits", hits).index("rest_age", rest_age).index("hit_age", age);
        out.index("hit_position", position).index("hit_normal", normal);
        out.index("history", history).index("samples", samples)
    });
}

fn write_looks(Looks { size, size_axes, rotation, spin, tilt, tumble, color, opacity }: &Looks, out: &mut Writer<'_>) {
    for kept in [size, size_axes, rotation, spin, tilt, tumble, color, opacity] {
        out.group(|out| out.field(kept.field).index("column", kept.column.unwrap_or(0)));
    }
}
