//! Packing the small pools of several instances through the same lanes.
//!
//! Many emitters have only a particle or two, and a group costs as much to evaluate with one lane in use as with all. So
//! their rows are copied together into whole groups, wherever the instances would treat them alike.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::buffer::Buffer;
use super::pack::{Column, Out, OwnColumns, Packing, gaps_and_fillers, pack};
use crate::compile::{Form, LayerPlan, Plan};
use crate::cpu::{BLOCK, Group, PoolView, Row, groups};
use crate::lanes::*;
use crate::values::columns::{ALWAYS, BORN, END, SERIAL};

/// A pool with more particles than this fills its own lanes well enough.
const MOST_GATHERED: usize = 2 * LANES;
const MOST_POOLS: usize = 64;
/// The most columns of a pool that may be read, and the rows that the groups may take. Both must stay in the nearest cache.
const MOST_COLUMNS: usize = 44;
const MOST_ROWS: usize = 256;

/// The memory that a [`Gatherer`] works in.
#[derive(Debug, Default)]
pub struct GatherRoom {
    columns: Buffer<Column>,
    rows: Buffer<Row>,
}

impl GatherRoom {
    /// Returns false if there is no memory for it.
    pub fn reset(&mut self) -> bool {
        self.columns.reset(4 + MOST_COLUMNS) && self.rows.reset(MOST_ROWS)
    }

    pub fn bytes(&self) -> usize {
        self.columns.bytes() + self.rows.bytes()
    }
}

/// Pools of one layer that are waiting to be packed. Each comes with a `T` of the caller's.
pub struct Gatherer<'a, 'b, T> {
    layer: &'a LayerPlan,
    width: Width,
    /// The first of them. The times and the birth numbers of the others are moved to its clock.
    first: Option<PoolView<'a>>,
    /// Each with how many particles it shows. One that is alone is not copied, so its count is that of its slots.
    members: ArrayVec<(T, usize), MOST_POOLS>,
    len: usize,
    /// Whether any is shown before the end of its tick.
    is_between_ticks: bool,
    own: &'b mut OwnColumns,
    columns: &'b mut [Column],
    rows: &'b mut [Row],
}

/// Whether a layer's pool is small enough to gather, in an instance that has this many shards.
#[inline]
pub fn is_small(plan: &Plan, slots: usize, shards: usize) -> bool {
    slots <= MOST_GATHERED && shards == 1 && plan.columns.drawn <= MOST_COLUMNS && plan.columns.count <= MOST_ROWS / 2
}

impl<'a, 'b, T: Copy> Gatherer<'a, 'b, T> {
    /// `None` if there is no room, or the layer is of strips.
    #[inline]
    pub fn new(room: &'b mut GatherRoom, layer: &'a LayerPlan, width: Width) -> Option<Self> {
        let is_wanted = cfg!(not(web_package)) && layer.form.strip().is_none();
        let (own, columns) = room.columns.records.split_first_chunk_mut().filter(|_| is_wanted)?;
        let (rows, members) = (&mut room.rows.records, ArrayVec::new());
        Some(Self { layer, width, first: None, members, len: 0, is_between_ticks: false, own, columns, rows })
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.first.is_none()
    }

    /// The most records that those waiting will have.
    #[inline]
    pub fn most_records(&self) -> usize {
        self.len
    }

    /// Whether a pool that [is small](is_small) can join those that are waiting.
    #[inline]
    pub fn takes(&self, other: &PoolView<'_>) -> bool {
        let Some(first) = &self.first else { return true };
        let groups = (self.len + other.len).div_ceil(LANES);
        let (own, others) = (&first.current.spaces, &other.current.spaces);
        groups <= BLOCK
            && groups * first.plan.columns.count <= MOST_ROWS
            && !self.members.is_full()
            && first.has_sizes_of(other)
            && (first.current.acceleration, first.current.drag) == (other.current.acceleration, other.current.drag)
            && (own.pool_is_world, own.pool_from_emitter.scale)
                == (others.pool_is_world, others.pool_from_emitter.scale)
            && (own.pool_is_world || own.world_from_pool.has_axes_of(&others.world_from_pool))
            && match (&self.layer.form, &self.layer.extras) {
                (Form::Plain | Form::Moving, None) => own.world_from_emitter.skew == others.world_from_emitter.skew,
                _ => own.world_from_emitter.has_axes_of(&others.world_from_emitter),
            }
            && first.plan.drawn_sources().iter().all(|source| first.slots[source.slot] == other.slots[source.slot])
    }

