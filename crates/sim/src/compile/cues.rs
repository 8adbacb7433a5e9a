//! When an effect's cues come.

use std::sync::Arc;

use motefx_effect::FlatEmitter as Source;

use super::flatten::FlatEmitter;
use super::schedule::Schedule;
use crate::time::{Time, Timebase};
use crate::values::Fields;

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
}

impl Cues {
    pub fn new(sources: &[Source], timebase: &Timebase) -> Self {
        let mut cues = Self::default();
        for source in sources.iter().filter(|source| source.emits()) {
            let name = cues.names.iter().position(|name| **name == *source.emitter.name).unwrap_or_else(|| {
                cues.names.push(source.emitter.name.as_str().into());
                cues.names.len() - 1
            });
            cues.schedules.push((name, Schedule::new(&FlatEmitter::new(source), timebase, &Fields::new(&[], &[]))));
        }
        cues
    }

    /// Those from the first of `moments` up to but not including the second, in order of time and then of the file.
    pub fn between(
        &self,
        timebase: Timebase,
        (stop, seed): (Option<Time>, u32),
        moments: [Time; 2],
    ) -> impl Iterator<Item = CueEvent> + Clone {
        // The moment and the first of the schedules that is yet to be looked at for it.
        let mut cursor = (moments[0], 0);
        std::iter::from_fn(move || {
            let each = self.schedules.iter().enumerate().filter_map(|(index, (_, schedule))| {
                let from = if index < cursor.1 { cursor.0 + Time::UNIT } else { cursor.0 };
                Some((next(schedule, schedule.span(&timebase, stop, schedule.delays.drawn(seed))?, from)?, index))
            });
            let (moment, index) = each.min().filter(|&(moment, _)| moment < moments[1])?;
            cursor = (moment, index + 1);
            let cue = self.schedules[index].0;
            Some(CueEvent { name: self.names[cue].clone(), cue, time: (moment - timebase.origin).seconds() })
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
        self.schedules.iter().map(|(_, schedule)| schedule.most_births(window, timebase) as usize).sum()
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
