//! Playing a program: the clock, a game's input, and seeking.

mod births;
mod conductor;
mod input;
mod latch;

use std::sync::Arc;

pub use births::AGE_BITS;
#[cfg(feature = "gpu")]
pub use births::Run;
pub use conductor::{Birth, Conductor, EmitterState, Input, Pools, Tick};
use glam::Vec3;
pub use input::PlayError;
pub use latch::{Latched, lifetime_units};

use crate::cpu::CpuPools;
use crate::pose::Pose;
use crate::time::{MAX_TIME, flicks, flicks_to_seconds, flicks_to_units};
use crate::{Program, Transform};

/// How many calls to [`Instance::emit`] can wait for one tick.
const MOST_REQUESTS: usize = 64;

/// A share of an instance's particles. Particles do not act on each other, so shards never need to meet.
#[derive(Debug)]
pub struct Shard<P> {
    pub conductor: Conductor,
    pub pools: P,
}

/// How far the pools have been simulated.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Progress {
    Unstarted,
    /// To the end of this tick. They are whole from the tick `whole_from` on; before that a seek is still under way.
    At {
        tick: i64,
        whole_from: i64,
    },
    Cleared,
}

/// One playing copy of an effect.
///
/// It shows nothing until it is first advanced, so a game can place it before a prewarmed effect fills in. The
/// simulation runs to the end of the tick that holds the present time, and drawing goes back from there to the exact
/// time. So what a game sets takes hold at the next tick.
///
/// Write it as plain `Instance`. Its type parameter is private to MoteFX.
#[derive(Debug)]
pub struct Instance<P = CpuPools> {
    pub(crate) program: Arc<Program>,
    pub(crate) shards: Vec<Shard<P>>,
    pub(crate) input: Input,
    progress: Progress,
    /// In flicks.
    time: i64,
    /// Whether the pools are what a seek with the present input would make them.
    pure: bool,
    /// Whether the pools were filled with another seed. They are still shown, but cannot be played on from.
    reseeded: bool,
    pose: Pose,
    /// The pose at the end of the last tick.
    latched_pose: Pose,
    /// The moment and the position that the game gave when that tick was run.
    last_sighting: (i64, Vec3),
}

impl<P: Pools> Instance<P> {
    pub(crate) fn from_pools(program: &Arc<Program>, pools: impl IntoIterator<Item = P>) -> Self {
        let most_requests = if program.plans.iter().any(|plan| plan.budget > 0) { MOST_REQUESTS } else { 0 };
        let shard = |pools| Shard { conductor: Conductor::new(program, most_requests), pools };
        let (seed, parameters) = (program.effect().seed, program.parameter_defaults.clone());
        Self {
            program: program.clone(),
            shards: pools.into_iter().map(shard).collect(),
            input: Input { seed, parameters, density: 1.0, stop: None, requests: Vec::with_capacity(most_requests) },
            progress: Progress::Unstarted,
            time: 0,
            pure: false,
            reseeded: false,
            pose: Pose::IDENTITY,
            latched_pose: Pose::IDENTITY,
            last_sighting: (0, Vec3::ZERO),
        }
    }

    /// The program that it plays.
    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// Seconds since the effect began.
    pub fn time(&self) -> f64 {
        flicks_to_seconds(self.time)
    }

    /// Plays on by any step. One that is negative or not a number counts as 0. However long the step, it costs no more
    /// than a seek, and what would have been born and gone within it is skipped.
    pub fn advance(&mut self, seconds: f64) {
        self.play_to((self.time + flicks(seconds)).min(flicks(MAX_TIME)));
    }

    /// Plays on to `time`, or seeks if that has passed. Unlike steps, times do not add up their rounding.
    pub fn advance_to(&mut self, time: f64) {
        if flicks(time) < self.time { self.seek(time) } else { self.play_to(flicks(time)) }
    }

    /// Jumps to `time`, in either direction, and shows just what playing there would with the input as it is now. It
    /// costs the same wherever it lands. A time outside 0 to [`MAX_TIME`] becomes the nearer of those, and one that is
    /// not a number becomes 0.
    pub fn seek(&mut self, time: f64) {
        self.seek_within(time, u64::MAX);
    }

    /// Does part of a seek: about `work` steps of one particle by one tick. Call it again until it returns true; until
    /// then the instance shows nothing.
    pub fn seek_within(&mut self, time: f64, work: u64) -> bool {
        self.time = flicks(time);
        self.input.requests.clear();
        self.shards.iter_mut().for_each(|shard| shard.pools.forget_events());
        let target = self.program.calendar.tick_at(self.moment());
        let mut done = self.resumable(target).filter(|_| self.pure).unwrap_or_else(|| self.rewind(target));
        let mut spent = 0;
        while done < target && spent < work.max(1) {
            let last = if work == u64::MAX { target } else { done + 1 };
            spent += self.run(done, last, target, self.pose, true);
            done = last;
        }
        self.last_sighting = (self.moment(), self.pose.position);
        self.present();
        done == target
    }

    /// Goes back to before the beginning, and undoes any stop. The seed, transform and parameters stay.
    pub fn restart(&mut self) {
        self.clear();
        (self.progress, self.time, self.input.stop) = (Progress::Unstarted, 0, None);
    }

    /// Stops at once: every particle is gone, and none is born until a seek or a restart.
    pub fn clear(&mut self) {
        self.shards.iter_mut().for_each(|shard| shard.pools.clear());
        self.input.requests.clear();
        self.progress = Progress::Cleared;
    }

    /// Where the emitter at this place in the list was in the world at the last advance or seek. If there is no
    /// such emitter, it is where the effect is.
    pub fn emitter_transform(&self, emitter: usize) -> Transform {
        self.shards[0]
            .conductor
            .emitters
            .get(emitter)
            .map_or(self.pose, |state| state.latched.world_from_emitter)
            .into()
    }

