//! One emitter's slots: adding to them, and closing up after the dead.

use std::ops::Range;

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use super::child_cap::ChildCap;
use crate::compile::Plan;
use crate::lanes::*;
use crate::play::Tick;
use crate::time::BirthNumber;
use crate::values::columns::{ALWAYS, END};

/// How many groups ahead a sweep asks for rows.
const AHEAD: usize = 384 / LANES;

/// One column of one group. With sixteen lanes it is a cache line.
#[cfg_attr(target_family = "wasm", repr(C, align(16)))]
#[cfg_attr(not(target_family = "wasm"), repr(C, align(64)))]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Row(pub [u32; LANES]);

/// Rows that lie within plain words, since the system can zero those lazily.
#[derive(Debug)]
pub struct Rows(Vec<u32>);

impl Rows {
    /// `None` if there is no memory for so many.
    pub fn zeroed(count: u64) -> Option<Self> {
        bytemuck::try_zeroed_vec(usize::try_from((count + 1) * LANES as u64).ok()?).ok().map(Self)
    }

    #[inline(always)]
    fn words(&self, first: usize, count: usize) -> Range<usize> {
        let start = self.0.as_ptr().addr().wrapping_neg() % size_of::<Row>() / 4 + first * LANES;
        start..start + count * LANES
    }

    #[inline(always)]
    pub fn get(&self, first: usize, count: usize) -> &[Row] {
        bytemuck::cast_slice(&self.0[self.words(first, count)])
    }

    #[inline(always)]
    pub fn get_mut(&mut self, first: usize, count: usize) -> &mut [Row] {
        let words = self.words(first, count);
        bytemuck::cast_slice_mut(&mut self.0[words])
    }

    /// Asks for these rows, as far as there are so many.
    #[inline(always)]
    pub fn prefetch(&self, first: usize, count: usize) {
        prefetch(self.0.get(self.words(first, count)).unwrap_or_default());
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}

/// The rows of one group of particles.
pub trait Group {
    fn bits<S: Simd>(&self, simd: S, column: usize) -> U<S>;
    fn set_bits<S: Simd>(&mut self, column: usize, value: U<S>);
    /// Three rows, for one check of their bounds.
    fn three(&self, column: usize) -> &Self;
    fn three_mut(&mut self, column: usize) -> &mut Self;

    #[inline(always)]
    fn whole<S: Simd>(&self, simd: S, column: usize) -> I<S> {
        self.bits(simd, column).bitcast()
    }

    #[inline(always)]
    fn number<S: Simd>(&self, simd: S, column: usize) -> F<S> {
        self.bits(simd, column).bitcast()
    }

    #[inline(always)]
    fn vector<S: Simd>(&self, simd: S, column: usize) -> V3<S> {
        let rows = self.three(column);
        V3::new(rows.number(simd, 0), rows.number(simd, 1), rows.number(simd, 2))
    }

    #[inline(always)]
    fn set_vector<S: Simd>(&mut self, column: usize, value: V3<S>) {
        let rows = self.three_mut(column);
        avoid_masked_stores(value.x.simd);
        rows.set_bits(0, value.x.bitcast());
        rows.set_bits(1, value.y.bitcast());
        rows.set_bits(2, value.z.bitcast());
    }

    /// Sets only the lanes of `mask`.
    #[inline(always)]
    fn merge<S: Simd>(&mut self, mask: Mask<S>, column: usize, value: U<S>) {
        let merged = mask.select(value, self.bits(value.simd, column));
        avoid_masked_stores(value.simd);
        self.set_bits(column, merged);
    }

    #[inline(always)]
    fn merge_vector<S: Simd>(&mut self, mask: Mask<S>, column: usize, value: V3<S>) {
        self.set_vector(column, V3::select(mask, value, self.vector(value.x.simd, column)));
    }
}

impl Group for [Row] {
    #[inline(always)]
    fn bits<S: Simd>(&self, simd: S, column: usize) -> U<S> {
        U::load_array_ref(simd, &self[column].0)
    }

    #[inline(always)]
    fn set_bits<S: Simd>(&mut self, column: usize, value: U<S>) {
        value.store_array(&mut self[column].0);
    }

    #[inline(always)]
    fn three(&self, column: usize) -> &Self {
        // In 32 bits the sum cannot overflow, which saves a second check.
        &self[column as u32 as usize..column as u32 as usize + 3]
    }

