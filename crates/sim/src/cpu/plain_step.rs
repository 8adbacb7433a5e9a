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
use crate::modules::{Mover, Obstacles, Turning};
use crate::time::SECONDS_PER_UNIT;
use crate::values::ContactColumns;
use crate::values::columns::{ALWAYS, BORN, END, KEY, POSITION, SERIAL, VELOCITY};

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
        let (columns, obstacles) = (self.plan.columns.count, self.state.obstacles(self.plan, self.tick));
        let Some(contact) = &self.plan.columns.contact else {
            return kernel!(simd, {
                for first in (0..len).step_by(BLOCK * LANES) {
                    self.step_block(simd, &mut rows[first / LANES * columns..], len - first, None);
                }
            });
        };
        // It has room for a block more than a group, so that slots can be put in before it is known how many there are.
        let (mut waiting, mut count) = ([0; (BLOCK + 1) * LANES], 0);
        let together = &mut [Row::zeroed(); MOST_COLUMNS][..columns];
        kernel!(simd, {
            for first in (0..len).step_by(BLOCK * LANES) {
                let left_out =
                    self.step_block(simd, &mut rows[first / LANES * columns..], len - first, Some(&obstacles));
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
        });
        self.step_together(simd, rows, contact, &waiting[..count], together);
    }

    /// Steps the first block of the `len` particles in `rows`. It returns the bits of those in each group that touch one of
    /// the `floors`. They are left as they were, and so are their whole groups if they are many.
    ///
    /// Each part of the sum waits on the one before. So each has a short loop, whose turns the processor can overlap. Each
    /// loop asks for a share of the next block, since asking for too much at once is ignored.
    #[inline(always)]
    fn step_block<S: Simd>(
        &self,
        simd: S,
        rows: &mut [Row],
        len: usize,
        floors: Option<&Obstacles<'_>>,
    ) -> [u64; BLOCK] {
        let (plan, columns, mut left_out) = (self.plan, &self.plan.columns, [0; BLOCK]);
        let Some(previous) = columns.previous else { return left_out };
        let sample = columns.history.and_then(|history| history.column_at(self.tick.number));
        let stride = columns.count.max(ALWAYS);
        let (mut rows, soon) = rows.split_at_mut(len.div_ceil(LANES).min(BLOCK) * stride);
        let ask = |index: usize, first: usize| {
            prefetch(soon.get(index * stride + first..).and_then(<[Row]>::first_chunk::<3>).map_or(&[], |rows| rows))
        };
        let (mut times, mut drags) = (ArrayVec::<F<S>, BLOCK>::new(), ArrayVec::<F<S>, BLOCK>::new());
        for (index, group) in groups(rows, stride).enumerate() {
            ask(index, BORN);
            _ = times.try_push(to_float(self.live_span(simd, group, len - index * LANES).length) * SECONDS_PER_UNIT);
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
        let (is_free, mut paths) = (self.falls_freely(), ArrayVec::<_, BLOCK>::new());
        for (index, (&time, &drag)) in times.iter().zip(&drags).enumerate() {
            ask(index, POSITION);
            _ = paths.try_push(if is_free { Ballistic::shared(time, 0.0) } else { Ballistic::dragged(time, drag) });
        }
        for (index, (time, path)) in times.iter().zip(&paths).enumerate() {
            let (len, Some(group)) = (len - index * LANES, rows.split_off_mut(..stride)) else { break };
            ask(index, VELOCITY);
            let (shift, velocity) = travel(path, group.vector(simd, VELOCITY), V3::splat(simd, self.shared.0));
            let start = group.vector(simd, POSITION);
            let (end, mut moves) = (start + shift, time.simd_gt(0.0));
            ask(index, previous);
            if let Some((floors, contact)) = floors.zip(columns.contact) {
                ask(index, contact.hits - 2);
                if group.whole(simd, BORN).simd_eq(self.tick.end.wrapped()).any_true() {
                    moves = self.may_collide(group, len, &self.live_span(simd, group, len));
                }
                let touching = moves & floors.under_floors(end);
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
        left_out
    }

    /// Takes the particles in these slots through the stages, as one group.
    #[inline(never)]
    fn step_together<S: Simd>(
        &self,
        simd: S,
        rows: &mut [Row],
        contact: &ContactColumns,
        slots: &[usize],
        together: &mut [Row],
    ) {
        // The lifetime and the columns of contacts lie together: three that a step reads, and those of the latest impact.
        const READ: usize = 3;
        const CONTACT: usize = READ + 7;
        let (columns, life) = (together.len(), contact.hits + 1 - READ);
        fn parts(group: &mut [Row], life: usize) -> Option<(&mut [Row; ALWAYS], &mut [Row; CONTACT])> {
            let (first, rest) = group.split_at_mut(life);
            first.first_chunk_mut().zip(rest.first_chunk_mut())
        }
        debug_assert_eq!((self.plan.columns.life, contact.normal + 3), (Some(life), life + CONTACT));
        let Some((copy, contact_copy)) = parts(together, life) else { return };
        for (to, slot) in (0..LANES).zip(slots) {
            let (Some((own, contact)), from) = (parts(&mut rows[slot / LANES * columns..], life), slot % LANES) else {
                return;
            };
            (0..ALWAYS).filter(|&column| column != SERIAL).for_each(|column| copy[column].0[to] = own[column].0[from]);
            (0..READ).for_each(|column| contact_copy[column].0[to] = contact[column].0[from]);
        }
        // No impact is at this age.
        contact_copy[READ].0 = [u32::MAX; LANES];
        self.step_in_stages(simd, together, slots.len());
        let Some((copy, contact_copy)) = parts(together, life) else { return };
        for (from, slot) in (0..LANES).zip(slots) {
            let (Some((own, contact)), to) = (parts(&mut rows[slot / LANES * columns..], life), slot % LANES) else {
                return;
            };
            (POSITION..ALWAYS).chain([END]).for_each(|column| own[column].0[to] = copy[column].0[from]);
            (1..READ).for_each(|column| contact[column].0[to] = contact_copy[column].0[from]);
        }
        let impacts = (0..slots.len().min(LANES))
            .fold(0, |bits, lane| bits | u64::from(contact_copy[READ].0[lane] != u32::MAX) << lane);
        for from in set_lanes(impacts) {
            let (Some((_, contact)), to) =
                (parts(&mut rows[slots[from] / LANES * columns..], life), slots[from] % LANES)
            else {
                return;
            };
            (READ..CONTACT).for_each(|column| contact[column].0[to] = contact_copy[column].0[from]);
        }
    }
}
