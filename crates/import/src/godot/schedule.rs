//! When Godot's particles are born, by their node's own cycle and by the animation that starts and stops it.

use glam::Vec4;
use motefx_effect::model::{Burst, Phase};
use motefx_effect::{Interpolation, Track, Value, limits};

use super::animation::{Animated, Clock};
use super::layout::Layout;
use super::{Converter, Source, keys};
use crate::curves::joined_by;
use crate::draft::{Draft, Schedule};
use crate::error::Result;
use crate::span::Span;

/// The most separate runs of births that one emitter is given.
const MOST_RUNS: usize = 500;
/// The cycle of an endless emitter whose rate has keys, in seconds. In a much longer one they would be followed coarsely.
const KEYED_CYCLE: f32 = 60.0;

/// When a node is emitting, in its own seconds.
pub struct Windows {
    spans: Vec<Span>,
    /// Whether an animation gave them.
    pub animated: bool,
    one_shot: bool,
    /// The share of each cycle that births are squeezed out of.
    explosiveness: f32,
    /// The animation whose tracks can become keys of its emitter. An emitter has one clock for those and its births.
    clock: Option<Clock>,
}

impl Source<'_> {
    /// The emitter's cycle, if it repeats with an animation.
    fn animation_period(&self) -> Option<f32> {
        let Windows { animated, one_shot, clock, .. } = self.windows;
        let follows = animated || (self.keyed.get() && !one_shot);
        clock.filter(|clock| clock.loops && follows).map(|clock| clock.length * self.time_scale)
    }

    pub fn can_follow(&self, tracks: &[&Animated]) -> bool {
        !tracks.is_empty() && tracks.iter().all(|track| Some(track.clock) == self.windows.clock)
    }

    /// The real seconds at which to look at these tracks, for keys of the emitter. None if it cannot follow them.
    pub fn moments(&self, tracks: &[&Animated], edges: &[f32]) -> Option<Vec<f32>> {
        let clock = self.windows.clock.filter(|_| self.can_follow(tracks))?;
        tracks.iter().for_each(|track| track.used.set(true));
        self.keyed.set(true);
        let plays_on = clock.loops && self.animation_period().is_none();
        Some(keys::moments(tracks, edges, if plays_on { 2.0 * self.lifetime / self.time_scale } else { clock.length }))
    }

    /// A value of the emitter that follows these tracks.
    pub fn keyed_by(&self, tracks: &[&Animated], edges: &[f32], value: impl Fn(f32) -> Vec4) -> Option<Value> {
        let moments = self.moments(tracks, edges)?;
        Some(keys::through(&moments.into_iter().map(|t| (t * self.time_scale, value(t))).collect::<Vec<_>>()))
    }

    /// Gives an emitter that has no cycle of its own the clock that its keys need.
    pub fn keep_keys_in_time(&self, draft: &mut Draft) {
        if self.keyed.get() {
            draft.emitter.timing.period = self.animation_period().unwrap_or(limits::SECONDS * self.time_scale);
        }
    }

    /// The stretches in which births come one after another. A burst's has no length.
    fn runs(&self, spans: &[Span]) -> Vec<Span> {
        let length = self.lifetime * (1.0 - self.windows.explosiveness);
        let cycles = |span: Span| {
            let starts = (0..).map(move |cycle| span.low + cycle as f32 * self.lifetime);
            let starts = starts.take_while(move |&start| start == span.low || start < span.high - 1e-3 * self.lifetime);
            starts.take(MOST_RUNS).map(move |start| Span::new(start, (start + length).min(span.high)))
        };
        match self.windows.explosiveness {
            0.0 => spans.iter().copied().take(MOST_RUNS).collect(),
            _ => spans.iter().copied().flat_map(cycles).take(MOST_RUNS).collect(),
        }
    }
}

