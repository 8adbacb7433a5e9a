//! When a node's particles are born, on the clock of each parent.

use motefx_effect::limits;
use motefx_effect::model::{Burst, Emission, Emitter};

use super::FRAME_RATE;
use super::read::Field;
use crate::span::Span;

/// The shortest interval that the editor allows, in frames.
const SHORTEST: f32 = 1e-5;
/// The most births in a frame from a node that never stops. Effekseer is held back by the game's limit on particles.
const MOST_IN_FRAME: f32 = 100.0;
/// More births than this, at more than one in a frame, are written as a rate.
const MOST_AS_BURSTS: f32 = 32.0;
/// The births in each cycle of an endless emitter whose intervals are random.
const BIRTHS_IN_CYCLE: u32 = 16;

/// What a node waits for.
#[derive(Clone, Copy, PartialEq)]
pub enum Trigger {
    None,
    Game(usize),
    ParentRemoved,
    ParentCollided,
}

impl Trigger {
    pub fn read(field: Field<'_>) -> Self {
        match field.choice(0, 1024) {
            2 => Self::ParentRemoved,
            3 => Self::ParentCollided,
            code if code % 256 == 1 => Self::Game(code / 256),
            _ => Self::None,
        }
    }
}

/// Times are in frames.
#[derive(Clone, Copy)]
pub struct Births {
    /// It may be infinite.
    pub total: f32,
    pub offset: Span,
    pub interval: Span,
    pub start: Trigger,
    pub stop: Trigger,
    pub remove: Trigger,
    /// Whether each birth reads its parent's place at the very time that it was due.
    pub is_smooth: bool,
}

/// Rounded down, so that a birth on a frame is never just too late for it.
fn seconds(frames: f32, decimals: i32) -> f32 {
    let scale = 10_f64.powi(decimals);
    ((f64::from(frames) / f64::from(FRAME_RATE) * scale + 1e-3).floor() / scale) as f32
}

fn is_whole(span: Span) -> bool {
    !span.varies() && span.low.fract() == 0.0
}

impl Births {
    pub fn read(node: Field<'_>) -> Self {
        let common = node.at("CommonValues");
        let (generation, triggers) = (common.at("Generation"), common.at("TriggerParam"));
        let setting = |name: &str| generation.at(name).or(common.at(name));
        let trigger = |name: &str| Trigger::read(generation.at(name).or(triggers.at(name)));
        let (most, interval) = (common.at("MaxGeneration"), setting("GenerationTime").random(1.0).span);
        let total = most.number(1.0).floor().max(0.0);
        let mut births = Self {
            total: if most.at("Infinite").flag(false) { f32::INFINITY } else { total },
            offset: setting("GenerationTimeOffset").random(0.0).span,
            interval: Span::new(interval.low.max(SHORTEST), interval.high.max(SHORTEST)),
            start: trigger("ToStartGeneration"),
            stop: trigger("ToStopGeneration"),
            remove: Trigger::read(common.at("Removal/TriggerToRemove").or(triggers.at("ToRemove"))),
            is_smooth: node.document.version >= 1.7 && common.at("LocationEffectType").choice(2, 6) == 1,
        };
        if births.total.is_infinite() && births.interval.middle() < 1.0 / MOST_IN_FRAME {
            births.interval = Span::exactly(1.0 / MOST_IN_FRAME);
            common.approximate("its endless births are held to 100 in a frame");
        }
        let (each_time, count) = (Trigger::read(generation.at("Trigger")), generation.at("TriggerCount").number(1.0));
        if generation.at("Timing").choice(0, 2) == 1 {
            let total = if each_time == Trigger::None { 0.0 } else { count.round().clamp(0.0, births.total) };
            births = Self { total, offset: Span::ZERO, interval: Span::ZERO, start: each_time, ..births };
        }
        births
    }

    /// Leaves out those that are due after `frames`.
    pub fn until(self, frames: f32) -> Self {
        let due = ((frames - self.offset.low) / self.interval.middle().max(SHORTEST)).floor() + 1.0;
        Self { total: self.total.min(due.max(0.0)), ..self }
    }

