//! What the CPU knows of a pool's slots.
//!
//! A ring has room for the longest life, so where lifetimes differ many of its older slots are dead. In a large ring
//! each workgroup of births takes its slots in order of lifetime. The dead then fill whole lines of memory, and a kernel
//! that looks at when an old particle ends need fetch no more of those.

use super::GROUP_THREADS;
use crate::compile::Plan;
use crate::time::{BirthNumber, Time};

/// A smaller ring is no load on a card.
const LEAST_LARGE: u32 = 1 << 16;

#[derive(Clone, Copy, Debug, Default)]
pub struct Ring {
    pub capacity: u32,
    /// Whether births take their slots in order of lifetime.
    pub by_lifetime: bool,
    /// Whether its step makes the tick's last run of births.
    pub spawns_in_step: bool,
    pub next_slot: u32,
    /// The slots that have been filled. For a child only the card knows, and this is the most.
    pub used: u32,
    /// It is surely empty after this time.
    pub occupied_until: Option<Time>,
    /// The next birth number when the tick began.
    pub next_serial: BirthNumber,
}

impl Ring {
    /// An empty one, for an emitter that can have this many births while one particle stays.
    pub fn new(plan: &Plan, births: u32) -> Self {
        // Children may look at a parent that is gone.
        let by_lifetime = births >= LEAST_LARGE && !plan.is_child && plan.children.is_empty();
        // A game's points may be replaced before the step is run, and a kernel has only one moment's values of a path.
        let spawns_in_step = by_lifetime && plan.is_stepped() && plan.launch.points.is_none() && plan.paths.is_empty();
        // A birth can take a slot that comes round again a workgroup sooner than its own.
        let capacity = if by_lifetime { (births + GROUP_THREADS).next_multiple_of(GROUP_THREADS) } else { births };
        Self { capacity, by_lifetime, spawns_in_step, ..Self::default() }
    }

    /// Whether its kernels are worth specialising.
    pub fn is_large(&self) -> bool {
        self.capacity >= LEAST_LARGE
    }

    /// The slots that are stored together, as a run of words for each column. Memory gives long runs faster, but they
    /// would waste room in a small ring. A ring with longer ones never shares a kernel with another.
    pub fn block_slots(&self) -> u32 {
        if self.by_lifetime { GROUP_THREADS } else { 64 }
    }

    /// The threads that come before a run's first birth. In a large ring they keep its workgroups to whole blocks.
    pub fn skipped_threads(&self) -> u32 {
        if self.by_lifetime { self.next_slot % GROUP_THREADS } else { 0 }
    }

    /// Takes the next `count` slots.
    pub fn fill(&mut self, count: u32) {
        self.next_slot = (self.next_slot + count) % self.capacity;
        self.used = (self.used + count).min(self.capacity);
    }

    /// The first of the slots that are more likely dead than not, and how many there are. They wrap as a `u32` does. Only speed
    /// depends on it.
    pub fn old_slots(&self, (least_life, life_range): (i32, f32)) -> [u32; 2] {
        if !self.by_lifetime {
            return [0; 2];
        }
        let share = (least_life as f32 + life_range / 2.0) / (least_life as f32 + life_range);
        let young = ((self.capacity as f32 * share) as u32).clamp(1, self.capacity);
        [self.next_slot, if young <= self.next_slot { young.wrapping_neg() } else { self.capacity - young }]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_old_slots_are_those_that_are_filled_next() {
        let old = |next_slot, lifetime| {
            let [first, count] =
                Ring { capacity: 8, by_lifetime: true, next_slot, ..Ring::default() }.old_slots(lifetime);
            (0..8_u32).filter(|slot| slot.wrapping_sub(first) < count).collect::<Vec<_>>()
        };
        assert_eq!([old(1, (2, 6.0)), old(5, (2, 6.0)), old(7, (2, 6.0))], [[1, 2, 3], [5, 6, 7], [0, 1, 7]]);
        assert!(old(3, (5, 0.0)).is_empty());
    }
}
