//! Particles at an exact time. Drawing, events, bounds and inspection all see them through this, and it alters nothing.

use arrayvec::ArrayVec;

use super::live_span::{LiveSpan, SHORTEST_STEP};
use super::pool::{Group, Row, groups};
use crate::compile::Plan;
use crate::lanes::*;
use crate::modules::Drawn;
use crate::play::{CurrentValues, EmitterState, SizeScale, Tick};
use crate::time::{BirthNumber, SECONDS_PER_UNIT, Time};
use crate::values::Slot;
use crate::values::columns::{ALWAYS, BORN, END, KEY, POSITION, SERIAL, VELOCITY};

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

/// The particles of a block.
pub type Evaluated<S> = ArrayVec<Drawn<S>, BLOCK>;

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

    /// The same view of other rows.
    #[inline]
    pub fn with_rows(self, len: usize, rows: &'a [Row]) -> Self {
        Self { len, rows, ..self }
    }

    /// Whether its sizes are scaled as another's are, and not by when they were born.
    #[inline]
    pub fn has_sizes_of(&self, other: &PoolView<'_>) -> bool {
        match (self.sizes, other.sizes) {
            (SizeScale::Shared(a), SizeScale::Shared(b)) | (SizeScale::Column(_, a), SizeScale::Column(_, b)) => a == b,
            _ => false,
        }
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
        let mut present = (age.simd_ge(0) & (now - end).simd_lt(after_death) & end.simd_ne(born)).to_bitmask();
        if let Some(cap) = self.plan.cap {
            let later_births = self.next_serial.wrapped() - group.bits(simd, self.plan.columns.birth_number);
            present &= later_births.simd_le(cap).to_bitmask();
        }
        (age, present)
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
        let mut block = Evaluated::new();
        Self { back: self.tick_length, ..*self }.evaluate(
            age.simd,
            (group, &[]),
            &[age.bitcast::<U<S>>().into()],
            &mut block,
            true,
        );
        block[0]
    }

    /// [`Self::at`] for a block of groups, at the time shown unless their `ages` are given.
    /// Those must be at the end of the tick if that is the time shown. Unless it is `detailed`,
    /// it may leave out the velocity and the size along each axis.
    ///
    /// It goes a stage at a time. Short loops keep their constants in registers, and the processor can overlap their
    /// turns where one long loop would leave it waiting on its own results. The groups of `soon` are asked
    /// for during the arithmetic, since asking for too much at once stalls it.
    #[inline(always)]
    pub fn evaluate<S: Simd>(
        &self,
        simd: S,
        (rows, soon): (&[Row], &[Row]),
        ages: &[[u32; LANES]],
        block: &mut Evaluated<S>,
        detailed: bool,
    ) {
        let (plan, detailed) = (self.plan, detailed || self.plan.appearance_needs_detail);
        kernel!(simd, {
            self.as_born(simd, (rows, soon), ages, block);
            let block = &mut block[..];
            match plan.columns.previous {
                Some(_) if self.back == 0 && !(detailed && plan.carried) && cfg!(not(web_package)) => {
                    self.place_as_stored(rows, soon, block, detailed)
                }
                Some(previous) => self.place_stepped(rows, soon, block, previous, detailed),
                None => self.place_in_flight(rows, soon, block, detailed),
            }
            if detailed {
                for (drawn, group) in self.each(rows, block) {
                    drawn.size_axes = plan.looks.size_axes.vector(group, self.slots, drawn.key);
                }
            }
            if let Some(columns) = &plan.columns.frame {
                for (drawn, group) in self.each(rows, block) {
                    kernel!(simd, self.place_in_frames(group, columns, drawn, detailed));
                }
            }
            for module in &plan.appearance {
                module.apply(self.slots, self.current.spaces.pool_from_emitter.scale, block);
            }
            for turning in plan.turnings.iter().filter(|turning| turning.tilt.is_none()) {
                for (drawn, group) in self.each(rows, block) {
                    let angle = self.turning_angle(turning, group, drawn);
                    drawn.rotation += angle;
                }
            }
            if !matches!(self.sizes, SizeScale::Shared(_)) {
                kernel!(simd, self.scale_as_born(rows, block));
            }
        });
    }

    #[inline(always)]
    pub(super) fn each<'b, S: Simd>(
        &self,
        rows: &'b [Row],
        block: &'b mut [Drawn<S>],
    ) -> impl Iterator<Item = (&'b mut Drawn<S>, &'b [Row])> + use<'b, S> {
        block.iter_mut().zip(groups(rows, self.plan.columns.count))
    }

    #[inline(always)]
    fn scale_as_born<S: Simd>(&self, rows: &[Row], block: &mut [Drawn<S>]) {
        for (drawn, group) in self.each(rows, block) {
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

    /// Asks for the rest of the rows that drawing reads of a group that comes soon.
    #[inline(always)]
    fn prefetch_group(group: Option<&[Row]>, drawn: usize) {
        if let Some(group) = group {
            prefetch(&group[POSITION..ALWAYS]);
            if drawn > ALWAYS {
                prefetch(&group[ALWAYS..drawn]);
            }
        }
    }

    #[inline(always)]
    fn place_in_flight<S: Simd>(&self, rows: &[Row], soon: &[Row], block: &mut [Drawn<S>], detailed: bool) {
        let (drag, acceleration) = (self.current.drag, self.current.acceleration);
        let (drawn_columns, mut soon) = (self.plan.columns.drawn, groups(soon, self.plan.columns.count));
        for (drawn, group) in self.each(rows, block) {
            Self::prefetch_group(soon.next(), drawn_columns);
            let simd = drawn.key.simd;
            let (shift, velocity) =
                Ballistic::shared(drawn.age, drag).apply(group.vector(simd, VELOCITY), V3::splat(simd, acceleration));
            drawn.position = group.vector(simd, POSITION) + shift;
            if detailed {
                drawn.velocity = velocity;
            }
        }
    }

    /// [`Self::place_stepped`] at the end of a tick, which is what a game with a fixed step always shows.
    #[inline(always)]
    fn place_as_stored<S: Simd>(&self, rows: &[Row], soon: &[Row], block: &mut [Drawn<S>], detailed: bool) {
        let (columns, mut soon) = (&self.plan.columns, groups(soon, self.plan.columns.count));
        let previous = columns.previous.unwrap_or(ALWAYS);
        for (drawn, group) in self.each(rows, block) {
            if let Some(group) = soon.next() {
                prefetch(&group[POSITION..VELOCITY]);
                prefetch(&group[if detailed { VELOCITY } else { ALWAYS }..previous]);
                prefetch(&group[previous + 3..columns.drawn]);
            }
            drawn.position = group.vector(drawn.key.simd, POSITION);
            if detailed {
                drawn.velocity = group.vector(drawn.key.simd, VELOCITY);
            }
        }
    }

    #[inline(always)]
    fn place_stepped<S: Simd>(
        &self,
        rows: &[Row],
        soon: &[Row],
        block: &mut [Drawn<S>],
        previous: usize,
        detailed: bool,
    ) {
        let (carried, heading) = (self.plan.carried, self.plan.columns.heading);
        let (drawn_columns, mut soon) = (self.plan.columns.drawn, groups(soon, self.plan.columns.count));
        for (drawn, group) in self.each(rows, block) {
            Self::prefetch_group(soon.next(), drawn_columns);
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
}
