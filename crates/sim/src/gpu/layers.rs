//! The work that turns pools into draw data.

use glam::Vec3;
use motefx_effect::model::{Frame, Sort};

use super::extras::{write_extras, write_flipbook};
use super::parts::{self, RingView};
use super::{ComputeBackend, Dispatch, GROUP_THREADS, Recorder, Task};
use crate::compile::{Form, LayerPlan, StripPlan};
use crate::cpu::PoolView;
use crate::draw::{add_extra_rows, add_light, shading};
use crate::pose::{Pose, Quat, direction};
use crate::time::Time;
use crate::values::writer::Writer;
use crate::{Instance, Shading, View};

/// What the orientation in a layer's details is.
#[derive(Clone, Copy)]
pub enum Holds {
    Nothing,
    Velocity,
    Axis,
    PlaneTurn,
    OwnTurn,
    MeshTurn,
    OwnAxis,
    AlignedTurn,
}

pub const HOLDINGS: [(&str, Holds); 5] = [
    ("HOLDS_OWN_TURN", Holds::OwnTurn),
    ("HOLDS_OWN_AXIS", Holds::OwnAxis),
    ("HOLDS_AXIS", Holds::Axis),
    ("HOLDS_MESH_TURN", Holds::MeshTurn),
    ("HOLDS_ALIGNED_TURN", Holds::AlignedTurn),
];

/// A layer whose records the card is writing.
#[derive(Clone, Debug)]
pub struct Packed {
    pub layer: usize,
    pub shading: Shading,
    pub extra_rows: Vec<[f32; 4]>,
    pub has_details: bool,
    /// The most records that there can be, and the count that says how many there are.
    pub most: u32,
    pub record_counter: u32,
}

/// Has the card write the records of every layer that may have any, as they are now.
pub fn pack<C: ComputeBackend>(instance: &mut Instance<Recorder<C>>, view: &View) -> Vec<Packed> {
    let (program, shown) = (instance.program.clone(), instance.shown_tick().map(|tick| (tick, instance.moment())));
    let shard = &mut instance.shards[0];
    let (recorder, layers) = (&mut shard.pools, program.layers());
    // A clearing may still be waiting to zero the rings' counts, which come just before the layers'.
    let first = if recorder.batch.zeroed.is_empty() { recorder.layout.layer_counter(0) } else { 0 };
    recorder.batch.zeroed = first..recorder.layout.layer_counter(layers.len());
    let packed = layers.iter().zip(&program.layer_plans).enumerate().filter_map(|(index, (layer, layer_plan))| {
        let (plan, state) = (&program.plans[layer.emitter], &shard.scheduler.emitters[layer.emitter]);
        let after_death = if matches!(layer_plan.form, Form::Trail { .. }) { plan.after_death() } else { Time::ZERO };
        let ring_view = RingView { after_death, ..recorder.shown(plan, state, shown)? };
        let counter = recorder.layout.layer_counter(index);
        if layer_plan.is_ordered() {
            recorder.pack_in_order(index, layer_plan, &ring_view, view);
        } else if let Some((state, tick)) = recorder.deferred[plan.index].take() {
            recorder.add(Task::StepAndPack(index), ring_view.dispatch(), |out| {
                write_pack(&ring_view, layer_plan, [counter, 0], out);
                RingView { state: &state, ..ring_view }.write_motion(&tick, out);
            });
        } else {
            recorder.add(Task::Pack(index), ring_view.dispatch(), |out| {
                write_pack(&ring_view, layer_plan, [counter, 0], out)
            });
        }
        let pool_view = PoolView::new(plan, state, (0, &[]), ring_view.tick_end, ring_view.tick_length, ring_view.back);
        let mut extra_rows = Vec::new();
        add_extra_rows(layer_plan, &pool_view, &program.timebase, &mut extra_rows);
        recorder.lights.iter().for_each(|&light| add_light(layer_plan, light, &mut extra_rows));
        Some(Packed {
            extra_rows,
            layer: index,
            shading: shading(layer_plan, &pool_view, &program.timebase),
            has_details: layer_plan.details > 0,
            most: ring_view.used * layer_plan.records_per_particle as u32,
            record_counter: counter + u32::from(layer_plan.is_ordered()),
        })
    });
    let packed = packed.collect();
    recorder.flush();
    packed
}

