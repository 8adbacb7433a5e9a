//! Where each thing is among an instance's counts.

use std::ops::Range;

use motefx_effect::model::Sort;

use super::CARRIER_WORDS;
use super::buckets::bucket_counts;
use super::layout::{CarriedLight, Layout};
use crate::compile::Plan;

/// The counts that cap_counts.wgsl keeps for a child with a cap.
const CAP_COUNTS: u32 = 5 + 256;

impl Layout {
    /// Each ring and each layer has two counts. The first of all is for inspection.
    pub(super) fn ring_counter(emitter: usize) -> u32 {
        1 + 2 * emitter as u32
    }

    /// Those of the children with caps come between the rings' and the layers'.
    pub(super) fn cap_counter(&self, emitter: usize) -> u32 {
        let earlier = self.program.plans[..emitter].iter().filter(|plan| plan.is_capped_child()).count();
        Self::ring_counter(self.rings.len()) + CAP_COUNTS * earlier as u32
    }

    pub(super) fn layer_counter(&self, layer: usize) -> u32 {
        self.first_layer_counter + 2 * layer as u32
    }

    /// After the layers' counts there is one for each light that particles carry, and then the lists of those.
    pub(super) fn place_carriers(&self) -> Vec<CarriedLight> {
        let lights = self.program.plans.iter().flat_map(|plan| (0..plan.lights.len()).map(move |light| (plan, light)));
        let lights = lights.filter(|(plan, light)| !plan.lights[*light].follows_emitter);
        let first = self.layer_counter(self.program.layers().len());
        let mut next_word = first + lights.clone().count() as u32;
        let place = |(counter, (plan, light)): (u32, (&Plan, usize))| {
            // Children are chosen at random, so this leaves room for far more than are expected.
            let (ring, first_word) = (self.rings[plan.index].capacity, next_word);
            let room = ring.min(ring / plan.lights[light].stride * 2 + 64);
            next_word += room * CARRIER_WORDS as u32;
            CarriedLight { emitter: plan.index, light, counter, first_word, room }
        };
        (first..).zip(lights).map(place).collect()
    }

    pub(super) fn carrier_counts(&self) -> Range<u32> {
        let first = self.layer_counter(self.program.layers().len());
        first..self.carried.last().map_or(first, |last| last.first_word + last.room * CARRIER_WORDS as u32)
    }

    /// The light must be one that particles carry.
    pub(super) fn carried_light(&self, emitter: usize, light: usize) -> CarriedLight {
        self.carried[self.carried.partition_point(|own| (own.emitter, own.light) < (emitter, light))]
    }

    /// After those there is a count of each emitter's live particles.
    pub(super) fn live_counters(&self) -> Range<u32> {
        let first = self.carrier_counts().end;
        first..first + self.rings.len() as u32
    }

    /// Last come the counts of the buckets that large layers are sorted in.
    pub(super) fn bucket_counter(&self, layer: usize) -> u32 {
        self.live_counters().end + (0..layer).map(|earlier| self.bucket_counts(earlier)).sum::<u32>()
    }

    pub(super) fn bucket_counts(&self, layer: usize) -> u32 {
        if self.program.layer_plans[layer].sort == Sort::None { 0 } else { bucket_counts(self.layer_ring(layer)) }
    }
}
