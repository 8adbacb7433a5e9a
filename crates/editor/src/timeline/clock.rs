//! Where each item's own clock lies on the timeline.

use std::sync::Arc;

use motefx_effect::model::{Emitter, Item, Phase, Trigger};
use motefx_effect::{Effect, limits};

use crate::edits::greatest;
use crate::outline::{ItemKind, Outline};
use crate::preview::Playback;
use crate::widgets::curve::axis::tidy_time;
use crate::working_copy::WorkingCopy;

/// An item's cycles, in seconds along the ruler.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    /// Where the cycle that holds its bar and its keys begins.
    pub start: f32,
    pub cycle: f32,
    /// How long it emits in each cycle.
    pub active: f32,
    pub repeats: bool,
    /// Whether it was already repeating when the pass in view began.
    pub under_way: bool,
    /// When the effect, or the death of its parent, stops it.
    pub until: f32,
    pub phase: Phase,
    /// If events start it, when the first is expected. Its bar and its keys are shown for that one.
    pub event: Option<f32>,
    /// Whether it emits by this clock. A child that is born in fixed counts has it only for its keys.
    pub has_bar: bool,
}

impl Clock {
    /// Where its first cycle stops emitting.
    pub fn end(&self) -> f32 {
        (self.start + self.active).min(self.until).max(self.start)
    }

    /// The time on this clock when the playhead is at `playhead`. The very end of the first cycle counts as part of
    /// it, so that a key can be set there.
    pub fn local(&self, playhead: f32) -> f32 {
        let local = tidy_time(playhead - self.start);
        let wraps = self.repeats && local > self.cycle || self.under_way && local < 0.0;
        if wraps { tidy_time(local.rem_euclid(self.cycle)) } else { local.clamp(0.0, limits::SECONDS) }
    }
}

/// An item's timing, with all that it takes from the groups above it or from the event that starts it.
#[derive(Clone, Copy)]
struct Resolved {
    phase: Phase,
    period: f32,
    delay: f32,
    /// The time, counted as `delay` is, at which its own length or a group's ends it.
    cutoff: f32,
    /// Whether it is, or is in, a part or a group that plays to its own end.
    is_whole: bool,
    is_part: bool,
    event: Option<Event>,
    has_bar: bool,
}

#[derive(Clone, Copy)]
struct Event {
    at: f32,
    /// The life of the parent particle, if the clock runs for as long as that.
    life: Option<f32>,
}

const TOP: Resolved = Resolved {
    phase: Phase::Loop,
    period: 0.0,
    delay: 0.0,
    cutoff: f32::INFINITY,
    is_whole: false,
    is_part: false,
    event: None,
    has_bar: true,
};

struct Resolver<'a> {
    effect: &'a Effect,
    playback: &'a Playback,
    outline: &'a Outline,
    items: Vec<&'a Item>,
    resolved: Vec<Option<Resolved>>,
}

impl<'a> Resolver<'a> {
    fn new(effect: &'a WorkingCopy, playback: &'a Playback) -> Self {
        let (outline, items) = (effect.outline(), effect.all_items().collect());
        Self { effect, playback, outline, items, resolved: vec![None; outline.rows.len()] }
    }

    fn clock_of(&mut self, index: usize) -> Clock {
        let resolved = self.resolve(index);
        self.clock(resolved)
    }

    fn resolve(&mut self, index: usize) -> Resolved {
        if let Some(resolved) = self.resolved[index] {
            return resolved;
        }
        // What a circle of links finds when it comes round to here.
        self.resolved[index] = Some(TOP);
        let (row, timing) = (&self.outline.rows[index], self.items[index].timing());
        let above = match (row.link, row.parent) {
            (Some(link), _) => {
                Resolved { event: self.event(link.source, link.trigger), has_bar: link.runs_clock, ..TOP }
            }
            (None, Some(parent)) => self.resolve(parent),
            (None, None) => TOP,
        };
        let delay = above.delay + timing.delay;
        let of_part = self.playback.part_lengths.iter().find(|own| own.0 == row.id).map(|own| own.1);
        let length = of_part.unwrap_or(timing.length);
        *self.resolved[index].insert(Resolved {
            phase: if timing.phase == Phase::Loop { above.phase } else { timing.phase },
            period: if timing.period > 0.0 { timing.period } else { above.period },
            delay,
            cutoff: if length > 0.0 { above.cutoff.min(delay + length) } else { above.cutoff },
            is_whole: above.is_whole || (length > 0.0 && row.kind != ItemKind::Emitter),
            is_part: of_part.is_some(),
            ..above
        })
    }

