//! How many cycles a seamless loop needs, so that closing it keeps every emitter's timing and mean rate.

use motefx_effect::model::{Parameter, Phase};
use motefx_effect::{Components, Path, Problem, limits};

use super::flatten::FlatEmitter;
use super::schedule::{LOOP_TOLERANCE, round_births};
use super::{ONE_BIRTH, Schedule};
use crate::time::{Time, Timebase};
use crate::values::Fields;

/// The most cycles in a loop.
const MOST_CYCLES: i64 = 1000;
/// A loop whose rounding is below this is worth a few more cycles.
const EXACT: f64 = 1e-3;

/// One emitter's cycle as it is written.
struct Cycle {
    place: Path,
    period: Time,
    /// Its steady births, with every parameter at its default.
    births: f64,
    /// Whether it emits for the whole period, however long that is made.
    fills_period: bool,
    /// Whether anything is timed within the period.
    is_timed: bool,
}

impl Cycle {
    fn new(flat: &FlatEmitter<'_>, schedule: &Schedule, defaults: &[Components]) -> Self {
        let fills_period = schedule.length == schedule.period;
        let keyed = flat.emitter.emission.rate.is_keyed() || flat.transforms.iter().any(|own| own.position.is_keyed());
        Self {
            place: flat.place.clone(),
            period: schedule.period,
            births: schedule.gain(defaults).per_cycle as f64 / ONE_BIRTH as f64,
            fills_period,
            is_timed: keyed || !fills_period || !schedule.bursts.all.is_empty(),
        }
    }

    /// The share by which fitting it into the loop changes its period or its mean rate.
    fn error(&self, timebase: &Timebase) -> f64 {
        let period = timebase.fit_period(self.period);
        let stretch = period.units() as f64 / self.period.units() as f64;
        let in_timing = if self.is_timed { (stretch - 1.0).abs() } else { 0.0 };
        if self.births == 0.0 {
            return in_timing;
        }
        let births = if self.fills_period { self.births * stretch } else { self.births };
        let rounded = round_births(births, timebase.loop_length / period);
        in_timing.max((rounded / stretch / self.births - 1.0).abs())
    }
}

/// Lengthens a seamless effect's loop to as many cycles as it needs. Returns a warning if it cannot be that long.
pub fn lengthen(
    timebase: &mut Timebase,
    emitters: &[FlatEmitter<'_>],
    parameters: &[Parameter],
    defaults: &[Components],
) -> Option<Problem> {
    let (one_cycle, fields) = (*timebase, Fields::new(parameters, defaults));
    let as_written = Timebase { seamless: false, ..one_cycle };
    let cycles: Vec<_> = (emitters.iter().filter(|flat| flat.emits() && flat.clock.phase == Phase::Loop))
        .map(|flat| Cycle::new(flat, &Schedule::new(flat, &as_written, &fields), defaults))
        .collect();
    let of = |count: i64| Timebase { loop_length: one_cycle.duration * count, ..one_cycle };
    let misfit = |count: i64, tolerance: f64| cycles.iter().find(|cycle| cycle.error(&of(count)) > tolerance);
    let most = MOST_CYCLES.min(Time::from_file(limits::SECONDS) / one_cycle.duration).max(1);
    let fewest = (1..=most).find(|&count| misfit(count, LOOP_TOLERANCE).is_none()).unwrap_or(most);
    // A period of ten cycles would pass in nine.
    let exact = (fewest..=most.min(fewest + fewest / 8)).find(|&count| misfit(count, EXACT).is_none());
    let count = exact.unwrap_or(fewest);
    *timebase = of(count);
    misfit(count, LOOP_TOLERANCE).map(|cycle| {
        let message = format!(
            "its rate or its period does not fit a seamless loop of the longest, {} s, and is off by {:.0}%; \
             raise the rate or lengthen the effect's duration",
            timebase.loop_length.seconds(),
            100.0 * cycle.error(timebase)
        );
        Problem::warning(&cycle.place.key("emission"), message)
    })
}
