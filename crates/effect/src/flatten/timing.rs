//! One clock inside another.

use crate::model::{Burst, Emitter, Item, Phase, Timing};
use crate::param::{Param, Record, walk};
use crate::{Channel, Interpolation, Key, Path, Track, Value, limits};

/// A length that lets only the bursts of its first moment fire. At 0 it would mean the whole period.
const INSTANT: f32 = 1e-6;

/// The sum of two times as it would be written, so that 0.1 s and 0.2 s make the same time as 0.3 s.
pub fn add_seconds(one: f32, other: f32) -> f32 {
    if one == 0.0 || other == 0.0 {
        return one + other;
    }
    (as_written(one) + as_written(other)) as f32
}

/// The shortest decimal that reads as `seconds`.
fn as_written(seconds: f32) -> f64 {
    let rounded = [1e1, 1e2, 1e3, 1e4, 1e5, 1e6].map(|steps: f64| (f64::from(seconds) * steps).round() / steps);
    rounded.into_iter().find(|&short| short as f32 == seconds).unwrap_or(seconds.into())
}

/// What is left to do once a timing has been put inside another.
#[derive(Default)]
pub(crate) struct Nested {
    /// Whether it would begin only after the outer one has ended.
    pub is_too_late: bool,
    /// How many of its own cycles now lie end to end within one of the outer's. It is 0 if it kept its cycle.
    cycles: usize,
    period: f32,
    length: f32,
}

/// Makes `inner`, which counts from the start of `outer`, count from where `outer` does. `duration` is the effect's.
pub(crate) fn nest(outer: &Timing, duration: f32, inner: &mut Timing) -> Nested {
    let or = |seconds: f32, otherwise: f32| if seconds > 0.0 { seconds } else { otherwise };
    let repeats = inner.phase == Phase::Loop && inner.period > 0.0;
    let (delay, mut nested) = (inner.delay, Nested::default());
    inner.delay = add_seconds(outer.delay, delay);
    let span = match (outer.length > 0.0, outer.phase) {
        (true, _) => outer.length,
        (false, Phase::Start | Phase::Stop) if repeats => or(outer.period, duration),
        (false, _) => {
            if inner.phase == Phase::Loop || outer.phase == Phase::Stop {
                inner.phase = outer.phase;
            }
            inner.period = or(inner.period, outer.period);
            return nested;
        }
    };
    // The outer item is then like an effect that does not loop, and that is played once in each of its own cycles.
    let (left, own) = (add_seconds(span, -delay), or(inner.period, f32::INFINITY));
    let active = or(inner.length, own).min(own);
    if inner.phase == Phase::Stop {
        (inner.delay, inner.length) = (add_seconds(inner.delay, span), if active.is_finite() { active } else { span });
    } else if repeats && own < left {
        nested = Nested {
            cycles: ((left / own * 0.999_999) as usize).saturating_add(1),
            period: own,
            length: active,
            ..nested
        };
        inner.length = left;
    } else {
        nested.is_too_late = left < 0.0;
        inner.length = active.min(left).max(INSTANT);
    }
    (inner.phase, inner.period) = (outer.phase, outer.period);
    nested
}

impl Item {
    /// Changes it so that, outside a group whose timing is `outer`, it plays as it did inside. `duration` is the
    /// effect's. Returns false, and changes nothing, if that cannot be done.
    pub fn take_on_timing(&mut self, outer: &Timing, duration: f32) -> bool {
        // A group's members share one draw, which none of them can make alone.
        if outer.random_delay > 0.0 {
            return false;
        }
        let mut item = self.clone();
        let nested = nest(outer, duration, item.timing_mut());
        *item.enabled_mut() &= !nested.is_too_late;
        let done = match &mut item {
            Item::Emitter(emitter) => nested.repeat_emitter(emitter).is_ok(),
            Item::Group(_) | Item::Part(_) => nested.cycles == 0,
        };
        if done {
            *self = item;
        }
        done
    }
}

impl Nested {
    fn check(&self, each_cycle: usize) -> Result<(), String> {
        if self.cycles.saturating_mul(each_cycle) <= limits::BURSTS {
            return Ok(());
        }
        Err(format!(
            "within this length a member's period repeats its bursts or keys past the limit of {}; lengthen that period",
            limits::BURSTS
        ))
    }

    fn start_of(&self, cycle: usize) -> f32 {
        (as_written(self.period) * cycle as f64) as f32
    }

