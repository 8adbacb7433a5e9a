//! Putting records in an order that owes nothing to their slots.

use glam::Vec3;
use motefx_effect::model::Sort;

use super::buffer::Buffer;
use super::by_rank::order_by_rank;
use super::cells::{Cells, SIGN, compare_all};
use super::pack::Tag;
use super::ties::{Counts, DIGIT_BITS, Level, sort_exactly};
use super::{Particle, View};
use crate::lanes::*;

/// Up to this many, comparing each with all the others costs less than clearing the counts.
const MOST_COMPARED: usize = 64;
/// An index must leave room for a part of the cell.
const MOST_SPREAD: usize = 1 << 30;

#[derive(Debug, Default)]
pub struct Sorter {
    /// Four lists, each with a word for every record.
    words: Buffer<u32>,
    counts: Buffer<Counts>,
}

/// The first `count` of some records and their tags, which both go on to the end of a group.
#[derive(Clone, Copy)]
pub struct Unsorted<'a> {
    pub records: &'a [Particle],
    pub tags: &'a [Tag],
    pub count: usize,
    pub width: Width,
}

impl Sorter {
    /// The length of each list. Ties are looked for one place past the last group.
    fn room(count: usize) -> usize {
        (count.div_ceil(LANES) + 1) * LANES
    }

    pub fn reset(&mut self, count: usize) -> bool {
        count == 0 || (self.words.reset(Self::room(count).saturating_mul(4)) && self.counts.reset(2))
    }

    pub fn bytes(&self) -> usize {
        self.words.bytes() + self.counts.bytes()
    }

    /// The indices of the records, from the first to draw to the last, and a spare word for each to the end of the last
    /// group. Those of one `strand` are kept together. Ties go by age, then by rank, and then by index.
    ///
    /// It works in the `lent` words where there are enough, which takes less of the cache if they are soon written anyway.
    #[cfg_attr(web_package, inline(never), optimize(speed))]
    pub fn order(
        &mut self,
        sort: Sort,
        unsorted: Unsorted<'_>,
        view: &View,
        strand: Option<&dyn Fn(&Tag) -> u32>,
        lent: &mut [u32],
    ) -> (&[u32], &mut [u32]) {
        let Unsorted { tags, count, width, .. } = unsorted;
        let (room, whole) = (Self::room(count), count.next_multiple_of(LANES));
        let (Some(lists), [low, high], 1..) =
            (self.words.records.get_mut(..4 * room), &mut self.counts.records[..], count)
        else {
            return (&[], &mut []);
        };
        let (order, rest) = lists.split_at_mut(room);
        let (spare, rest) = rest.split_at_mut(room);
        let (keys, entries) =
            lent.get_mut(..2 * room).filter(|_| cfg!(not(web_package))).unwrap_or(rest).split_at_mut(room);
        let flip = if sort == Sort::Oldest { u32::MAX } else { 0 };
        let (keys, mut by_depth) = (&mut keys[..whole], sort == Sort::Depth && strand.is_none());
        if sort == Sort::None || count == 1 {
            (0..).zip(&mut order[..count]).for_each(|(index, own)| *own = index);
            return (&order[..count], spare);
        }
        if by_depth {
            with_simd!(width, simd => find_keys(simd, unsorted, Some(view), flip, keys));
            // A flat effect is all at one depth, which leaves it to their ages.
            by_depth = keys[..count].iter().any(|&key| key != keys[0]);
        }
        match strand {
            Some(strand) => keys.iter_mut().zip(&tags[..count]).for_each(|(key, tag)| *key = strand(tag)),
            None if by_depth => {}
            None if cfg!(not(web_package)) && order_by_rank(width, tags, flip, low, &mut order[..count]) => {
                return (&order[..count], spare);
            }
            None => with_simd!(width, simd => find_keys(simd, unsorted, None, flip, keys)),
        }
        let digit = (count.ilog2().div_ceil(2) + 3).min(DIGIT_BITS);
        let (index_bits, is_few) = ((count - 1).ilog2() + 1, count <= MOST_COMPARED);
        let cells = match is_few {
            true => Cells { low: DIGIT_BITS, high: DIGIT_BITS, index: 32 - 2 * DIGIT_BITS },
            false => Cells { low: digit, high: digit.min(32 - index_bits), index: index_bits },
        };
        let places = if is_few { &mut *order } else { &mut *entries };
        let is_spread = count <= MOST_SPREAD
            && (cfg!(not(web_package)) || !is_few)
            && with_simd!(width, simd => cells.assign(simd, (keys, count), by_depth, places));
        let words = bytemuck::cast_slice(tags);
        let [first, age, rank] = [(&*keys, 1, 0), (words, 4, !flip), (&words[1..], 4, flip)]
            .map(|(words, stride, flip)| Level { words, stride, flip });
        let levels = if by_depth || strand.is_some() { &[first, age, rank][..] } else { &[first, rank] };
        if !is_spread {
            (0..).zip(&mut order[..count]).for_each(|(index, own)| *own = index);
            sort_exactly(&mut order[..count], spare, low, levels);
            return (&order[..count], spare);
        }
        if cfg!(not(web_package)) && is_few {
            with_simd!(width, simd => compare_all(simd, &order[..whole], count, entries));
        } else {
            // It is a kernel for the sake of shifts that take one instruction.
            with_simd!(width, simd => kernel!(simd, cells.sort([low, high], &mut entries[..count], &mut order[..count])));
        }
        let mut settle = |ties: &mut [u32]| sort_exactly(ties, spare, low, levels);
        with_simd!(width, simd => cells.list_indices(simd, (entries, count), (keys, order), &mut settle));
        (&order[..count], spare)
    }
}

