//! Giving birth to children that inherit a frame, on the clock that their parent's event starts.

use std::ops::Range;

use glam::Vec3;
use motefx_effect::model::Inherit;

use super::children::{ChildQueue, KeyTime};
use super::evaluate::PoolView;
use super::events::{GroupEvents, impact};
use super::frames::Frames;
use super::pool::{Group, Row};
use super::wake::Passage;
use crate::lanes::*;
use crate::modules::{Drawn, SubEmitter};
use crate::pose::{Pose, Quat, Quats};
use crate::random::uniform;
use crate::time::Time;
use crate::values::columns::{BORN, END, KEY, SERIAL};
use crate::values::frames::*;
use crate::values::{ChildClock, Wake};

/// The most that a parent's size scales its children by.
pub const LARGEST_SCALE: f32 = 1e6;

/// How far one parent has come through the firings of a tick.
#[derive(Clone, Default)]
struct Start {
    lineage: [u32; 2],
    delay: Time,
    /// The times on the clock that the tick covers: after the first, up to and including the second.
    window: [Time; 2],
    /// The firings that are yet to be looked at, or in a wake the births.
    near: Range<usize>,
    passage: Passage,
    /// The firing that it has come to, the number of its first birth, its time after the event, and its count.
    firing: usize,
    first_number: u32,
    time: Time,
    count: u32,
}

/// What one parent gives its children.
struct Inherited {
    frame: [f32; FRAME_NUMBERS],
    /// The turn and the scale that their group was started with.
    start: (Quat, f32),
    id: [u32; 2],
    strand: u32,
    born: i32,
    clock_start: i32,
    velocity: Vec3,
    size: f32,
    tint: Vec3,
}

/// A turn in the world, in the child's pool space.
#[inline(always)]
fn into_child_pool<S: Simd>(parents: &PoolView<'_>, pose: &Pose, in_world: Quats<S>) -> Quats<S> {
    let (turn, handedness) = parents.current.pool_turn_from_world(pose);
    Quats::splat(in_world.1.simd, turn).after(in_world).mirrored(handedness)
}

