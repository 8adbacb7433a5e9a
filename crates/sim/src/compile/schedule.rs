//! When an emitter's particles are born: a table of one cycle, from which any time's count follows.

use motefx_effect::model::{Emitter, Phase, Renderer};
use motefx_effect::{Components, Salt};

use super::flatten::FlatEmitter;
use super::path::{KeyedPath, jumps};
use super::pauses::Pauses;
use crate::time::{Time, Timebase, UNITS_PER_SECOND, decimal};
use crate::values::{Bursts, Fields, RandomDelays, WHOLE_RATE};

/// Cumulative emission is counted in whole fractions of a birth, so that adding up ticks equals jumping ahead.
pub const BIRTH_BITS: u32 = 20;
pub const ONE_BIRTH: i64 = 1 << BIRTH_BITS;

/// The share by which closing a seamless loop may change a period or a mean rate.
pub const LOOP_TOLERANCE: f64 = 0.1 + 1e-6;

/// Keyed rates are tabulated twice a tick, or in this many cells if that is fewer.
const MOST_CELLS: i64 = 8192;

#[derive(Clone, Debug)]
pub struct Schedule {
    pub phase: Phase,
    pub delay: Time,
    /// What is added to that by chance.
    pub delays: RandomDelays,
    pub period: Time,
    /// How much of each period it emits for.
    pub length: Time,
    pub repeats: bool,
    /// Whether it is in a part or a group that is played once, and goes on to its own end past the effect's.
    outlasts_effect: bool,
    /// In a seamless loop, how many periods pass before the randomness repeats.
    pub periods_per_loop: Option<i64>,
    pub bursts: Bursts,
    /// There are none unless it draws a ribbon.
    pub pauses: Pauses,
    /// The parameter that multiplies the rate.
    parameter: Option<usize>,
    largest_factor: f64,
    /// Births by the start of each equal cell of the length, and by its end: from the rate, and from keyed movement.
    table: Vec<[f64; 2]>,
    /// The gain where nothing multiplies the rate.
    plain_gain: Gain,
}

/// How the table is scaled for the parameters as they are now.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gain {
    factors: [f64; 2],
    /// What a whole cycle emits steadily, in fractions of a birth.
    pub per_cycle: i64,
}

impl Schedule {
    pub fn new(flat: &FlatEmitter<'_>, timebase: &Timebase, fields: &Fields<'_>) -> Self {
        let FlatEmitter { emitter, clock, .. } = *flat;
        let (looped, written) = (clock.phase == Phase::Loop, clock.period.unwrap_or(timebase.duration));
        let repeats = looped && (timebase.looping || clock.period.is_some());
        let is_whole = flat.source.plays_whole && !repeats;
        let written = clock.length.filter(|_| is_whole).map_or(written, |length| length.max(written));
        let period = if timebase.seamless && looped { timebase.fit_period(written) } else { written };
        let length_in = |period: Time| clock.length.map_or(period, |length| length.clamp(Time::UNIT, period));
        let (length, jumps) = (length_in(period), jumps(&flat.on_own_time()));
        let table = table(flat, &jumps, length, timebase);
        let periods_per_loop = (timebase.seamless && looped).then(|| timebase.loop_length / period);
        let schedule = Self {
            phase: clock.phase,
            delay: clock.delay,
            delays: random_delays(flat),
            period,
            length,
            repeats,
            outlasts_effect: is_whole && clock.phase != Phase::Stop,
            periods_per_loop,
            bursts: Bursts::of_cycle(&emitter.emission.bursts, &jumps, [length, length_in(written)], periods_per_loop),
            pauses: pauses(emitter, &table, length, period),
            parameter: fields.parameter(&emitter.emission.rate),
            largest_factor: decimal(fields.gains(&emitter.emission.rate)[1].max(0.0)),
            table,
            plain_gain: Gain::default(),
        };
        Self { plain_gain: schedule.gain_of(1.0), ..schedule }
    }

    /// When its first cycle begins and when it must stop, given when the effect stops. `None` if it has yet to begin.
    /// `drawn` is the sum of its random delays.
    #[inline]
    pub fn span(&self, timebase: &Timebase, stop: Option<Time>, drawn: Time) -> Option<(Time, Time)> {
        let delay = self.delay + drawn;
        let last = if self.outlasts_effect { timebase.duration.max(delay + self.length) } else { timebase.duration };
        let end = stop.unwrap_or(Time::NEVER).min(if timebase.looping { Time::NEVER } else { last });
        let (start, end) = match self.phase {
            Phase::Stop => (Some(end).filter(|&end| end != Time::NEVER)? + delay, Time::NEVER),
            // In a seamless loop every cycle is alike, so the start is over before the first.
            Phase::Start if !timebase.seamless => (timebase.origin + delay, end),
            Phase::Start | Phase::Loop => (delay, end),
        };
        Some((start, if self.repeats { end } else { end.min(start + self.period) }))
    }

