//! Leaving out of collisions the particles that lie still on a surface.
//!
//! Under steady forces, a step that lasts a whole tick goes only by where a particle is and by its velocity. If one
//! changes neither, no later one will until something changes about the emitter. So the particle sleeps until then, and
//! is exactly where stepping it would have left it.

use super::live_span::LiveSpan;
use super::pool::{Group, Row};
use super::step::Stepper;
use crate::lanes::*;
use crate::modules::{Contacts, Motion};
use crate::values::ContactColumns;
use crate::values::columns::{POSITION, VELOCITY};

impl Stepper<'_> {
    /// Those that sleep through a step of this `length`, given their column of hits. One that dies in it does not.
    #[inline(always)]
    pub(super) fn asleep<S: Simd>(&self, hits: I<S>, length: I<S>) -> Mask<S> {
        (hits & ContactColumns::ASLEEP).simd_ne(0) & length.simd_eq(self.tick.length)
    }

    /// Puts to sleep those that a step with these contacts leaves as they were. It must not have been stored yet.
    #[inline(always)]
    pub(super) fn fall_asleep<S: Simd>(
        &self,
        (group, hits_column): (&mut [Row], usize),
        motion: &Motion<'_, S>,
        contacts: &Contacts<S>,
        span: &LiveSpan<S>,
    ) {
        let (simd, plan) = (span.age.simd, self.plan);
        if !self.state.is_unchanged() || !plan.has_plain_forces() || plan.forces.read_life {
            return;
        }
        let sleeps = contacts.resting
            & !(contacts.hit | contacts.killed | contacts.stuck)
            & span.length.simd_eq(self.tick.length)
            & have_same_bits((motion.start + motion.shift).within(FARTHEST), group.vector(simd, POSITION))
            & have_same_bits(motion.velocity, group.vector(simd, VELOCITY));
        group.merge(sleeps, hits_column, (group.whole(simd, hits_column) | ContactColumns::ASLEEP).bitcast());
    }

    /// Wakes them all, if something has changed since the tick before.
    #[inline]
    pub(super) fn wake(&self, rows: &mut [Row]) {
        let Some(contact) = self.plan.columns.contact.filter(|_| self.state.has_just_changed()) else { return };
        for group in rows.chunks_exact_mut(self.plan.columns.count) {
            group[contact.hits].0.iter_mut().for_each(|hits| *hits &= !ContactColumns::ASLEEP as u32);
        }
    }
}

#[inline(always)]
fn have_same_bits<S: Simd>(a: V3<S>, b: V3<S>) -> Mask<S> {
    let [x, y, z]: [U<S>; 3] = [a.x.bitcast(), a.y.bitcast(), a.z.bitcast()];
    x.simd_eq(b.x.bitcast::<U<S>>()) & y.simd_eq(b.y.bitcast::<U<S>>()) & z.simd_eq(b.z.bitcast::<U<S>>())
}
