//! The times that the keys of a child on its own clock are read at. Its starts are all at different points of that
//! clock, so its values are worked out ahead for a list of times.

use motefx_effect::Channel;
use motefx_effect::model::Phase;

use super::flatten::FlatEmitter;
use super::nesting::Nesting;
use crate::values::fields::Source;

/// Keys are read at this many equal steps, and at the times of as many bursts.
const STEPS: usize = 32;
/// Where each cycle needs readings of its own: the most cycles that get them, and about how many steps they share.
const MOST_CYCLES: usize = 64;
const SHARED_STEPS: usize = 128;
/// The most cycles that those are chosen among.
const MOST_CANDIDATES: f32 = 4096.0;

#[derive(Clone, Debug, Default)]
pub struct KeyTimes {
    /// Seconds on the emitter's clock. There are none if it has no keys.
    own: Vec<f32>,
    /// Whether they count from its first cycle, which serves if it is only a group's keys that it goes by.
    runs_on: bool,
    /// Where a group's keys run on while its own begin again, the starts of the cycles that are read. Otherwise 0 alone.
    cycles: Vec<f32>,
    /// The time after which the groups' keys stay as they are, and the period that they repeat with.
    held_from: f32,
    period: f32,
}

impl KeyTimes {
    /// `span` is the longest that its clock runs for, in seconds.
    pub fn new(animated: &[Source], nesting: &Nesting, flat: &FlatEmitter<'_>, span: f32) -> Self {
        let last_key = |source: &Source| {
            let tracks = source
                .channels()
                .filter_map(|own| if let Channel::Keyed(track) = own { track.keys.last() } else { None });
            tracks.map(|key| key.t.max(0.0)).reduce(f32::max)
        };
        let Some(mut last) = animated.iter().filter_map(last_key).reduce(f32::max) else { return Self::default() };
        let (timing, emission) = (&flat.emitter.timing, &flat.emitter.emission);
        let mut times = Self { cycles: vec![0.0], held_from: f32::INFINITY, period: f32::INFINITY, ..Self::default() };
        let mut steps = STEPS;

        let periods = || nesting.clocks.iter().filter(|clock| clock.lead.is_some()).map(|clock| clock.own_period);
        if timing.phase == Phase::Loop && timing.period > 0.0 && periods().any(|period| period != timing.period) {
            let shortest = periods().fold(f32::INFINITY, f32::min);
            if shortest == f32::INFINITY {
                let is_groups = |source: &Source| nesting.clock_of(source.slot).is_some();
                times.runs_on = animated.iter().all(|source| is_groups(source) || last_key(source).is_none());
                times.held_from = last;
            } else if periods().all(|period| period == shortest) {
                times.period = shortest;
            }
            if !times.runs_on {
                times.choose_cycles(timing.period, span);
                last = if timing.length > 0.0 { timing.length.min(timing.period) } else { timing.period };
                steps = (SHARED_STEPS / times.cycles.len()).clamp(4, STEPS);
            }
        }

        let only_listed = !times.runs_on
            && emission.rate.as_constant() == Some([0.0; 4])
            && emission.per_metre == 0.0
            && emission.bursts.len() <= steps
            && emission.bursts.iter().all(|burst| burst.repeats == 0);
        let even = (0..=if only_listed { 0 } else { steps }).map(|step| last * step as f32 / steps as f32);
        times.own = even.chain(emission.bursts.iter().take(steps).map(|burst| burst.time)).collect();
        motefx_effect::sort_compactly(&mut times.own, f32::total_cmp);
        times.own.dedup();
        times
    }

    fn choose_cycles(&mut self, period: f32, span: f32) {
        let cycles = span.min(self.held_from) / period + 2.0;
        let stride = libm::ceilf(cycles / MOST_CANDIDATES);
        let mut all: Vec<_> =
            (0..(cycles / stride) as usize).map(|nth| self.fold(nth as f32 * stride * period)).collect();
        motefx_effect::sort_compactly(&mut all, f32::total_cmp);
        all.dedup_by(|next, kept| *next - *kept < 1e-4);
        let kept = all.len().min(MOST_CYCLES);
        self.cycles = (0..kept).map(|nth| all[nth * (all.len() - 1) / (kept - 1).max(1)]).collect();
    }

    /// The earliest time at which the groups are as they are at this one.
    fn fold(&self, seconds: f32) -> f32 {
        // A start that rounding leaves just short of a whole period counts as on it.
        ((seconds.min(self.held_from) + 1e-4) % self.period - 1e-4).max(0.0)
    }

    pub fn count(&self) -> usize {
        self.own.len() * self.cycles.len()
    }

    /// The start of the cycle that the reading with this number is in, and its time within that.
    pub fn at(&self, index: usize) -> [f32; 2] {
        [self.cycles[index / self.own.len()], self.own[index % self.own.len()]]
    }

    /// The number of the reading for this time in the cycle that starts at `cycle`, plus the share of the way to the next.
    pub fn place(&self, cycle: f32, time: f32) -> f32 {
        let (times, time) = (&self.own, if self.runs_on { cycle + time } else { time });
        // A burst's time has been rounded to a unit.
        let index = times.partition_point(|&own| own <= time + 2e-6).saturating_sub(1);
        let share = times.get(index + 1).map_or(0.0, |next| (time - times[index]) / (next - times[index]));
        let cycle = self.fold(cycle);
        let nearest = self.cycles.windows(2).take_while(|pair| pair[0] + pair[1] < 2.0 * cycle).count();
        (nearest * times.len() + index) as f32 + share.clamp(0.0, 0.999)
    }
}