impl Converter<'_, '_> {
    pub(super) fn windows(&mut self, layout: &Layout<'_>, index: usize, life: f32, time_scale: f32) -> Result<Windows> {
        let node = &layout.scene.nodes[index].fields;
        let (one_shot, clock) = (node.flag("one_shot", false)?, layout.animations.clock(index));
        let explosiveness = Some(node.number("explosiveness", 0.0)?.max(0.0)).filter(|&it| it <= 0.999).unwrap_or(1.0);
        let tracks: Vec<_> = layout.animations.of(index, "emitting").filter(|it| Some(it.clock) == clock).collect();
        let keys = tracks.iter().flat_map(|it| it.track.keys.iter().filter(|key| key.t <= it.clock.length));
        let mut events: Vec<_> = keys.map(|key| (key.t.max(0.0) * time_scale, key.value[0])).collect();
        events.sort_by(|a, b| a.0.total_cmp(&b.0));
        let period = clock.filter(|clock| clock.loops).map(|clock| clock.length * time_scale);
        let starts_on = match (period, events.last()) {
            (Some(_), Some(last)) => last.1 > 0.0 && !one_shot,
            _ => node.flag("emitting", true)?,
        };
        if starts_on && events.first().is_some_and(|first| first.0 > 0.0) {
            events.insert(0, (0.0, 1.0));
        }
        let mut spans: Vec<Span> = Vec::new();
        for (time, value) in events {
            let running = spans.last_mut().filter(|last| last.high > time);
            match running {
                // Only a restart, which is 2, does anything to a node that is already emitting.
                Some(_) if value == 1.0 => continue,
                Some(last) => last.high = time,
                None => {}
            }
            if value > 0.0 && period.is_none_or(|period| time < period) {
                spans.push(Span::new(time, if one_shot { time + life } else { f32::INFINITY }));
            }
        }
        spans.iter_mut().for_each(|span| span.high = span.high.min(period.unwrap_or(f32::INFINITY)));
        tracks.iter().for_each(|track| track.used.set(true));
        let animated = !spans.is_empty() && (one_shot || period.is_none_or(|period| spans != [Span::new(0.0, period)]));
        if !animated {
            spans = vec![Span::new(0.0, if one_shot { life } else { f32::INFINITY })];
        }
        let is_endless = spans.iter().any(|span| span.high.is_infinite());
        let fits = period.is_some_and(|period| (period / life - (period / life).round().max(1.0)).abs() < 0.01);
        let clock = clock.filter(|_| explosiveness == 0.0 || !is_endless || fits);
        Ok(Windows { spans, animated, one_shot, explosiveness, clock })
    }

    pub(super) fn schedule(&mut self, source: &Source<'_>, draft: &mut Draft) -> Result<()> {
        let (node, life, windows) = (source.node, source.lifetime, &source.windows);
        let shortest = 1.0 - source.process.number("lifetime_randomness", 0.0)?.clamp(0.0, 1.0);
        draft.emitter.lifetime = Span::new(shortest, 1.0).times(life).into();
        draft.emitter.seed = node.number("seed", 0.0)? as u32;
        if node.number("randomness", 0.0)? > 0.0 && windows.explosiveness < 1.0 {
            self.job.report.nearly("births are evenly timed, without the node's randomness");
        }
        let ratios: Vec<_> = source.layout.animations.of(source.index, "amount_ratio").collect();
        let is_keyed = source.moments(&ratios, &[]).is_some() || source.keyed.get();
        let ratio = node.number("amount_ratio", 1.0)?.clamp(0.0, 1.0);
        let amount = node.number("amount", 8.0)?.max(0.0) * if source.can_follow(&ratios) { 1.0 } else { ratio };
        let period = source.animation_period();
        let ended = |span: &Span| Span::new(span.low, period.filter(|_| !windows.animated).unwrap_or(span.high));
        let mut spans: Vec<_> = windows.spans.iter().map(ended).collect();
        if spans.len() > 1 && windows.explosiveness > 0.0 && spans[spans.len() - 1].high.is_infinite() {
            self.job.report.left_out("what it emits before the animation starts it for the last time");
            spans.drain(..spans.len() - 1);
        }
        let runs = source.runs(&spans);
        let length = life * (1.0 - windows.explosiveness);
        let (delay, is_endless) = (spans[0].low, spans[0].high.is_infinite());
        if is_keyed || spans.len() > 1 || (runs.len() > 1 && !is_endless) {
            if runs.len() == MOST_RUNS {
                self.job.report.left_out(format!("what it emits after its first {MOST_RUNS} cycles"));
            }
            follow_animation(source, &runs, amount, &ratios, draft);
            if draft.schedule == Schedule::Steady && draft.emitter.emission.rate.is_keyed() {
                self.job.report.nearly("the animation of its emission plays again after a minute or more");
            }
        } else {
            if length == 0.0 {
                draft.burst(amount);
            } else {
                draft.emitter.emission.rate = Value::constant(amount / length);
            }
            let length = if length == 0.0 { life } else { runs[0].high - runs[0].low };
            draft.emitter.timing.delay = delay;
            draft.schedule = match period {
                Some(period) => Schedule::Repeating { delay, length, period },
                None if !is_endless => Schedule::Once { delay, length },
                None if windows.explosiveness > 0.0 => Schedule::Repeating { delay, length, period: life },
                None => Schedule::Steady,
            };
        }
        // Otherwise it would take the period of an animated group above it.
        if let (Schedule::Once { length, .. }, true) = (draft.schedule, source.moves || is_keyed) {
            (draft.emitter.timing.phase, draft.emitter.timing.period) = (Phase::Start, length);
        }
        self.preprocess(source, draft)
    }

