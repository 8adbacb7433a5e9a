//! The values of the kernels for children that inherit a frame.

use motefx_effect::model::Inherit;

use super::Layout;
use super::parts::{RingView, write_columns, write_pose};
use crate::compile::Plan;
use crate::modules::SubEmitter;
use crate::play::{EmitterState, SizeScale};
use crate::values::writer::Writer;
use crate::values::{ChildClock, TimedBurst, Wake};

pub const INHERITANCES: [(&str, Inherit); 3] =
    [("INHERIT_NEVER", Inherit::Never), ("INHERIT_BIRTH", Inherit::Birth), ("INHERIT_ALWAYS", Inherit::Always)];

/// What stands in for parent_frames.wgsl where particles have no frame.
const UNFRAMED: &str = "fn placed(at: u32, inner: vec3f) -> vec3f { return inner; }
fn placed_at(particle: Particle, age: i32, inner: vec3f) -> vec3f { return inner; }
fn frame_scale(particle: Particle, age: i32) -> f32 { return 1.0; }
fn frame_turn(particle: Particle, age: i32) -> vec4f { return vec4f(0.0, 0.0, 0.0, 1.0); }";

impl<'a> RingView<'a> {
    /// The functions that read its particles' frames.
    pub fn write_frame_functions(&self, out: &mut Writer<'_>) {
        match self.plan.columns.frame {
            Some(_) => out.once(include_str!("frame_math.wgsl")).once(include_str!("parent_frames.wgsl")),
            None => out.once(UNFRAMED),
        };
    }

    /// What follow.wgsl needs.
    pub fn write_follow(&self, link: &SubEmitter, child: (&Plan, &EmitterState), out: &mut Writer<'a>) {
        self.write_evaluation_with(SizeScale::Shared(1.0), out);
        self.write_inheritance(link, child, out);
    }

    /// What offered_frame.wgsl needs besides the parent's evaluation.
    pub fn write_inheritance(&self, link: &SubEmitter, (child, state): (&Plan, &EmitterState), out: &mut Writer<'_>) {
        let spaces = state.current.child_spaces();
        let (pose, [position, rotation, scale]) =
            (state.current.pool_from_parent(child, &self.state.current), link.inherit);
        out.once(include_str!("frame_math.wgsl")).once(include_str!("offered_frame.wgsl"));
        out.switch("TAKES_ROTATION", rotation != Inherit::Never && !link.align && !link.takes_from_start[0]);
        out.switch("TURN_FROM_START", link.takes_from_start[0]).switch("SCALE_FROM_START", link.takes_from_start[1]);
        let [turns, grows] = self.plan.role.start_is_frame;
        out.switch("START_TURNS_WITH_FRAME", turns).switch("START_GROWS_WITH_FRAME", grows);
        out.switch("HANDS_ON_TURN", link.hands_on[0]).switch("HANDS_ON_SCALE", link.hands_on[1]);
        out.record("inherit", "Inheritance", |out| {
            write_columns(&child.columns, out);
            write_pose("child_from_parent", &pose, out).axes("heading_axes", pose.direction_axes());
            let (turn, handedness) = self.state.current.pool_turn_from_world(&pose);
            out.turn("world_turn", turn).turn("turn_to_shared", self.state.current.turn_to_shared(spaces));
            out.turn("turn", spaces.turn).vector("position", spaces.position).whole("align", link.align);
            out.whole("takes_position", position as u32).whole("takes_rotation", rotation as u32);
            out.whole("takes_scale", scale as u32).whole("ends_with_parent", child.role.ends_with_parent);
            out.number("handedness", handedness);
            out.whole("used_counter", Layout::ring_counter(child.index) + 1)
        });
    }

    /// What inherit.wgsl needs, to make the births whose values are read at the child's key time with this number.
    pub fn write_clock(
        &self,
        (link, clock): (&SubEmitter, &ChildClock),
        (child, state): (&Plan, &EmitterState),
        key_time: usize,
        out: &mut Writer<'_>,
    ) {
        let rows = clock.firings.all.iter().zip(&clock.details).flat_map(|(timed, detail)| {
            let TimedBurst { time, count, through, chance } = *timed;
            let steady = detail.steady.map_or(0, |number| number + 1);
            [
                [time.wrapped() as u32, through as u32, count, chance.fewer],
                [chance.jitter, chance.misses, steady, detail.key_place.to_bits()],
            ]
        });
        let [first_row, _] = out.table(2 * clock.details.len(), rows);
        let delays = out.table(clock.delays.0.len(), clock.delays.0.iter().map(|&(most, salt)| [most, salt, 0, 0]));
        let [first, last] = state.at_key_time(key_time).1;
        let wake = clock.wake.unwrap_or_default();
        out.switch("WAKE", clock.wake.is_some()).switch("KEEPS_START", child.columns.start.is_some());
        out.record("clock", "Clock", |out| {
            out.number("per_metre", wake.per_metre).number("most_per_unit", wake.most_per_unit);
            out.signed("interval", wake.interval.wrapped()).whole("first_number", Wake::FIRST_NUMBER);
            write_pose("first_pose", &first, out).number("first_scale", first.scale);
            write_pose("last_pose", &last, out).number("last_scale", last.scale);
            out.whole("first_row", first_row).index("firings", clock.details.len());
            out.whole("first_delay", delays[0]).whole("delays_end", delays[1]);
            out.signed("span", clock.span().wrapped()).signed("jitter", clock.firings.jitter.wrapped());
            out.whole("rate_share", state.rate_share).index("key_time", key_time).whole("is_own", link.own_clock);
            let [steady, burst] =
                [false, true].map(|burst| child.launch.places(&state.current.launch, burst).unwrap_or(0));
            out.whole("steady_places", steady).whole("burst_places", burst).whole("times_sweep", child.role.own_clock)
        });
    }
}
