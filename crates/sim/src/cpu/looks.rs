//! The looks that particles were born with, from their columns or drawn again from their keys.

use super::evaluate::PoolView;
use super::pool::{Group, Row};
use crate::lanes::*;
use crate::modules::Drawn;
use crate::time::SECONDS_PER_UNIT;
use crate::values::columns::{BORN, END, KEY};
use crate::values::{Kept, Slot};

impl Kept {
    #[inline(always)]
    pub fn number<S: Simd>(&self, group: &[Row], slots: &[Slot], key: U<S>) -> F<S> {
        match self.column {
            Some(column) => group.number(key.simd, column),
            None => self.field.number(slots, key),
        }
    }

    #[inline(always)]
    pub fn vector<S: Simd>(&self, group: &[Row], slots: &[Slot], key: U<S>) -> V3<S> {
        match self.column {
            Some(column) => group.vector(key.simd, column),
            None => self.field.vector(slots, key),
        }
    }

    #[inline(always)]
    fn color<S: Simd>(&self, group: &[Row], slots: &[Slot], key: U<S>) -> [F<S>; 4] {
        let simd = key.simd;
        match self.column {
            Some(column) => {
                let V3 { x, y, z } = group.vector(simd, column);
                [x, y, z, group.number(simd, column + 3)]
            }
            None if self.field.purpose == 0 => {
                let [red, green, blue, alpha] = slots[self.field.slot as usize].min;
                [splat(simd, red), splat(simd, green), splat(simd, blue), splat(simd, alpha)]
            }
            None => self.field.color(slots, key),
        }
    }
}

impl PoolView<'_> {
    /// The ages of a group, and the looks that it was born with. Its places, velocities and axes are left at zero.
    #[inline(always)]
    pub(super) fn as_born<S: Simd>(&self, group: &[Row], units: I<S>) -> Drawn<S> {
        let (simd, looks, slots, columns) = (units.simd, &self.plan.looks, self.slots, &self.plan.columns);
        let (key, span) = (group.bits(simd, KEY), group.whole(simd, END) - group.whole(simd, BORN));
        let lived = to_float(units.max(0).min(span));
        let (age, nothing) = (lived * SECONDS_PER_UNIT, V3::splat(simd, glam::Vec3::ZERO));
        let t = match columns.life {
            Some(life) => age / (to_float(group.whole(simd, life).max(1)) * SECONDS_PER_UNIT),
            None => lived / to_float(span.max(1)),
        };
        let turning = match &columns.contact {
            Some(contact) => age.min(to_float(group.whole(simd, contact.rest_age)) * SECONDS_PER_UNIT),
            None => age,
        };
        let size = looks.size.number(group, slots, key);
        let rotation = looks.rotation.number(group, slots, key) + looks.spin.number(group, slots, key) * turning;
        let opacity = looks.opacity.number(group, slots, key);
        let [red, green, blue, alpha] = looks.color.color(group, slots, key);
        let color = [red, green, blue, alpha * opacity];
        Drawn {
            units,
            key,
            position: nothing,
            velocity: nothing,
            age,
            t,
            turning,
            size,
            size_axes: nothing,
            color,
            rotation,
        }
    }
}
