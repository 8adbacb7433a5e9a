//! Time as whole numbers.
//!
//! An instance's clock counts *flicks*, which every common frame rate divides. The simulation counts coarser *units*,
//! so that an age of an hour fits 32 bits, and so that the rounding of a game's frame times cannot reach it.

/// The latest time that an instance can be at, in seconds: about 31 years.
pub const MAX_TIME: f64 = 1e9;

pub const UNITS_PER_SECOND: i64 = 360_000;
pub const SECONDS_PER_UNIT: f32 = 1.0 / UNITS_PER_SECOND as f32;
const FLICKS_PER_UNIT: i64 = 1960;
const FLICKS_PER_SECOND: f64 = (UNITS_PER_SECOND * FLICKS_PER_UNIT) as f64;

/// Seconds as flicks. Anything that is not a time from 0 to [`MAX_TIME`] becomes the nearest that is.
pub fn flicks(seconds: f64) -> i64 {
    (seconds.clamp(0.0, MAX_TIME) * FLICKS_PER_SECOND + 0.5) as i64
}

pub fn flicks_to_seconds(flicks: i64) -> f64 {
    flicks as f64 / FLICKS_PER_SECOND
}

pub fn flicks_to_units(flicks: i64) -> i64 {
    (flicks + FLICKS_PER_UNIT / 2) / FLICKS_PER_UNIT
}

/// A time from a file, as units.
pub fn units(seconds: f32) -> i64 {
    (decimal(seconds) * UNITS_PER_SECOND as f64 + 0.5) as i64
}

pub fn seconds(units: i64) -> f64 {
    units as f64 / UNITS_PER_SECOND as f64
}

/// The number that the author wrote: 0.7, where the 32-bit float is 0.699999988.
pub fn decimal(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

/// The divisor of `whole` nearest to `wanted`, if one is within half of it.
fn nearest_divisor(whole: i64, wanted: i64) -> Option<i64> {
    let count = (whole + wanted / 2) / wanted;
    let near = (0..=count.min(100_000)).flat_map(|offset| [count + offset, count - offset]);
    near.filter(|&count| count > 0 && whole % count == 0)
        .map(|count| whole / count)
        .find(|part| 2 * (part - wanted).abs() <= wanted)
}

/// The fixed facts of an effect's time, in units.
#[derive(Clone, Copy, Debug)]
pub struct Calendar {
    /// The length of a tick. Tick `k` covers the times after `(k - 1) * tick`, up to and including `k * tick`.
    pub tick: i64,
    pub duration: i64,
    /// After how long a seamless effect repeats exactly: a whole number of durations.
    pub loop_length: i64,
    pub looping: bool,
    pub seamless: bool,
    /// The simulation's time when the instance's is 0: whole cycles of prewarming.
    pub origin: i64,
}

impl Calendar {
    pub fn new(effect: &motefx_effect::Effect) -> Self {
        let rate = i64::from(effect.tick_rate);
        let (mut tick, mut duration) = ((UNITS_PER_SECOND + rate / 2) / rate, units(effect.duration));
        if effect.seamless {
            // A loop closes only if a whole number of ticks fills it.
            let ticks = ((duration + tick / 2) / tick).max(1);
            tick = nearest_divisor(duration, tick).unwrap_or(duration / ticks);
            duration -= duration % tick;
        }
        let looping = effect.looping || effect.seamless;
        Self { tick, duration, loop_length: duration, looping, seamless: effect.seamless, origin: 0 }
    }

    /// The period nearest to `wanted` that repeats a whole number of times in a seamless loop.
    pub fn fit_period(&self, wanted: i64) -> i64 {
        nearest_divisor(self.loop_length, wanted).unwrap_or(self.loop_length)
    }

    /// The tick that covers `moment`.
    pub fn tick_at(&self, moment: i64) -> i64 {
        (moment + self.tick - 1).div_euclid(self.tick)
    }

    /// A frequency, moved if need be so that it repeats a whole number of times, and at least once, in a seamless loop.
    pub fn periodic(&self, per_second: f32) -> f64 {
        let (frequency, duration) = (f64::from(per_second), seconds(self.loop_length));
        if !self.seamless || frequency == 0.0 {
            return frequency;
        }
        libm::round(frequency.abs() * duration).max(1.0).copysign(frequency) / duration
    }

    /// The time that noise and scrolling go by.
    pub fn phase_time(&self, moment: i64) -> i64 {
        if self.seamless { moment.rem_euclid(self.loop_length) } else { moment }
    }
}
