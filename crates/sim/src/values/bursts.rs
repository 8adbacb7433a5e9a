//! The bursts of one cycle, and what chance does to them.

use motefx_effect::model::Burst;

use crate::random::{hash, mix};
use crate::time::Time;

/// A probability of 1, as [`Chance::misses`] counts.
const CERTAIN: f32 = (1 << 24) as f32;
/// About how many draws the pattern of random bursts takes before it repeats. A seek adds them up.
const PATTERN_DRAWS: usize = 1 << 16;

/// One firing of a burst. One of no particles marks a jump in the emitter's transform, which births must not be spread
/// across.
#[derive(Clone, Copy, Debug, Default)]
pub struct TimedBurst {
    /// The middle of the times that it can fire at, and the most particles that it can make.
    pub time: Time,
    pub count: u32,
    /// The most particles of this and all earlier bursts of the cycle.
    pub through: u64,
    pub chance: Chance,
}

/// What is drawn each time that a burst fires.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Chance {
    /// It makes up to this many fewer.
    pub fewer: u32,
    /// It is up to this many units early or late. Repeats keep to their mean pace, so any one is found at once.
    pub jitter: u32,
    /// It does not fire in this many of 2^24 cases.
    pub misses: u32,
}

impl TimedBurst {
    /// When it fires and how many it makes, in the cycle or the start with this key.
    pub fn drawn(&self, key: u32) -> (Time, u32) {
        if self.chance == Chance::default() {
            return (self.time, self.count);
        }
        let (Chance { fewer, jitter, misses }, own) = (self.chance, mix(key, self.through as u32));
        let count = if own >> 8 < misses { 0 } else { self.count - hash(own.wrapping_add(1)) % (fewer + 1) };
        (self.time + Time::from((hash(own.wrapping_add(2)) % (2 * jitter + 1)) as i32 - jitter as i32), count)
    }

    /// Leaves it at most `count` particles.
    pub fn limit(&mut self, count: u32) {
        self.chance.fewer = self.chance.fewer.saturating_sub(self.count.saturating_sub(count));
        self.count = self.count.min(count);
    }
}

/// Firings in order of time.
#[derive(Clone, Debug, Default)]
pub struct Bursts {
    pub all: Vec<TimedBurst>,
    /// The furthest that any fires from its time.
    pub jitter: Time,
    /// None fires after this.
    latest: Time,
    /// If any is random, after how many cycles the draws repeat.
    pattern: Option<i64>,
}

impl Bursts {
    /// A burst within the `written` length still fires where a seamless loop of `periods` has made that a little shorter.
    pub fn of_cycle(bursts: &[Burst], jumps: &[Time], [length, written]: [Time; 2], periods: Option<i64>) -> Self {
        let mut all = Vec::new();
        for burst in bursts {
            let [first, interval, longer] = [burst.time, burst.interval, burst.random_interval].map(Time::from_file);
            let (count, misses) = (burst.count + burst.random_count, ((1.0 - burst.probability) * CERTAIN) as u32);
            for repeat in 0..=i64::from(burst.repeats) {
                let time = first + (interval + longer / 2) * repeat;
                let jitter = if repeat == 0 || count == 0 { 0 } else { (longer / 4).wrapped() as u32 };
                let chance = Chance { fewer: burst.random_count, jitter, misses };
                all.push(TimedBurst {
                    time: if time <= written { time.min(length) } else { time },
                    count,
                    through: 0,
                    chance,
                });
            }
        }
        all.extend(jumps.iter().map(|&time| TimedBurst { time, ..TimedBurst::default() }));
        all.retain(|timed| timed.time <= length);
        motefx_effect::sort_compactly(&mut all, |a, b| a.time.cmp(&b.time));
        let is_random = all.iter().any(|timed| timed.chance != Chance::default());
        let pattern = is_random.then(|| periods.unwrap_or((PATTERN_DRAWS / all.len()).min(1024) as i64));
        Self { latest: length, pattern, ..Self::new(all) }
    }

    /// Numbers the particles of firings that are in order.
    pub fn new(all: Vec<TimedBurst>) -> Self {
        let jitter = Time::from(all.iter().map(|timed| timed.chance.jitter).max().unwrap_or(0) as i32);
        let mut bursts = Self { all, jitter, latest: Time::NEVER, pattern: None };
        bursts.limit_each(|count| count);
        bursts
    }

    /// Leaves each as many particles as `limit` gives for those that it has.
    pub fn limit_each(&mut self, limit: impl Fn(u32) -> u32) {
        let mut through = 0;
        for timed in &mut self.all {
            timed.limit(limit(timed.count));
            through += u64::from(timed.count);
            timed.through = through;
        }
    }

