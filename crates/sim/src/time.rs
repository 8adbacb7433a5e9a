//! Time and births as whole numbers, so that adding up ticks equals jumping ahead.
//!
//! An instance's clock counts [`Flicks`], which every common frame rate divides. The simulation counts the coarser units
//! of [`Time`], so that an age of an hour fits 32 bits, and so that the rounding of a game's frame times cannot reach it.

use std::ops::{Add, Div, Mul, Rem, Sub};

/// The latest time that an instance can be at, in seconds: about 31 years.
pub const MAX_TIME: f64 = 1e9;

pub const UNITS_PER_SECOND: i64 = 360_000;
pub const SECONDS_PER_UNIT: f32 = 1.0 / UNITS_PER_SECOND as f32;
const FLICKS_PER_UNIT: i64 = 1960;
const FLICKS_PER_SECOND: f64 = (UNITS_PER_SECOND * FLICKS_PER_UNIT) as f64;

/// A time on an instance's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Flicks(i64);

/// A moment or a length of time in the simulation, in whole units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(i64);

/// Which tick. Tick `k` covers the times after `k - 1` tick lengths, up to and including `k` of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TickNumber(i64);

/// Which of an emitter's births, from 0. It wraps, so only differences between two mean anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BirthNumber(pub u64);

/// Declares the arithmetic that makes sense between these types.
macro_rules! operators {
    ($($operator:ident $method:ident |$a:ident: $left:ty, $b:ident: $right:ty| -> $output:ty $value:block)+) => {$(
        impl $operator<$right> for $left {
            type Output = $output;

            #[inline(always)]
            fn $method(self, $b: $right) -> $output {
                let $a = self;
                $value
            }
        }
    )+};
}

operators! {
    Add add |a: Flicks, b: Flicks| -> Flicks { Flicks(a.0 + b.0) }
    Add add |a: Time, b: Time| -> Time { Time(a.0 + b.0) }
    Sub sub |a: Time, b: Time| -> Time { Time(a.0 - b.0) }
    Mul mul |a: Time, count: i64| -> Time { Time(a.0 * count) }
    Div div |a: Time, parts: i64| -> Time { Time(a.0 / parts) }
    Div div |a: Time, b: Time| -> i64 { a.0.div_euclid(b.0) }
    Rem rem |a: Time, b: Time| -> Time { Time(a.0.rem_euclid(b.0)) }
    Add add |a: TickNumber, ticks: i64| -> TickNumber { TickNumber(a.0 + ticks) }
    Sub sub |a: TickNumber, ticks: i64| -> TickNumber { TickNumber(a.0 - ticks) }
    Sub sub |a: TickNumber, b: TickNumber| -> i64 { a.0 - b.0 }
    Add add |a: BirthNumber, births: u64| -> BirthNumber { BirthNumber(u64::wrapping_add(a.0, births)) }
    Sub sub |a: BirthNumber, births: u64| -> BirthNumber { BirthNumber(u64::wrapping_sub(a.0, births)) }
    Sub sub |a: BirthNumber, b: BirthNumber| -> u64 { u64::wrapping_sub(a.0, b.0) }
}

impl Flicks {
    #[inline]
    pub fn nearest_time(self) -> Time {
        Time((self.0 + FLICKS_PER_UNIT / 2) / FLICKS_PER_UNIT)
    }

    /// Anything that is not a time from 0 to [`MAX_TIME`] becomes the nearest that is.
    #[inline]
    pub fn from_seconds(seconds: f64) -> Self {
        Self((seconds.clamp(0.0, MAX_TIME) * FLICKS_PER_SECOND + 0.5) as i64)
    }

    #[inline]
    pub fn seconds(self) -> f64 {
        self.0 as f64 / FLICKS_PER_SECOND
    }
}

impl Time {
    pub const ZERO: Self = Self(0);
    pub const UNIT: Self = Self(1);
    pub const NEVER: Self = Self(i64::MAX);
    pub const LONG_AGO: Self = Self(i64::MIN);

    #[inline(always)]
    pub const fn from_units(units: i64) -> Self {
        Self(units)
    }

    /// The nearest to these seconds, which are not negative.
    #[inline]
    pub fn from_seconds(seconds: f64) -> Self {
        Self((seconds * UNITS_PER_SECOND as f64 + 0.5) as i64)
    }

    /// The seconds that an author wrote.
    pub fn from_file(seconds: f32) -> Self {
        Self::from_seconds(decimal(seconds))
    }

    #[inline(always)]
    pub fn units(self) -> i64 {
        self.0
    }

    /// The low 32 bits, as pools and kernels hold times.
    #[inline(always)]
    pub fn wrapped(self) -> i32 {
        self.0 as i32
    }