impl<C: ComputeBackend> Recorder<C> {
    fn pack_in_order(&mut self, layer: usize, plan: &LayerPlan, ring_view: &RingView<'_>, view: &View) {
        let (counter, number) = (self.layout.layer_counter(layer), self.layout.layer_number(layer));
        self.add(Task::List(layer), ring_view.dispatch(), |out| write_list(ring_view, plan, counter, view, out));
        let tally = |out: &mut _| parts::write_tally([counter, number], 0, plan.records_per_particle, out);
        self.add(Task::Tally, Dispatch::threads(1), tally);

        // Each pass moves the entries from one half of their buffer to the other.
        let (listed, mut halves) = (Dispatch::counted(number), [0, self.layout.layer_ring(layer)]);
        if plan.sort != Sort::None {
            for (task, run) in merge_passes([Task::SortBlocks(layer), Task::Merge(layer)], ring_view.used) {
                self.add(task, listed, |out| write_merge(counter, halves, run, out));
                halves.reverse();
            }
        }
        self.add(Task::Pack(layer), listed, |out| write_pack(ring_view, plan, [counter, halves[0]], out));
        if let Form::Ribbon(strip @ StripPlan { tile_length: f32::MIN_POSITIVE.., .. }) = &plan.form {
            self.add(Task::Tile(layer), Dispatch::threads(1), |out| {
                write_tiling(counter, tile_length(strip, ring_view), ring_view.plan.is_child, out)
            });
        }
    }
}

/// The tasks that sort up to `count` entries, each with the length of the runs that are in order before it.
pub fn merge_passes([blocks, merge]: [Task; 2], count: u32) -> impl Iterator<Item = (Task, u32)> {
    let runs = (0..).map(|pass| GROUP_THREADS << pass).take_while(move |&run| run < count);
    [(blocks, 1)].into_iter().chain(runs.map(move |run| (merge, run)))
}

fn tile_length(strip: &StripPlan, ring_view: &RingView<'_>) -> f32 {
    strip.tile_length * ring_view.state.current.spaces.world_from_emitter.scale
}

pub fn write_pack<'a>(ring_view: &RingView<'a>, plan: &LayerPlan, places: [u32; 2], out: &mut Writer<'a>) {
    ring_view.write_evaluation(out);
    let pose = &ring_view.state.current.spaces.world_from_emitter;
    let (_, axis) = pose.turn_with(direction(plan.axis.shared_vector(out.slots)));
    let details = match plan.form {
        Form::Moving => (Holds::Velocity, Quat::NONE),
        Form::Upright => (Holds::Axis, Quat { axis, w: 0.0 }),
        Form::Lying => (Holds::PlaneTurn, Quat::between(Vec3::Z, axis)),
        Form::OwnAxis => (Holds::OwnAxis, Quat::NONE),
        Form::Tilted => (Holds::OwnTurn, Quat::NONE),
        Form::Solid { align, .. } => (if align { Holds::AlignedTurn } else { Holds::MeshTurn }, Quat::NONE),
        Form::Plain | Form::Trail { .. } | Form::Ribbon(_) | Form::Beam(..) => (Holds::Nothing, Quat::NONE),
    };
    write_layer(Some((plan, pose)), details, places, out);
    if let Some(strip) = plan.form.strip() {
        write_strip(ring_view, plan, strip, out);
    }
}

pub fn write_inspection<'a>(ring_view: &RingView<'a>, out: &mut Writer<'a>) {
    ring_view.write_evaluation(out);
    write_layer(None, (Holds::Nothing, Quat::NONE), [0; 2], out);
}

