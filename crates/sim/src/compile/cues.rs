//! When an effect's cues come.

use std::sync::Arc;

use motefx_effect::{FlatEmitter as Source, Marker};

use super::flatten::FlatEmitter;
use super::schedule::Schedule;
use crate::time::{Time, Timebase};
use crate::values::Fields;

/// The most cues that one step reports of what events have started.
const MOST_STARTED: usize = 4096;

/// A cue that has come.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CueEvent {
    /// What the file calls it.
    pub name: Arc<str>,
    /// Its place among [`Program::cue_names`](crate::Program::cue_names).
    pub cue: usize,
    /// When it came, in seconds since the effect began.
    pub time: f64,
}

#[derive(Debug, Default)]
pub struct Cues {
    /// Each name once.
    pub names: Vec<Arc<str>>,
    /// The place of each cue's name, and its moments as bursts.
    schedules: Vec<(usize, Schedule)>,
    /// The place of the name of each that events start, and that of the emitter whose births are its moments.
    pub started: Vec<(usize, usize)>,
    /// The most of those that one step reports.
    pub most_started: usize,
}

impl Cues {
    pub fn new(sources: &[Source], emitters: &[Source], capacities: &[usize], timebase: &Timebase) -> Self {
        let mut cues = Self::default();
        for source in sources.iter().filter(|source| source.emits()) {
            let name = cues.place_of(&source.emitter.name);
            cues.schedules.push((name, Schedule::new(&FlatEmitter::new(source), timebase, &Fields::new(&[], &[]))));
        }
        for (index, source) in emitters.iter().enumerate().filter(|(_, source)| source.marker == Some(Marker::Cue)) {
            let name = cues.place_of(&source.emitter.name);
            cues.started.push((name, index));
            cues.most_started = (cues.most_started + capacities[index]).min(MOST_STARTED);
        }
        cues
    }

    fn place_of(&mut self, name: &str) -> usize {
        self.names.iter().position(|known| **known == *name).unwrap_or_else(|| {
            self.names.push(name.into());
            self.names.len() - 1
        })
    }

    /// Those from the first of `moments` up to but not including the second, in order of time and then of the file.
    /// `started` has the moments and the names of those that events have started, in order.
    pub fn between(
        &self,
        timebase: Timebase,
        (stop, seed): (Option<Time>, u32),
        moments: [Time; 2],
        started: &[(Time, usize)],
    ) -> impl Iterator<Item = CueEvent> + Clone {
        // The moment and the first of the schedules that is yet to be looked at for it.
        let mut cursor = (moments[0], 0);
        let mut started = &started[started.partition_point(|own| own.0 < moments[0])..];
        std::iter::from_fn(move || {
            let each = self.schedules.iter().enumerate().filter_map(|(index, (_, schedule))| {
                let from = if index < cursor.1 { cursor.0 + Time::UNIT } else { cursor.0 };
                Some((next(schedule, schedule.span(&timebase, stop, schedule.delays.drawn(seed))?, from)?, index))
            });
            let (moment, cue) = match each.min().filter(|own| started.first().is_none_or(|first| own.0 <= first.0)) {
                Some((moment, index)) => {
                    cursor = (moment, index + 1);
                    (moment, self.schedules[index].0)
                }
                None => *started.split_off_first()?,
            };
            let time = (moment - timebase.origin).seconds();
            (moment < moments[1]).then(|| CueEvent { name: self.names[cue].clone(), cue, time })
        })
    }

    /// A moment that none comes after. It is [`Time::NEVER`] while one repeats, or is waiting for the effect to stop.
    pub fn last(&self, timebase: &Timebase, stop: Option<Time>) -> Time {
        let each =
            self.schedules.iter().map(|(_, schedule)| match schedule.span(timebase, stop, schedule.delays.most()) {
                Some((start, end)) if !schedule.repeats => end.min(start + schedule.last_birth()),
                Some((_, end)) => end,
                None => Time::NEVER,
            });
        each.max().unwrap_or_default()
    }

    /// The most that come within this time.
    pub fn most_within(&self, window: Time, timebase: &Timebase) -> usize {
        let each = self.schedules.iter().map(|(_, schedule)| schedule.most_births(window, timebase) as usize);
        each.sum::<usize>() + self.most_started
    }
}

/// The first moment from `from` on at which a schedule that runs over this span has a burst.
fn next(schedule: &Schedule, (start, end): (Time, Time), from: Time) -> Option<Time> {
    let first: i64 = (from - start - Time::UNIT).max(Time::ZERO) / schedule.period;
    let mut cycles =
        [first, first + 1].map(|cycle| start + schedule.period * cycle).into_iter().filter(|&begins| begins < end);
    cycles.find_map(|begins| {
        let later = &schedule.bursts.all[schedule.bursts.due_by(from - begins - Time::UNIT)..];
        later.iter().find(|timed| timed.count > 0).map(|timed| begins + timed.time).filter(|&moment| moment <= end)
    })
}
