//! Particles at an exact time. Drawing, events, bounds and inspection all see them through this, and it alters nothing.

use super::live_span::{LiveSpan, SHORTEST_STEP};
use super::pool::{Group, Row};
use crate::compile::Plan;
use crate::lanes::*;
use crate::modules::Drawn;
use crate::play::{CurrentValues, EmitterState, SizeScale, Tick};
use crate::random::uniform_lanes;
use crate::time::{BirthNumber, SECONDS_PER_UNIT, Time};
use crate::values::columns::{BORN, END, KEY, POSITION, SERIAL, VELOCITY};
use crate::values::{Kept, Slot};

/// An emitter's pool at the end of a tick, to be looked at `back` units earlier.
#[derive(Clone, Copy)]
pub struct PoolView<'a> {
    pub plan: &'a Plan,
    pub current: &'a CurrentValues,
    pub slots: &'a [Slot],
    pub rows: &'a [Row],
    pub len: usize,
    pub tick_end: Time,
    pub tick_length: i32,
    pub back: i32,
    /// The number of the next birth at the time shown.
    pub next_serial: BirthNumber,
    sizes: SizeScale<'a>,
}

/// How many groups are evaluated together. Their results must stay in the nearest cache.
pub const BLOCK: usize = 128 / LANES;

impl Kept {
    #[inline(always)]
    pub fn vector<S: Simd>(&self, group: &[Row], slots: &[Slot], key: U<S>) -> V3<S> {
        match self.column {
            Some(column) => group.vector(key.simd, column),
            None => self.field.vector(slots, key),
        }
    }
}

/// Runs `$action` for each group of a block with a kept number, choosing where that comes from once for them all.
macro_rules! with_kept {
    ($kept:expr, $slots:expr, $block:expr, $groups:expr, |$drawn:ident, $value:ident| $action:expr) => {
        let Kept { field, column } = $kept;
        let Slot { min: [min, ..], range: [range, ..] } = $slots[field.slot as usize];
        if let Some(column) = column {
            for ($drawn, group) in $block.iter_mut().zip($groups) {
                let $value = group.number($drawn.key.simd, column);
                $action;
            }
        } else if field.purpose != 0 {
            for $drawn in $block.iter_mut() {
                let $value = min + range * uniform_lanes($drawn.key, field.purpose);
                $action;
            }
        } else {
            for $drawn in $block.iter_mut() {
                let $value = splat($drawn.key.simd, min);
                $action;
            }
        }
    };
}

