//! Which particles are born in a tick, and exactly when.

use std::ops::Range;

use glam::Vec3;

use crate::compile::{BIRTH_BITS, Gain, ONE_BIRTH, Plan, Schedule};
use crate::pose::Pose;
use crate::time::{BirthNumber, Time, Timebase};

/// Ages at birth are in units with this many bits of fraction.
pub const AGE_BITS: u32 = 16;

/// Births at even intervals, or all at once, within one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Run {
    pub count: u32,
    /// The first one's birth number.
    pub serial: BirthNumber,
    /// What its randomness goes by: the birth number, within the loop if that is seamless.
    pub index: BirthNumber,
    /// Its age at the end of the tick, and how much younger each next one is.
    pub first_age: u32,
    pub age_step: u32,
    pub burst: bool,
    /// Where the emitter's clock would be at the end of the tick if it did not wrap.
    pub clock_at_end: Time,
    /// It differs from that of earlier births if emission has paused since, so that a ribbon breaks between them.
    pub strand: u32,
    /// See [`Request::given`](super::Request::given).
    pub given: Option<(Pose, Vec3)>,
}

/// A run, with where it happens.
#[derive(Clone, Debug)]
pub struct Birth {
    pub run: Run,
    /// Which of its particles to make.
    pub part: Range<u32>,
    /// What the keys of its particles are hashed with.
    pub seed: u32,
    /// The emitter's place in pool space at the first birth and at the last.
    pub poses: [Pose; 2],
    /// The emitter's velocity there.
    pub velocity: Vec3,
    /// What a game adds to each particle's velocity.
    pub added_velocity: Vec3,
}

impl Run {
    pub fn last_age(&self) -> u32 {
        self.first_age - (self.count - 1) * self.age_step
    }

    /// How many of them are at least this old at the end of the tick.
    pub fn older_than(&self, age: Time) -> u64 {
        match i64::from(self.first_age) - (age.units() << AGE_BITS) {
            ..0 => 0,
            lead => (lead as u64)
                .checked_div(self.age_step.into())
                .map_or(u64::MAX, |older| older + 1)
                .min(self.count.into()),
        }
    }
}

/// How far an emitter's births have come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counter {
    /// The next birth number.
    pub serial: BirthNumber,
    index: BirthNumber,
    /// The part of a steady birth that is already due.
    fraction: i64,
    strand: u32,
}

/// The cycles of an emitter that starts and ends at these times. One that would begin just as it ends does not.
fn cycle_count(schedule: &Schedule, (start, end): (Time, Time)) -> i64 {
    if end <= start { 0 } else { (end - start - Time::UNIT) / schedule.period + 1 }
}

impl Counter {
    /// Where playing from the beginning would have left it at `moment`. With no seed, every burst is at its largest.
    pub fn at(schedule: &Schedule, span: (Time, Time), gain: &Gain, seed: Option<u32>, moment: Time) -> Self {
        let (elapsed, cycles) = (moment.min(span.1) - span.0, cycle_count(schedule, span));
        if elapsed < Time::ZERO || cycles == 0 {
            return Self::default();
        }
        let cycle = i64::min(elapsed / schedule.period, cycles - 1);
        let time = elapsed - schedule.period * cycle;
        let after = |cycles: i64, time: Time| {
            let steady = i128::from(cycles) * i128::from(gain.per_cycle) + i128::from(schedule.emitted_by(time, gain));
            let whole = schedule.bursts.fired(seed, cycles, time).wrapping_add((steady >> BIRTH_BITS) as u64);
            (whole, steady as i64 & (ONE_BIRTH - 1))
        };
        let (loops, cycle) = schedule.periods_per_loop.map_or((0, cycle), |periods| (cycle / periods, cycle % periods));
        let (index, fraction) = after(cycle, time);
        let per_loop = schedule.periods_per_loop.map_or(0, |periods| after(periods, Time::from(-1)).0);
        let index = BirthNumber(index);
        Self { serial: index + (loops as u64).wrapping_mul(per_loop), index, fraction, strand: 0 }
    }

    /// Adds these fractions of a birth, unless they would complete one. Returns whether it did.
    #[inline]
    pub fn add_short_of_birth(&mut self, due: i64) -> bool {
        let fraction = self.fraction + due.max(0);
        if fraction < ONE_BIRTH {
            self.fraction = fraction;
        }
        fraction < ONE_BIRTH
    }

    pub fn break_strand(&mut self) {
        self.strand = self.strand.wrapping_add(1);
    }

    /// Numbers `count` births.
    pub fn take(&mut self, count: u32, first_age: u32, age_step: u32, burst: bool, clock_at_end: Time) -> Run {
        let Self { serial, index, strand, .. } = *self;
        let run = Run { count, serial, index, first_age, age_step, burst, clock_at_end, strand, given: None };
        (self.serial, self.index) = (serial + u64::from(count), index + u64::from(count));
        run
    }

