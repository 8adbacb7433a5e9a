//! Giving birth from the events of parent particles.

use glam::Vec3;
use motefx_effect::model::Trigger;

use super::evaluate::PoolView;
use super::events::{GroupEvents, events_of, impact};
use super::live_span::LiveSpan;
use super::pool::{Group, Pool, Row};
use super::spawn::{Newborn, fill};
use crate::compile::Plan;
use crate::lanes::*;
use crate::modules::{Ordinal, SubEmitter};
use crate::play::{CurrentValues, EmitterState, Tick};
use crate::pose::Pose;
use crate::random::uniform;
use crate::values::columns::{BORN, KEY, SERIAL};

/// The child's place in its frame at one of its key times and at the next, as axes, a position and a scale.
#[derive(Clone, Copy)]
pub struct KeyTime {
    pub index: usize,
    pub poses: [[Vec3; 5]; 2],
}

/// Gathers children until they fill a group of their pool, so that they are launched together.
pub struct ChildQueue<'a, S: Simd> {
    pub pool: Pool<'a>,
    pub plan: &'a Plan,
    pub state: &'a EmitterState,
    pub link: &'a SubEmitter,
    /// The values that the waiting are born with.
    pub current: &'a CurrentValues,
    pub key_time: Option<KeyTime>,
    /// In the lanes that they will take. `axes[1]` holds the direction to align with, until they are launched.
    pub waiting: Newborn<S>,
    pub count: usize,
    /// From the parent's pool space into the child's.
    pub child_from_parent: Pose,
    /// The share of the births that the link's levels of detail keep.
    pub density: f32,
}

/// Adds the children that `link` gives for the last tick.
pub fn spawn_children<S: Simd>(
    simd: S,
    parents: &PoolView<'_>,
    link: &SubEmitter,
    pool: Pool<'_>,
    plan: &Plan,
    state: &EmitterState,
    tick: &Tick,
) {
    kernel!(simd, {
        let (ones, bits) = (V3::splat(simd, Vec3::ONE), U::splat(simd, 0));
        let waiting = Newborn {
            key: bits,
            serial: bits,
            born: bits.bitcast(),
            clock_start: bits.bitcast(),
            lead: splat(simd, 0.0),
            ordinal: Ordinal { number: bits, count: link.count },
            axes: [ones; 3],
            scale: splat(simd, state.current.spaces.pool_from_emitter.scale),
            centre: ones,
            velocity: ones,
            size: ones.x,
            tint: ones,
        };
        let child_from_parent = state.current.pool_from_parent(plan, parents.current);
        let (current, density) = (&state.current, link.density(state.quality, state.distance));
        let mut queue = ChildQueue {
            pool,
            plan,
            state,
            link,
            current,
            key_time: None,
            waiting,
            count: 0,
            child_from_parent,
            density,
        };
        let running = link.clock.as_ref().filter(|clock| clock.runs_with_parent).map(|clock| clock.span());
        for (group, used) in parents.groups() {
            if let Some(span) = running {
                let live_span = LiveSpan::new(simd, group, tick.end.wrapped(), tick.length);
                let is_due = live_span.age.simd_ge(0) & live_span.from.simd_le(span.min(i32::MAX.into()).wrapped());
                queue.receive(
                    parents,
                    group,
                    &GroupEvents { lanes: used & is_due.to_bitmask(), age: bits.bitcast(), number: bits.bitcast() },
                );
                continue;
            }
            if link.trigger != Trigger::Path {
                let mut event = events_of(simd, parents, group, link.trigger);
                event.lanes &= used & event.number.simd_le(link.collisions as i32).to_bitmask();
                queue.receive(parents, group, &event);
                continue;
            }
            // Along the path, events fall at every whole number of intervals of age.
            let (live_span, interval) =
                (LiveSpan::new(simd, group, tick.end.wrapped(), tick.length), link.interval.wrapped());
            let mut number = divide(live_span.from, interval) + 1;
            loop {
                let age = number * interval;
                let lanes = used & age.simd_le(live_span.from + live_span.length).to_bitmask();
                if lanes == 0 {
                    break;
                }
                queue.receive(parents, group, &GroupEvents { lanes, age, number });
                number += 1;
            }
        }
        queue.launch();
    });
}

