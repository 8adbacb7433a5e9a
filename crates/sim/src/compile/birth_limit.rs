//! Planning a cap that stops births.
//!
//! Whether there is room depends on all earlier births, so a seek counts them again, without making them, from the last
//! time that the emitter is known to have been empty.

use super::Schedule;
use crate::time::{Time, Timebase};

/// About the most ticks and births that a seek counts again, unless that would be fewer lifetimes than the second.
const MOST_RECOUNTED: i64 = 1 << 22;
const FEWEST_LIFETIMES: i64 = 16;

#[derive(Clone, Copy, Debug)]
pub struct BirthLimit {
    pub cap: u32,
    /// The longest that a particle counts for.
    pub longest: Time,
    /// The emitter is empty each time that it has run for this long.
    pub empty_every: Time,
    /// Whether births must pause for that to be so.
    pub pauses: bool,
}

impl BirthLimit {
    /// What holds an emitter to `cap`, if it can reach that: a limit on its births, or else a cap that retires the few
    /// that are left over once its schedule has been thinned. Its particles live for up to `longest`.
    pub fn plan(
        schedule: &mut Schedule,
        [cap, budget]: [u32; 2],
        longest: Time,
        timebase: &Timebase,
    ) -> (Option<Self>, Option<u32>) {
        let most = schedule.most_births(longest - Time::UNIT, timebase);
        if most + f64::from(budget) <= f64::from(cap) {
            return (None, None);
        }
        let overlaps = schedule.repeats && schedule.last_birth() + longest > schedule.period && most > f64::from(cap);
        if overlaps && timebase.seamless {
            // No count of who is alive can close the loop, so its births are thinned until they fit.
            schedule.thin(f64::from(cap) / most);
            return (None, Some(cap));
        }
        let lifetimes = (MOST_RECOUNTED / (i64::from(cap) + longest / timebase.tick + 1)).max(FEWEST_LIFETIMES);
        let most_recounted = longest.max(timebase.tick) * lifetimes;
        let (period, is_periodic) = (schedule.period, schedule.repeats && !overlaps);
        let empties_by_itself = is_periodic && (period <= most_recounted || timebase.seamless);
        let empty_every = if empties_by_itself { period } else { most_recounted };
        (Some(Self { cap, longest, empty_every, pauses: !empties_by_itself }), None)
    }
}