    fn preprocess(&mut self, source: &Source<'_>, draft: &mut Draft) -> Result<()> {
        let (seconds, life) = (source.node.number("preprocess", 0.0)?, source.lifetime);
        draft.prewarm = seconds >= life / 2.0 && draft.schedule.is_endless() && !source.windows.animated;
        if draft.prewarm && seconds < life {
            self.job.report.approximated("preprocess starts it completely full");
        } else if !draft.prewarm && seconds > 0.0 {
            self.job.report.left_out(format!("the {seconds} s of preprocess, so it plays from its start"));
        }
        if let (Schedule::Repeating { delay, .. }, true, false) =
            (&mut draft.schedule, draft.prewarm, source.keyed.get())
        {
            *delay = (-seconds).rem_euclid(life);
        }
        Ok(())
    }
}

/// Times every birth by the animation's clock.
fn follow_animation(source: &Source<'_>, runs: &[Span], amount: f32, ratios: &[&Animated], draft: &mut Draft) {
    let ratio = |time: f32| match ratios {
        [ratio, ..] if source.can_follow(ratios) => ratio.at(time / source.time_scale).x.clamp(0.0, 1.0),
        _ => 1.0,
    };
    let is_burst = source.windows.explosiveness == 1.0;
    let rate = amount / (source.lifetime * (1.0 - source.windows.explosiveness));
    let (emission, mut steps) = (&mut draft.emitter.emission, vec![(0.0, 0.0)]);
    for run in runs {
        // A stream's first particle comes at once, so its rate gives one fewer.
        let count = (if is_burst { amount } else { amount.min(1.0) } * ratio(run.low)).round() as u32;
        let others = if is_burst { 0.0 } else { (((run.high - run.low) * rate - 1e-3).ceil() - 1.0).max(0.0) };
        // Repeats are exact, where a keyed rate is only as fine as the ticks.
        let is_listed = !source.can_follow(ratios) && (others + 1.0) * runs.len() as f32 <= limits::BURSTS as f32;
        let mut first = make!(Burst { time: run.low, count });
        if is_listed && others > 0.0 {
            (first.repeats, first.interval) = (others as u32, 1.0 / rate);
        }
        emission.bursts.extend((count > 0).then_some(first));
        if !is_listed && others > 0.0 {
            steps.pop_if(|last| last.0 >= run.low);
            steps.push((run.low, rate));
            steps.extend(others.is_finite().then(|| (run.low + (others + 1e-3) / rate, 0.0)));
        }
    }
    let edges: Vec<_> = steps.iter().map(|step| step.0 / source.time_scale).collect();
    let stepped = joined_by(Track::linear(steps), Interpolation::Step);
    let thinned =
        |real: f32| Vec4::X * stepped.sample(real * source.time_scale + 1e-5)[0] * ratio(real * source.time_scale);
    emission.rate = source.keyed_by(ratios, &edges, thinned).unwrap_or_else(|| match stepped.keys[..] {
        [only] => Value::constant(only.value[0]),
        _ => Value::keyed(stepped.clone()),
    });
    let end = runs.last().map_or(0.0, |last| last.high);
    draft.first_birth_is_set = true;
    draft.schedule = match source.animation_period() {
        Some(period) => Schedule::Repeating { delay: 0.0, length: period, period },
        // Keys act for as long as particles live.
        None if end.is_finite() && source.keyed.get() => Schedule::Once { delay: 0.0, length: end + source.lifetime },
        None if end.is_finite() => Schedule::Once { delay: 0.0, length: end + 0.01 * source.time_scale },
        None => {
            let last = edges.last().copied().unwrap_or(0.0);
            let seconds = if emission.rate.is_keyed() { KEYED_CYCLE.max(2.0 * last) } else { limits::SECONDS };
            draft.emitter.timing.period = seconds * source.time_scale;
            Schedule::Steady
        }
    };
}