/// Whole-number division of ages, by a guess in floats and its correction.
#[cfg_attr(not(web_package), inline(always))]
fn divide<S: Simd>(ages: I<S>, divisor: i32) -> I<S> {
    let ages = ages.max(0).min(i32::MAX / 4 * 3);
    let per_divisor = 1.0 / divisor as f32;
    let rough = to_whole(to_float(ages) * per_divisor);
    let guess = rough + to_whole(to_float(ages - rough * divisor) * per_divisor);
    let rest = ages - guess * divisor;
    rest.simd_lt(0).select(guess - 1, rest.simd_ge(divisor).select(guess + 1, guess))
}

impl<S: Simd> ChildQueue<'_, S> {
    #[inline(always)]
    fn receive(&mut self, parents: &PoolView<'_>, group: &[Row], event: &GroupEvents<S>) {
        if event.lanes != 0 {
            kernel!(
                event.age.simd,
                match &self.link.clock {
                    Some(clock) => self.start_clocks(parents, group, event, clock),
                    None => self.receive_some(parents, group, event),
                }
            );
        }
    }

    /// Makes room for one event's children, and returns how many of them to add.
    pub fn reserve(&mut self, count: u32) -> u32 {
        let wanted = self.plan.cap.map_or(count, |cap| count.min(cap));
        if self.plan.cap.is_some() && self.pool.room() - self.count < wanted as usize {
            self.launch();
            self.pool.keep_last_children();
        }
        let count = wanted.min((self.pool.room() - self.count).min(u32::MAX as usize) as u32);
        self.pool.head.dropped += u64::from(wanted - count);
        count
    }

    #[inline(always)]
    fn receive_some(&mut self, parents: &PoolView<'_>, group: &[Row], event: &GroupEvents<S>) {
        let (simd, link, pose) = (event.age.simd, self.link, self.child_from_parent);
        let parent = parents.at(group, event.age);
        let (position, heading) =
            impact(simd, parents, group, link.trigger).unwrap_or((parent.position, parent.velocity));
        let position = position.within(FARTHEST).turned(pose.axes()) + pose.position;
        let velocity =
            parent.velocity.within(FARTHEST).turned(pose.axes()) * link.inherit_velocity.shared(parents.slots);
        let heading = if link.align { heading.within(FARTHEST).turned(pose.direction_axes()) } else { heading };
        let born = group.whole(simd, BORN) + event.age;
        let (probability, tint) =
            (link.probability.shared(parents.slots), V3::new(parent.color[0], parent.color[1], parent.color[2]));
        for from in set_lanes(event.lanes) {
            let [key, serial] = link.lineage(group[KEY].0[from], group[SERIAL].0[from], event.number[from] as u32);
            if probability < 1.0 && uniform(key, link.purpose) >= probability {
                continue;
            }
            for number in 0..self.reserve(link.count) {
                let (waiting, lane) = (&mut self.waiting, (self.pool.head.len + self.count) % LANES);
                waiting.key[lane] = SubEmitter::descendant(key, number, self.state.seed);
                waiting.serial[lane] = SubEmitter::descendant(serial, number, self.state.seed);
                waiting.born[lane] = born[from];
                waiting.ordinal.number[lane] = number;
                waiting.centre.set_lane(lane, position.lane(from));
                waiting.velocity.set_lane(lane, velocity.lane(from));
                if link.align {
                    waiting.axes[1].set_lane(lane, heading.lane(from));
                }
                if link.inherit_size {
                    waiting.size[lane] = parent.size[from];
                }
                if link.inherit_color {
                    waiting.tint.set_lane(lane, tint.lane(from));
                }
                self.count += 1;
                if lane == LANES - 1 {
                    self.launch();
                }
            }
        }
    }

    pub fn launch(&mut self) {
        if self.count == 0 {
            return;
        }
        let (simd, current, waiting) = (self.waiting.key.simd, self.current, &mut self.waiting);
        let count = std::mem::take(&mut self.count);
        kernel!(simd, {
            if self.link.clock.is_none() {
                // The child's own position is an offset from the event, and its rotation and scale apply to its shape.
                let [x, y, z] = current.spaces.pool_from_emitter.axes();
                waiting.axes = if self.link.align {
                    let [x, y, z] = waiting.axes[1].direction().basis();
                    let pose = &current.spaces.pool_from_emitter;
                    let scale = pose.scale;
                    [x * (scale * pose.handedness()), y * scale, z * scale]
                } else {
                    [V3::splat(simd, x), V3::splat(simd, y), V3::splat(simd, z)]
                };
                waiting.centre = (waiting.centre + current.spaces.offset_from_event).within(FARTHEST);
            }
            let (group, mask) = self.pool.append(simd, count);
            fill(group, mask, self.plan, current, waiting, self.density);
        });
    }
}
