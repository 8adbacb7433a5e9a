//! The work that turns pools into draw data.

use std::ops::Range;

use glam::Vec3;
use motefx_effect::model::{Frame, Sort};

use super::extras::{write_extras, write_flipbook};
use super::parts::RingView;
use super::record::Recorder;
use super::sort::write_gathering;
use super::{Dispatch, GROUP_THREADS, Task};
use crate::compile::{Form, LayerPlan, StripPlan};
use crate::pose::{Pose, Quat, direction};
use crate::time::Time;
use crate::values::writer::Writer;
use crate::{Shading, View};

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
    pub extra_rows: Range<usize>,
    pub has_details: bool,
    /// The most records that there can be, and the count that says how many there are.
    pub most: u32,
    pub record_counter: u32,
}

impl Recorder {
    /// A large sorted layer's records are written first and moved after, since a pool is slow to read out of order.
    pub(super) fn pack_particles(&mut self, layer: usize, plan: &LayerPlan, ring_view: &RingView<'_>, view: &View) {
        let (counter, each) = (self.layout.layer_counter(layer), ring_view.dispatch());
        let write = |out: &mut _| write_pack(ring_view, plan, [counter, 0], view, out);
        if self.deferred[ring_view.plan.index].work.is_some() {
            self.add_deferred(Task::StepAndPack(layer), ring_view.plan, each, write);
        } else {
            self.add(Task::Pack(layer), each, write);
        }
        if self.layout.has_entries(layer) {
            let places = [counter, self.sort_layer(layer, each)];
            self.add(Task::Gather(layer), each, |out| write_gathering(places, 2, out));
            if plan.details > 0 {
                self.add(Task::GatherDetails(layer), each, |out| write_gathering(places, 2 * plan.details, out));
            }
        }
    }

    pub(super) fn pack_strips(&mut self, layer: usize, plan: &LayerPlan, ring_view: &RingView<'_>, view: &View) {
        let (counter, each) = (self.layout.layer_counter(layer), ring_view.dispatch());
        self.add(Task::List(layer), each, |out| write_list(ring_view, plan, counter, view, out));
        let first_entry = if plan.sort == Sort::None { 0 } else { self.sort_layer(layer, each) };
        self.add(Task::Pack(layer), each, |out| write_pack(ring_view, plan, [counter, first_entry], view, out));
        if let Form::Ribbon(strip @ StripPlan { tile_length: f32::MIN_POSITIVE.., .. }) = &plan.form {
            self.add(Task::Tile(layer), Dispatch::threads(1), |out| {
                write_tiling(counter, tile_length(strip, ring_view), ring_view.plan.is_child, out)
            });
        }
    }
}

fn tile_length(strip: &StripPlan, ring_view: &RingView<'_>) -> f32 {
    strip.tile_length * ring_view.state.current.spaces.world_from_emitter.scale
}

pub fn write_pack<'a>(ring_view: &RingView<'a>, plan: &LayerPlan, places: [u32; 2], view: &View, out: &mut Writer<'a>) {
    ring_view.write_evaluation(out);
    let pose = &ring_view.state.current.spaces.world_from_emitter;
    let axis = || pose.turn_with(direction(plan.axis.shared_vector(out.slots))).1;
    let details = match plan.form {
        Form::Moving => (Holds::Velocity, Quat::NONE),
        Form::Upright => (Holds::Axis, Quat { axis: axis(), w: 0.0 }),
        Form::Lying => (Holds::PlaneTurn, Quat::between(Vec3::Z, axis())),
        Form::OwnAxis => (Holds::OwnAxis, Quat::NONE),
        Form::Tilted => (Holds::OwnTurn, Quat::NONE),
        Form::Solid { align, .. } => (if align { Holds::AlignedTurn } else { Holds::MeshTurn }, Quat::NONE),
        Form::Plain | Form::Trail { .. } | Form::Ribbon(_) | Form::Beam(..) => (Holds::Nothing, Quat::NONE),
    };
    write_layer(Some((plan, pose)), details, places, out);
    let sorted = Some(plan).filter(|plan| plan.is_ordered() && plan.form.strip().is_none());
    write_order(sorted, ring_view.ring.capacity <= GROUP_THREADS, view, out);
    if let Some(strip) = plan.form.strip() {
        write_strip(ring_view, plan, strip, out);
    }
}

pub fn write_inspection<'a>(ring_view: &RingView<'a>, out: &mut Writer<'a>) {
    ring_view.write_evaluation(out);
    write_layer(None, (Holds::Nothing, Quat::NONE), [0; 2], out);
    write_order(None, false, &View::default(), out);
}

pub fn write_list<'a>(ring_view: &RingView<'a>, plan: &LayerPlan, counter: u32, view: &View, out: &mut Writer<'a>) {
    ring_view.write_evaluation(out);
    write_layer(None, (Holds::Nothing, Quat::NONE), [counter, 0], out);
    write_order(Some(plan), false, view, out);
}

/// Gives the kernel `sort_in_group` and `list_record`, and with a layer to list, all of list.wgsl.
fn write_order(listed: Option<&LayerPlan>, in_group: bool, view: &View, out: &mut Writer<'_>) {
    // The sizes of small layers change no source, but a large one is spared the barrier.
    if listed.is_some() && (in_group || !out.is_specialised()) {
        out.once(include_str!("order.wgsl")).once(include_str!("group_sort.wgsl"));
    } else {
        out.once("fn sort_in_group(place: u32, present: bool, particle: Particle) -> u32 { return place; }");
    }
    let Some(LayerPlan { sort, form, .. }) = listed else {
        out.once("fn list_record(place: u32, particle: Particle) {}");
        return;
    };
    out.once(include_str!("list.wgsl")).member("order", "Order", |out| {
        out.vector("eye", view.position.into()).whole("by_depth", *sort == Sort::Depth);
        out.vector("forward", view.forward.into()).whole("flip", if *sort == Sort::Oldest { u32::MAX } else { 0 });
        out.whole("by_strand", matches!(form, Form::Ribbon(_))).whole("in_group", in_group)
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
