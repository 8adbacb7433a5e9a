//! Sorting records by age in one pass, where their ranks already say as much. Those of one pool do, and of one burst.

use super::pack::Tag;
use super::ties::{Counts, count_to_places};
use crate::lanes::*;

/// With more unused ranks than this for each record, counting them costs more than a full sort.
const MOST_SPARSE: usize = 4;

/// Fills `order` with the indices of as many records, from the oldest, or from the newest if `flip` has every bit set.
/// Their `tags` go on to the end of a group. Returns false if their ranks do not give that order.
pub fn order_by_rank(width: Width, tags: &[Tag], flip: u32, counts: &mut Counts, order: &mut [u32]) -> bool {
    let (least, range, is_burst) = with_simd!(width, simd => measure(simd, tags, order.len(), flip));
    let tags = &tags[..order.len()];
    // Fewer ranks than records are those of several pools, whose ages seldom agree.
    let is_likely = range / MOST_SPARSE < tags.len() && (is_burst || range + 1 >= tags.len());
    let Some(counts) = counts.get_mut(..=range).filter(|_| is_likely) else { return false };
    let digit = |rank: u32| ((rank ^ flip) - least) as usize;
    counts.fill(0);
    tags.iter().for_each(|tag| counts[digit(tag.rank)] += 1);
    count_to_places(counts);
    for (index, tag) in (0..).zip(tags) {
        let place = &mut counts[digit(tag.rank)];
        (order[*place as usize], *place) = (index, *place + 1);
    }
    is_burst || order.iter().map(|&index| tags[index as usize].age ^ !flip).is_sorted()
}

/// The least of the flipped ranks, how much more the most is, and whether all the records are of one age.
fn measure<S: Simd>(simd: S, tags: &[Tag], count: usize, flip: u32) -> (u32, usize, bool) {
    kernel!(simd, {
        let (first, mut ages_differ) = (U::splat(simd, tags[0].rank ^ flip), Mask::splat(simd, false));
        let (mut least, mut most) = (first, first);
        for (start, group) in (0..count).step_by(LANES).zip(tags.as_chunks::<LANES>().0) {
            let [age, rank, ..]: [U<S>; 4] = load_records(simd, bytemuck::cast_slice(group));
            let used = first_lanes(simd, count - start);
            let rank = used.select(rank ^ flip, first);
            (least, most) = (least.min(rank), most.max(rank));
            ages_differ |= used & age.simd_ne(tags[0].age);
        }
        let least = least.reduce_min();
        (least, (most.reduce_max() - least).min(i32::MAX as u32) as usize, ages_differ.all_false())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The order of these ages and ranks from the oldest, after checking that the other is its reverse.
    fn order_of(births: &[(u32, u32)]) -> Option<Vec<u32>> {
        let mut tags = Vec::from_iter(births.iter().map(|&(age, rank)| Tag { age, rank, shard: 0, slot: 0 }));
        tags.resize(births.len() + LANES, Tag { age: 77, rank: 1 << 31, shard: 0, slot: 0 });
        let [oldest_first, newest_first] = [0, u32::MAX].map(|flip| {
            let mut order = vec![0; births.len()];
            order_by_rank(Width::detect(u32::MAX), &tags, flip, &mut [9; _], &mut order).then_some(order)
        });
        let births_of = |order: &Vec<u32>| Vec::from_iter(order.iter().map(|&index| births[index as usize]));
        let reversed = newest_first.as_ref().map(|order| births_of(order).into_iter().rev().collect());
        assert_eq!(oldest_first.as_ref().map(births_of), reversed);
        oldest_first
    }

    #[test]
    fn one_pool_and_one_burst_go_by_rank_and_nothing_else_does() {
        let last = u32::MAX;
        assert_eq!(order_of(&[(5, last - 1), (9, last - 6), (0, last), (5, last - 3)]), Some(vec![1, 3, 0, 2]));
        assert_eq!(order_of(&[(5, 8), (5, 7), (5, 8), (5, 7)]), Some(vec![1, 3, 0, 2]));
        assert_eq!(order_of(&[(9, 1), (3, 2), (4, 3)]), None, "a later birth is older");
        assert_eq!(order_of(&[(9, 0), (9, last)]), None, "the ranks are far apart");
    }
}
