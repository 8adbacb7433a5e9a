//! A cap on a sub-emitter's child.
//!
//! A tick's children come in no order, and a cap retires by birth number. So they are numbered once they are all there,
//! in order of time and then of key. Only the last `cap` of a tick are kept.

use crate::play::Tick;
use crate::time::BirthNumber;

/// One of the tick's children. They sort by when they were born.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Child {
    /// In units after the end of the tick, so never above 0.
    pub born: i32,
    pub key: u32,
    pub serial: u32,
    pub slot: u32,
}

#[derive(Debug)]
pub struct ChildCap {
    pub cap: usize,
    /// The column of birth numbers.
    pub column: usize,
    pub next_number: u32,
    pub tick_end: i32,
    /// The slot of the tick's first child.
    pub first_slot: usize,
    pub children: Vec<Child>,
}

impl ChildCap {
    /// `None` if there is no memory for it.
    pub fn new(cap: u32, column: usize, capacity: usize) -> Option<Self> {
        let mut children = Vec::new();
        children.try_reserve_exact(capacity).ok()?;
        Some(Self { cap: cap as usize, column, next_number: 0, tick_end: 0, first_slot: 0, children })
    }

    /// The number of the next birth, as it stands this many units before the end of the latest tick.
    pub fn next_number(&self, back: i32) -> BirthNumber {
        let unborn = self.children.len() - self.children.partition_point(|child| child.born <= -back);
        BirthNumber(self.next_number.wrapping_sub(unborn as u32).into())
    }

    /// Starts on a tick, once the pool has been swept down to `len`.
    pub fn begin(&mut self, tick: &Tick, len: usize) {
        (self.tick_end, self.first_slot) = (tick.end.wrapped(), len);
    }

    pub fn allocated_bytes(&self) -> usize {
        size_of_val(self) + self.children.capacity() * size_of::<Child>()
    }
}
