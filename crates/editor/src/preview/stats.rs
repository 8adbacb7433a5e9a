//! What the effect costs as it plays.

use std::sync::Arc;

use motefx_sim::{EmitterStats, Program};

/// The figures that the panels show.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    /// In the order of the effect, with those of its parts.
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
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EmitterCost {
    /// As [`lineage`] gives it.
    pub(crate) lineage: Arc<[u32]>,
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
    /// The id of the emitter, or of the document's part that it is in.
    pub(crate) fn item(&self) -> u32 {
        self.lineage.first().copied().unwrap_or_default()
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.live += other.live;
        self.capacity += other.capacity;
        self.dropped += other.dropped;
        self.milliseconds += other.milliseconds;
        self.draw_calls += other.draw_calls;
    }

    /// After a frame of playback, `spent_before` is what `stats.nanoseconds` was before it.
    pub(super) fn record(&mut self, stats: &EmitterStats, spent_before: Option<u64>) {
        (self.live, self.capacity, self.dropped) = (stats.live, stats.capacity, stats.dropped);
        if let Some(before) = spent_before {
            self.milliseconds += 0.1 * (stats.nanoseconds.saturating_sub(before) as f32 / 1e6 - self.milliseconds);
        }
    }
}

/// The ids of the document's item that an emitter of the program belongs to, and then of each group above that.
pub(super) fn lineage(program: &Program, emitter: usize) -> Vec<u32> {
    let flat = &program.emitters()[emitter];
    let groups = flat.above.iter().take_while(|level| level.seed.is_none()).count();
    let mut ids: Vec<u32> = flat.ids().take(groups + 1).collect();
    ids.reverse();
    ids
}

/// A cost for each of the program's emitters. Those in `old` keep their figures, so that an edit makes none flicker.
pub(super) fn carried_over(mut old: Vec<EmitterCost>, program: &Program) -> Vec<EmitterCost> {
    let costs = (0..program.emitters().len()).map(|emitter| {
        let lineage: Arc<[u32]> = lineage(program, emitter).into();
        let kept = old.iter().position(|cost| cost.item() == lineage[0]).map(|index| old.remove(index));
        EmitterCost { lineage, ..kept.unwrap_or_default() }
    });
    costs.collect()
}
