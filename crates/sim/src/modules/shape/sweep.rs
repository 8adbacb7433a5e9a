//! Taking the places of a shape in order, or keeping to a few of them.

use motefx_effect::model::SweepMode;

use super::common::Draws;
use crate::modules::prelude::*;
use crate::random::{fraction, uniform_lanes};
use crate::time::{Time, Timebase, UNITS_PER_SECOND};

/// A phase counts this many to the round, so that it wraps as times do.
const ROUND: f64 = (1_u64 << 32) as f64;

/// Which of how many evenly spaced places each particle takes.
#[derive(Clone, Copy)]
pub struct Ordinal<S: Simd> {
    pub number: U<S>,
    pub count: u32,
}

#[derive(Clone, Debug)]
pub struct PlaceSweep {
    pub mode: SweepMode,
    pub steps: u32,
    /// How many rounds of its phase a sweep from end to end takes, and what the phase gains in a unit of time.
    rounds: f64,
    rate: u32,
    /// The length of a seamless loop, after which the phase starts again.
    period: Option<Time>,
    phase: Number,
    reverse: bool,
    jitter: Number,
    jitter_purpose: u32,
}

impl PlaceSweep {
    pub fn new(sweep: &model::Sweep, timebase: &Timebase, fields: &mut Fields<'_>) -> Self {
        let rounds = if sweep.mode == SweepMode::PingPong { 0.5 } else { 1.0 };
        let per_second = timebase.periodic(sweep.speed * rounds);
        Self {
            mode: sweep.mode,
            steps: sweep.steps,
            rounds: rounds.into(),
            rate: (per_second * ROUND / UNITS_PER_SECOND as f64 + 0.5) as u32,
            period: timebase.seamless.then_some(timebase.loop_length),
            phase: Number::new(&sweep.phase, [-1e3, 1e3], fields),
            reverse: sweep.reverse,
            jitter: Number::new(&sweep.jitter, SHARE, fields),
            jitter_purpose: fields.stream("sweep_jitter", 42).take_purpose(),
        }
    }

    /// What its time is counted from at `moment`, if the emitter's clock began at `start`.
    pub fn start(&self, start: Time, moment: Time) -> Time {
        self.period.map_or(start, |period| moment - ((moment - start) % period + period) % period)
    }

    fn first_phase(&self, slots: &[Slot]) -> u32 {
        (f64::from(self.phase.get(slots)) * self.rounds * ROUND) as i64 as u32
    }

    /// Replaces the first numbers of random `draws`. `elapsed` is in units, and a sequence has `length` places.
    #[inline(always)]
    pub fn apply<S: Simd>(
        &self,
        slots: &[Slot],
        draws: Draws<S>,
        mut ordinal: Ordinal<S>,
        length: u32,
        mut elapsed: U<S>,
    ) -> Draws<S> {
        for lane in 0..LANES {
            elapsed[lane] = self.period.map_or(elapsed[lane], |period| elapsed[lane] % period.wrapped() as u32);
            if self.mode == SweepMode::Sequence {
                (ordinal.number[lane], ordinal.count) = (ordinal.number[lane] % length, length);
            }
        }
        let timed = fraction(elapsed * self.rate + self.first_phase(slots));
        let share = match self.mode {
            SweepMode::Loop => Some(timed),
            SweepMode::PingPong => Some(1.0 - (timed * 2.0 - 1.0).abs()),
            SweepMode::Random => Some(draws.level),
            SweepMode::Burst | SweepMode::Sequence => None,
        };
        let mut draws = match (share, self.steps) {
            (Some(share), 0) => {
                let share = if self.reverse { 1.0 - share } else { share };
                Draws { around: share, along: share, level: share, ..draws }
            }
            (Some(share), steps) => self.at_place(draws, to_whole(share * steps as f32).min(steps as i32 - 1), steps),
            (None, _) => self.at_place(draws, ordinal.number.bitcast(), ordinal.count),
        };
        if self.jitter.get(slots) > 0.0 {
            let change = (uniform_lanes(draws.key, self.jitter_purpose) * 2.0 - 1.0) * self.jitter.get(slots);
            draws.around = wrap(draws.around + change - 0.5) + 0.5;
            (draws.along, draws.level) = (clamp(draws.along + change, 0.0, 1.0), clamp(draws.level + change, 0.0, 1.0));
        }
        Draws { swept: true, ..draws }
    }

    #[inline(always)]
    fn at_place<S: Simd>(&self, draws: Draws<S>, place: I<S>, count: u32) -> Draws<S> {
        draws.at_place(to_float(if self.reverse { count as i32 - 1 - place } else { place }), count)
    }
}

#[cfg(feature = "gpu")]
impl Uniform for Option<PlaceSweep> {
    fn write(&self, name: &'static str, scene: &Scene<'_>, out: &mut Writer<'_>) {
        let Some(own) = self else {
            out.once("fn sweep_places(draws: Draws, ordinal: vec2u, born: i32) -> Draws { return draws; }");
            return;
        };
        out.once(include_str!("sweep.wgsl")).record(name, "PlaceSweep", |out| {
            out.whole("ping_pong", own.mode == SweepMode::PingPong).whole("at_random", own.mode == SweepMode::Random);
            out.whole("by_burst", own.mode == SweepMode::Burst).whole("in_sequence", own.mode == SweepMode::Sequence);
            out.whole("steps", own.steps).whole("rate", own.rate).whole("phase", own.first_phase(scene.slots));
            out.whole("period", own.period.map_or(0, Time::wrapped)).whole("backwards", own.reverse);
            out.number("jitter", own.jitter.get(scene.slots)).whole("jitter_purpose", own.jitter_purpose)
        });
    }
}