/// The turn and the scale that the parents' group was started with, as a child within that takes them.
#[inline(always)]
fn start_of_group<S: Simd>(
    (parents, group, age): (&PoolView<'_>, &[Row], I<S>),
    column: usize,
    (pose, spaces): (&Pose, &ChildSpaces),
) -> (Quats<S>, F<S>) {
    let (simd, [turns_with_frame, grows_with_frame]) = (age.simd, parents.plan.role.start_is_frame);
    kernel!(simd, {
        let to_shared = Quats::splat(simd, parents.current.turn_to_shared(spaces));
        let mut scale = group.number(simd, column + 4);
        if let Some(columns) = parents.plan.columns.frame.as_ref().filter(|_| grows_with_frame) {
            scale *= parents.frames(group, columns, age).three(FRAME_SCALE).abs().largest();
        }
        (
            into_child_pool(
                parents,
                pose,
                parents.stored_in_world(group, (column, turns_with_frame), age).after(to_shared),
            ),
            scale,
        )
    })
}

/// The frames that evaluated parents give, in the child's pool space. `contact` is the point and normal of an impact.
#[inline(always)]
pub fn offered_frames<S: Simd>(
    (parents, group, parent): (&PoolView<'_>, &[Row], &Drawn<S>),
    contact: Option<(V3<S>, V3<S>)>,
    link: &SubEmitter,
    (pose, spaces): (&Pose, &ChildSpaces),
) -> Frames<S> {
    let (simd, [takes_position, takes_rotation, takes_scale]) =
        (parent.key.simd, link.inherit.map(|own| own != Inherit::Never));
    kernel!(simd, {
        let (position, heading) = contact.unwrap_or((parent.position, parent.velocity));
        let mut frames = Frames([splat(simd, 1.0); FRAME_NUMBERS]);
        let position = (position.within(FARTHEST).turned(pose.axes()) + pose.position).within(FARTHEST);
        frames.set_three(FRAME_POSITION, if takes_position { position } else { V3::splat(simd, spaces.position) });
        frames.set_turn(if link.align {
            Quats::from_up(heading.within(FARTHEST).turned(pose.direction_axes()).direction())
        } else if takes_rotation {
            let own = parents.own_turn(group, parent, true);
            into_child_pool(parents, pose, parents.base_in_world(group, parent).after(own))
        } else {
            Quats::splat(simd, spaces.turn)
        });
        if takes_scale {
            frames.set_three(FRAME_SCALE, (parent.size_axes * parent.size).within(Vec3::splat(LARGEST_SCALE)));
        }
        if let Some(column) = parents.plan.columns.start {
            let (turn, scale) = start_of_group((parents, group, parent.units), column, (pose, spaces));
            if link.takes_from_start[0] {
                frames.set_turn(turn);
            }
            if link.takes_from_start[1] {
                frames.set_three(FRAME_SCALE, V3::new(scale, scale, scale));
            }
        }
        for (number, &channel) in frames.0[FRAME_COLOR..].iter_mut().zip(&parent.color) {
            *number = clamp(channel, 0.0, 1.0);
        }
        frames
    })
}

impl<S: Simd> ChildQueue<'_, S> {
    /// Adds what the clocks of these events give in the tick.
    #[inline(always)]
    pub fn start_clocks(&mut self, parents: &PoolView<'_>, group: &[Row], event: &GroupEvents<S>, clock: &ChildClock) {
        let (simd, link, state) = (event.age.simd, self.link, self.state);
        let spaces = state.current.child_spaces();
        let (probability, born) = (link.probability.shared(parents.slots), group.whole(simd, BORN));
        let (mut starts, mut lanes): ([Start; LANES], _) = (std::array::from_fn(|_| Start::default()), 0);
        for lane in set_lanes(event.lanes) {
            let lineage = link.lineage(group[KEY].0[lane], group[SERIAL].0[lane], event.number[lane] as u32);
            if probability < 1.0 && uniform(lineage[0], link.purpose) >= probability {
                continue;
            }
            let (delay, age) = (clock.delays.drawn(lineage[0]), parents.tick_end.wrapped().wrapping_sub(born[lane]));
            let life = (group[END].0[lane] as i32).wrapping_sub(born[lane]);
            let window = match clock.runs_with_parent {
                true => [age - parents.tick_length, age.min(life - 1)].map(|age| Time::from(age) - delay),
                false => [Time::from(-1), clock.span()],
            };
            let (mut near, mut passage) = (clock.firings.near(window[0], window[1]), Passage::default());
            if let (Some(wake), Some(column)) = (&clock.wake, parents.plan.columns.travel) {
                let metres = [column, column + 1].map(|column| f32::from_bits(group[column].0[lane]));
                passage = Passage::new(wake, metres, [(age - parents.tick_length).max(0), age.min(life)]);
                near = passage.births();
            }
            starts[lane] = Start { lineage, delay, window, near, passage, ..Start::default() };
            lanes |= 1 << lane;
        }
        let mut evaluated = None;
        loop {
            let mut ages = event.age;
            for lane in set_lanes(lanes) {
                if !starts[lane].advance(clock, state.seed, state.rate_share) {
                    lanes ^= 1 << lane;
                } else if clock.runs_with_parent {
                    ages[lane] = starts[lane].time.wrapped();
                }
            }
            if lanes == 0 {
                return;
            }
            let (parent, frames) = match evaluated.filter(|_| !clock.runs_with_parent) {
                Some(known) => known,
                None => {
                    let (parent, contact) = (parents.at(group, ages), impact(simd, parents, group, link.trigger));
                    let frames =
                        offered_frames((parents, group, &parent), contact, link, (&self.child_from_parent, spaces));
                    *evaluated.insert((parent, frames))
                }
            };
            let handed_on = parents.plan.columns.start.filter(|_| self.plan.columns.start.is_some()).map(|column| {
                start_of_group((parents, group, parent.units), column, (&self.child_from_parent, spaces))
            });
            for lane in set_lanes(lanes) {
                let frame = frames.lane(lane);
                let own_scale = Vec3::from_slice(&frame[FRAME_SCALE..]).abs().max_element();
                let turn = handed_on.filter(|_| link.hands_on[0]).map_or(frames.turn(), |(turn, _)| turn);
                let scale = handed_on.filter(|_| link.hands_on[1]).map_or(own_scale, |(_, scale)| scale[lane]);
                // The parent's size has the start's scale in it already.
                let size = parent.size[lane] / if link.takes_from_start[1] { own_scale.max(TINY) } else { 1.0 };
                let (start, id) = (&starts[lane], [KEY, SERIAL].map(|column| group[column].0[lane]));
                let velocity = parent.velocity.lane(lane).clamp(-FARTHEST, FARTHEST);
                let happened = born[lane].wrapping_add(event.age[lane]);
                let inherited = Inherited {
                    frame,
                    start: (Quat { axis: turn.0.lane(lane), w: turn.1[lane] }, scale),
                    id,
                    strand: if link.own_clock { start.lineage[1] } else { link.lineage(id[0], id[1], 0)[1] },
                    born: happened.wrapping_add(start.time.wrapped()),
                    clock_start: if self.plan.role.own_clock {
                        happened.wrapping_add(start.delay.wrapped())
                    } else {
                        0
                    },
                    velocity: self.child_from_parent.vector(velocity) * link.inherit_velocity.shared(parents.slots),
                    size: if link.inherit_size { size } else { 1.0 },
                    tint: if link.inherit_color {
                        Vec3::from([0, 1, 2].map(|channel| parent.color[channel][lane]))
                    } else {
                        Vec3::ONE
                    },
                };
                self.add_firing(clock, start, &inherited);
            }
        }
    }

    /// Has the next children born with their values at this key time.
    fn move_to_key_time(&mut self, index: usize) -> KeyTime {
        if let Some(known) = self.key_time.filter(|known| known.index == index) {
            return known;
        }
        self.launch();
        let (current, poses) = self.state.at_key_time(index);
        let rows = |pose: Pose| {
            let [x, y, z] = pose.axes();
            [x, y, z, pose.position, Vec3::splat(pose.scale)]
        };
        self.current = current;
        *self.key_time.insert(KeyTime { index, poses: poses.map(rows) })
    }

    /// Queues the particles of the firing that `start` has come to.
    fn add_firing(&mut self, clock: &ChildClock, start: &Start, from: &Inherited) {
        let (plan, state, detail) = (self.plan, self.state, clock.details[start.firing]);
        let (index, share) = (detail.key_place as usize, detail.key_place - (detail.key_place as usize) as f32);
        let first_number = start.first_number;
        let (place, places) = match plan.launch.places(&state.current.launch, detail.steady.is_none()) {
            Some(steps) => (first_number, steps),
            None => (0, start.count),
        };
        if places != self.waiting.ordinal.count {
            self.launch();
            self.waiting.ordinal.count = places;
        }
        let KeyTime { poses: [first, last], .. } = self.move_to_key_time(index);
        let [x, y, z, mut centre, own_scale] = std::array::from_fn(|row| first[row] + (last[row] - first[row]) * share);
        let (mut axes, mut frame) = ([x, y, z], from.frame);
        let (mut velocity, mut size) = (Vec3::ZERO, from.size);
        let [position, axis, scale] =
            [FRAME_POSITION, FRAME_TURN, FRAME_SCALE].map(|at| Vec3::from_slice(&frame[at..]));
        let turn = Quat { axis, w: frame[FRAME_TURN + 3] };
        let kept_start = plan.columns.start.map(|column| {
            let (own, in_frame) = (Quat::from_up_and_front(y, z).unwrap_or(Quat::NONE), plan.role.start_is_frame);
            let own = if in_frame[0] { own } else { from.start.0.after(own) };
            let factor = if in_frame[1] { 1.0 } else { from.start.1 };
            (column, [own.axis.x, own.axis.y, own.axis.z, own.w, factor].map(f32::to_bits))
        });
        if plan.role.attached_to.is_none() {
            axes = axes.map(|own| turn.apply(own * scale));
            centre = turn.apply(centre * scale) + if plan.role.keeps_origin { Vec3::ZERO } else { position };
            (velocity, size) = (from.velocity, size * scale.abs().max_element());
            frame[FRAME_TURN..FRAME_COLOR].copy_from_slice(&[0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0]);
        }

        let [key, serial] = start.lineage;
        for offset in 0..self.reserve(start.count) {
            let (number, slot) = (first_number + offset, self.pool.head.len + self.count);
            let (waiting, lane) = (&mut self.waiting, slot % LANES);
            waiting.key[lane] = SubEmitter::descendant(key, number, state.seed);
            // A ribbon joins those of one age in the order of their serials.
            waiting.serial[lane] = match plan.columns.strand {
                Some(_) => serial.wrapping_add(number),
                None => SubEmitter::descendant(serial, number, state.seed),
            };
            (waiting.born[lane], waiting.ordinal.number[lane]) = (from.born, (place + offset) % places);
            waiting.clock_start[lane] = from.clock_start;
            (waiting.size[lane], waiting.scale[lane]) = (size, own_scale.x);
            waiting.axes.iter_mut().zip(axes).for_each(|(all, own)| all.set_lane(lane, own));
            waiting.centre.set_lane(lane, centre.clamp(-FARTHEST, FARTHEST));
            waiting.velocity.set_lane(lane, velocity);
            waiting.tint.set_lane(lane, from.tint);
            let mut store = |first: usize, words: &[u32]| {
                let rows = &mut self.pool.rows[slot / LANES * plan.columns.count + first..];
                rows.iter_mut().zip(words).for_each(|(row, &word)| row.0[lane] = word);
            };
            plan.columns.strand.into_iter().for_each(|column| store(column, &[from.strand]));
            kept_start.into_iter().for_each(|(column, words)| store(column, &words));
            if let Some(FrameColumns { before, after, width, parent }) = plan.columns.frame {
                [before, after].into_iter().for_each(|column| store(column, bytemuck::cast_slice(&frame[..width])));
                parent.into_iter().for_each(|column| store(column, &from.id));
            }
            self.count += 1;
            if lane == LANES - 1 {
                self.launch();
            }
        }
    }
}

impl Start {
    /// Moves on to the next firing that falls within the tick, if there is one.
    fn advance(&mut self, clock: &ChildClock, seed: u32, rate_share: u32) -> bool {
        for index in &mut self.near {
            let (firing, number, (time, count)) = match &clock.wake {
                Some(wake) => {
                    let time = Time::from(self.passage.age_at(index)) - self.delay;
                    let firing = clock.firings.due_by(time - Time::UNIT);
                    let is_active = clock.firings.all.get(firing).is_some_and(|own| own.time - time < wake.interval);
                    let number = Wake::FIRST_NUMBER | (index as u32).wrapping_mul(self.passage.stride);
                    (firing, number, (time, u32::from(is_active)))
                }
                None => {
                    let timed = &clock.firings.all[index];
                    (index, timed.through as u32 - timed.count, clock.drawn(index, self.lineage[0], seed, rate_share))
                }
            };
            if count > 0 && time > self.window[0] && time <= self.window[1] {
                (self.firing, self.first_number, self.time, self.count) = (firing, number, time + self.delay, count);
                return true;
            }
        }
        false
    }
}