    /// The first event of the emitter in the row `source`. A collision cannot be foreseen, so it is put at mid-life.
    fn event(&mut self, source: usize, trigger: Trigger) -> Option<Event> {
        let (emitter, resolved) = (self.items[source].as_emitter()?, self.resolve(source));
        let born = match resolved.event.filter(|_| !resolved.has_bar) {
            Some(event) => event.at,
            None => self.clock(resolved).start + first_birth(emitter),
        };
        let lives = emitter.lifetime.channels().map(|channel| channel.sample(0.0)[0]);
        let life = (lives.sum::<f32>() / emitter.lifetime.channels().count() as f32).max(0.01);
        let (age, life) = match trigger {
            Trigger::Birth => (0.0, Some(life)),
            Trigger::Path => (0.0, None),
            Trigger::Collision => (life / 2.0, None),
            Trigger::Death => (life, None),
        };
        Some(Event { at: tidy_time(born + age), life })
    }

    fn clock(&self, Resolved { phase, period, delay, cutoff, is_whole, is_part, event, has_bar }: Resolved) -> Clock {
        let (effect, playback, event) = (self.effect, self.playback, event.filter(|_| has_bar));
        let cycle = if period > 0.0 { period } else { event.and_then(|event| event.life).unwrap_or(effect.duration) };
        let looping = effect.looping || effect.seamless;
        let plays_on = is_whole && cutoff.is_finite() && (phase != Phase::Loop || !(looping || period > 0.0));
        let active = tidy_time((cutoff - delay).clamp(0.0, if plays_on || is_part { limits::SECONDS } else { cycle }));
        let plain = Clock { cycle, active, phase, has_bar, ..Clock::default() };
        if let Some(Event { at, life }) = event {
            let until = at + life.unwrap_or(delay + effect.duration.max(cycle));
            let repeats = phase == Phase::Loop && period > 0.0;
            return Clock { start: tidy_time(at + delay), repeats, until, event: Some(at), ..plain };
        }
        let last = if plays_on && phase != Phase::Stop { cutoff.max(effect.duration) } else { effect.duration };
        let stop = playback.stop_time().unwrap_or(f32::INFINITY).min(if looping { f32::INFINITY } else { last });
        let repeats = phase == Phase::Loop && (looping || period > 0.0);
        let start = match phase {
            Phase::Stop => delay + if stop.is_finite() { stop } else { effect.duration },
            // A cycle of its own falls differently in each pass.
            Phase::Loop if period > 0.0 && playback.origin() > 0.0 => {
                delay + tidy_time(((1e-4 - playback.origin()).rem_euclid(cycle.into()) - 1e-4) as f32)
            }
            Phase::Loop | Phase::Start => delay,
        };
        let under_way = repeats && (playback.origin() > 0.0 || effect.prewarm || effect.seamless);
        Clock { start, repeats, under_way, until: if phase == Phase::Stop { f32::INFINITY } else { stop }, ..plain }
    }
}

/// When an emitter's first particle is born, on its own clock.
fn first_birth(emitter: &Emitter) -> f32 {
    let (emission, rate) = (&emitter.emission, greatest(&emitter.emission.rate));
    let bursts = emission.bursts.iter().map(|burst| burst.time);
    bursts.chain((rate > 0.0).then(|| 1.0 / rate)).min_by(f32::total_cmp).unwrap_or(0.0).min(limits::SECONDS)
}

/// As [`Clocks::local_time`], for one item.
pub fn local_time(effect: &WorkingCopy, id: u32, playback: &Playback) -> f32 {
    let clock = effect.outline().index(id).map(|index| Resolver::new(effect, playback).clock_of(index));
    clock.unwrap_or_default().local(playback.playhead())
}

/// The clock of every item of a document.
pub struct Clocks {
    outline: Arc<Outline>,
    /// For each of its rows.
    clocks: Vec<Clock>,
}

impl Clocks {
    pub fn of(effect: &WorkingCopy, playback: &Playback) -> Self {
        let (outline, mut resolver) = (effect.outline().clone(), Resolver::new(effect, playback));
        Self { clocks: (0..outline.rows.len()).map(|index| resolver.clock_of(index)).collect(), outline }
    }

    pub fn get(&self, id: u32) -> Clock {
        self.outline.index(id).map(|index| self.clocks[index]).unwrap_or_default()
    }

    /// In the order of the outline.
    pub fn iter(&self) -> impl Iterator<Item = &Clock> {
        self.clocks.iter()
    }

    /// The playhead on an item's clock, which its keys are timed by.
    pub fn local_time(&self, id: u32, playback: &Playback) -> f32 {
        self.get(id).local(playback.playhead())
    }
}