    #[inline]
    pub fn seconds(self) -> f64 {
        self.0 as f64 / UNITS_PER_SECOND as f64
    }
}

/// An age, or another short time, as kernels hold it.
impl From<i32> for Time {
    #[inline(always)]
    fn from(units: i32) -> Self {
        Self(units.into())
    }
}

impl TickNumber {
    /// It ends at time 0.
    pub const FIRST: Self = Self(0);

    /// Counting only one tick in `stride`, which of them this is, if it is one.
    #[inline]
    pub fn among_every(self, stride: i64) -> Option<i64> {
        (self.0 % stride == 0).then(|| self.0 / stride)
    }
}

impl BirthNumber {
    /// The low 32 bits, as pools and kernels hold birth numbers.
    #[inline(always)]
    pub fn wrapped(self) -> u32 {
        self.0 as u32
    }

    /// The latest number up to this one that has these low bits.
    #[inline]
    pub fn latest_with(self, wrapped: u32) -> Self {
        self - u64::from(self.wrapped().wrapping_sub(wrapped))
    }
}

/// The number that the author wrote: 0.7, where the 32-bit float is 0.699999988.
pub fn decimal(number: f32) -> f64 {
    motefx_effect::parse_number(&number.to_string()).unwrap_or(number.into())
}

/// The divisor of `whole` nearest to `wanted`, if one is within half of it.
fn nearest_divisor(Time(whole): Time, Time(wanted): Time) -> Option<Time> {
    let count = (whole + wanted / 2) / wanted;
    let near = (0..=count.min(100_000)).flat_map(|offset| [count + offset, count - offset]);
    let mut parts = near.filter(|&count| count > 0 && whole % count == 0).map(|count| whole / count);
    parts.find(|part| 2 * (part - wanted).abs() <= wanted).map(Time)
}

/// The fixed facts of an effect's time.
#[derive(Clone, Copy, Debug)]
pub struct Timebase {
    /// The length of a tick.
    pub tick: Time,
    pub duration: Time,
    /// After how long a seamless effect repeats exactly: a whole number of durations.
    pub loop_length: Time,
    pub looping: bool,
    pub seamless: bool,
    /// The simulation's time when the instance's is 0: whole cycles of prewarming.
    pub origin: Time,
}

impl Timebase {
    pub fn new(effect: &motefx_effect::Effect) -> Self {
        let rate = i64::from(effect.tick_rate);
        let (mut tick, mut duration) = (Time((UNITS_PER_SECOND + rate / 2) / rate), Time::from_file(effect.duration));
        if effect.seamless {
            // A loop closes only if a whole number of ticks fills it.
            let ticks = (duration + tick / 2) / tick;
            tick = nearest_divisor(duration, tick).unwrap_or(duration / ticks.max(1));
            duration = duration - duration % tick;
        }
        let looping = effect.looping || effect.seamless;
        Self { tick, duration, loop_length: duration, looping, seamless: effect.seamless, origin: Time::ZERO }
    }

    /// The simulation's time when an instance's clock shows `time`.
    #[inline]
    pub fn moment(&self, time: Flicks) -> Time {
        self.origin + time.nearest_time()
    }

    /// The tick that covers `moment`.
    #[inline]
    pub fn tick_at(&self, moment: Time) -> TickNumber {
        TickNumber((moment + self.tick - Time::UNIT) / self.tick)
    }

    #[inline]
    pub fn end_of(&self, tick: TickNumber) -> Time {
        self.tick * tick.0
    }

    /// The first tick that has a bearing on the tick `target`, for births whose traces last for `reach`.
    pub fn first_tick(&self, reach: Time, target: TickNumber) -> TickNumber {
        (target - (reach / self.tick + 2)).max(TickNumber::FIRST)
    }

    /// The period nearest to `wanted` that repeats a whole number of times in a seamless loop.
    pub fn fit_period(&self, wanted: Time) -> Time {
        nearest_divisor(self.loop_length, wanted).unwrap_or(self.loop_length)
    }

    /// A frequency, moved if need be so that it repeats a whole number of times, and at least once, in a seamless loop.
    pub fn periodic(&self, per_second: f32) -> f64 {
        let (frequency, length) = (f64::from(per_second), self.loop_length.seconds());
        if !self.seamless || frequency == 0.0 {
            return frequency;
        }
        libm::round(frequency.abs() * length).max(1.0).copysign(frequency) / length
    }

    /// The time that noise and scrolling go by.
    #[inline]
    pub fn phase_time(&self, moment: Time) -> Time {
        if self.seamless { moment % self.loop_length } else { moment }
    }
}
