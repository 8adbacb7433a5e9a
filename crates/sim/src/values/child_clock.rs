//! The births that one event starts, listed once for both simulators.

use super::{Bursts, RandomDelays, TimedBurst};
use crate::random::mix;
use crate::time::Time;

/// A rate's share of its largest, where that is all of it.
pub const WHOLE_RATE: u32 = 1 << 16;

#[derive(Clone, Debug)]
pub struct ChildClock {
    /// Timed from the event. Each steady birth is a firing of its own.
    pub firings: Bursts,
    pub details: Vec<FiringDetail>,
    pub delays: RandomDelays,
    /// Whether it runs while the parent lives, and gives birth where that then is. Otherwise all its particles are made
    /// at the event, and wait in the pool for their times.
    pub runs_with_parent: bool,
    /// If its births go by the parent's travel. Its firings then only mark the times at which they can come.
    pub wake: Option<Wake>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Wake {
    pub per_metre: f32,
    /// The most births in a unit of time. Behind a faster parent they are spread more widely.
    pub most_per_unit: f32,
    /// A birth belongs to the firing that follows it by less than this, and there is none where no firing does.
    pub interval: Time,
}

impl Wake {
    /// Sets its births' numbers apart from those of the child's timed ones.
    pub const FIRST_NUMBER: u32 = 1 << 31;

    /// Of how many births one is kept, when the parent goes this far in `units`.
    pub fn stride(&self, metres: f32, units: i32) -> u32 {
        (metres * self.per_metre / (self.most_per_unit * units as f32).max(1e-30)).min(1e9) as u32 + 1
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FiringDetail {
    /// Which steady birth it is, unless it is a burst.
    pub steady: Option<u32>,
    /// Which of the child's key times its values are read at, plus the share of the way on to the next.
    pub key_place: f32,
}

impl ChildClock {
    /// `timed` is in order of time, and `details` runs beside it.
    pub fn new(
        timed: Vec<TimedBurst>,
        details: Vec<FiringDetail>,
        delays: RandomDelays,
        runs_with_parent: bool,
    ) -> Self {
        Self { firings: Bursts::new(timed), details, delays, runs_with_parent, wake: None }
    }

    /// The most from an event to a birth.
    pub fn span(&self) -> Time {
        self.firings.last() + self.delays.most()
    }

    /// The longest that a particle is in the pool before its birth.
    pub fn wait(&self) -> Time {
        if self.runs_with_parent { Time::ZERO } else { self.span() }
    }

    /// When a firing of the start with this key comes, and how many it makes. `seed` is the child emitter's.
    ///
    /// Steady births are listed at the largest rate that a parameter allows, and an even `rate_share` of them is kept.
    pub fn drawn(&self, index: usize, key: u32, seed: u32, rate_share: u32) -> (Time, u32) {
        let (time, count) = self.firings.all[index].drawn(mix(key, seed));
        let is_kept = |number: u32| number.wrapping_mul(rate_share) % WHOLE_RATE + rate_share >= WHOLE_RATE;
        (time, if self.details[index].steady.is_none_or(is_kept) { count } else { 0 })
    }
}
