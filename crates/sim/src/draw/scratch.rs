//! Where one thread keeps records until they are sorted, or made into strips.

use motefx_effect::model::Sort;

use super::buffer::Buffer;
use super::gather::GatherRoom;
use super::pack::{Out, Packing, Tag, pack, pack_instance};
use super::ribbon::ribbon;
use super::sort::{Sorter, Unsorted};
use super::strips::Heads;
use super::trail_groups::TrailGroups;
use super::{Detail, Particle, StripPoint, View, strips};
use crate::Instance;
use crate::compile::{Form, LayerPlan};
use crate::cpu::PoolView;
use crate::lanes::{LANES, PREFETCHES, Simd, Width, prefetch_start};

/// All the memory that one thread works in.
#[derive(Debug, Default)]
pub struct Worker {
    pub scratch: Scratch,
    pub gathering: GatherRoom,
}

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

    /// Its room for records that will be sorted into `sorted`.
    pub fn out_for<'a>(&'a mut self, stride: usize, sorted: &'a mut [Particle]) -> Out<'a> {
        let out = self.out(stride);
        Out { tags: tag_room(out.tags, sorted), ..out }
    }

    /// Copies `count` records into `records` in this order, and the `stride` details of each likewise. They are its own,
    /// unless others have been `packed` already.
    pub fn write_sorted(
        &mut self,
        (sort, stride, count): (Sort, usize, usize),
        (view, width): (&View, Width),
        packed: Option<(&[Particle], &[Detail], &[Tag])>,
        records: &mut [Particle],
        details: &mut [Detail],
    ) {
        let (tags, lent) = tag_room(&mut self.tags.records, records).split_at_mut(count.next_multiple_of(LANES));
        let (from, all, tags) = packed.unwrap_or((&self.records.records, &self.details.records, tags));
        let unsorted = Unsorted { records: from, tags, count, width };
        let (order, _) = self.sorter.order(sort, unsorted, view, None, bytemuck::cast_slice_mut(lent));
        let records = &mut records[..count];
        with_simd!(width, simd => copy_in_order(simd, order, from, records));
        let order = order.iter().map(|&index| index as usize);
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
        let (width, is_whole) = (instance.shards[0].pools.width, instance.shards.len() == 1);
        let in_groups = TrailGroups::new(pool_view, layer, width).filter(|_| is_whole && cfg!(not(web_package)));
        let count = match in_groups {
            Some(_) => with_simd!(width, simd => pack(simd, pool_view, layer, Packing::Slots, &mut self.out(0))),
            None => pack_instance(instance, pool_view, layer, self.out(stride)),
        };
        let (records, tags) = (&self.records.records[..], &self.tags.records[..]);
        let column = plan.parent_strand().filter(|_| matches!(layer.form, Form::Ribbon(_)));
        let of_parent = column.map(|column| move |tag: &Tag| tag.read(instance, pool_view, column));
        let unsorted = Unsorted { records, tags, count, width };
        let (order, spare) =
            self.sorter.order(layer.sort, unsorted, view, of_parent.as_ref().map(|read| read as _), &mut []);
        if let Some(trails) = in_groups {
            let count = with_simd!(width, simd => trails.write(simd, records, (order, spare), points));
            strips::tile(pool_view, layer, &mut points[..count]);
            return count;
        }
        let heads = Heads { order, records, tags, details: &self.details.records, stride };
        if !matches!(layer.form, Form::Ribbon(_)) {
            return strips::build(instance, pool_view, layer, &heads, points, details);
        }
        let column = plan.columns.strand.filter(|_| !unbroken_ribbons || plan.is_child);
        let strand = |tag: &Tag| column.map_or(0, |column| tag.read(instance, pool_view, column));
        let count = ribbon(layer, &heads, strand, points, details);
        strips::finish((pool_view, layer), Some(width), &mut points[..count], details);
        count
    }
}

/// Where the tags of records go that will be sorted into `sorted`. Nothing needs them once the order is known, so that
/// itself holds them if it has room for whole groups. A large sort then needs less of the cache.
fn tag_room<'a>(own: &'a mut [Tag], sorted: &'a mut [Particle]) -> &'a mut [Tag] {
    if cfg!(not(web_package)) && sorted.len() >= LANES { bytemuck::cast_slice_mut(sorted) } else { own }
}

/// Copies records in the sorter's order. They come from all over, so each is asked for well ahead.
fn copy_in_order<S: Simd>(simd: S, order: &[u32], from: &[Particle], to: &mut [Particle]) {
    const AHEAD: usize = 32;
    /// No more than this are still in the nearest caches.
    const MOST_CACHED: usize = 4096;
    let asked = if PREFETCHES && order.len() > MOST_CACHED { (order.len() - AHEAD) / 2 * 2 } else { 0 };
    let (early, late) = to.split_at_mut(asked);
    kernel!(simd, {
        let soon = order[asked.min(AHEAD)..].as_chunks::<2>().0;
        for ((pair, own), soon) in early.as_chunks_mut::<2>().0.iter_mut().zip(order.as_chunks::<2>().0).zip(soon) {
            soon.iter().for_each(|&index| prefetch_start(&from[index as usize], 1));
            pair[0] = from[own[0] as usize];
            pair[1] = from[own[1] as usize];
        }
        late.iter_mut().zip(&order[asked..]).for_each(|(record, &index)| *record = from[index as usize]);
    });
}
