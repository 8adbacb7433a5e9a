//! Playing on, and running ticks on each shard.

use super::{Depth, Instance, Progress, Shard};
use crate::play::{Pools, Tick, Ticks};
use crate::pose::Pose;
use crate::time::{Flicks, MAX_TIME, TickNumber};

impl Instance {
    /// Plays on by any step. One that is negative or not a number counts as 0. However long the step, it costs no more
    /// than a seek, and what would have been born and gone within it is skipped. See [`Self::refusal`] for a step
    /// or a prewarm that would take too long.
    pub fn advance(&mut self, seconds: f64) {
        self.play_to((self.time + Flicks::from_seconds(seconds)).min(Flicks::from_seconds(MAX_TIME)));
    }

    /// Plays on to `time`, or seeks if that has passed. Unlike steps, times do not add up their rounding.
    pub fn advance_to(&mut self, time: f64) {
        let flicks = Flicks::from_seconds(time);
        if flicks < self.time { self.seek(time) } else { self.play_to(flicks) }
    }

    /// Starts on an advance or a seek.
    #[inline]
    pub(super) fn begin(&mut self, time: Flicks) {
        (self.time, self.refusal) = (time, None);
        self.started_cues.clear();
        self.shards.iter_mut().for_each(|shard| shard.pools.forget_events());
    }

    fn play_to(&mut self, time: Flicks) {
        self.begin(time);
        if self.progress == Progress::Cleared {
            self.cue_window.seek(time);
            return self.input.requests.clear();
        }
        self.cue_window.play_to(time);
        let moment = self.moment();
        let target = self.program.timebase.tick_at(moment);
        self.input.parameter_speeds.observe(&self.input.parameters, moment);
        self.input.colliders.observe(moment);
        let done = match self.resume(target).filter(|&ticks| self.is_within_limit(ticks)) {
            Some(ticks) => ticks.done,
            None => {
                // A game hears of all the events of a short first step. After a stall it hears of the last tick's.
                let seek = Ticks::of_seek(&self.program, target);
                let from_start =
                    self.progress == Progress::Unstarted && seek.done < TickNumber::FIRST && self.is_within_limit(seek);
                let first = if from_start { TickNumber::FIRST } else { target };
                let done = self.start_seek(first);
                self.run_seek(done, first - 1, first, u64::MAX)
            }
        };
        self.trial = None;
        if done < target {
            self.prefetch(Depth::Emitters);
            self.prefetch(Depth::Rows);
            // The tick ends a little after the present, so the effect is taken to go on as it has been going.
            let (seen_at, seen) = std::mem::replace(&mut self.last_pose, (moment, self.pose));
            let to_come = self.program.timebase.end_of(target) - moment;
            let ahead = (to_come.units() as f32 / (moment - seen_at).units().max(1) as f32).min(2.0);
            let position = self.pose.position + (self.pose.position - seen.position) * ahead;
            let pose = Pose { position, turn: seen.towards(&self.pose, 1.0 + ahead).turn, ..self.pose };
            self.follow_with_origin();
            self.run(done, target, target, pose, false);
            self.input.requests.clear();
        }
        self.present();
        self.find_started_cues();
    }

    /// Whether this much work on its shards is worth handing to other threads.
    #[cfg(feature = "threads")]
    pub(crate) fn is_worth_threads(&self, steps: u64) -> bool {
        steps / 2 >= self.steps_per_thread && rayon::current_num_threads() > 1
    }

    /// About how many steps the ticks after `done` up to `last` will take.
    #[cfg(feature = "threads")]
    fn expected_steps(&self, done: TickNumber, last: TickNumber) -> u64 {
        match self.progress {
            Progress::At { whole_from, .. } if last - done > 4 => {
                self.cost(Ticks { done, whole_from, target: last }, crate::play::Bound::Most).steps
            }
            _ => self.last_tick_steps * (last - done) as u64,
        }
    }

    /// Runs the ticks after `done` up to `last`, while the effect moves evenly to `pose`. Returns the work done.
    pub(super) fn run(
        &mut self,
        done: TickNumber,
        last: TickNumber,
        target: TickNumber,
        pose: Pose,
        seeking: bool,
    ) -> u64 {
        #[cfg(feature = "threads")]
        let threaded = self.shards.len() > 1 && self.is_worth_threads(self.expected_steps(done, last));
        let teleported = std::mem::take(&mut self.teleported);
        let (program, input, from) = (&*self.program, &self.input, self.tick_pose.moved(-self.input.origin));
        let to = pose.moved(-input.origin);
        let (timebase, count) = (&program.timebase, last - done);
        let run_shard = |shard: &mut Shard| {
            let (mut work, mut before) = (0, from);
            for nth in 1..=count {
                let (number, after) = (done + nth, from.towards(&to, nth as f32 / count as f32));
                let end = timebase.end_of(number);
                let tick = Tick {
                    number,
                    end,
                    length: timebase.tick.wrapped(),
                    phase_time: timebase.phase_time(end - timebase.tick / 2).wrapped() as u32,
                    density: input.density,
                    unseen: number < target,
                    seeking,
                    teleported: teleported && nth == 1,
                    poses: [std::mem::replace(&mut before, after), after],
                };
                work += shard.scheduler.tick(program, input, &tick, !seeking && nth == 1, &mut shard.pools);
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
        (self.tick_pose, self.last_tick_steps) = (pose, work / count.max(1) as u64);
        work
    }

    /// Readies every emitter to be drawn at the present time.
    #[inline]
    pub(super) fn present(&mut self) {
        let (moment, pose, mut has_moved) = (self.moment(), self.pose.moved(-self.input.origin), false);
        let makes_skipped = self.program.skips_retired && self.shown_tick().is_some();
        for Shard { scheduler, pools } in &mut self.shards {
            if makes_skipped {
                scheduler.make_skipped(&self.program, &self.input, moment, pools);
            }
            has_moved |= scheduler.present(&self.program, &self.input, &pose, moment, pools);
        }
        if has_moved {
            self.find_middle();
        }
    }
}
