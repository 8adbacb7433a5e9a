//! Sorting records roughly, by cells.
//!
//! A record's cell is its place between the least key and the most. There are far more cells than records, so sorting by
//! cell leaves only a few ties to be settled exactly.

use super::ties::{Counts, DIGIT_BITS, count_to_places};
use crate::lanes::*;

pub const SIGN: u32 = 1 << 31;

/// How far the keys are from the least of them, along the scale that they were made from.
#[inline(always)]
fn beyond<S: Simd>(keys: U<S>, least: U<S>, are_floats: bool) -> F<S> {
    if are_floats { float_of(keys) - float_of(least) } else { to_float(((keys - least) >> 1).bitcast()) }
}

#[inline(always)]
fn float_of<S: Simd>(keys: U<S>) -> F<S> {
    (keys ^ (((!keys).bitcast::<I<S>>() >> 31).bitcast::<U<S>>() | SIGN)).bitcast()
}

/// How many bits there are in the two digits of a cell, and in an index.
///
/// A record's place is a fraction that begins with its cell. Its entry has its index in place of the last bits of that.
#[derive(Clone, Copy)]
pub struct Cells {
    pub low: u32,
    pub high: u32,
    pub index: u32,
}

impl Cells {
    /// Whether an entry has room for the whole of its cell.
    #[inline(always)]
    fn fit_entries(self) -> bool {
        self.low + self.high + self.index <= 32
    }

    /// Finds the place of each key, which is its entry if cells fit those. Returns false if the keys are all alike, or
    /// some are infinite.
    pub fn assign<S: Simd>(
        self,
        simd: S,
        (keys, count): (&mut [u32], usize),
        are_floats: bool,
        places: &mut [u32],
    ) -> bool {
        let (first, keys) = (keys[0], keys.as_chunks_mut::<LANES>().0);
        kernel!(simd, {
            let (mut least, last) = (U::splat(simd, first), (count - 1) / LANES);
            let used = first_lanes(simd, count - last * LANES);
            used.select(U::load_array_ref(simd, &keys[last]), least).store_array(&mut keys[last]);
            let mut most = least;
            for group in keys.iter() {
                let own = U::load_array_ref(simd, group);
                (least, most) = (least.min(own), most.max(own));
            }
            let (least, most) = (U::splat(simd, least.reduce_min()), U::splat(simd, most.reduce_max()));
            let top = ((1 << (self.low + self.high)) - 1) as f32;
            let scale = top / beyond(most, least, are_floats)[0];
            if !scale.is_normal() {
                return false;
            }
            let (mut index, step) = match self.fit_entries() {
                true => (lane_numbers(simd).bitcast::<U<S>>(), LANES as u32),
                false => (U::splat(simd, 0), 0),
            };
            for (group, place) in keys.iter().zip(places.as_chunks_mut::<LANES>().0) {
                let along = beyond(U::load_array_ref(simd, group), least, are_floats);
                let cell = to_whole((along * scale).min(top)).bitcast::<U<S>>();
                (cell << (32 - self.low - self.high) | index).store_array(place);
                index += step;
            }
            true
        })
    }

