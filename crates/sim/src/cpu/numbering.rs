//! Putting a tick's children in order, for a cap.

use super::child_cap::{Child, ChildCap};
use super::pool::{Pool, fill_gaps};
use crate::lanes::LANES;
use crate::values::columns::{BORN, KEY, SERIAL};

impl Pool<'_> {
    /// Drops all but the last `cap` of the tick's children so far.
    pub fn keep_last_children(&mut self) {
        self.list_children();
        let Some(ChildCap { cap, children, .. }) = self.head.child_cap.as_deref_mut() else { return };
        let Some(excess) = children.len().checked_sub(*cap) else { return };
        let dropped = children.select_nth_unstable(excess).0;
        dropped.sort_unstable_by_key(|child| !child.slot);
        for child in dropped {
            self.head.len = fill_gaps(self.rows, [self.columns; 2], self.head.len, &[child.slot as usize]);
        }
    }

    /// Gives the tick's children their birth numbers.
    pub fn number_children(&mut self) {
        self.keep_last_children();
        self.list_children();
        let Some(ChildCap { column, next_number, children, .. }) = self.head.child_cap.as_deref_mut() else { return };
        children.sort_unstable();
        for slot in children.iter().map(|child| child.slot as usize) {
            self.rows[slot / LANES * self.columns + *column].0[slot % LANES] = *next_number;
            *next_number = next_number.wrapping_add(1);
        }
    }

    fn list_children(&mut self) {
        let Some(ChildCap { tick_end, first_slot, children, .. }) = self.head.child_cap.as_deref_mut() else { return };
        children.clear();
        children.extend((*first_slot..self.head.len).map(|slot| {
            let [born, key, serial] =
                [BORN, KEY, SERIAL].map(|column| self.rows[slot / LANES * self.columns + column].0[slot % LANES]);
            Child { born: (born as i32).wrapping_sub(*tick_end), key, serial, slot: slot as u32 }
        }));
    }
}