impl<'a> PoolView<'a> {
    #[inline]
    pub fn new(
        plan: &'a Plan,
        state: &'a EmitterState,
        (len, rows): (usize, &'a [Row]),
        tick_end: Time,
        tick_length: i32,
        back: i32,
    ) -> Self {
        // Only a cap keeps a record of the tick's births.
        let next_serial = if plan.cap.is_some() { state.next_serial(back.into()) } else { state.counter.serial };
        let current = &state.current;
        Self {
            plan,
            current,
            slots: current.slots(plan),
            rows,
            len,
            tick_end,
            tick_length,
            back,
            next_serial,
            sizes: state.size_scale(plan),
        }
    }

    /// At the end of a tick that is being run. Sizes are left unscaled, as children inherit them.
    pub fn in_tick(plan: &'a Plan, state: &'a EmitterState, pool: (usize, &'a [Row]), tick: &Tick) -> Self {
        Self { sizes: SizeScale::Shared(1.0), ..Self::new(plan, state, pool, tick.end, tick.length, 0) }
    }

    /// The time that is shown.
    #[inline(always)]
    pub fn now(&self) -> Time {
        self.tick_end - Time::from(self.back)
    }

    /// What evaluated sizes are multiplied by in the world.
    #[inline(always)]
    pub fn size_scale(&self) -> f32 {
        self.sizes.shared()
    }

    /// Each group, with the bits of its lanes that are in use.
    #[inline(always)]
    pub fn groups(&self) -> impl Iterator<Item = (&'a [Row], u64)> + use<'a> {
        let (len, columns, rows) = (self.len, self.plan.columns.count, self.rows);
        (0..len.div_ceil(LANES))
            .map(move |index| (&rows[index * columns..][..columns], (1 << (len - index * LANES).min(LANES)) - 1))
    }

    /// The ages at the time shown, and the bits of those that are born by then and not yet dead for `after_death`.
    #[inline(always)]
    pub fn present<S: Simd>(&self, simd: S, group: &[Row], after_death: i32) -> (I<S>, u64) {
        let (now, born, end) = (self.now().wrapped(), group.whole(simd, BORN), group.whole(simd, END));
        let age = now - born;
        let mut present = age.simd_ge(0) & (now - end).simd_lt(after_death) & end.simd_ne(born);
        if let Some(cap) = self.plan.cap {
            present &= (self.next_serial.wrapped() - group.bits(simd, self.plan.columns.birth_number)).simd_le(cap);
        }
        (age, present.to_bitmask())
    }

    /// A particle's whole id: its birth number, or for a child its key above its serial.
    pub fn id(&self, group: &[Row], lane: usize) -> u64 {
        let serial = group[SERIAL].0[lane];
        match self.plan.is_child {
            true => u64::from(group[KEY].0[lane]) << 32 | u64::from(serial),
            false => self.next_serial.latest_with(serial).0,
        }
    }

    /// The particles at `age` units, which must lie within the last tick. The dead are as they were when they died.
    #[cfg_attr(not(web_package), inline(always))]
    pub fn at<S: Simd>(&self, group: &[Row], age: I<S>) -> Drawn<S> {
        let mut block = [Drawn::blank(age)];
        self.evaluate(age.simd, &[group], &[], &mut block, true);
        block[0]
    }

    /// [`Self::at`] for several groups, at the ages that `block` holds. Unless it is `detailed`, it may leave out the
    /// velocity and the size along each axis.
    ///
    /// It goes a field at a time. Short loops keep their constants in registers, and the processor can overlap their
    /// turns where one long loop would leave it waiting on its own results. The groups of `soon` are asked
    /// for during the arithmetic, since asking for too much at once stalls it.
    #[inline(always)]
    pub fn evaluate<S: Simd>(&self, simd: S, groups: &[&[Row]], soon: &[Row], block: &mut [Drawn<S>], detailed: bool) {
        let (plan, detailed) = (self.plan, detailed || self.plan.appearance_needs_detail);
        kernel!(simd, {
            let block = &mut block[..groups.len()];
            for (drawn, group) in block.iter_mut().zip(groups) {
                let span = group[..=KEY].whole(simd, END) - group.whole(simd, BORN);
                let age = to_float(drawn.units.max(0).min(span));
                (drawn.key, drawn.age) = (group.bits(simd, KEY), age * SECONDS_PER_UNIT);
                (drawn.t, drawn.turning) = (age / to_float(span.max(1)), drawn.age);
            }
            if let Some(life) = plan.columns.life {
                for (drawn, group) in block.iter_mut().zip(groups) {
                    drawn.t = drawn.age / (to_float(group.whole(simd, life).max(1)) * SECONDS_PER_UNIT);
                    if let Some(contact) = &plan.columns.contact {
                        drawn.turning = drawn.age.min(to_float(group.whole(simd, contact.rest_age)) * SECONDS_PER_UNIT);
                    }
                }
            }
            match plan.columns.previous {
                Some(previous) => self.place_stepped(groups, soon, block, previous, detailed),
                None => self.place_in_flight(groups, soon, block, detailed),
            }
            self.recall_looks(groups, block, detailed);
            if let Some(columns) = &plan.columns.frame {
                for (drawn, group) in block.iter_mut().zip(groups) {
                    kernel!(simd, self.place_in_frames(group, columns, drawn, detailed));
                }
            }
            for module in &plan.appearance {
                module.apply(self.slots, self.current.spaces.pool_from_emitter.scale, block);
            }
            for turning in plan.turnings.iter().filter(|turning| turning.tilt.is_none()) {
                for (drawn, group) in block.iter_mut().zip(groups) {
                    let angle = self.turning_angle(turning, group, drawn);
                    drawn.rotation += angle;
                }
            }
            if !matches!(self.sizes, SizeScale::Shared(_)) {
                kernel!(simd, self.scale_as_born(groups, block));
            }
        });
    }

    #[inline(always)]
    fn scale_as_born<S: Simd>(&self, groups: &[&[Row]], block: &mut [Drawn<S>]) {
        for (drawn, group) in block.iter_mut().zip(groups) {
            let (simd, now) = (drawn.key.simd, self.tick_end.wrapped());
            match self.sizes {
                SizeScale::Shared(_) => {}
                SizeScale::Column(column, _) => drawn.size *= group.number(simd, column),
                SizeScale::AtBirth(history, own) => {
                    let (born, mut scale) = (to_float(group.whole(simd, BORN) - now), splat(simd, 0.0));
                    for (index, [from, to, first, last]) in history.lines(now, own).enumerate() {
                        let along = first + (last - first) * ((born - from).max(0.0) / (to - from).max(1.0));
                        let reached = born.simd_gt(from) | Mask::splat(simd, index == 0);
                        scale = born.simd_ge(to).select(splat(simd, last), reached.select(along, scale));
                    }
                    drawn.size *= scale;
                }
            }
        }
    }

    /// Asks for the rows that drawing reads of the first group of `soon`, and moves on to the next.
    #[inline(always)]
    fn prefetch_group(&self, soon: &mut &[Row]) {
        if let Some(group) = soon.split_off(..self.plan.columns.count) {
            prefetch(&group[..self.plan.columns.drawn]);
        }
    }

    #[inline(always)]
    fn place_in_flight<S: Simd>(&self, groups: &[&[Row]], mut soon: &[Row], block: &mut [Drawn<S>], detailed: bool) {
        let (drag, acceleration) = (self.current.drag, self.current.acceleration);
        for (drawn, group) in block.iter_mut().zip(groups) {
            self.prefetch_group(&mut soon);
            let (simd, group) = (drawn.key.simd, &group[..VELOCITY + 3]);
            let (shift, velocity) =
                Ballistic::shared(drawn.age, drag).apply(group.vector(simd, VELOCITY), V3::splat(simd, acceleration));
            drawn.position = group.vector(simd, POSITION) + shift;
            if detailed {
                drawn.velocity = velocity;
            }
        }
    }

    #[inline(always)]
    fn place_stepped<S: Simd>(
        &self,
        groups: &[&[Row]],
        mut soon: &[Row],
        block: &mut [Drawn<S>],
        previous: usize,
        detailed: bool,
    ) {
        let (carried, heading) = (self.plan.carried, self.plan.columns.heading);
        for (drawn, group) in block.iter_mut().zip(groups) {
            self.prefetch_group(&mut soon);
            let simd = drawn.key.simd;
            let (position, live_span) =
                (group.vector(simd, POSITION), LiveSpan::new(simd, group, self.tick_end.wrapped(), self.tick_length));
            let (shift, per_unit) = (position - group.vector(simd, previous), 1.0 / to_float(live_span.length.max(1)));
            drawn.position = position
                - shift
                    * (to_float((live_span.from + live_span.length - drawn.units).max(0).min(live_span.length))
                        * per_unit);
            if detailed {
                let shown = live_span.length.simd_gt(if carried { SHORTEST_STEP } else { i32::MAX });
                drawn.velocity = V3::select(shown, shift * (per_unit / SECONDS_PER_UNIT), group.vector(simd, VELOCITY));
                if let (true, Some(column)) = (carried, heading) {
                    let newborn = live_span.age.simd_le(SHORTEST_STEP);
                    drawn.velocity = V3::select(newborn, group.vector(simd, column), drawn.velocity);
                }
            }
        }
    }

    /// The looks that the particles were born with.
    #[inline(always)]
    fn recall_looks<S: Simd>(&self, groups: &[&[Row]], block: &mut [Drawn<S>], detailed: bool) {
        let (looks, slots) = (&self.plan.looks, self.slots);
        with_kept!(looks.size, slots, block, groups, |drawn, size| drawn.size = size);
        with_kept!(looks.rotation, slots, block, groups, |drawn, rotation| drawn.rotation = rotation);
        with_kept!(looks.spin, slots, block, groups, |drawn, spin| drawn.rotation += spin * drawn.turning);
        let (Kept { field, column }, [red, green, blue, alpha]) =
            (looks.color, slots[looks.color.field.slot as usize].min);
        if column.is_none() && field.purpose == 0 {
            for drawn in block.iter_mut() {
                let simd = drawn.key.simd;
                drawn.color = [splat(simd, red), splat(simd, green), splat(simd, blue), splat(simd, alpha)];
            }
        } else {
            for (drawn, group) in block.iter_mut().zip(groups) {
                drawn.color = match column {
                    Some(column) => {
                        let V3 { x, y, z } = group.vector(drawn.key.simd, column);
                        [x, y, z, group.number(drawn.key.simd, column + 3)]
                    }
                    None => field.color(slots, drawn.key),
                };
            }
        }
        with_kept!(looks.opacity, slots, block, groups, |drawn, opacity| drawn.color[3] *= opacity);
        if detailed {
            for (drawn, group) in block.iter_mut().zip(groups) {
                drawn.size_axes = looks.size_axes.vector(group, slots, drawn.key);
            }
        }
    }
}