    /// Replaces the places with entries, in the order of their cells. Neighbours in one cell have all but their indices alike.
    #[inline(always)]
    pub fn sort(self, [low, high]: [&mut Counts; 2], places: &mut [u32], spare: &mut [u32]) {
        let (high_shift, low_shift, low_mask) = (32 - self.high, 32 - self.high - self.low, (1 << self.low) - 1);
        let high_digit = |place: u32| (place >> high_shift) as usize % (1 << DIGIT_BITS);
        let low_digit = |place: u32| (place >> low_shift & low_mask) as usize % (1 << DIGIT_BITS);
        low[..1 << self.low].fill(0);
        high[..1 << self.high].fill(0);
        let (groups, rest) = if PREFETCHES { places.as_chunks::<LANES>() } else { (&[][..], &*places) };
        let mut count = |place: u32| {
            low[low_digit(place)] += 1;
            high[high_digit(place)] += 1;
        };
        for (group, spare) in groups.iter().zip(spare.as_chunks::<LANES>().0) {
            // The first pass writes all over it, which no processor foresees.
            prefetch(spare);
            group.iter().copied().for_each(&mut count);
        }
        rest.iter().copied().for_each(count);
        count_to_places(&mut low[..1 << self.low]);
        count_to_places(&mut high[..1 << self.high]);
        let index_mask = (1 << self.index) - 1;
        for (index, &place) in (0..).zip(&*places) {
            let next = low[low_digit(place)];
            (spare[next as usize], low[low_digit(place)]) = (place & !index_mask | index, next + 1);
        }
        if self.fit_entries() {
            for &entry in &*spare {
                let next = high[high_digit(entry)];
                (places[next as usize], high[high_digit(entry)]) = (entry, next + 1);
            }
            return;
        }
        // Neighbours nearly all share their high digits, so there the low ones tell them apart better.
        let mut start = 0;
        for (digit, &end) in (0_u32..).zip(&low[..1 << self.low]) {
            for &entry in &spare[std::mem::replace(&mut start, end as usize)..end as usize] {
                let next = high[high_digit(entry)];
                (places[next as usize], high[high_digit(entry)]) = (digit << self.index | entry & index_mask, next + 1);
            }
        }
    }

    /// Takes the indices out of the first `count` sorted entries, and has each run of them that may be in one cell settled.
    pub fn list_indices<S: Simd>(
        self,
        simd: S,
        (entries, count): (&[u32], usize),
        (keys, order): (&[u32], &mut [u32]),
        settle: &mut dyn FnMut(&mut [u32]),
    ) {
        let (index_mask, mut settled) = ((1 << self.index) - 1, 0);
        kernel!(simd, {
            let groups = &entries.as_chunks::<LANES>().0[..count.div_ceil(LANES)];
            for (own, group) in order.as_chunks_mut::<LANES>().0.iter_mut().zip(groups) {
                (U::load_array_ref(simd, group) & index_mask).store_array(own);
            }
            // Ties are few, so looking at several groups at once saves wrong guesses at whether there are any.
            let mut pairs = groups.iter().zip(entries[1..].as_chunks().0);
            for first in (0..count).step_by(64) {
                let mut ties = 0;
                for (shift, (group, next)) in (0..64).step_by(LANES).zip(&mut pairs) {
                    let apart = (U::load_array_ref(simd, group) ^ U::load_array_ref(simd, next)) & !index_mask;
                    ties |= apart.simd_eq(0).to_bitmask() << shift;
                }
                loop {
                    ties &= u64::MAX.unbounded_shl(usize::saturating_sub(settled, first) as u32);
                    let start = first + ties.trailing_zeros() as usize;
                    if ties == 0 || start + 1 >= count {
                        break;
                    }
                    let is_alike = |entry: &&u32| *entry ^ entries[start] <= index_mask;
                    settled = start + 2 + entries[start + 2..count].iter().take_while(is_alike).count();
                    // Nearly all are pairs, whose order is a toss-up that must not be left to a branch.
                    match &mut order[start..settled] {
                        [a, b] if keys[*a as usize] != keys[*b as usize] => {
                            let swap =
                                std::hint::select_unpredictable(keys[*a as usize] > keys[*b as usize], *a ^ *b, 0);
                            (*a, *b) = (*a ^ swap, *b ^ swap);
                        }
                        ties => settle(ties),
                    }
                }
            }
        });
    }
}

/// Sorts the first `count` entries, by counting how many are less than each.
pub fn compare_all<S: Simd>(simd: S, entries: &[u32], count: usize, sorted: &mut [u32]) {
    kernel!(simd, {
        for (group, used) in entries.as_chunks::<LANES>().0.iter().zip(entries[..count].chunks(LANES)) {
            let (own, mut places) = ((U::load_array_ref(simd, group) ^ SIGN).bitcast::<I<S>>(), I::splat(simd, 0));
            for &other in &entries[..count] {
                places += own.simd_gt((other ^ SIGN) as i32).select(I::splat(simd, 1), I::splat(simd, 0));
            }
            used.iter().zip(places.as_slice()).for_each(|(&entry, &place)| sorted[place as usize] = entry);
        }
    });
}
