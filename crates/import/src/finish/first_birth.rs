//! Most runtimes emit a stream's first particle at time 0, while a rate here gives it one interval later.

use motefx_effect::model::{Burst, Emitter};
use motefx_effect::param::{Param, walk};
use motefx_effect::{Channel, Interpolation, Value, limits};

use super::SHORTEST;
use super::numbers::tidy;
use crate::draft::Schedule;

/// A stream with more births than this in a second begins within a millisecond anyway.
const FASTEST: f32 = 999.0;

/// Adds a birth at the start of each cycle of a stream, and stops the rate one birth early to make up for it.
pub fn start_at_zero(emitter: &mut Emitter, schedule: Schedule, duration: f32) {
    let Some(steps) = steps(&emitter.emission.rate) else { return };
    if !emitter.emission.bursts.is_empty() || steps.iter().any(|(_, rate)| *rate > FASTEST) {
        return;
    }
    let length = match (schedule, &steps[..]) {
        // Its cycle becomes a whole number of intervals, which would upset any keys.
        (Schedule::Steady, &[(_, rate)]) if rate * limits::SECONDS >= 1.0 && !has_keys(emitter) => {
            let intervals = (rate * duration).round().clamp(1.0, (rate * limits::SECONDS).floor());
            emitter.timing.period = tidy(intervals / rate).clamp(SHORTEST, limits::SECONDS);
            emitter.timing.period
        }
        (Schedule::Repeating { .. } | Schedule::Once { .. }, _) if emitter.timing.length > 0.0 => emitter.timing.length,
        (Schedule::Repeating { .. } | Schedule::Once { .. }, _) => emitter.timing.period,
        (Schedule::Steady | Schedule::Child, _) => return,
    };
    let Some(last) = last_birth(&steps, length) else { return };
    emitter.emission.bursts.push(make!(Burst { count: 1 }));
    if last > 0.0 {
        // The margin is more than rounding can take off, so that the last birth is not put off to the next cycle.
        emitter.timing.length = tidy(last * 1.000_02).min(length);
    } else {
        emitter.emission.rate = Value::constant(0.0);
    }
}

/// The time at which each steady stretch of a rate begins, and its births a second.
fn steps(rate: &Value) -> Option<Vec<(f32, f32)>> {
    if let Channel::Keyed(track) = &rate.min {
        let stepped = track.keys.iter().all(|key| key.interpolation == Interpolation::Step);
        return stepped.then(|| track.keys.iter().map(|key| (key.t, key.value[0])).collect());
    }
    rate.as_constant().map(|[rate, ..]| vec![(0.0, rate)])
}

/// The last time, short of `length`, at which the integral of the rate is a whole number from 0 and rising.
fn last_birth(steps: &[(f32, f32)], length: f32) -> Option<f32> {
    let ends = steps.iter().skip(1).map(|(time, _)| *time).chain([length]);
    let (mut last, mut integral) = (None, 0.0);
    for (&(start, rate), end) in steps.iter().zip(ends) {
        let by_end = integral + rate * (end - start);
        // The slack keeps out a birth that is due at the very end, whichever way it was rounded.
        let whole = (by_end * 0.999_98 - 1e-3).floor();
        if rate > 0.0 && whole > integral - 2e-3 {
            last = Some(start + (whole - integral) / rate);
        }
        integral = by_end;
    }
    last
}

fn has_keys(emitter: &mut Emitter) -> bool {
    let mut keyed = false;
    walk(emitter, &Default::default(), &mut |_, _, param| {
        keyed |= matches!(param, Param::Value(value) if value.is_keyed());
    });
    keyed
}
