//! Playing a program: the clock, a game's input, and seeking.

mod births;
mod colliders;
mod conductor;
mod cost;
mod emission;
mod input;
mod latch;
mod scales;
mod seek;

use std::sync::Arc;

pub use births::AGE_BITS;
#[cfg(feature = "gpu")]
pub use births::Run;
pub use conductor::{Birth, Conductor, EmitterState, Input, Pools, Tick};
use cost::Ticks;
pub use input::PlayError;
pub use latch::{Latched, lifetime_units};
#[cfg(feature = "gpu")]
pub use scales::MOST_SCALE_KEYS;
pub use scales::SizeScale;
pub use seek::SEEK_LIMIT;
use seek::Trial;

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
    /// The moment and the pose that the game gave when that tick was run.
    last_pose: (i64, Pose),
    /// Whether the game has made it jump since then.
    teleported: bool,
    seek_limit: u64,
    trial: Option<Trial>,
    refusal: Option<PlayError>,
    /// The work of the last tick, and the least that pays for a thread.
    last_tick_steps: u64,
    pub(crate) steps_per_thread: u64,
}

impl<P: Pools> Instance<P> {
    pub(crate) fn from_pools(program: &Arc<Program>, pools: impl IntoIterator<Item = P>) -> Self {
        let most_requests = if program.plans.iter().any(|plan| plan.budget > 0) { MOST_REQUESTS } else { 0 };
        let shard = |pools| Shard { conductor: Conductor::new(program, most_requests), pools };
        let (seed, parameters) = (program.effect().seed, program.parameter_defaults.clone());
        Self {
            program: program.clone(),
            shards: pools.into_iter().map(shard).collect(),
            input: Input {
                seed,
                parameters,
                parameter_speeds: colliders::ParameterSpeeds::new(program),
                density: 1.0,
                stop: None,
                requests: Vec::with_capacity(most_requests),
            },
            progress: Progress::Unstarted,
            time: 0,
            pure: false,
            reseeded: false,
            pose: Pose::IDENTITY,
            latched_pose: Pose::IDENTITY,
            last_pose: (0, Pose::IDENTITY),
            teleported: false,
            seek_limit: SEEK_LIMIT,
            trial: None,
            refusal: None,
            last_tick_steps: 0,
            steps_per_thread: u64::MAX,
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
    /// than a seek, and what would have been born and gone within it is skipped. See [`Self::refusal`] for a step
    /// or a prewarm that would take too long.
    pub fn advance(&mut self, seconds: f64) {
        self.play_to((self.time + flicks(seconds)).min(flicks(MAX_TIME)));
    }

    /// Plays on to `time`, or seeks if that has passed. Unlike steps, times do not add up their rounding.
    pub fn advance_to(&mut self, time: f64) {
        if flicks(time) < self.time { self.seek(time) } else { self.play_to(flicks(time)) }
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
        self.seek_limit = other.seek_limit;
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

    /// Starts on an advance or a seek.
    #[inline]
    fn begin(&mut self, time: i64) {
        (self.time, self.refusal) = (time, None);
        self.shards.iter_mut().for_each(|shard| shard.pools.forget_events());
    }

    fn play_to(&mut self, time: i64) {
        self.begin(time);
        if self.progress == Progress::Cleared {
            return self.input.requests.clear();
        }
        let (moment, tick_length) = (self.moment(), self.program.calendar.tick);
        let target = self.program.calendar.tick_at(moment);
        self.input.parameter_speeds.observe(&self.input.parameters, moment);
        let done = match self.resume(target).filter(|&ticks| self.is_within_limit(ticks)) {
            Some(ticks) => ticks.done,
            None => {
                // A game hears of all the events of a short first step. After a stall it hears of the last tick's.
                let from_start = self.progress == Progress::Unstarted
                    && target <= self.program.reach / tick_length + 2
                    && self.is_within_limit(Ticks::of_seek(&self.program, target));
                let first = if from_start { 0 } else { target };
                let done = self.start_seek(first);
                self.run_seek(done, first - 1, first, u64::MAX)
            }
        };
        self.trial = None;
        if done < target {
            // The tick ends a little after the present, so the effect is taken to go on as it has been going.
            let (seen_at, seen) = std::mem::replace(&mut self.last_pose, (moment, self.pose));
            let ahead = ((target * tick_length - moment) as f32 / (moment - seen_at).max(1) as f32).min(2.0);
            let position = self.pose.position + (self.pose.position - seen.position) * ahead;
            let pose = Pose { position, turn: seen.towards(&self.pose, 1.0 + ahead).turn, ..self.pose };
            self.run(done, target, target, pose, false);
            self.input.requests.clear();
        }
        self.present();
    }

    /// Whether this much work on its shards is worth handing to other threads.
    #[cfg(feature = "threads")]
    pub(crate) fn is_worth_threads(&self, steps: u64) -> bool {
        steps / 2 >= self.steps_per_thread && rayon::current_num_threads() > 1
    }

    /// About how many steps the ticks after `done` up to `last` will take.
    #[cfg(feature = "threads")]
    fn expected_steps(&self, done: i64, last: i64) -> u64 {
        match self.progress {
            Progress::At { whole_from, .. } if last - done > 4 => {
                self.cost(Ticks { done, whole_from, target: last }, cost::Bound::Most).steps
            }
            _ => self.last_tick_steps * (last - done) as u64,
        }
    }

    /// Runs the ticks after `done` up to `last`, while the effect moves evenly to `pose`. Returns the work done.
    fn run(&mut self, done: i64, last: i64, target: i64, pose: Pose, seeking: bool) -> u64 {
        #[cfg(feature = "threads")]
        let threaded = self.shards.len() > 1 && self.is_worth_threads(self.expected_steps(done, last));
        let teleported = std::mem::take(&mut self.teleported);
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
                    teleported: teleported && number == done + 1,
                    poses: [std::mem::replace(&mut before, after), after],
                };
                work += shard.conductor.tick(program, input, &tick, !seeking && number == done + 1, &mut shard.pools);
            }
            work
        };
        let work: u64 = match &mut self.shards[..] {
            #[cfg(feature = "threads")]
            several if threaded => {
                use rayon::prelude::*;
                several.par_iter_mut().map(run_shard).sum()
            }
            shards => shards.iter_mut().map(run_shard).sum(),
        };
        if let Progress::At { tick, .. } = &mut self.progress {
            *tick = last.max(done);
        }
        (self.latched_pose, self.last_tick_steps) = (pose, work / (last - done).max(1) as u64);
        work
    }

    #[inline]
    fn present(&mut self) {
        let (moment, shown) = (self.moment(), self.shown_tick().is_some());
        for shard in &mut self.shards {
            if shown {
                shard.conductor.make_skipped(&self.program, &self.input, moment, &mut shard.pools);
            }
            shard.conductor.present(&self.program, &self.input, &self.pose, moment);
        }
    }
}
