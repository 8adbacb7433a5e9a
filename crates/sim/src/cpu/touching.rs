//! Putting together the few particles of a large pool that touch a floor, so that they meet it in whole groups.

use bytemuck::Zeroable;

use super::pool::Row;
use super::step::Stepper;
use crate::lanes::*;
use crate::values::ContactColumns;
use crate::values::columns::{ALWAYS, END, POSITION, SERIAL};

/// The most columns that a pool may have.
pub const MOST_COLUMNS: usize = 40;
/// How many groups go through the stages at once.
const GROUPS: usize = 2;
/// No impact is at this age.
const NO_IMPACT: u32 = u32::MAX;

/// Copies of the particles that are waiting, in the columns that a step reads, and the slots that they came from.
pub struct Touching {
    rows: [Row; GROUPS * MOST_COLUMNS],
    slots: [usize; GROUPS * LANES],
    len: usize,
}

impl Touching {
    #[inline]
    pub fn new() -> Self {
        Self { rows: [Row::zeroed(); _], slots: [0; _], len: 0 }
    }
}

/// The group that holds a slot, and the slot's lane in that.
#[inline(always)]
fn group_of(rows: &mut [Row], columns: usize, slot: usize) -> (&mut [Row], usize) {
    (&mut rows[slot / LANES * columns..][..columns.max(ALWAYS)], slot % LANES)
}

// Within a kernel these would be compiled to vector gathers and scatters, which are far slower on some processors.
impl Stepper<'_> {
    /// Adds the particles that have their bit set, counted from the slot `first`. Whenever there are enough, it steps them.
    #[inline(never)]
    pub(super) fn put_together<S: Simd>(
        &self,
        simd: S,
        (rows, contact): (&mut [Row], ContactColumns),
        (first, mut bits): (usize, u128),
        touching: &mut Touching,
    ) {
        let (columns, life) = (self.plan.columns.count, self.plan.columns.life.unwrap_or(END));
        while bits != 0 {
            let slot = first + bits.trailing_zeros() as usize;
            let (own, from) = group_of(rows, columns, slot);
            let (copy, to) = group_of(&mut touching.rows, columns, touching.len);
            let mut read = |column: usize| copy[column].0[to] = own[column].0[from];
            (0..ALWAYS).filter(|&column| column != SERIAL).for_each(&mut read);
            [life, contact.rest_age, contact.hits].into_iter().for_each(read);
            copy[contact.age].0[to] = NO_IMPACT;
            (touching.slots[touching.len], bits) = (slot, bits & (bits - 1));
            touching.len += 1;
            if touching.len == GROUPS * LANES {
                self.step_together(simd, (rows, contact), touching);
            }
        }
    }

    /// Takes those that are waiting through the stages, and copies back what that changes. Their `previous` places are set already.
    #[inline(never)]
    pub(super) fn step_together<S: Simd>(
        &self,
        simd: S,
        (rows, contact): (&mut [Row], ContactColumns),
        touching: &mut Touching,
    ) {
        let (columns, len) = (self.plan.columns.count, std::mem::take(&mut touching.len));
        self.step_in_stages(simd, &mut touching.rows, len);
        for (place, &slot) in touching.slots[..len].iter().enumerate() {
            let ((own, to), (copy, from)) =
                (group_of(rows, columns, slot), group_of(&mut touching.rows, columns, place));
            let mut write = |column: usize| own[column].0[to] = copy[column].0[from];
            (POSITION..ALWAYS).for_each(&mut write);
            [END, contact.rest_age, contact.hits].into_iter().for_each(&mut write);
            if self.reports_impacts && copy[contact.age].0[from] != NO_IMPACT {
                write(contact.age);
                (0..3)
                    .for_each(|axis| [contact.position + axis, contact.normal + axis].into_iter().for_each(&mut write));
            }
        }
    }
}
