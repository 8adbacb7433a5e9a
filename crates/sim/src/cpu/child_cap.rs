//! A cap on a sub-emitter's child.
//!
//! A tick's children come in no order, and a cap retires by birth number. So they are numbered once they are all there,
//! in order of time and then of key. Only the last `cap` of a tick are kept.

use super::pool::{Pool, fill_gaps};
use crate::compile::columns::{BORN, KEY, SERIAL};
use crate::lanes::LANES;
use crate::play::Tick;

/// One of the tick's children. They sort by when they were born.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Child {
    /// In units after the end of the tick, so never above 0.
    born: i32,
    key: u32,
    serial: u32,
    slot: u32,
}

#[derive(Debug)]
pub struct ChildCap {
    cap: usize,
    /// The column of birth numbers.
    column: usize,
    next_number: u32,
    tick_end: i32,
    /// The slot of the tick's first child.
    first_slot: usize,
    children: Vec<Child>,
}

impl ChildCap {
    /// `None` if there is no memory for it.
    pub fn new(cap: u32, column: usize, capacity: usize) -> Option<Self> {
        let mut children = Vec::new();
        children.try_reserve_exact(capacity).ok()?;
        Some(Self { cap: cap as usize, column, next_number: 0, tick_end: 0, first_slot: 0, children })
    }

    /// The number of the next birth, as it stands this many units before the end of the latest tick.
    pub fn next_number(&self, back: i32) -> u64 {
        let unborn = self.children.len() - self.children.partition_point(|child| child.born <= -back);
        self.next_number.wrapping_sub(unborn as u32).into()
    }

    /// Starts on a tick, once the pool has been swept down to `len`.
    pub fn begin(&mut self, tick: &Tick, len: usize) {
        (self.tick_end, self.first_slot) = (tick.end as i32, len);
    }

    pub fn allocated_bytes(&self) -> usize {
        self.children.capacity() * size_of::<Child>()
    }
}

impl Pool<'_> {
    /// Drops all but the last `cap` of the tick's children so far.
    pub fn keep_last_children(&mut self) {
        self.list_children();
        let Some(ChildCap { cap, children, .. }) = &mut self.head.child_cap else { return };
        let Some(excess) = children.len().checked_sub(*cap) else { return };
        let dropped = children.select_nth_unstable(excess).0;
        dropped.sort_unstable_by_key(|child| !child.slot);
        for child in dropped {
            self.head.len = fill_gaps(self.rows, self.columns, self.head.len, &[child.slot as usize]);
        }
    }

    /// Gives the tick's children their birth numbers.
    pub fn number_children(&mut self) {
        self.keep_last_children();
        self.list_children();
        let Some(ChildCap { column, next_number, children, .. }) = &mut self.head.child_cap else { return };
        children.sort_unstable();
        for slot in children.iter().map(|child| child.slot as usize) {
            self.rows[slot / LANES * self.columns + *column].0[slot % LANES] = *next_number;
            *next_number = next_number.wrapping_add(1);
        }
    }

    fn list_children(&mut self) {
        let Some(ChildCap { tick_end, first_slot, children, .. }) = &mut self.head.child_cap else { return };
        children.clear();
        children.extend((*first_slot..self.head.len).map(|slot| {
            let [born, key, serial] =
                [BORN, KEY, SERIAL].map(|column| self.rows[slot / LANES * self.columns + column].0[slot % LANES]);
            Child { born: (born as i32).wrapping_sub(*tick_end), key, serial, slot: slot as u32 }
        }));
    }
}