    /// Takes over another instance's input, and goes to where it is.
    #[cfg(feature = "gpu")]
    pub(crate) fn follow<Other: Pools>(&mut self, other: &Instance<Other>) {
        self.input.parameters.clone_from(&other.input.parameters);
        (self.input.seed, self.input.density, self.input.stop) =
            (other.input.seed, other.input.density, other.input.stop);
        (self.pose, self.time, self.progress) = (other.pose, other.time, other.progress);
        if let Progress::At { .. } = other.progress {
            self.seek(other.time());
        }
    }

    /// The present time on the simulation's clock, in units.
    #[inline]
    pub(crate) fn moment(&self) -> i64 {
        self.program.calendar.origin + flicks_to_units(self.time)
    }

    /// The tick that the pools are at the end of, if they hold something to show.
    #[inline]
    pub(crate) fn shown_tick(&self) -> Option<i64> {
        match self.progress {
            Progress::At { tick, whole_from }
                if tick >= whole_from && tick * self.program.calendar.tick >= self.moment() =>
            {
                Some(tick)
            }
            _ => None,
        }
    }

    /// Whether no more will be born, other than of the particles that there are.
    pub(crate) fn has_finished_emitting(&self) -> bool {
        let program = &self.program;
        let ends = program.order.iter().map(|&index| &program.plans[index]).filter(|plan| plan.emits);
        let over = ends
            .into_iter()
            .all(|plan| program.last_birth(plan, self.input.stop).is_some_and(|last| last <= self.moment()));
        self.progress == Progress::Cleared || (over && self.shown_tick().is_some() && self.input.requests.is_empty())
    }

    fn play_to(&mut self, time: i64) {
        self.time = time;
        self.shards.iter_mut().for_each(|shard| shard.pools.forget_events());
        if self.progress == Progress::Cleared {
            return self.input.requests.clear();
        }
        let (moment, tick_length) = (self.moment(), self.program.calendar.tick);
        let target = self.program.calendar.tick_at(moment);
        let done = self.resumable(target).unwrap_or_else(|| {
            // A game hears of all the events of a short first step. After a stall it hears of the last tick's.
            let from_start = self.progress == Progress::Unstarted && target <= self.program.reach / tick_length + 2;
            let first = if from_start { 0 } else { target };
            let done = self.rewind(first);
            self.run(done, first - 1, first, self.pose, true);
            first - 1
        });
        if done < target {
            // The tick ends a little after the present, so the effect is taken to go on as it has been going.
            let (seen_at, seen) = std::mem::replace(&mut self.last_sighting, (moment, self.pose.position));
            let ahead = ((target * tick_length - moment) as f32 / (moment - seen_at).max(1) as f32).min(2.0);
            let pose = Pose { position: self.pose.position + (self.pose.position - seen) * ahead, ..self.pose };
            self.run(done, target, target, pose, false);
            self.input.requests.clear();
        }
        self.present();
    }

    /// The last tick that was run, if going on from there to `target` is right and no dearer than starting again.
    #[inline]
    fn resumable(&self, target: i64) -> Option<i64> {
        let Progress::At { tick, whole_from } = self.progress else { return None };
        let near = target - tick <= 3 || (target - tick - 3) * self.program.calendar.tick <= self.program.reach;
        (target >= tick.max(whole_from) && near && !self.reseeded).then_some(tick)
    }

    /// Empties the pools for a seek to the tick `target`. Returns the tick before the first that must be run.
    fn rewind(&mut self, target: i64) -> i64 {
        let mut first = target;
        for shard in &mut self.shards {
            shard.pools.clear();
            first = shard.conductor.rewind(&self.program, &self.input, target);
        }
        (self.progress, self.reseeded) = (Progress::At { tick: first - 1, whole_from: target }, false);
        (self.pure, self.latched_pose, self.last_sighting.1) =
            (self.input.requests.is_empty(), self.pose, self.pose.position);
        first - 1
    }

    /// Runs the ticks after `done` up to `last`, while the effect moves evenly to `pose`. Returns the work done.
    fn run(&mut self, done: i64, last: i64, target: i64, pose: Pose, seeking: bool) -> u64 {
        let (program, input, from) = (&*self.program, &self.input, self.latched_pose);
        let calendar = &program.calendar;
        let run_shard = |shard: &mut Shard<P>| {
            let (mut work, mut before) = (0, from);
            for number in done + 1..=last {
                let (end, after) =
                    (number * calendar.tick, from.towards(&pose, (number - done) as f32 / (last - done) as f32));
                let tick = Tick {
                    number,
                    end,
                    length: calendar.tick as i32,
                    phase_time: calendar.phase_time(end - calendar.tick / 2) as u32,
                    density: input.density,
                    hurried: number < target,
                    seeking,
                    poses: [std::mem::replace(&mut before, after), after],
                };
                work += shard.conductor.tick(program, input, &tick, !seeking && number == done + 1, &mut shard.pools);
            }
            work
        };
        let work = match &mut self.shards[..] {
            #[cfg(feature = "threads")]
            several @ [_, _, ..] => {
                use rayon::prelude::*;
                several.par_iter_mut().map(run_shard).sum()
            }
            shards => shards.iter_mut().map(run_shard).sum(),
        };
        if let Progress::At { tick, .. } = &mut self.progress {
            *tick = last.max(done);
        }
        self.latched_pose = pose;
        work
    }

    #[inline]
    fn present(&mut self) {
        let moment = self.moment();
        for shard in &mut self.shards {
            shard.conductor.present(&self.program, &self.input, &self.pose, moment);
        }
    }
}
