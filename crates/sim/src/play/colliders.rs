//! Where each collider is at the start and the end of a tick.
//!
//! Only what changes smoothly gives a collider a speed. So its values are read at the middle of the tick, as all
//! others are, and followed from there to both ends with every jump left out.

use motefx_effect::{Channel, Components, Track};

use super::input::add;
use super::{EmitterState, Input, Tick};
use crate::Program;
use crate::compile::Plan;
use crate::modules::{ColliderKind, Obstacles};
use crate::time::{Time, UNITS_PER_SECOND};

impl EmitterState {
    /// Moves the colliders' paths on to `tick`. It leaves `current` at no moment in particular.
    #[inline]
    pub(super) fn place_colliders(&mut self, program: &Program, plan: &Plan, input: &Input, tick: &Tick) {
        // Only births read the rest of its values.
        let is_fixed = plan.moving_sources().is_empty() && plan.drawn_sources().is_empty() && !plan.hits_game();
        let is_unchanged = is_fixed && tick.poses.iter().all(|&pose| self.colliders_rest_at == Some(pose));
        self.unchanged = [self.unchanged[1], is_unchanged];
        if !is_unchanged {
            self.move_colliders(program, plan, input, tick);
        }
    }

    #[inline(never)]
    fn move_colliders(&mut self, program: &Program, plan: &Plan, input: &Input, tick: &Tick) {
        let (start, middle) = (tick.start(), tick.middle());
        let delay = self.delay;
        let clock = |moment: Time| plan.schedule.clock(&program.timebase, input.stop, delay, moment);
        let groups = std::mem::take(&mut self.current.groups);
        for (moment, pose) in [start, tick.end].into_iter().zip(&tick.poses) {
            let own = [middle, moment].map(|at| (at, clock(at)));
            let parameter = |index: usize| input.parameter_speeds.at(&input.parameters, index, moment);
            self.current.update_with(plan, pose, |source| {
                let [now, then] = own.map(|(at, seconds)| groups.seconds_at(&plan.nesting, source.slot, at, seconds));
                let schedule =
                    plan.nesting.clock_of(source.slot).map_or(&plan.schedule, |at| &plan.nesting.clocks[at].schedule);
                let (from, to, sign) = if moment == start { (then, now, -1.0) } else { (now, then, 1.0) };
                // The clock may have come round to a new cycle in between.
                let spans = if from <= to {
                    [[from, to], [0.0; 2]]
                } else {
                    [[from, schedule.period.seconds() as f32], [0.0, to]]
                };
                let channel = |channel: &Channel| {
                    let (value, Channel::Keyed(track)) = (channel.sample(now), channel) else {
                        return channel.sample(now);
                    };
                    spans.into_iter().fold(value, |value, span| add(value, smooth_change(track, span), sign))
                };
                source.sample_with(channel, parameter)
            });
            let scene = self.current.scene(plan, self.seed, tick.phase_time);
            let own = plan.colliders.iter().filter(|collider| !collider.is_games()).map(|own| (0, own.place(&scene)));
            let games = plan.colliders.last().filter(|module| module.is_games()).into_iter().flat_map(|module| {
                input.colliders.at(moment).map(move |(serial, given)| {
                    let placed = given.map(|(own, pose)| {
                        (
                            own.kind,
                            module.place_at(&scene, own.kind, own.reach, &scene.spaces.pool_from_world.after(&pose)),
                        )
                    });
                    (serial, placed.unwrap_or((ColliderKind::Absent, Default::default())))
                })
            });
            for ((serial, (kind, placement)), path) in own.chain(games).zip(&mut self.collider_paths) {
                match moment == start {
                    true => path.begin(kind, serial, placement),
                    false => path.finish(placement, scene.scale()),
                }
            }
        }
        self.current.groups = groups;
        let still = self.collider_paths.iter().all(|path| !path.jumped && !path.moves);
        self.colliders_rest_at = still.then_some(tick.poses[1]);
    }

    /// Whether it has colliders, and they and the values of its other modules were the same in the tick before the latest.
    #[inline]
    pub fn is_unchanged(&self) -> bool {
        self.unchanged[1]
    }

    /// Whether it [was unchanged](Self::is_unchanged) until the latest tick.
    #[inline]
    pub fn has_just_changed(&self) -> bool {
        self.unchanged == [true, false]
    }

    /// Its colliders during the latest tick.
    pub fn obstacles<'a>(&'a self, plan: &'a Plan, tick: &Tick) -> Obstacles<'a> {
        let ticks_per_second = UNITS_PER_SECOND as f32 / tick.length as f32;
        Obstacles { colliders: &plan.colliders, paths: &self.collider_paths, ticks_per_second }
    }
}

/// How much a track changes between two times, leaving out its steps.
fn smooth_change(track: &Track, [from, to]: [f32; 2]) -> Components {
    let later = &track.keys[track.keys.partition_point(|key| key.t <= from)..];
    let (mut change, mut start) = ([0.0; 4], from);
    for end in later.iter().map(|key| key.t).take_while(|&t| t < to).chain([to]) {
        if end > start {
            change = add(change, add(track.sample(end.next_down()), track.sample(start), -1.0), 1.0);
        }
        start = end;
    }
    change
}