pub fn write_list<'a>(ring_view: &RingView<'a>, plan: &LayerPlan, counter: u32, view: &View, out: &mut Writer<'a>) {
    let sort = plan.sort;
    ring_view.write_evaluation(out);
    write_layer(None, (Holds::Nothing, Quat::NONE), [counter, 0], out);
    out.member("order", "Order", |out| {
        out.vector("eye", view.position.into()).whole("by_depth", sort == Sort::Depth);
        out.vector("forward", view.forward.into()).whole("flip", if sort == Sort::Oldest { u32::MAX } else { 0 });
        out.whole("by_strand", matches!(plan.form, Form::Ribbon(_)))
    });
}

pub fn write_merge(counter: u32, [source, destination]: [u32; 2], run: u32, out: &mut Writer<'_>) {
    out.member("merge", "Merge", |out| {
        out.whole("counter", counter).whole("source", source).whole("destination", destination).whole("run", run)
    });
}

pub fn write_tiling(counter: u32, length: f32, restarts: bool, out: &mut Writer<'_>) {
    out.member("tiling", "Tiling", |out| {
        out.whole("counter", counter).number("tile_length", length).whole("restarts", restarts)
    });
}

fn write_layer(
    placed: Option<(&LayerPlan, &Pose)>,
    (holds, orientation): (Holds, Quat),
    [counter, first_entry]: [u32; 2],
    out: &mut Writer<'_>,
) {
    let (plan, width_sign) = placed.map_or((None, 1.0), |(plan, pose)| (Some(plan), plan.width_sign(pose)));
    write_flipbook(plan.and_then(|plan| plan.flipbook.as_ref()), out);
    write_extras(plan.and_then(|plan| plan.extras.as_ref()), plan.map_or(0, |plan| plan.details), out);
    out.switch("TUMBLES", holds as u32 >= Holds::PlaneTurn as u32);
    out.member("layer", "Layer", |out| {
        out.turn("orientation", orientation).whole("holds", holds as u32);
        out.whole("counter", counter).whole("first_entry", first_entry).number("width_sign", width_sign)
    });
}

fn write_strip(ring_view: &RingView<'_>, plan: &LayerPlan, strip: &StripPlan, out: &mut Writer<'_>) {
    let (function, beam) = match &plan.form {
        Form::Beam(_, beam) => ("beam", Some(beam)),
        Form::Ribbon(_) => ("ribbon", None),
        Form::Trail { .. } => ("trail", None),
        Form::Plain
        | Form::Moving
        | Form::Upright
        | Form::Lying
        | Form::OwnAxis
        | Form::Tilted
        | Form::Solid { .. } => return,
    };
    out.switch("TAKES_WIDTH_AXIS", strip.twist.is_some());
    out.code(&["fn add_points(place: u32, own: Particle, age: i32) { ", function, "(place, own, age); }"]);
    let (current, now) = (&ring_view.state.current, ring_view.now());
    let (interval, samples) =
        ring_view.plan.columns.history.map_or((Time::UNIT, 1), |history| (history.interval, history.samples));
    let is_framed = ring_view.plan.columns.frame.is_some();
    out.switch("END_IN_FRAME", is_framed && beam.is_some_and(|beam| beam.frame != Frame::World));
    out.member("strip", "Strip", |out| {
        out.curve(&strip.width).curve(&strip.tint).optional_field(beam.map(|beam| beam.end));
        out.pose(&match beam.map(|beam| beam.frame) {
            Some(Frame::World) | None => Pose::IDENTITY,
            Some(frame) if is_framed => *current.spaces.pool_from(frame),
            Some(frame) => current.spaces.world_from_pool.after(current.spaces.pool_from(frame)),
        });
        out.optional_field(beam.map(|beam| beam.jitter))
            .number("jitter_scale", current.spaces.world_from_emitter.scale);
        out.number("jitter_rate", beam.map_or(0.0, |beam| beam.jitter_rate));
        out.index("points", plan.records_per_particle).number("tile_length", tile_length(strip, ring_view));
        out.whole("inherit_color", !matches!(plan.form, Form::Trail { inherit_color: false, .. }));
        out.index("strand_column", ring_view.plan.columns.strand.unwrap_or(0));
        out.whole("interval", interval.wrapped()).whole("since_sample", (now % interval).wrapped());
        out.whole("latest_sample", i64::rem_euclid(now / interval, samples as i64))
    });
}
