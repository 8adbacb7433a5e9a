//! Where one thread keeps records until they are sorted, or made into strips.

use motefx_effect::model::Sort;

use super::buffer::Buffer;
use super::pack::{Out, Tag, pack_instance};
use super::sort::Sorter;
use super::{Detail, Particle, StripPoint, View, strips};
use crate::Instance;
use crate::compile::{Form, LayerPlan};
use crate::cpu::PoolView;
use crate::lanes::prefetch_start;

#[derive(Debug, Default)]
pub struct Scratch {
    records: Buffer<Particle>,
    details: Buffer<Detail>,
    tags: Buffer<Tag>,
    sorter: Sorter,
}

impl Scratch {
    /// Returns false if there is no memory for so many.
    pub fn reset(&mut self, records: usize, details: usize) -> bool {
        self.records.reset(records)
            && self.details.reset(details)
            && self.tags.reset(records)
            && self.sorter.reset(records)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self) + self.records.bytes() + self.details.bytes() + self.tags.bytes() + self.sorter.bytes()
    }

    /// All its room, for records that each have `stride` details.
    pub fn out(&mut self, stride: usize) -> Out<'_> {
        let details = if stride > 0 { &mut self.details.records[..] } else { &mut [] };
        Out { particles: &mut self.records.records, details, stride, tags: &mut self.tags.records }
    }

    /// Copies as many records as `records` holds there, in this order, and the `stride` details of each likewise.
    pub fn write_sorted(
        &mut self,
        (sort, stride): (Sort, usize),
        view: &View,
        records: &mut [Particle],
        details: &mut [Detail],
    ) {
        let unsorted = &self.records.records[..records.len()];
        let order = self.sorter.order(sort, unsorted, &self.tags.records[..records.len()], view, None);
        gather(order, unsorted, records);
        let order = order.iter().map(|&entry| entry as u32 as usize);
        let all = &self.details.records[..];
        if stride == 1 {
            details.iter_mut().zip(order).for_each(|(detail, index)| *detail = all[index]);
        } else if stride > 1 {
            let runs = details.chunks_exact_mut(stride).zip(order);
            runs.for_each(|(run, index)| run.copy_from_slice(&all[index * stride..][..stride]));
        }
    }

    /// Writes the strips of an instance's layer, given the view of its first shard. Returns how many points they have.
    pub fn write_strips(
        &mut self,
        (view, unbroken_ribbons): (&View, bool),
        (instance, pool_view): (&Instance, &PoolView<'_>),
        layer: &LayerPlan,
        points: &mut [StripPoint],
        details: &mut [Detail],
    ) -> usize {
        let (plan, stride) = (pool_view.plan, layer.particle_details());
        let count = pack_instance(instance, pool_view, layer, self.out(stride));
        let (records, tags) = (&self.records.records[..count], &self.tags.records[..count]);
        let column = plan.parent_strand().filter(|_| matches!(layer.form, Form::Ribbon(_)));
        let of_parent = column.map(|column| move |tag: &Tag| tag.read(instance, plan, column));
        let order = self.sorter.order(layer.sort, records, tags, view, of_parent.as_ref().map(|read| read as _));
        let (order, all) = (order.iter().map(|&entry| entry as u32 as usize), &self.details.records[..]);
        let heads = order.map(|index| (&records[index], &tags[index], &all[index * stride..][..stride]));
        let strand = plan.columns.strand.filter(|_| !unbroken_ribbons || plan.is_child);
        strips::build(instance, pool_view, layer, strand, heads, points, details)
    }
}

/// Copies records in the sorter's order. They come from all over, so each is asked for well ahead.
fn gather(order: &[u64], from: &[Particle], to: &mut [Particle]) {
    const AHEAD: usize = 32;
    for (place, (record, &entry)) in to.iter_mut().zip(order).enumerate() {
        if let Some(soon) = order.get(place + AHEAD).and_then(|&entry| from.get(entry as u32 as usize)) {
            prefetch_start(soon, 1);
        }
        *record = from[entry as u32 as usize];
    }
}
