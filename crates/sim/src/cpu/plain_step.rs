//! A shorter step, for particles that only gravity, drag and wind move, above floors that stand still.
//!
//! The full step keeps all that any module may read between its stages, which costs more than these forces do. And few of a large pool touch
//! a floor in any tick, so those are left out here, and put together to go through the stages in whole groups.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;

use super::evaluate::BLOCK;
use super::pool::{Group, Row, groups};
use super::step::{Stepper, travel};
use crate::lanes::*;
use crate::modules::{Mover, Turning};
use crate::time::SECONDS_PER_UNIT;
use crate::values::ContactColumns;
use crate::values::columns::{ALWAYS, END, KEY, POSITION, VELOCITY};

/// With no more particles than this, too few would be put together to pay for the copying.
const FEWEST_OVER_FLOORS: usize = 4 * LANES;
/// A group with more than this on a floor goes through the stages where it is.
const MOST_TOUCHING: usize = 6;
/// The room for the group that is put together.
const MOST_COLUMNS: usize = 40;

impl Stepper<'_> {
    /// Whether a pool of this length can take the shorter step.
    #[inline]
    pub(super) fn is_plain(&self, len: usize) -> bool {
        let (plan, columns) = (self.plan, &self.plan.columns);
        plan.forces.only_drag_varies
            && plan.forces.others(&plan.movers).is_empty()
            && (columns.heading, columns.travel) == (None, None)
            && columns.frame.is_none()
            && plan.paths.is_empty()
            && !plan.turnings.iter().any(Turning::reads_speed)
            && (columns.contact.is_none()
                || (len > FEWEST_OVER_FLOORS
                    && columns.history.is_none()
                    && columns.count <= MOST_COLUMNS
                    && plan.orientation.axes_column.is_none()
                    && self.state.obstacles(plan, self.tick).are_floors()))
    }

    pub(super) fn step_plainly<S: Simd>(&self, simd: S, rows: &mut [Row], len: usize) {
        let columns = self.plan.columns.count;
        let Some(contact) = &self.plan.columns.contact else {
            for first in (0..len).step_by(BLOCK * LANES) {
                self.step_block::<S, false>(simd, &mut rows[first / LANES * columns..], len - first);
            }
            return;
        };
        // It has room for a block more than a group, so that slots can be put in before it is known how many there are.
        let (mut waiting, mut count) = ([0; (BLOCK + 1) * LANES], 0);
        let together = &mut [Row::zeroed(); MOST_COLUMNS][..columns];
        for first in (0..len).step_by(BLOCK * LANES) {
            let left_out = self.step_block::<S, true>(simd, &mut rows[first / LANES * columns..], len - first);
            for (first, mut lanes) in (first..).step_by(LANES).zip(left_out) {
                let touching = lanes.count_ones() as usize;
                if touching > MOST_TOUCHING {
                    self.step_in_stages(simd, &mut rows[first / LANES * columns..], (len - first).min(LANES));
                    continue;
                }
                for slot in &mut waiting[count..count + MOST_TOUCHING] {
                    (*slot, lanes) = (first + lanes.trailing_zeros() as usize, lanes & lanes.wrapping_sub(1));
                }
                count += touching;
            }
            while count >= LANES {
                count -= LANES;
                self.step_together(simd, rows, contact, &waiting[count..count + LANES], together);
            }
        }
        self.step_together(simd, rows, contact, &waiting[..count], together);
    }

    /// Steps the first block of the `len` particles in `rows`. Over `FLOORS` it returns the bits of those in each group that
    /// touch one. They are left as they were, and so are their whole groups if they are many.
    ///
    /// Each part of the sum waits on the one before. So each has a short loop, whose turns the processor can overlap.
    fn step_block<S: Simd, const FLOORS: bool>(&self, simd: S, rows: &mut [Row], len: usize) -> [u64; BLOCK] {
        let (plan, columns, mut left_out) = (self.plan, &self.plan.columns, [0; BLOCK]);
        let Some(previous) = columns.previous else { return left_out };
        let sample = columns.history.and_then(|history| history.column_at(self.tick.number));
        let (obstacles, stride) = (self.state.obstacles(plan, self.tick), columns.count.max(ALWAYS));
        let (mut rows, soon) = rows.split_at_mut(len.div_ceil(LANES).min(BLOCK) * stride);
        let (mut times, mut drags) = (ArrayVec::<F<S>, BLOCK>::new(), ArrayVec::<F<S>, BLOCK>::new());
        let mut paths = ArrayVec::<Ballistic<S>, BLOCK>::new();
        kernel!(simd, {
            for (first, group) in (0..).step_by(LANES).zip(groups(rows, stride)) {
                _ = times.try_push(to_float(self.live_span(simd, group, len - first).length) * SECONDS_PER_UNIT);
                _ = drags.try_push(splat(simd, self.shared.1));
            }
            for &place in &plan.forces.varying {
                let Mover::Drag(own) = &plan.movers[place] else { continue };
                for ((first, group), drag) in (0..).step_by(LANES).zip(groups(rows, stride)).zip(&mut drags) {
                    let mut t = splat(simd, 0.0);
                    if plan.forces.read_life {
                        let span = self.live_span(simd, group, len - first);
                        t = self.begin(group, [to_float(span.from), to_float(span.length)]).t;
                    }
                    *drag += own.plain(self.scene.slots, group.bits(simd, KEY), t);
                }
            }
            let (is_free, mut soon) = (plan.forces.varying.is_empty() && self.shared.1 == 0.0, groups(soon, stride));
            for (&time, &drag) in times.iter().zip(&drags) {
                if let Some(group) = soon.next() {
                    prefetch(&group[..ALWAYS]);
                    prefetch(&group[previous..][..3]);
                    columns.contact.iter().for_each(|contact| prefetch(&group[contact.hits - 2..=contact.hits]));
                }
                _ = paths.try_push(if is_free { Ballistic::shared(time, 0.0) } else { Ballistic::dragged(time, drag) });
            }
            for (index, (time, path)) in times.iter().zip(&paths).enumerate() {
                let (len, Some(group)) = (len - index * LANES, rows.split_off_mut(..stride)) else { return };
                let (shift, velocity) = travel(path, group.vector(simd, VELOCITY), V3::splat(simd, self.shared.0));
                let start = group.vector(simd, POSITION);
                let (end, mut moves) = (start + shift, time.simd_gt(0.0));
                if FLOORS {
                    moves = self.may_collide(group, len, &self.live_span(simd, group, len));
                    let touching = moves & obstacles.under_floors(end);
                    (left_out[index], moves) = (touching.to_bitmask(), moves & !touching);
                    if left_out[index].count_ones() as usize > MOST_TOUCHING {
                        continue;
                    }
                }
                let end = V3::select(moves, end.within(FARTHEST), start);
                group.merge_vector(moves, VELOCITY, velocity);
                group.set_vector(POSITION, end);
                group.set_vector(previous, start);
                if let Some(column) = sample {
                    group.set_vector(column, end);
                }
            }
        });
        left_out
    }

    /// Takes the particles in these slots through the stages, as one group.
    fn step_together<S: Simd>(
        &self,
        simd: S,
        rows: &mut [Row],
        contact: &ContactColumns,
        slots: &[usize],
        together: &mut [Row],
    ) {
        let (columns, life) = (together.len(), self.plan.columns.life.unwrap_or(END));
        let (read, hit) = ([life, contact.rest_age, contact.hits], contact.age..contact.normal + 3);
        for (to, slot) in (0..LANES).zip(slots) {
            let (group, from) = (&rows[slot / LANES * columns..][..columns], slot % LANES);
            together[..ALWAYS].iter_mut().zip(&group[..ALWAYS]).for_each(|(copy, row)| copy.0[to] = row.0[from]);
            read.into_iter().for_each(|column| together[column].0[to] = group[column].0[from]);
        }
        // No impact is at this age.
        together[contact.age].0 = [u32::MAX; LANES];
        self.step_in_stages(simd, together, slots.len());
        for (from, slot) in (0..LANES).zip(slots) {
            let (group, to) = (&mut rows[slot / LANES * columns..][..columns], slot % LANES);
            let mut copy = |column: usize| group[column].0[to] = together[column].0[from];
            (POSITION..VELOCITY + 3).chain([END, contact.rest_age]).for_each(&mut copy);
            if together[contact.age].0[from] != u32::MAX {
                copy(contact.hits);
                hit.clone().for_each(copy);
            }
        }
    }
}
