//! Particles at an exact time. Drawing, events, bounds and inspection all see them through this, and it alters nothing.

use super::pool::{Group, Row};
use super::step::{Stint, lifetime};
use crate::compile::columns::{BORN, END, KEY, POSITION, SERIAL, VELOCITY};
use crate::compile::{Kept, Plan, Slot};
use crate::lanes::*;
use crate::modules::{Appearance, Stage};
use crate::play::{EmitterState, Latched, Tick};
use crate::time::SECONDS_PER_UNIT;

/// An emitter's pool at the end of a tick, to be looked at `back` units earlier.
#[derive(Clone, Copy)]
pub struct Showing<'a> {
    pub plan: &'a Plan,
    pub latched: &'a Latched,
    pub slots: &'a [Slot],
    pub rows: &'a [Row],
    pub len: usize,
    pub tick_end: i64,
    pub tick_length: i32,
    pub back: i32,
    /// The number of the next birth at the time shown.
    pub next_serial: u64,
}

/// Particles as they are at some age, in pool space.
#[derive(Clone, Copy)]
pub struct Drawn<S: Simd> {
    pub key: U<S>,
    pub position: V3<S>,
    pub velocity: V3<S>,
    /// In seconds, and as a share of their lives.
    pub age: F<S>,
    pub t: F<S>,
    /// The seconds that they have been turning for.
    pub turning: F<S>,
    /// Before the emitter's scale.
    pub look: Appearance<S>,
}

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
        let Some(column) = self.column else { return self.field.color(slots, key) };
        let V3 { x, y, z } = group.vector(key.simd, column);
        [x, y, z, group.number(key.simd, column + 3)]
    }
}

impl<'a> Showing<'a> {
    #[inline]
    pub fn new(
        plan: &'a Plan,
        state: &'a EmitterState,
        (len, rows): (usize, &'a [Row]),
        tick_end: i64,
        tick_length: i32,
        back: i32,
    ) -> Self {
        let (latched, next_serial) = (&state.latched, state.next_serial(back.into()));
        Self { plan, latched, slots: latched.slots(plan), rows, len, tick_end, tick_length, back, next_serial }
    }

    /// At the end of a tick that is being run.
    pub fn in_tick(plan: &'a Plan, state: &'a EmitterState, pool: (usize, &'a [Row]), tick: &Tick) -> Self {
        Self::new(plan, state, pool, tick.end, tick.length, 0)
    }

    /// What sizes are multiplied by in the world.
    #[inline(always)]
    pub fn size_scale(&self) -> f32 {
        if self.plan.sized_in_pixels { 1.0 } else { self.latched.world_from_emitter.scale }
    }

    /// Each group, with the bits of its lanes that are in use.
    #[inline(always)]
    pub fn groups(&self) -> impl Iterator<Item = (&'a [Row], u64)> + use<'a> {
        let (len, columns, rows) = (self.len, self.plan.columns.count, self.rows);
        (0..len.div_ceil(LANES))
            .map(move |index| (&rows[index * columns..][..columns], (1 << (len - index * LANES).min(LANES)) - 1))
    }

    /// The ages at the time shown, and the bits of those that are born by then and not yet dead for `afterlife`.
    #[inline(always)]
    pub fn present<S: Simd>(&self, simd: S, group: &[Row], afterlife: i32) -> (I<S>, u64) {
        let (now, born, end) =
            ((self.tick_end as i32).wrapping_sub(self.back), group.whole(simd, BORN), group.whole(simd, END));
        let age = now - born;
        let mut present = age.simd_ge(0) & (now - end).simd_lt(afterlife) & end.simd_ne(born);
        if let Some(cap) = self.plan.cap {
            present &= (self.next_serial as u32 - group.bits(simd, SERIAL)).simd_le(cap);
        }
        (age, present.to_bitmask())
    }

    /// A particle's whole id: its birth number, or for a child its key above its serial.
    pub fn id(&self, group: &[Row], lane: usize) -> u64 {
        let serial = group[SERIAL].0[lane];
        match self.plan.is_child {
            true => u64::from(group[KEY].0[lane]) << 32 | u64::from(serial),
            false => self.next_serial.wrapping_sub((self.next_serial as u32).wrapping_sub(serial).into()),
        }
    }

    /// The particles at `age` units, which must lie within the last tick. The dead are as they were when they died.
    #[inline(always)]
    pub fn at<S: Simd>(&self, group: &[Row], age: I<S>) -> Drawn<S> {
        kernel!(age.simd, self.inlined_at(group, age))
    }

    /// [`Self::at`] for the hottest loop, where the result can then stay in registers.
    #[inline(always)]
    pub fn inlined_at<S: Simd>(&self, group: &[Row], age: I<S>) -> Drawn<S> {
        let (simd, plan, slots) = (age.simd, self.plan, self.slots);
        let age = age.max(0).min(group.whole(simd, END) - group.whole(simd, BORN));
        let seconds = to_float(age) * SECONDS_PER_UNIT;
        let (position, velocity) = self.place(group, age, seconds);
        let key = group.bits(simd, KEY);
        let t = to_float(age) / to_float(lifetime(simd, plan, group).max(1));
        let turning = match &plan.columns.contact {
            Some(contact) => to_float(age.min(group.whole(simd, contact.rest_age))) * SECONDS_PER_UNIT,
            None => seconds,
        };
        let looks = &plan.looks;
        let mut look = Appearance {
            size: looks.size.number(group, slots, key),
            size_axes: looks.size_axes.vector(group, slots, key),
            color: looks.color.color(group, slots, key),
            rotation: looks.rotation.number(group, slots, key) + looks.spin.number(group, slots, key) * turning,
        };
        look.color[3] *= looks.opacity.number(group, slots, key);
        for painter in &plan.painters {
            painter.apply(slots, self.latched.pool_from_emitter.scale, key, t, &velocity, &mut look);
        }
        for channel in &mut look.color {
            *channel = clamp(*channel, 0.0, 1.0);
        }
        Drawn { key, position, velocity, age: seconds, t, turning, look }
    }

    #[inline(always)]
    fn place<S: Simd>(&self, group: &[Row], age: I<S>, seconds: F<S>) -> (V3<S>, V3<S>) {
        let simd = age.simd;
        let (position, velocity) = (group.vector(simd, POSITION), group.vector(simd, VELOCITY));
        let Some(previous) = self.plan.columns.previous else {
            let drag = self.latched.drag;
            let flight = if drag == 0.0 { Flight::free(seconds) } else { Flight::dragged(seconds, splat(simd, drag)) };
            let (shift, velocity) = flight.apply(velocity, V3::splat(simd, self.latched.acceleration));
            return (position + shift, velocity);
        };
        let stint = Stint::new(simd, group, self.tick_end as i32, self.tick_length);
        let (shift, per_unit) = (position - group.vector(simd, previous), 1.0 / to_float(stint.length.max(1)));
        let ahead = to_float((stint.from + stint.length - age).max(0).min(stint.length)) * per_unit;
        // Where something other than momentum moves particles, their velocity is what the move shows.
        let carried = self.plan.movers.last().is_some_and(|mover| mover.stage() >= Stage::Pace);
        let shown = stint.length.simd_gt(if carried { 16 } else { i32::MAX });
        (position - shift * ahead, V3::select(shown, shift * (per_unit / SECONDS_PER_UNIT), velocity))
    }
}
