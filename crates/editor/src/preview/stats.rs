//! What the effect costs as it plays.

use motefx_effect::Effect;
use motefx_sim::EmitterStats;

/// The figures that the panels show.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    /// In the order of the effect.
    pub emitters: Vec<EmitterCost>,
    /// Whether the GPU is simulating.
    pub on_gpu: bool,
    /// After an edit it is the old one until the new is ready.
    pub counts: LiveCounts,
}

impl Stats {
    /// The particles alive in all.
    pub fn live(&self) -> usize {
        self.emitters.iter().map(|cost| cost.live).sum()
    }
}

/// The live count at even steps from the timeline's start to `seconds`.
#[derive(Clone, Debug, Default)]
pub struct LiveCounts {
    /// The count at each step.
    pub live: Vec<usize>,
    pub(crate) seconds: f32,
}

/// What one emitter costs at the moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EmitterCost {
    pub(crate) id: u32,
    /// The particles alive.
    pub live: usize,
    pub(crate) capacity: usize,
    pub(crate) dropped: u64,
    /// The simulation time of a frame of playback, smoothed.
    pub milliseconds: f32,
    /// In the last picture.
    pub draw_calls: usize,
}

impl EmitterCost {
    /// After a frame of playback, `spent_before` is what `stats.nanoseconds` was before it.
    pub(super) fn record(&mut self, stats: &EmitterStats, spent_before: Option<u64>) {
        (self.live, self.capacity, self.dropped) = (stats.live, stats.capacity, stats.dropped);
        if let Some(before) = spent_before {
            self.milliseconds += 0.1 * (stats.nanoseconds.saturating_sub(before) as f32 / 1e6 - self.milliseconds);
        }
    }
}

/// A cost for each of the effect's emitters. Those in `old` keep their figures, so that an edit makes none flicker.
pub(super) fn carried_over(old: &[EmitterCost], effect: &Effect) -> Vec<EmitterCost> {
    let of = |id| old.iter().find(|cost| cost.id == id).copied().unwrap_or(EmitterCost { id, ..Default::default() });
    effect.emitters.iter().map(|emitter| of(emitter.id)).collect()
}
