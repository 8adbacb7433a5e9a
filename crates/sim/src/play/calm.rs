//! Passing quickly over the ticks in which an emitter gives only steady births or none, which are most of them.

use super::Tick;
use super::births::{Counter, Run};
use crate::compile::{Plan, Schedule};
use crate::time::Time;

/// A stretch of time with no burst in it, and no start or end of anything.
#[derive(Clone, Copy, Debug)]
pub struct Calm {
    until: Time,
    /// When the cycle began, if there are steady births.
    steady_from: Time,
    is_steady: bool,
    /// Whether the effect had been stopped when this was worked out.
    stopped: bool,
}

impl Calm {
    pub const NONE: Self = Self { until: Time::LONG_AGO, steady_from: Time::ZERO, is_steady: false, stopped: false };

    /// The one that follows the moment `now`, for an emitter that runs over this span.
    pub fn after(plan: &Plan, span: Option<(Time, Time)>, stopped: bool, now: Time) -> Self {
        // These look at every tick.
        if plan.cap.is_some() || plan.birth_limit.is_some() || plan.columns.strand.is_some() || plan.per_metre > 0.0 {
            return Self::NONE;
        }
        let idle = |until: Time| Self { until, stopped, ..Self::NONE };
        let Some((start, end)) = span.filter(|span| span.1 > now) else { return idle(Time::NEVER) };
        if now < start {
            return idle(start - Time::UNIT);
        }
        let Schedule { period, length, bursts, .. } = &plan.schedule;
        let within = (now - start) % *period;
        let burst =
            bursts.all.get(bursts.due_by(within - bursts.jitter)).map_or(*period, |next| next.time - bursts.jitter);
        let is_steady = within < *length && plan.schedule.has_steady_births();
        let last = (burst.min(*period) - Time::UNIT).min(if is_steady { *length } else { Time::NEVER });
        Self { until: end.min(now - within + last), steady_from: now - within, is_steady, stopped }
    }

    /// Whether a tick lies within it.
    #[inline]
    pub fn covers(&self, tick: &Tick, stopped: bool) -> bool {
        tick.end <= self.until && stopped == self.stopped
    }

    /// The end of the last tick that is known to have no births.
    #[inline]
    pub fn idle_until(&self) -> Time {
        if self.is_steady { Time::LONG_AGO } else { self.until }
    }

    /// Takes the counter through a tick that it covers, and returns 0. If that has a birth, it instead returns the
    /// fractions of one that are due in it, for [`Self::births`].
    #[inline]
    pub fn pass(&self, schedule: &Schedule, parameters: &[[f32; 4]], tick: &Tick, counter: &mut Counter) -> i64 {
        if !self.is_steady {
            return 0;
        }
        let gain = schedule.gain(parameters);
        let emitted_by = |moment: Time| schedule.emitted_by(moment - self.steady_from, &gain);
        let due = emitted_by(tick.end) - emitted_by(tick.start());
        if counter.add_short_of_birth(due) { 0 } else { due }
    }

    /// Takes the counter through a tick that could not be passed.
    #[inline]
    pub fn births(&self, due: i64, tick: &Tick, counter: &mut Counter) -> Option<Run> {
        let end = tick.end - self.steady_from;
        counter.spread(due, tick.start() - self.steady_from..end, end)
    }
}
