//! How many cycles a seamless loop needs, so that closing it keeps every emitter's timing and mean rate.

use motefx_effect::model::{Emitter, Phase};
use motefx_effect::{Components, Effect, Path, Problem, limits};

use super::schedule::{LOOP_TOLERANCE, round_births};
use super::{Fields, ONE_BIRTH, Schedule};
use crate::time::{Calendar, seconds, units};

/// The most cycles in a loop.
const MOST_CYCLES: i64 = 1000;
/// A loop whose rounding is below this is worth a few more cycles.
const EXACT: f64 = 1e-3;

/// One emitter's cycle as it is written.
struct Cycle {
    emitter: usize,
    period: i64,
    /// Its steady births, with every parameter at its default.
    births: f64,
    /// Whether it emits for the whole period, however long that is made.
    fills_period: bool,
    /// Whether anything is timed within the period.
    is_timed: bool,
}

impl Cycle {
    fn new(index: usize, emitter: &Emitter, schedule: &Schedule, defaults: &[Components]) -> Self {
        let fills_period = schedule.length == schedule.period;
        let keyed = emitter.emission.rate.is_keyed() || emitter.transform.position.is_keyed();
        Self {
            emitter: index,
            period: schedule.period,
            births: schedule.gain(defaults).per_cycle as f64 / ONE_BIRTH as f64,
            fills_period,
            is_timed: keyed || !fills_period || !schedule.shots.is_empty(),
        }
    }

    /// The share by which fitting it into the loop changes its period or its mean rate.
    fn error(&self, calendar: &Calendar) -> f64 {
        let period = calendar.fit_period(self.period);
        let stretch = period as f64 / self.period as f64;
        let in_timing = if self.is_timed { (stretch - 1.0).abs() } else { 0.0 };
        if self.births == 0.0 {
            return in_timing;
        }
        let births = if self.fills_period { self.births * stretch } else { self.births };
        let rounded = round_births(births, calendar.loop_length / period);
        in_timing.max((rounded / stretch / self.births - 1.0).abs())
    }
}

/// Lengthens a seamless effect's loop to as many cycles as it needs. Returns a warning if it cannot be that long.
pub fn lengthen(calendar: &mut Calendar, effect: &Effect, defaults: &[Components]) -> Option<Problem> {
    let (one_cycle, fields) = (*calendar, Fields::new(&effect.parameters, defaults));
    let as_written = Calendar { seamless: false, ..one_cycle };
    let cycles: Vec<_> = (effect.emitters.iter().enumerate())
        .filter(|(_, emitter)| emitter.enabled && emitter.timing.phase == Phase::Loop && !effect.is_child(emitter.id))
        .map(|(index, emitter)| Cycle::new(index, emitter, &Schedule::new(emitter, &as_written, &fields), defaults))
        .collect();
    let of = |count: i64| Calendar { loop_length: count * one_cycle.duration, ..one_cycle };
    let misfit = |count: i64, tolerance: f64| cycles.iter().find(|cycle| cycle.error(&of(count)) > tolerance);
    let most = MOST_CYCLES.min(units(limits::SECONDS) / one_cycle.duration).max(1);
    let fewest = (1..=most).find(|&count| misfit(count, LOOP_TOLERANCE).is_none()).unwrap_or(most);
    // A period of ten cycles would pass in nine.
    let exact = (fewest..=most.min(fewest + fewest / 8)).find(|&count| misfit(count, EXACT).is_none());
    let count = exact.unwrap_or(fewest);
    *calendar = of(count);
    misfit(count, LOOP_TOLERANCE).map(|cycle| {
        let message = format!(
            "its rate or its period does not fit a seamless loop of the longest, {} s, and is off by {:.0}%; \
             raise the rate or lengthen the effect's duration",
            seconds(calendar.loop_length),
            100.0 * cycle.error(calendar)
        );
        Problem::warning(&Path::emitter(cycle.emitter).key("emission"), message)
    })
}
