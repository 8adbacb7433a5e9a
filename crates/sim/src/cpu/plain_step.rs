//! A shorter step, for particles that only gravity, drag and wind move, above floors that stand still.
//!
//! The full step keeps all that any module may read between its stages, which costs more than these forces do. And few of a large pool touch
//! a floor in any tick, so those are left out here, and put together to go through the stages in whole groups.

use arrayvec::ArrayVec;

use super::evaluate::BLOCK;
use super::pool::{Group, Row, groups};
use super::step::{Stepper, travel};
use super::touching::{MOST_COLUMNS, Touching};
use crate::compile::Plan;
use crate::lanes::*;
use crate::modules::{Mover, Obstacles, Turning};
use crate::time::SECONDS_PER_UNIT;
use crate::values::columns::{ALWAYS, BORN, KEY, POSITION, SERIAL, VELOCITY};

/// With no more particles than this, too few would be put together to pay for the copying.
const FEWEST_OVER_FLOORS: usize = 4 * LANES;
/// A group with more than this on a floor goes through the stages where it is.
const MOST_TOUCHING: u32 = 6;

impl Plan {
    /// Whether only gravity, drag and wind move its particles.
    #[inline]
    pub(super) fn has_plain_forces(&self) -> bool {
        self.forces.only_drag_varies
            && self.forces.others(&self.movers).is_empty()
            && self.columns.frame.is_none()
            && self.paths.is_empty()
    }
}

impl Stepper<'_> {
    /// Whether a pool of this length can take the shorter step.
    #[inline]
    pub(super) fn is_plain(&self, len: usize) -> bool {
        let (plan, columns) = (self.plan, &self.plan.columns);
        plan.has_plain_forces()
            && (columns.heading, columns.travel) == (None, None)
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
        let firsts = (0..len).step_by(BLOCK * LANES);
        let Some(contact) = self.plan.columns.contact else {
            return kernel!(simd, {
                for first in firsts {
                    self.step_block(simd, &mut rows[first / LANES * columns..], len - first, None);
                }
            });
        };
        let mut touching = Touching::new();
        kernel!(simd, {
            for first in firsts {
                let [few, many] =
                    self.step_block(simd, &mut rows[first / LANES * columns..], len - first, Some(&obstacles));
                for first in set_lanes(many as u64).map(|index| first + index * LANES) {
                    self.step_in_stages(simd, &mut rows[first / LANES * columns..], (len - first).min(LANES));
                }
                self.put_together(simd, (rows, contact), (first, few), &mut touching);
            }
        });
        self.step_together(simd, (rows, contact), &mut touching);
    }

    /// Steps the first block of the `len` particles in `rows`. Those that touch one of the `floors` are left where they
    /// were, and so are their whole groups if they are many. It returns the bits of those particles, and of those groups.
    ///
    /// Each part of the sum waits on the one before. So each has a short loop, whose turns the processor can overlap. Each
    /// loop asks for a share of the next block, since asking for too much at once is ignored.
    #[inline(always)]
    fn step_block<S: Simd>(&self, simd: S, rows: &mut [Row], len: usize, floors: Option<&Obstacles<'_>>) -> [u128; 2] {
        let (plan, columns, [mut few, mut many]) = (self.plan, &self.plan.columns, [0; 2]);
        let Some(previous) = columns.previous else { return [0; 2] };
        let sample = columns.history.and_then(|history| history.column_at(self.tick.number));
        let stride = columns.count.max(ALWAYS);
        let (mut rows, soon) = rows.split_at_mut(len.div_ceil(LANES).min(BLOCK) * stride);
        let (mut lengths, mut drags) = (ArrayVec::<I<S>, BLOCK>::new(), ArrayVec::<F<S>, BLOCK>::new());
        let (mut next, mut has_newborn) = (groups(soon, stride), Mask::splat(simd, false));
        for (index, group) in groups(rows, stride).enumerate() {
            next.next().into_iter().for_each(|group| prefetch(&group[..SERIAL]));
            has_newborn |= group.whole(simd, BORN).simd_eq(self.tick.end.wrapped());
            _ = lengths.try_push(self.live_span(simd, group, len - index * LANES).length);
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
        let (is_free, mut paths, mut next) = (self.falls_freely(), ArrayVec::<_, BLOCK>::new(), groups(soon, stride));
        for (&length, &drag) in lengths.iter().zip(&drags) {
            let time = to_float(length) * SECONDS_PER_UNIT;
            next.next().into_iter().for_each(|group| prefetch(&group[POSITION..VELOCITY]));
            _ = paths.try_push(if is_free { Ballistic::shared(time, 0.0) } else { Ballistic::dragged(time, drag) });
        }
        let (has_newborn, mut next) = (has_newborn.any_true(), groups(soon, stride));
        let (acceleration, floors) = (V3::splat(simd, self.shared.0), floors.zip(columns.contact));
        for (index, (&length, path)) in lengths.iter().zip(&paths).enumerate() {
            let (len, Some(group)) = (len - index * LANES, rows.split_off_mut(..stride)) else { break };
            if let Some(next) = next.next() {
                prefetch(next.three(VELOCITY));
                prefetch(next.three(previous));
                floors.into_iter().for_each(|(_, contact)| prefetch(&next[contact.hits..][..1]));
            }
            let (shift, velocity) = travel(path, group.vector(simd, VELOCITY), acceleration);
            let start = group.vector(simd, POSITION);
            let (end, mut moves) = (start + shift, length.simd_gt(0));
            if let Some((floors, contact)) = floors {
                if has_newborn {
                    moves = self.may_collide(group, len, &self.live_span(simd, group, len));
                }
                moves &= !self.asleep(group.whole(simd, contact.hits), length);
                let touching = moves & floors.under_floors(end);
                if touching.to_bitmask().count_ones() > MOST_TOUCHING {
                    many |= 1 << index;
                    continue;
                }
                (few, moves) = (few | u128::from(touching.to_bitmask()) << (index * LANES), moves & !touching);
            }
            let end = V3::select(moves, end.within(FARTHEST), start);
            group.merge_vector(moves, VELOCITY, velocity);
            group.set_vector(POSITION, end);
            group.set_vector(previous, start);
            if let Some(column) = sample {
                group.set_vector(column, end);
            }
        }
        [few, many]
    }
}