    /// The time on its own clock, which its keys are read at.
    pub fn clock(&self, timebase: &Timebase, stop: Option<Time>, drawn: Time, moment: Time) -> f32 {
        let elapsed =
            self.span(timebase, stop, drawn).map_or(Time::ZERO, |(start, _)| (moment - start).max(Time::ZERO));
        (if self.repeats { elapsed % self.period } else { elapsed }).seconds() as f32
    }

    #[inline]
    pub fn gain(&self, parameters: &[Components]) -> Gain {
        let factor = self.factor(parameters);
        if factor == 1.0 { self.plain_gain } else { self.gain_of(factor) }
    }

    /// The gain with the rate's parameter at its largest.
    pub fn largest_gain(&self) -> Gain {
        self.gain_of(self.largest_factor)
    }

    /// How much of that the parameters give, out of [`WHOLE_RATE`].
    pub fn rate_share(&self, parameters: &[Components]) -> u32 {
        ((self.factor(parameters) / self.largest_factor * f64::from(WHOLE_RATE) + 0.5) as u32).min(WHOLE_RATE)
    }

    #[inline]
    fn factor(&self, parameters: &[Components]) -> f64 {
        self.parameter.map_or(1.0, |index| f64::from(parameters[index][0].max(0.0)))
    }

    fn gain_of(&self, factor: f64) -> Gain {
        let mut factors = [factor, 1.0];
        let [by_rate, by_distance] = self.table[self.table.len() - 1];
        let total = by_rate * factors[0] + by_distance;
        // Rounding up lets three thirds of a birth make one.
        let mut per_cycle = (total * ONE_BIRTH as f64 + 0.99) as i64;
        if let Some(periods) = self.periods_per_loop.filter(|_| total > 0.0) {
            let rounded = round_births(total, periods);
            factors = factors.map(|factor| factor * rounded / total);
            per_cycle = libm::ceil(rounded * ONE_BIRTH as f64) as i64;
        }
        Gain { factors: factors.map(|factor| factor * ONE_BIRTH as f64), per_cycle }
    }

    /// Whether the game holds its rate at zero.
    pub fn is_silenced(&self, parameters: &[Components]) -> bool {
        self.parameter.is_some_and(|index| parameters[index][0] <= 0.0)
    }

    /// What a cycle has emitted steadily by `time`, in fractions of a birth.
    #[inline]
    pub fn emitted_by(&self, time: Time, gain: &Gain) -> i64 {
        if time >= self.length || gain.per_cycle == 0 {
            return gain.per_cycle;
        }
        let place = (time.units().max(0) * (self.table.len() as i64 - 1)) as f64 / self.length.units() as f64;
        let cell = place as usize;
        let (before, after, share) = (self.table[cell], self.table[cell + 1], place - cell as f64);
        let part = |index: usize| (before[index] + (after[index] - before[index]) * share) * gain.factors[index];
        ((part(0) + part(1) + 0.5) as i64).min(gain.per_cycle)
    }

    /// The first time in a cycle by which it has emitted this many fractions of a birth.
    pub fn time_of(&self, fractions: i64, gain: &Gain) -> Time {
        let (mut before, mut by) = (Time::ZERO, self.length);
        while by - before > Time::UNIT {
            let middle = (before + by) / 2;
            if self.emitted_by(middle, gain) >= fractions { by = middle } else { before = middle }
        }
        by
    }

    /// Keeps this share of its births.
    pub fn thin(&mut self, share: f64) {
        self.table.iter_mut().flatten().for_each(|births| *births *= share);
        self.plain_gain = self.gain_of(1.0);
        self.bursts.limit_each(|count| libm::ceil(f64::from(count) * share) as u32);
    }

    /// How many are born in a seamless loop, with these parameters.
    pub fn births_per_loop(&self, parameters: &[Components]) -> Option<u64> {
        let (periods, steady) = (self.periods_per_loop? as u64, self.gain(parameters).per_cycle as u64);
        Some(
            (steady.saturating_mul(periods) >> BIRTH_BITS)
                .saturating_add(self.bursts.most_by(Time::NEVER).saturating_mul(periods)),
        )
    }

    /// The last time in a cycle at which a particle can be born.
    pub fn last_birth(&self) -> Time {
        if self.has_steady_births() { self.length } else { self.bursts.last() }
    }

    /// Whether it has a rate, or a keyed move that it emits along.
    pub fn has_steady_births(&self) -> bool {
        self.table[self.table.len() - 1] != [0.0; 2]
    }

