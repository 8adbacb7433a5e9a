//! The births of a child that goes by the distance that its parent particle travels.

use motefx_effect::Problem;
use motefx_effect::model::{Emitter, Phase};

use super::Plan;
use super::capacity::take_room;
use super::flatten::FlatEmitter;
use super::plan::ASSUMED_SPEED;
use crate::modules::SubEmitter;
use crate::time::{Time, Timebase, UNITS_PER_SECOND};
use crate::values::fields::SIGNED;
use crate::values::{ChildClock, Fields, FiringDetail, TimedBurst, Wake};

/// The speed of a parent that its wake has room for, in m/s.
pub fn assumed_speed(parent: &Emitter, fields: &Fields<'_>) -> f64 {
    let [least, most] = fields.extent(&parent.speed, SIGNED);
    ASSUMED_SPEED.max(2.0 * f64::from(most.max(-least) * parent.transform.scale.min.extent().1[0].abs()))
}

/// A link like `timed` for the births by distance. Its firings stand for them at their greatest rate, so that they size
/// the pool, and say when the child is active and which of its keys apply. The parent lives for `life`.
pub fn link(
    timed: &SubEmitter,
    (flat, child): (&FlatEmitter<'_>, &Plan),
    (life, speed): (Time, f64),
    timebase: &Timebase,
    room: &mut usize,
) -> Result<SubEmitter, Problem> {
    let (emission, clock, stay) = (&flat.emitter.emission, &flat.clock, child.lifetimes[1]);
    let mut most_rate = match emission.budget {
        0 => f64::from(emission.per_metre) * speed,
        budget => f64::from(budget) / stay.seconds(),
    };
    if emission.cap > 0 {
        let taken = timed.clock.as_ref().map_or(0.0, |clock| clock.firings.most_within(stay, None));
        most_rate = most_rate.min((f64::from(emission.cap) - taken).max(0.0) / stay.seconds());
    }
    let period = clock.period.unwrap_or(life);
    let length = clock.length.map_or(period, |length| length.clamp(Time::UNIT, period));
    let longest = ((UNITS_PER_SECOND as f64 / most_rate) as i64).clamp(1, timebase.tick.units());
    let slots = (length.units() + longest - 1) / longest;
    let cycles = if clock.phase == Phase::Loop { life / period + 1 } else { 1 };

    let (mut firings, mut details) = (Vec::new(), Vec::new());
    for cycle in (0..cycles).map(|cycle| period * cycle).take_while(|&cycle| clock.delay + cycle < life) {
        let left = (life - clock.delay - cycle).min(length);
        let count = ((left.units() as f64 / length.units() as f64 * slots as f64) as i64 + 1).min(slots);
        take_room(room, count as usize, child)?;
        for time in
            (1..=count).map(|slot| Time::from_units((length.units() as f64 * slot as f64 / slots as f64) as i64))
        {
            let key_place = child.key_times.place(cycle.seconds() as f32, time.seconds() as f32);
            firings.push(TimedBurst { time: clock.delay + cycle + time, count: 1, ..TimedBurst::default() });
            details.push(FiringDetail { steady: Some(0), key_place });
        }
    }
    let wake = Wake {
        per_metre: emission.per_metre,
        most_per_unit: (most_rate / UNITS_PER_SECOND as f64) as f32,
        interval: length / slots + Time::UNIT,
    };
    let count = firings.len() as u32;
    let clock = ChildClock::new(firings, details, child.schedule.delays.clone(), true);
    Ok(SubEmitter { count, clock: Some(ChildClock { wake: Some(wake), ..clock }), ..timed.clone() })
}
