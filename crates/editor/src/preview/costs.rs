//! What each emitter costs the preview.

use motefx_effect::Effect;
use motefx_sim::EmitterStats;

use super::Preview;

/// What one emitter costs at the moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EmitterCost {
    pub id: u32,
    pub live: usize,
    pub capacity: usize,
    pub dropped: u64,
    /// The simulation time of a frame of playback, smoothed.
    pub milliseconds: f32,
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

impl Preview {
    pub fn live(&self) -> usize {
        self.costs.iter().map(|cost| cost.live).sum()
    }

    pub fn costs(&self) -> &[EmitterCost] {
        &self.costs
    }

    /// Records the draw calls that each batch of the last [`Self::draw_data`] took.
    pub fn count_draw_calls(&mut self, of_batch: impl Fn(usize) -> usize) {
        if !self.catching_up && self.player.is_some() {
            self.costs.iter_mut().for_each(|cost| cost.draw_calls = 0);
            for (index, layer) in self.data.layers().enumerate() {
                self.costs[layer.emitter].draw_calls += of_batch(index);
            }
        }
    }
}