    /// Adds a pool that it [takes](Self::takes).
    #[inline]
    pub fn add(&mut self, pool_view: &PoolView<'a>, with: T) {
        let Some(first) = &self.first else {
            (self.first, self.len, self.is_between_ticks) = (Some(*pool_view), pool_view.len, pool_view.back != 0);
            return self.members.push((with, pool_view.len));
        };
        let copy = |columns: &mut [Column], own: &mut OwnColumns, pool_view, at| with_simd!(self.width, simd => copy_shown(simd, [first, pool_view], (columns, own), at));
        if let [(_, count)] = &mut self.members[..] {
            self.len = copy(self.columns, self.own, first, 0);
            *count = self.len;
        }
        let count = copy(self.columns, self.own, pool_view, self.len);
        self.members.push((with, count));
        (self.len, self.is_between_ticks) = (self.len + count, self.is_between_ticks || pool_view.back != 0);
    }

    /// Writes the records of all that are waiting. Then it gives each one's `T` and the places of its records.
    #[inline]
    pub fn flush(&mut self, out: &mut Out<'_>) -> impl Iterator<Item = (T, Range<usize>)> + use<'_, 'a, 'b, T> {
        match (self.first.take(), &mut self.members[..]) {
            (Some(first), [(_, count)]) => {
                *count = with_simd!(self.width, simd => pack(simd, &first, self.layer, Packing::Shown(0), out));
            }
            (Some(first), _) => {
                let (columns, len) = (&first.plan.columns, self.len);
                let rows = &mut self.rows[..len.div_ceil(LANES) * columns.count];
                let (drawn, packing) = (&self.columns[..columns.drawn], Packing::Gathered(self.own));
                with_simd!(self.width, simd => {
                    kernel!(simd, {
                        for index in 0..len.div_ceil(LANES).min(BLOCK) {
                            for (row, column) in rows[index * columns.count..].iter_mut().zip(drawn) {
                                row.0 = column.as_chunks().0[index];
                            }
                        }
                    });
                    let mut all = first.with_rows(len, rows);
                    all.back = self.is_between_ticks.into();
                    pack(simd, &all, self.layer, packing, out)
                });
            }
            (None, _) => {}
        }
        self.len = 0;
        self.members.drain(..).scan(0, |end, (with, count)| Some((with, std::mem::replace(end, *end + count)..*end)))
    }
}

/// Copies the particles that a pool shows to the place `at`, on the clock of the `first`. They are in the order that packing
/// it alone would give. Returns how many there are.
#[inline]
fn copy_shown<S: Simd>(
    simd: S,
    [first, other]: [&PoolView<'_>; 2],
    (columns, own): (&mut [Column], &mut OwnColumns),
    at: usize,
) -> usize {
    let (later, renumbering) = ((first.tick_end - other.tick_end).wrapped(), first.next_serial - other.next_serial);
    let (spaces, drawn) = (&other.current.spaces, other.plan.columns.drawn.max(ALWAYS));
    kernel!(simd, {
        let (columns, mut end, mut left) = (&mut columns[..drawn], at, other.len);
        for group in groups(other.rows, other.plan.columns.count) {
            let ((age, present), at) = (other.present(simd, group, 0), end.min(BLOCK * LANES));
            for (column, copy) in columns[..ALWAYS].iter_mut().enumerate() {
                let change = match column {
                    BORN | END => later as u32,
                    SERIAL => renumbering as u32,
                    _ => 0,
                };
                (group.bits(simd, column) + change).store_slice(&mut copy[at..at + LANES]);
            }
            for (column, row) in columns[ALWAYS..].iter_mut().zip(&group[ALWAYS..]) {
                U::load_array_ref(simd, &row.0).store_slice(&mut column[at..at + LANES]);
            }
            age.bitcast::<U<S>>().store_slice(&mut own[0][at..at + LANES]);
            if !spaces.pool_is_world {
                for (column, coordinate) in own[1..].iter_mut().zip(spaces.world_from_pool.position.to_array()) {
                    U::splat(simd, coordinate.to_bits()).store_slice(&mut column[at..at + LANES]);
                }
            }
            let present = present & ((1 << left.min(LANES)) - 1);
            for (gap, filler) in gaps_and_fillers(present) {
                columns.iter_mut().chain(&mut own[..1]).for_each(|column| column[at + gap] = column[at + filler]);
            }
            (end, left) = (end + present.count_ones() as usize, left.saturating_sub(LANES));
        }
        end - at
    })
}