    /// Hands `born` the births after `times.start`, up to and including `times.end`, in order. While the emitter is
    /// active, `extra` fractions of a birth are spread over those times too.
    #[inline]
    pub fn advance(
        &mut self,
        schedule: &Schedule,
        span: (Time, Time),
        (gain, seed): (&Gain, u32),
        times: Range<Time>,
        extra: i64,
        mut born: impl FnMut(Run),
    ) {
        let (from, to) = (times.start - span.0, times.end.min(span.1) - span.0);
        if to <= from {
            return;
        }
        let mut cycle: i64 = from.max(Time::ZERO) / schedule.period;
        while schedule.period * cycle <= to && schedule.period * cycle < span.1 - span.0 {
            let begins = schedule.period * cycle;
            let (from, to, tick_end) = (from - begins, (to - begins).min(schedule.period), times.end - span.0 - begins);
            if from < Time::ZERO && schedule.periods_per_loop.is_some_and(|periods| cycle % periods == 0) {
                (self.index, self.fraction) = (BirthNumber(0), 0);
            }
            if from < Time::ZERO && schedule.pauses.between_cycles {
                self.break_strand();
            }
            let mut cursor = from.max(Time::ZERO);
            for (time, count) in schedule.bursts.between(seed, cycle, from, to).chain([(to, 0)]) {
                let until = time.min(schedule.length);
                if until > cursor {
                    let share = if extra == 0 { 0 } else { (until - cursor) * extra / (times.end - times.start) };
                    let due = schedule.emitted_by(until, gain) - schedule.emitted_by(cursor, gain) + share;
                    let [breaks_before, breaks_after] = schedule.pauses.around(cursor, until);
                    if breaks_before {
                        self.break_strand();
                    }
                    self.spread(due, cursor..until, tick_end).into_iter().for_each(&mut born);
                    if breaks_after {
                        self.break_strand();
                    }
                    cursor = until;
                }
                if count > 0 {
                    born(self.take(count, ((tick_end - time).wrapped() as u32) << AGE_BITS, 0, true, tick_end));
                }
            }
            cycle += 1;
        }
    }

    /// Places each birth where the emission, `due` in all over `times`, reaches a whole number.
    #[inline]
    pub fn spread(&mut self, due: i64, times: Range<Time>, tick_end: Time) -> Option<Run> {
        let (before, count) = (self.fraction, (self.fraction + due.max(0)) >> BIRTH_BITS);
        self.fraction = (self.fraction + due.max(0)) & (ONE_BIRTH - 1);
        (count > 0).then(|| {
            let per_fraction = ((times.end - times.start).units() << AGE_BITS) as f64 / due as f64;
            let (oldest, youngest) =
                ((tick_end - times.start).units() << AGE_BITS, (tick_end - times.end).units() << AGE_BITS);
            let first = (oldest - ((ONE_BIRTH - before) as f64 * per_fraction) as i64).clamp(youngest, oldest - 1);
            let step = if count > 1 {
                ((ONE_BIRTH as f64 * per_fraction) as i64).min((first - youngest) / (count - 1))
            } else {
                0
            };
            self.take(count as u32, first as u32, step as u32, false, tick_end)
        })
    }
}

/// Keeps the births that a game causes within the emitter's budget, so that they never crowd out authored ones.
#[derive(Clone, Debug)]
pub struct BudgetUse {
    /// Fractions of a birth granted in each of the latest windows. All but one together last as long as a particle can.
    /// It is empty if the game can cause none.
    spent: Vec<i64>,
    latest_window: i64,
    /// Fractions of a birth that were refused.
    refused: u64,
}

impl BudgetUse {
    const WINDOWS: usize = 16;

    pub fn new(plan: &Plan) -> Self {
        let windows = if plan.budget > 0 || plan.per_metre > 0.0 { Self::WINDOWS } else { 0 };
        Self { spent: vec![0; windows], latest_window: 0, refused: 0 }
    }

    pub fn clear(&mut self) {
        self.spent.fill(0);
        (self.latest_window, self.refused) = (0, 0);
    }

    pub fn allocated_bytes(&self) -> usize {
        size_of_val(&self.spent[..])
    }

    /// Grants as much of `wanted` as there is room for at `moment`, in multiples of `grain`.
    pub fn grant(&mut self, plan: &Plan, timebase: &Timebase, moment: Time, wanted: i64, grain: i64) -> i64 {
        let window: i64 = moment / ((plan.stay(timebase) + timebase.tick) / (Self::WINDOWS as i64 - 1) + Time::UNIT);
        for expired in (self.latest_window + 1..=window).take(Self::WINDOWS) {
            self.spent[expired as usize % Self::WINDOWS] = 0;
        }
        self.latest_window = window;
        let room = i64::from(plan.budget) * ONE_BIRTH - self.spent.iter().sum::<i64>();
        let granted = wanted.min(room / grain * grain);
        self.spent[window as usize % Self::WINDOWS] += granted;
        self.refused = self.refused.saturating_add((wanted - granted) as u64);
        granted
    }

    pub fn refused_births(&self) -> u64 {
        self.refused >> BIRTH_BITS
    }
}
