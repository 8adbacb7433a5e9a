//! The looks that particles were born with, from their columns or drawn again from their keys.

use super::evaluate::{Evaluated, PoolView};
use super::pool::{Group, Row, groups};
use crate::lanes::*;
use crate::modules::Drawn;
use crate::time::SECONDS_PER_UNIT;
use crate::values::columns::{BORN, END, KEY, POSITION};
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

    /// Whether it differs between particles.
    #[inline(always)]
    fn varies(&self) -> bool {
        self.column.is_some() || self.field.purpose != 0
    }
}

impl PoolView<'_> {
    /// Fills a block with the ages of its groups, and the looks that they were born with. They are at the time shown unless
    /// their `ages` are given. Their places, velocities and axes are left as they were, or at zero.
    #[inline(always)]
    pub(super) fn as_born<S: Simd>(
        &self,
        simd: S,
        (rows, soon): (&[Row], &[Row]),
        ages: &[[u32; LANES]],
        block: &mut Evaluated<S>,
    ) {
        let (looks, slots, columns, now) = (&self.plan.looks, self.slots, &self.plan.columns, self.now().wrapped());
        // Each look starts as that which all would share. Only those that vary then take a loop.
        let [red, green, blue, alpha] = slots[looks.color.field.slot as usize].min;
        let alpha = alpha * looks.opacity.field.shared(slots);
        let (size, start, spin) =
            (looks.size.field.shared(slots), looks.rotation.field.shared(slots), looks.spin.field.shared(slots));
        let (life, rest_age) = (columns.life, columns.contact.map(|contact| contact.rest_age));
        let (mut count, mut next) = (0, groups(soon, columns.count));
        for group in groups(rows, columns.count) {
            next.next().into_iter().for_each(|group| prefetch(&group[..POSITION]));
            let (key, born) = (group.bits(simd, KEY), group.whole(simd, BORN));
            let units = match ages.get(count) {
                Some(ages) => U::load_array_ref(simd, ages).bitcast(),
                None => now - born,
            };
            let span = group.whole(simd, END) - born;
            let lived = to_float(units.max(0).min(span));
            let (age, nothing) = (lived * SECONDS_PER_UNIT, V3::splat(simd, glam::Vec3::ZERO));
            let t = match life {
                Some(life) => age / (to_float(group.whole(simd, life).max(1)) * SECONDS_PER_UNIT),
                None => lived / to_float(span.max(1)),
            };
            let turning = match rest_age {
                Some(column) => age.min(to_float(group.whole(simd, column)) * SECONDS_PER_UNIT),
                None => age,
            };
            let (size, rotation) = (splat(simd, size), start + spin * turning);
            let color = [splat(simd, red), splat(simd, green), splat(simd, blue), splat(simd, alpha)];
            match block.get_mut(count) {
                // What is left from the block before saves storing the zeros again.
                Some(old) => {
                    (old.units, old.key, old.age, old.t) = (units, key, age, t);
                    (old.turning, old.size, old.color, old.rotation) = (turning, size, color, rotation);
                }
                None => {
                    let (position, velocity, size_axes) = (nothing, nothing, nothing);
                    _ = block.try_push(Drawn {
                        units,
                        key,
                        position,
                        velocity,
                        age,
                        t,
                        turning,
                        size,
                        size_axes,
                        color,
                        rotation,
                    });
                }
            }
            count += 1;
        }
        block.truncate(count);
        if looks.size.varies() {
            for (drawn, group) in self.each(rows, block) {
                drawn.size = looks.size.number(group, slots, drawn.key);
            }
        }
        if looks.rotation.varies() || looks.spin.varies() {
            for (drawn, group) in self.each(rows, block) {
                drawn.rotation = looks.rotation.number(group, slots, drawn.key)
                    + looks.spin.number(group, slots, drawn.key) * drawn.turning;
            }
        }
        if looks.color.varies() || looks.opacity.varies() {
            for (drawn, group) in self.each(rows, block) {
                let [red, green, blue, alpha] = looks.color.color(group, slots, drawn.key);
                drawn.color = [red, green, blue, alpha * looks.opacity.number(group, slots, drawn.key)];
            }
        }
    }
}