    /// The most that can be born within any stretch of time as long as `window`.
    pub fn most_births(&self, window: Time, timebase: &Timebase) -> f64 {
        let window = if timebase.looping || !self.repeats { window } else { window.min(timebase.duration) };
        let cycles = if self.repeats { (window / self.period + 2) as f64 } else { 1.0 };
        let weigh = |[by_rate, by_distance]: [f64; 2]| by_rate * self.largest_factor + by_distance;
        let per_cell = self.table.windows(2).map(|pair| weigh(pair[1]) - weigh(pair[0])).fold(0.0, f64::max);
        let peak = per_cell * (self.table.len() - 1) as f64 / self.length.units() as f64;
        let total = weigh(self.table[self.table.len() - 1]);
        let rounding = if self.periods_per_loop.is_some() { cycles + 1.0 } else { 1.0 };
        let steady =
            if total > 0.0 { libm::ceil((peak * window.units() as f64).min(total * cycles) + rounding) } else { 0.0 };
        steady + self.bursts.most_within(window, self.repeats.then_some(self.period))
    }
}

/// The steady births of one period, moved so that a seamless loop of `periods` has a whole number of them. Each period
/// has a whole number too, if that is near enough.
#[inline]
pub fn round_births(births: f64, periods: i64) -> f64 {
    let whole = libm::round(births).max(1.0);
    if (whole - births).abs() <= LOOP_TOLERANCE * births {
        return whole;
    }
    libm::round(births * periods as f64).max(1.0) / periods as f64
}

fn pauses(emitter: &Emitter, table: &[[f64; 2]], length: Time, period: Time) -> Pauses {
    if !matches!(emitter.renderer, Renderer::Ribbon(_)) {
        return Pauses::default();
    }
    // One that goes by distance leaves no gap by standing still.
    let emitting = table.windows(2).map(|cell| emitter.emission.per_metre > 0.0 || cell[1][0] > cell[0][0]);
    Pauses::new(&emitting.collect::<Vec<_>>(), length, period)
}

/// The random delays of the emitter and of the items above it, from the one that its clock counts from. All the members
/// of a group draw that group's alike.
fn random_delays(flat: &FlatEmitter<'_>) -> RandomDelays {
    let source = flat.source;
    let levels =
        source.above.iter().map(|level| (level.id, level.seed.unwrap_or(0), level.seed.is_some(), &level.timing));
    let own = (flat.emitter.id, flat.emitter.seed, false, &flat.emitter.timing);
    let (mut parts, mut delays) = (Salt::default(), Vec::new());
    for (depth, (id, seed, is_part, timing)) in levels.chain([own]).enumerate() {
        let salt = parts.of(id, seed);
        parts = if is_part { salt } else { parts };
        if timing.random_delay > 0.0 && source.started.is_none_or(|started| depth >= started) {
            delays.push((Time::from_file(timing.random_delay).wrapped() as u32, salt.0));
        }
    }
    RandomDelays(delays)
}

fn table(flat: &FlatEmitter<'_>, jumps: &[Time], length: Time, timebase: &Timebase) -> Vec<[f64; 2]> {
    let (rate, path, tick) = (&flat.emitter.emission.rate, KeyedPath::new(flat), timebase.tick);
    let per_metre = if path.moves() { decimal(flat.emitter.emission.per_metre) } else { 0.0 };
    let cycle = if timebase.looping { timebase.duration.seconds() as f32 } else { f32::INFINITY };
    let cells = if rate.is_keyed() || per_metre > 0.0 { i64::clamp(length * 2 / tick, 1, MOST_CELLS) } else { 1 };
    let cell_units = length.units() as f64 / cells as f64;
    let time_at = |place: f64| (place * cell_units / UNITS_PER_SECOND as f64) as f32;
    let place_at = |cell: i64| path.at(time_at(cell as f64), cycle);
    let mut sum = [0.0; 2];
    let ends = (0..cells).map(|cell| {
        let per_second = rate.min.sample(time_at(cell as f64 + 0.5))[0].max(0.0);
        let per_second = if rate.is_keyed() { per_second.into() } else { decimal(per_second) };
        sum[0] += per_second * cell_units / UNITS_PER_SECOND as f64;
        let next_jump = jumps.get(jumps.partition_point(|&time| time.units() as f64 <= cell as f64 * cell_units));
        let is_smooth = next_jump.is_none_or(|&time| time.units() as f64 > (cell + 1) as f64 * cell_units);
        if per_metre > 0.0 && is_smooth && !path.group_jumps([cell, cell + 1].map(|at| time_at(at as f64)), cycle) {
            sum[1] += per_metre * f64::from(place_at(cell).distance(place_at(cell + 1)));
        }
        sum
    });
    std::iter::once([0.0; 2]).chain(ends).collect()
}