/// Whole numbers in the order of the records' depths in this `view`, or else of their ages.
fn find_keys<S: Simd>(simd: S, unsorted: Unsorted<'_>, view: Option<&View>, flip: u32, keys: &mut [u32]) {
    let keys = keys.as_chunks_mut::<LANES>().0;
    kernel!(simd, {
        let Some(view) = view else {
            for (key, tags) in keys.iter_mut().zip(unsorted.tags.as_chunks::<LANES>().0) {
                let [age, ..]: [U<S>; 4] = load_records(simd, bytemuck::cast_slice(tags));
                (age ^ !flip).store_array(key);
            }
            return;
        };
        let (eye, forward) = (Vec3::from(view.position), V3::splat(simd, view.forward.into()));
        for (key, records) in keys.iter_mut().zip(unsorted.records.as_chunks::<LANES>().0) {
            let [x, y, z, ..]: [U<S>; 8] = load_records(simd, bytemuck::cast_slice(records));
            let nearness = -((V3::new(x.bitcast(), y.bitcast(), z.bitcast()) - eye).dot(forward) + 0.0);
            // Flipping the bits so puts whole numbers in the order of the floats.
            let bits = nearness.bitcast::<I<S>>();
            (bits.bitcast::<U<S>>() ^ ((bits >> 31).bitcast::<U<S>>() | SIGN)).store_array(key);
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_records_go_by_depth_then_by_age_and_then_by_rank() {
        let (mut rng, mut sorter, mut lent) = (fastrand::Rng::with_seed(1), Sorter::default(), vec![u32::MAX; 210_000]);
        let depths: [fn(f32) -> f32; 6] = [
            |even| even * 20.0 - 10.0,
            |_| 3.0,
            |even| even * 1e-42,
            |even| (even * 5.0).floor(),
            |even| if even < 0.01 { 1e9 } else { even * 1e3 },
            |even| if even < 0.1 { f32::INFINITY } else { even },
        ];
        for (count, depth) in
            [0, 1, 2, 19, 64, 65, 128, 3000, 70_000].into_iter().flat_map(|count| depths.map(|own| (count, own)))
        {
            for (sort, most_age) in [(Sort::Depth, 3), (Sort::Oldest, 1 << 30), (Sort::Newest, 50)] {
                let record = |_| Particle { position: [0.0, 0.0, -depth(rng.f32())], ..Particle::default() };
                let mut records: Vec<_> = (0..count).map(record).collect();
                let tag = |_| Tag { age: rng.u32(..most_age), rank: rng.u32(..9), shard: 0, slot: 0 };
                let mut tags: Vec<_> = (0..count).map(tag).collect();
                let mut wanted: Vec<_> = (0..count).collect();
                wanted.sort_by(|&a, &b| {
                    let oldest_first = tags[b].age.cmp(&tags[a].age).then(tags[a].rank.cmp(&tags[b].rank));
                    match sort {
                        Sort::Depth => records[a].position[2].total_cmp(&records[b].position[2]).then(oldest_first),
                        Sort::Oldest => oldest_first.reverse(),
                        _ => oldest_first,
                    }
                });
                records.resize(count + LANES, Particle { position: [f32::NAN; 3], ..Particle::default() });
                tags.resize(count + LANES, Tag { age: 0, rank: 0, shard: 0, slot: 0 });
                assert!(sorter.reset(count));
                let unsorted = Unsorted { records: &records, tags: &tags, count, width: Width::detect(u32::MAX) };
                let (order, _) = sorter.order(sort, unsorted, &View::default(), None, &mut lent[..count * 3]);
                assert!(order.iter().map(|&index| index as usize).eq(wanted), "{count} by {sort:?}");
            }
        }
    }
}
