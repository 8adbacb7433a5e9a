//! Seeking: whole, in slices, or refused for its cost.

use super::{Instance, Progress, Trial};
use crate::error::PlayError;
use crate::play::{Bound, Cost, Pools, Ticks};
use crate::time::{Flicks, TickNumber};

/// So few ticks are never refused, since playing costs no less.
const FEW_TICKS: i64 = 64;
/// A seek that may or may not be past the limit is given this part of it, to show which.
const TRIAL_PART: u64 = 32;

impl Instance {
    /// Jumps to `time`, in either direction, and shows just what playing there would with the input as it is now. It
    /// costs the same wherever it lands. A time outside 0 to [`MAX_TIME`](crate::MAX_TIME) becomes the nearer of those,
    /// and one that is not a number becomes 0. See [`Self::refusal`] for a seek that would take too long.
    pub fn seek(&mut self, time: f64) {
        self.seek_within(time, u64::MAX);
    }

    /// Does part of a seek: about `work` steps, as [`SEEK_LIMIT`](crate::SEEK_LIMIT) counts them, and at least one tick. Call it again until
    /// it returns true; until then the instance shows nothing. To cancel the seek, stop calling or give another time.
    pub fn seek_within(&mut self, time: f64, work: u64) -> bool {
        let target = self.tick_at(time);
        let resumed = self.cheaper_resume(time);
        self.begin(Flicks::from_seconds(time));
        self.cue_window.seek(self.time);
        self.input.requests.clear();
        let done = resumed.map_or_else(|| self.start_seek(target), |ticks| ticks.done);
        let done = self.run_seek(done, target, target, work.max(1));
        self.last_pose = (self.moment(), self.pose);
        self.present();
        done == target
    }

    /// About the most steps that a seek to `time` would take from here. It is known at once, and falls as
    /// [`Self::seek_within`] goes on.
    pub fn seek_cost(&self, time: f64) -> u64 {
        let ticks = self.cheaper_resume(time).unwrap_or_else(|| Ticks::of_seek(&self.program, self.tick_at(time)));
        self.cost(ticks, Bound::Most).steps
    }

    /// Replaces [`SEEK_LIMIT`](crate::SEEK_LIMIT) for this instance.
    pub fn set_seek_limit(&mut self, steps: u64) {
        self.seek_limit = steps;
    }

    /// Why the last seek or advance was refused, if it was.
    ///
    /// A seek, a prewarm or a very long advance is refused if it would take more steps than [`SEEK_LIMIT`](crate::SEEK_LIMIT). The clock
    /// still goes to that time, but what was born before is left out, and the effect plays on from there.
    pub fn refusal(&self) -> Option<PlayError> {
        self.refusal.clone()
    }

    fn tick_at(&self, time: f64) -> TickNumber {
        self.program.timebase.tick_at(self.program.timebase.moment(Flicks::from_seconds(time)))
    }

    pub(super) fn cost(&self, ticks: Ticks, bound: Bound) -> Cost {
        ticks.cost(&self.program, &self.input, bound)
    }

    #[inline]
    pub(super) fn is_within_limit(&self, ticks: Ticks) -> bool {
        ticks.count() <= FEW_TICKS || self.cost(ticks, Bound::Most).steps <= self.seek_limit
    }

    /// The ticks from the last that was run up to `target`, if going on is right and spans no more than a seek.
    #[inline]
    pub(super) fn resume(&self, target: TickNumber) -> Option<Ticks> {
        let Progress::At { tick, whole_from } = self.progress else { return None };
        let near = target - tick <= 3 || self.program.timebase.tick * (target - tick - 3) <= self.program.reach;
        (target >= tick.max(whole_from) && near && !self.reseeded).then_some(Ticks { done: tick, whole_from, target })
    }

    /// The ticks that a seek has left, if going on gives what starting again would, for no more work.
    fn cheaper_resume(&self, time: f64) -> Option<Ticks> {
        // Showing a moment can drop the particles that a cap retired before it.
        let needs_dropped = Flicks::from_seconds(time) < self.time && self.program.skips_retired;
        let ticks = self.resume(self.tick_at(time)).filter(|_| self.pure && !needs_dropped)?;
        let afresh = || self.cost(Ticks::of_seek(&self.program, ticks.target), Bound::Most).steps;
        let under_way = ticks.target == ticks.whole_from || self.trial.is_some();
        let cheaper = || self.cost(ticks, Bound::Most).steps <= afresh().min(self.seek_limit);
        (under_way || ticks.count() <= FEW_TICKS || cheaper()).then_some(ticks)
    }

    /// Empties the pools for a seek to the tick `target`. Returns the tick before the first that must be run.
    pub(super) fn start_seek(&mut self, target: TickNumber) -> TickNumber {
        let ticks = Ticks::of_seek(&self.program, target);
        self.rewind(target, ticks.done + 1);
        if !self.is_within_limit(ticks) {
            let least = self.cost(ticks, Bound::Least);
            if least.steps > self.seek_limit {
                return self.refuse(target, least);
            }
            self.trial = Some(Trial { spent: 0, last_tick: 0, heaviest: self.cost(ticks, Bound::Most).heaviest });
        }
        ticks.done
    }

    /// Runs the ticks after `done` up to `last` with the effect held still, or about `work` steps of them. Returns the
    /// last that it ran.
    pub(super) fn run_seek(
        &mut self,
        mut done: TickNumber,
        last: TickNumber,
        target: TickNumber,
        work: u64,
    ) -> TickNumber {
        let mut spent = 0;
        while done < last && spent < work {
            let next = if work == u64::MAX && self.trial.is_none() { last } else { done + 1 };
            let steps = self.run(done, next, target, self.pose, true);
            (done, spent) = (next, spent + steps);
            if let Some(Trial { spent: tried, last_tick, heaviest }) = &mut self.trial {
                // One dear tick, such as a burst's, says little about the rest.
                let pace = std::mem::replace(last_tick, steps).min(steps);
                *tried += steps;
                let expected = Cost { steps: *tried + pace * (target - done) as u64, heaviest: *heaviest };
                if *tried > self.seek_limit / TRIAL_PART && expected.steps > self.seek_limit && done < target {
                    (done, spent) = (self.refuse(target, expected), 0);
                }
            }
        }
        self.trial.take_if(|_| done == last);
        done
    }

    fn refuse(&mut self, target: TickNumber, Cost { steps, heaviest }: Cost) -> TickNumber {
        self.rewind(target, target);
        self.pure = false;
        self.refusal = Some(PlayError::SeekTooLong { emitter: heaviest, steps, limit: self.seek_limit });
        target - 1
    }

    /// Empties the pools, to be filled from the tick `first` on and shown at the tick `target`.
    fn rewind(&mut self, target: TickNumber, first: TickNumber) {
        let moment = self.moment();
        self.input.parameter_speeds.reset(&self.input.parameters, moment);
        self.input.colliders.reset(moment);
        for shard in &mut self.shards {
            shard.pools.clear();
            shard.scheduler.rewind(&self.program, &self.input, first, target);
        }
        self.reset_origin();
        self.progress = Progress::At { tick: first - 1, whole_from: target };
        (self.pure, self.reseeded, self.teleported, self.trial) = (self.input.requests.is_empty(), false, false, None);
        (self.tick_pose, self.last_pose.1) = (self.pose, self.pose);
    }
}