    /// The same for a child, whose parent's death stops it. A steady rate needs no total.
    pub fn under(self, frames: f32) -> Self {
        if self.total.is_infinite() && !self.interval.varies() { self } else { self.until(frames + self.interval.high) }
    }

    /// The frame by which all have been born.
    pub fn last(&self) -> f32 {
        (self.offset.high + (self.total - 1.0).max(0.0) * self.interval.high).max(0.0).ceil()
    }

    fn take_one_frame(&self) -> bool {
        (self.total - 1.0) * self.interval.middle() <= 1.0
    }

    /// The births in each frame, if that is always the same number and is more than one.
    fn in_each_frame(&self) -> Option<f32> {
        let count = (1.0 / self.interval.low).round();
        let is_even = !self.interval.varies() && count > 1.0 && (count * self.interval.low - 1.0).abs() < 1e-4;
        let fits = self.total / count < (limits::BURSTS - 3) as f32;
        (is_even && fits && is_whole(self.offset) && !self.is_smooth).then_some(count)
    }

    pub fn are_on_frames(&self) -> bool {
        let is_even = self.in_each_frame().is_some() || (is_whole(self.offset) && is_whole(self.interval));
        !self.offset.varies() && (self.take_one_frame() || is_even)
    }

    /// `delay` is in frames. A child's clock runs once for each parent, and any other emitter's may have to loop.
    pub fn apply(&self, delay: f32, is_child: bool, emitter: &mut Emitter) {
        let burst = |frame: f32, count: f32| make!(Burst { time: seconds(frame, 4), count: count as u32 });
        let (mean, timing) = (self.interval.middle().max(SHORTEST), &mut emitter.timing);
        let repeating = |first: Burst, count: f32| {
            let mut burst = first;
            (burst.repeats, burst.interval) = (count as u32 - 1, seconds(self.interval.low, 6));
            burst.random_interval = seconds(2.0 * self.interval.reach(), 6);
            burst
        };
        // All that are due by the first frame are born on it.
        let first = self.offset.low.max(0.0).ceil();
        let at_first = if self.interval == Span::ZERO { self.total } else { (first - self.offset.low) / mean + 1.0 };
        let (at_first, mut emission) = (at_first.floor().min(self.total), Emission::default());
        let (rest, next) = (self.total - at_first, self.offset.low + at_first * mean - first);
        timing.delay = seconds(delay + first, 4);
        timing.random_delay = seconds((self.offset.high - first).max(0.0), 4);
        emission.bursts.push(burst(0.0, at_first));
        if rest < 1.0 {
            emission.bursts.retain(|burst| burst.count > 0);
        } else if next + (rest - 1.0) * mean <= 1.0 {
            emission.bursts.push(burst(1.0, rest));
        } else if let Some(count) = self.in_each_frame() {
            let (frames, mut each) = ((rest / count).floor(), burst(1.0, count));
            (each.repeats, each.interval) = ((frames as u32).saturating_sub(1), seconds(1.0, 6));
            emission.bursts.push(each);
            emission.bursts.extend(Some(burst(frames + 1.0, rest % count)).filter(|last| last.count > 0));
        } else if rest.is_infinite() && mean >= 1.0 && !is_child && at_first == 1.0 {
            let count = if self.interval.varies() { BIRTHS_IN_CYCLE } else { 1 };
            timing.period = seconds(mean * count as f32, 6);
            if count > 1 {
                emission.bursts = vec![repeating(burst(0.0, 1.0), count as f32)];
            }
        } else if rest >= limits::BURSTS as f32 || (rest > MOST_AS_BURSTS && self.interval.high < 1.0) {
            emission.rate = Span::exactly(FRAME_RATE / mean).into();
            if rest.is_finite() {
                timing.length = seconds((rest + 0.5) * mean, 6);
            }
        } else if at_first == 1.0 && first == self.offset.low {
            emission.bursts = vec![repeating(burst(0.0, 1.0), self.total)];
        } else {
            emission.bursts.push(repeating(burst(next, 1.0), rest));
        }
        emitter.emission = emission;
    }
}