    #[inline(always)]
    fn three_mut(&mut self, column: usize) -> &mut Self {
        &mut self[column as u32 as usize..column as u32 as usize + 3]
    }
}

/// Each whole group of `rows`. It is `chunks_exact` without the division, and tells the compiler that a group has the
/// columns that every pool has.
#[inline(always)]
pub fn groups(mut rows: &[Row], columns: usize) -> impl Iterator<Item = &[Row]> {
    let columns = columns.max(ALWAYS);
    std::iter::from_fn(move || rows.split_off(..columns))
}

#[derive(Debug)]
pub struct PoolHeader {
    /// Its part of the allocation.
    pub rows: Range<usize>,
    pub capacity: usize,
    pub len: usize,
    /// Its length after the last sweep, and the wrapped time until which a sweep can find nothing among so many.
    pub swept: (usize, i32),
    /// About how many of its columns a frame reads, and whether a tick reads them too.
    pub busy_columns: u8,
    pub is_stepped: bool,
    /// Births that found no slot.
    pub dropped: u64,
    pub nanoseconds: u64,
    pub child_cap: Option<Box<ChildCap>>,
}

impl PoolHeader {
    pub fn clear(&mut self) {
        (self.len, self.swept) = (0, (0, 0));
    }
}

pub struct Pool<'a> {
    pub rows: &'a mut [Row],
    pub head: &'a mut PoolHeader,
    pub columns: usize,
}

impl Pool<'_> {
    #[inline(always)]
    pub fn room(&self) -> usize {
        self.head.capacity - self.head.len
    }

    /// Takes the next `count` slots, which must lie in one group. Returns that group and the mask of those lanes.
    #[inline(always)]
    pub fn append<S: Simd>(&mut self, simd: S, count: usize) -> (&mut [Row], Mask<S>) {
        let (group, first) = (self.head.len / LANES, (self.head.len % LANES) as i32);
        self.head.len += count;
        let mask = lane_numbers(simd).simd_ge(first) & lane_numbers(simd).simd_lt(first + count as i32);
        (&mut self.rows[group * self.columns..][..self.columns], mask)
    }

    /// Removes the particles that were dead, or retired by the cap, when the tick began.
    #[inline]
    pub fn sweep<S: Simd>(&mut self, simd: S, plan: &Plan, next_serial: BirthNumber, tick: &Tick) {
        if self.head.len == 0 {
            return;
        }
        let cutoff = (tick.start() - plan.after_death()).wrapped();
        let (rows, columns, lasting, mut len) = (&mut *self.rows, self.columns, plan.columns.lasting(), self.head.len);
        let (len, soonest) = kernel!(simd, {
            let mut soonest = I::splat(simd, i32::MAX);
            // The dead are gathered first, so that their rows have time to arrive in the cache.
            let mut dead = ArrayVec::<usize, { 3 * LANES }>::new();
            for group in (0..len.div_ceil(LANES)).rev() {
                prefetch(&rows[group.saturating_sub(AHEAD) * columns + END..][..1]);
                let own = &rows[group * columns..][..columns];
                let left = own.whole(simd, END) - cutoff;
                let (gone, used) = (left.simd_le(0), (1 << (len - group * LANES).min(LANES)) - 1);
                soonest = soonest.min(gone.select(soonest, left));
                let mut lanes = gone.to_bitmask() & used;
                if let Some(cap) = plan.cap {
                    let later_births = next_serial.wrapped() - own.bits(simd, plan.columns.birth_number);
                    lanes |= later_births.simd_gt(cap).to_bitmask() & used;
                }
                if lanes != 0 {
                    prefetch(&own[..lasting]);
                    while lanes != 0 {
                        dead.push(group * LANES + lanes.ilog2() as usize);
                        lanes ^= 1 << lanes.ilog2();
                    }
                    if dead.remaining_capacity() < LANES {
                        len = fill_gaps(rows, [columns, lasting], len, &dead);
                        dead.clear();
                    }
                }
            }
            (fill_gaps(rows, [columns, lasting], len, &dead), soonest.reduce_min())
        });
        let is_known = plan.dies_only_of_age() && cfg!(not(web_package));
        (self.head.len, self.head.swept) =
            (len, (if is_known { len } else { 0 }, tick.start().wrapped().wrapping_add(soonest)));
    }
}

/// Moves the `lasting` columns of the last particle into each of the `dead` slots, and returns the new length. They come
/// last first, so the particle that moves is always one that stays.
// Within a kernel it would be compiled to vector scatters, which are far slower on some processors.
#[inline(never)]
pub fn fill_gaps(rows: &mut [Row], [columns, lasting]: [usize; 2], mut len: usize, dead: &[usize]) -> usize {
    for slot in dead {
        len -= 1;
        let (before, last) = rows.split_at_mut(len / LANES * columns);
        let (to, from, last) = (slot % LANES, len % LANES, &mut last[..lasting]);
        match before.get_mut(slot / LANES * columns..(slot / LANES + 1) * columns) {
            Some(group) => group.iter_mut().zip(last).for_each(|(row, last)| row.0[to] = last.0[from]),
            None => last.iter_mut().for_each(|row| row.0[to] = row.0[from]),
        }
    }
    len
}
