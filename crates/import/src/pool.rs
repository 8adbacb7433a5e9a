//! Turns a source's limits on its pool into a rate. A full pool there refuses births, where a cap here would end the
//! oldest particles early.

use motefx_effect::{Interpolation, Track, Value};

use crate::curves::{joined_by, mean};
use crate::draft::Draft;
use crate::report::Report;
use crate::span::Span;

/// The frame that the sources' runtimes are taken to step by, in seconds.
pub const FRAME: f32 = 1.0 / 60.0;

/// The emission that a source asks for, over a cycle that runs from 0 to 1.
pub struct Demand<'a> {
    /// Births a second. It may be infinite.
    pub rate: &'a dyn Fn(f32) -> f32,
    pub lifetime: &'a dyn Fn(f32) -> Span,
    /// The least and the most that are alive while it emits.
    pub pool: Span,
}

impl Demand<'_> {
    /// Where an endless emitter would leave its limits, sets the rate that holds it at them. Returns whether it did.
    pub fn limit_endless(&self, draft: &mut Draft, report: &mut Report) -> bool {
        let wanted = mean(|t| (self.rate)(t) * (self.lifetime)(t).middle());
        let live = wanted.min(self.pool.high).max(self.pool.low);
        let lifetime = mean(|t| (self.lifetime)(t).middle());
        if (wanted - live).abs() <= 1e-3 * live || lifetime <= 0.0 {
            return false;
        }
        draft.emitter.emission.rate = Value::constant(live / lifetime);
        if (wanted - live).abs() > 0.05 * live {
            report.nearly(format!("the pool holds it at {live} particles, so it emits at the rate that does so"));
        }
        true
    }

    /// Where `length` seconds of emission would leave the limits, sets the births that the source's runtime makes
    /// instead, on average. Returns whether it did.
    pub fn limit_cycle(&self, length: f32, draft: &mut Draft, report: &mut Report) -> bool {
        let steps = (length / FRAME).round().clamp(1.0, 240.0) as usize;
        let step = length / steps as f32;
        let (mut births, mut limited): (Vec<(f32, Span)>, _) = (Vec::new(), false);
        for index in 0..steps {
            let t = (index as f32 + 0.5) / steps as f32;
            let ages = (1..=index).rev().map(|steps_ago| steps_ago as f32 * step);
            let live: f32 = births.iter().zip(ages).map(|((count, life), age)| count * life.share_above(age)).sum();
            let lifetime = (self.lifetime)(t);
            // In a step that is longer than a life, each place in the pool is used several times.
            let turnover = (step / lifetime.middle().max(FRAME)).max(1.0);
            let wanted = (self.rate)(t) * step;
            let room = |limit: f32| (limit - live).max(0.0) * turnover;
            let count = wanted.min(room(self.pool.high)).max(room(self.pool.low));
            limited |= (count - wanted).abs() > 0.01 * count.max(1.0);
            births.push((count, lifetime));
        }
        if limited {
            let mut counts: Vec<f32> = births.into_iter().map(|(count, _)| count).collect();
            let at_once = (counts[0] - counts.get(1).unwrap_or(&0.0)).max(0.0).round();
            counts[0] = (counts[0] - at_once).max(0.0);
            draft.burst(at_once);
            draft.emitter.emission.rate = stepped_rate(&counts, step);
            report.nearly("births that depend on room in the pool follow their average course");
        }
        limited
    }
}

/// A rate with one key for each run of steps that have about as many births.
fn stepped_rate(counts: &[f32], step: f32) -> Value {
    let tolerance = 0.02 * counts.iter().copied().fold(0.0, f32::max);
    let (mut keys, mut from) = (Vec::new(), 0);
    while let Some(&first) = counts.get(from) {
        let alike = counts[from + 1..].iter().take_while(|&&count| (count - first).abs() <= 0.2 * first + tolerance);
        let run = &counts[from..from + 1 + alike.count()];
        keys.push((from as f32 * step, run.iter().sum::<f32>() / (run.len() as f32 * step)));
        from += run.len();
    }
    match keys[..] {
        [(_, rate)] => Value::constant(rate),
        _ => Value::keyed(joined_by(Track::linear(keys), Interpolation::Step)),
    }
}