    pub fn is_random(&self) -> bool {
        self.pattern.is_some()
    }

    /// How many are due by `time`.
    #[inline]
    pub fn due_by(&self, time: Time) -> usize {
        self.all.partition_point(|timed| timed.time <= time)
    }

    /// The places of those that may fire after `from`, up to and including `to`.
    #[inline]
    pub fn near(&self, from: Time, to: Time) -> std::ops::Range<usize> {
        let first = self.due_by(from - self.jitter);
        first..self.due_by(to + self.jitter).max(first)
    }

    /// The most particles that those due by `time` make.
    pub fn most_by(&self, time: Time) -> u64 {
        self.due_by(time).checked_sub(1).map_or(0, |last| self.all[last].through)
    }

    /// The last time at which one can make a particle.
    pub fn last(&self) -> Time {
        let last = self.all.iter().rfind(|timed| timed.count > 0);
        last.map_or(Time::ZERO, |timed| (timed.time + self.jitter).min(self.latest))
    }

    fn drawn(&self, timed: &TimedBurst, seed: u32, cycle: i64) -> (Time, u32) {
        let (time, count) = timed.drawn(self.pattern.map_or(0, |pattern| mix(seed, (cycle % pattern) as u32)));
        (time.min(self.latest), count)
    }

    /// The particles of `cycles` whole cycles, and of the next by `time`. With no seed it is the most that there can be.
    pub fn fired(&self, seed: Option<u32>, cycles: i64, time: Time) -> u64 {
        let (Some(seed), Some(pattern)) = (seed, self.pattern) else {
            return (cycles as u64).wrapping_mul(self.most_by(Time::NEVER)).wrapping_add(self.most_by(time));
        };
        let in_cycle = |cycle: i64, until: Time| -> u64 {
            let drawn = self.all.iter().map(|timed| self.drawn(timed, seed, cycle));
            drawn.map(|(time, count)| if time <= until { u64::from(count) } else { 0 }).sum()
        };
        (0..cycles.min(pattern)).fold(in_cycle(cycles, time), |sum, cycle| {
            let times = (cycles - cycle + pattern - 1) / pattern;
            sum.wrapping_add(in_cycle(cycle, Time::NEVER).wrapping_mul(times as u64))
        })
    }

    /// The time and the count of each that fires in a cycle after `from`, up to and including `to`, in order.
    #[inline]
    pub fn between(&self, seed: u32, cycle: i64, from: Time, to: Time) -> impl Iterator<Item = (Time, u32)> {
        let (mut near, mut last) = (&self.all[self.near(from, to)], (from, usize::MAX));
        std::iter::from_fn(move || {
            if self.jitter == Time::ZERO {
                return near.split_off_first().map(|timed| self.drawn(timed, seed, cycle));
            }
            let drawn = near.iter().map(|timed| self.drawn(timed, seed, cycle)).enumerate();
            let placed = drawn.map(|(place, (time, count))| ((time, place), count));
            let (next, count) = placed.filter(|&(own, _)| own > last && own.0 <= to).min()?;
            last = next;
            Some((next.0, count))
        })
    }

    /// The most particles within any stretch of time as long as `window`, if they come again after each `period`.
    pub fn most_within(&self, window: Time, period: Option<Time>) -> f64 {
        let (window, per_cycle) = (window + self.jitter * 2, self.most_by(Time::NEVER) as f64);
        let fired_by = |time: Time| match period {
            Some(period) => (time / period) as f64 * per_cycle + self.most_by(time % period) as f64,
            None => self.most_by(time) as f64,
        };
        let from_each = self
            .all
            .iter()
            .map(|timed| fired_by(timed.time + window) - (timed.through - u64::from(timed.count)) as f64);
        from_each.fold(0.0, f64::max)
    }
}

/// The waits that are drawn before an emitter's first cycle: the most of each in units, and what it is drawn for.
#[derive(Clone, Debug, Default)]
pub struct RandomDelays(pub Vec<(u32, u32)>);

impl RandomDelays {
    /// Their sum for the instance, or the start, with this key.
    pub fn drawn(&self, key: u32) -> Time {
        Time::from_units(self.0.iter().map(|&(most, salt)| i64::from(mix(key, salt) % (most + 1))).sum())
    }

    pub fn most(&self) -> Time {
        Time::from_units(self.0.iter().map(|&(most, _)| i64::from(most)).sum())
    }
}