    /// Writes out each cycle's bursts.
    fn repeat_bursts(&self, bursts: &mut Vec<Burst>) -> Result<(), String> {
        if self.cycles == 0 || bursts.is_empty() {
            return Ok(());
        }
        bursts.retain(|burst| burst.time <= self.length);
        for burst in bursts.iter_mut().filter(|burst| burst.interval > 0.0) {
            burst.repeats = burst.repeats.min(((self.length - burst.time) / burst.interval * 1.000_001) as u32);
        }
        self.check(bursts.iter().map(|burst| burst.repeats as usize + 1).sum::<usize>().max(1))?;
        let one_cycle = std::mem::take(bursts);
        for cycle in 0..self.cycles {
            let later = |burst: &Burst| Burst { time: add_seconds(self.start_of(cycle), burst.time), ..burst.clone() };
            bursts.extend(one_cycle.iter().map(later));
        }
        Ok(())
    }

    /// Writes out each cycle's keys.
    pub fn repeat_keys(&self, record: &mut dyn Record) -> Result<(), String> {
        let mut outcome = Ok(());
        if self.cycles > 0 {
            walk(record, &Path::default(), &mut |_, _, param| {
                let Param::Value(value) = param else { return };
                for channel in value.channels_mut() {
                    if let (Channel::Keyed(track), Ok(())) = (channel, &outcome) {
                        outcome = self.repeat_track(track, self.period);
                    }
                }
            });
        }
        outcome
    }

    /// Writes out each cycle's bursts and keys, and the pauses between cycles.
    pub fn repeat_emitter(&self, emitter: &mut Emitter) -> Result<(), String> {
        if self.cycles == 0 {
            return Ok(());
        }
        let mut rate = std::mem::replace(&mut emitter.emission.rate, Value::constant(0.0));
        self.repeat_keys(emitter)?;
        if let Channel::Constant(steady) = rate.min
            && steady[0] > 0.0
            && self.length < self.period
        {
            rate.min = Channel::Keyed(Track::new([Key::new(0.0, steady)]));
        }
        if let Channel::Keyed(track) = &mut rate.min {
            self.repeat_track(track, self.length)?;
        }
        emitter.emission.rate = rate;
        self.repeat_bursts(&mut emitter.emission.bursts)
    }

    /// Repeats the first `length` seconds of `track` in each cycle. It is 0 for the rest of each.
    fn repeat_track(&self, track: &mut Track, length: f32) -> Result<(), String> {
        let mut one_cycle = Vec::new();
        // The keys that are added must not change the slopes that are chosen for the others, so each is given its own.
        let mut add = |t: f32, value, slope| {
            let interpolation = Interpolation::Bezier;
            one_cycle.push(Key { t, value, interpolation, slope_in: Some(slope), slope_out: Some(slope) });
        };
        let (mut end, mut last) = (0.0, track.keys.first().map_or([0.0; 4], |key| key.value));
        for piece in track.pieces().filter(|piece| piece.from < length) {
            if piece.from > end {
                add(end, last, [0.0; 4]);
                add(piece.from, last, [0.0; 4]);
            }
            let ([linear, square, cube], span) = (piece.coefficients, piece.to - piece.from);
            end = piece.to.min(length);
            last = track.sample(end);
            for t in [piece.from, end].into_iter().filter(|_| span > 0.0) {
                let u = (t - piece.from) / span;
                let slope = std::array::from_fn(|c| (linear[c] + u * (2.0 * square[c] + 3.0 * u * cube[c])) / span);
                add(t, piece.at(t), slope);
            }
        }
        if end < length {
            add(end, last, [0.0; 4]);
            add(length, last, [0.0; 4]);
        }
        if length < self.period {
            add(length, [0.0; 4], [0.0; 4]);
            add(self.period, [0.0; 4], [0.0; 4]);
        }
        // Where one piece meets the next with no step, one key serves both, so that it does not count as a jump.
        one_cycle.dedup_by(|next, key| {
            let joins = next.t == key.t
                && (0..4).all(|c| (next.value[c] - key.value[c]).abs() <= 1e-5 * (1.0 + key.value[c].abs()));
            if joins {
                key.slope_out = next.slope_out;
            }
            joins
        });
        self.check(one_cycle.len())?;
        track.keys.clear();
        for cycle in 0..self.cycles {
            let (start, next) = (self.start_of(cycle), self.start_of(cycle + 1));
            let at = |t: f32| if t >= self.period { next } else { (start + t).min(next) };
            track.keys.extend(one_cycle.iter().map(|key| Key { t: at(key.t), ..*key }));
        }
        Ok(())
    }
}
