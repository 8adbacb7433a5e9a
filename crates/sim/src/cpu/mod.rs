//! The pools on the CPU, and the kernels that walk them.
//!
//! A pool is dense: its live particles are its first `len`, so birth appends, and death moves the last into the gap.
//! It is stored in groups of sixteen particles, each a run of 64-byte rows with one row for each column. A kernel thus
//! reads memory in order, and finishes with a group while that is in the nearest cache.

mod chase;
mod child_cap;
mod children;
mod contacts;
mod evaluate;
mod events;
mod follow;
mod frames;
mod heading;
mod inherit;
mod live_span;
mod looks;
mod numbering;
mod orientation;
mod path;
mod plain_step;
mod pool;
mod prefetch;
mod sleep;
mod spawn;
mod step;
mod step_end;
mod touching;
mod wake;

use child_cap::ChildCap;
pub use evaluate::{BLOCK, Evaluated, PoolView};
pub use events::{Event, EventKind};
use follow::ParentTable;
#[cfg(feature = "gpu")]
pub use heading::{LEAST_SPEED, TURNING_SPEED};
pub use pool::{Group, Row, groups};
use pool::{Pool, PoolHeader, Rows};
#[cfg(feature = "gpu")]
pub use {inherit::LARGEST_SCALE, live_span::SHORTEST_STEP, step_end::TRIAL_STEP, wake::LONGEST_TRAVEL};

use crate::compile::{Plan, Program};
use crate::error::PlayError;
use crate::lanes::{LANES, Width};
use crate::play::{Birth, CurrentValues, EmitterState, Pools, Tick};
use crate::time::{BirthNumber, Time};
use crate::values::columns::BORN;

/// The particles of an [`Instance`](crate::Instance), on the CPU.
#[derive(Debug)]
pub struct CpuPools {
    /// The one allocation.
    rows: Rows,
    pub(crate) heads: Vec<PoolHeader>,
    pub(crate) width: Width,
    /// Which of how many shards this is. It takes the births whose numbers leave that remainder.
    shard: [u32; 2],
    parent_table: ParentTable,
    pub(crate) events: Vec<Event>,
    pub(crate) missed_events: u64,
    /// Whether the game has no use for events just now, although there is room for them.
    pub(crate) ignores_events: bool,
    clock: Option<fn() -> u64>,
    /// What does all the work, for an instance on the GPU. These pools then have no room.
    #[cfg(feature = "gpu")]
    pub(crate) device: Option<Box<dyn crate::play::DevicePools>>,
}

/// Returns what the same call on the device's pools gives, if there are any.
macro_rules! on_device {
    ($pools:ident.$($call:tt)+) => {
        #[cfg(feature = "gpu")]
        if let Some(device) = &mut $pools.device {
            return device.$($call)+;
        }
    };
}

impl CpuPools {
    pub(crate) fn new(
        program: &Program,
        capacities: &[usize],
        shard: [u32; 2],
        width: Width,
        event_capacity: usize,
        clock: Option<fn() -> u64>,
    ) -> Result<Self, PlayError> {
        let rows_of = |plan: &Plan| capacities[plan.index].div_ceil(LANES) as u64 * plan.columns.count as u64;
        let count = program.plans.iter().map(rows_of).sum::<u64>();
        let no_memory = PlayError::OutOfMemory((count + 1) * size_of::<Row>() as u64);
        let rows = Rows::zeroed(count).ok_or(no_memory.clone())?;
        let mut events = Vec::new();
        let event_bytes = (event_capacity as u64).saturating_mul(size_of::<Event>() as u64);
        events.try_reserve_exact(event_capacity).map_err(|_| PlayError::OutOfMemory(event_bytes))?;
        let mut end = 0;
        let heads = program.plans.iter().map(|plan| {
            let start = end;
            end += rows_of(plan) as usize;
            let capacity = capacities[plan.index];
            let child_cap = match plan.cap.filter(|_| plan.is_child) {
                Some(cap) => Some(Box::new(ChildCap::new(cap, plan.columns.birth_number, capacity)?)),
                None => None,
            };
            let (busy_columns, is_stepped) = (plan.columns.count.min(32) as u8, plan.is_stepped());
            Some(PoolHeader {
                rows: start..end,
                capacity,
                busy_columns,
                is_stepped,
                len: 0,
                swept: (0, 0),
                dropped: 0,
                nanoseconds: 0,
                child_cap,
            })
        });
        Ok(Self {
            rows,
            heads: heads.collect::<Option<_>>().ok_or(no_memory.clone())?,
            parent_table: ParentTable::new(program, capacities).ok_or(no_memory)?,
            width,
            shard,
            events,
            missed_events: 0,
            ignores_events: false,
            clock,
            #[cfg(feature = "gpu")]
            device: None,
        })
    }

    /// How many slots an emitter has in use, and the groups that hold them.
    #[inline]
    pub(crate) fn rows(&self, plan: &Plan) -> (usize, &[Row]) {
        let head = &self.heads[plan.index];
        (head.len, self.rows.get(head.rows.start, head.len.div_ceil(LANES) * plan.columns.count))
    }

    #[inline]
    fn pool(&mut self, plan: &Plan) -> Pool<'_> {
        let head = &mut self.heads[plan.index];
        Pool { rows: self.rows.get_mut(head.rows.start, head.rows.len()), head, columns: plan.columns.count }
    }

    /// Runs `work`, and charges its time to the emitter if there is a clock.
    #[inline]
    fn timed(&mut self, plan: &Plan, work: impl FnOnce(&mut Self)) {
        let start = self.clock.map(|clock| clock());
        work(self);
        if let (Some(clock), Some(start)) = (self.clock, start) {
            self.heads[plan.index].nanoseconds += clock().saturating_sub(start);
        }
    }

    #[inline]
    pub(crate) fn is_on_device(&self) -> bool {
        #[cfg(feature = "gpu")]
        return self.device.is_some();
        #[cfg(not(feature = "gpu"))]
        false
    }

    #[inline]
    fn can_skip_sweep(&self, plan: &Plan, tick: &Tick) -> bool {
        plan.can_skip_sweep() && !self.reports_events(tick)
    }

    #[inline]
    fn reports_events(&self, tick: &Tick) -> bool {
        self.events.capacity() > 0 && !tick.seeking && !self.ignores_events
    }

    /// Whether an emitter's children or the game will ask what happened to its particles in a tick.
    #[inline]
    fn wants_events(&self, plan: &Plan, tick: &Tick) -> bool {
        !plan.children.is_empty() || self.reports_events(tick)
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.rows.bytes()
            + size_of_val(&self.heads[..])
            + self.heads.iter().flat_map(|head| &head.child_cap).map(|cap| cap.allocated_bytes()).sum::<usize>()
            + self.parent_table.allocated_bytes()
            + self.events.capacity() * size_of::<Event>()
    }
}

impl Pools for CpuPools {
    fn clear(&mut self) {
        on_device!(self.clear());
        self.heads.iter_mut().for_each(PoolHeader::clear);
    }

    fn clear_emitter(&mut self, plan: &Plan) {
        on_device!(self.clear_emitter(plan));
        self.heads[plan.index].clear();
    }

    fn shift(&mut self, plan: &Plan, _state: &EmitterState, offset: glam::Vec3) {
        on_device!(self.shift(plan, _state, offset));
        let pool = self.pool(plan);
        for group in pool.rows.chunks_exact_mut(pool.columns).take(pool.head.len.div_ceil(LANES)) {
            for (column, step) in plan.columns.places().flat_map(|first| (first..).zip(offset.to_array())) {
                group[column].0 = group[column].0.map(|bits| (f32::from_bits(bits) + step).to_bits());
            }
        }
    }

    #[inline]
    fn sweep(&mut self, plan: &Plan, state: &EmitterState, tick: &Tick) {
        on_device!(self.sweep(plan, state, tick));
        let PoolHeader { len, swept, ref child_cap, .. } = self.heads[plan.index];
        if (len == 0 && child_cap.is_none())
            || (len == swept.0 && len > 0 && swept.1.wrapping_sub(tick.start().wrapped()) > 0)
        {
            return;
        }
        if tick.unseen && !tick.must_sweep() && self.can_skip_sweep(plan, tick) {
            return;
        }
        let child_cap = self.heads[plan.index].child_cap.as_ref();
        let next = child_cap.map_or(state.counter.serial, |cap| cap.next_number(0));
        self.timed(plan, |pools| with_simd!(pools.width, simd => pools.pool(plan).sweep(simd, plan, next, tick)));
        if let PoolHeader { child_cap: Some(cap), len, .. } = &mut self.heads[plan.index] {
            cap.begin(tick, *len);
        }
    }

    #[inline]
    fn spawn(&mut self, plan: &Plan, current: &CurrentValues, birth: &Birth, tick: &Tick) {
        on_device!(self.spawn(plan, current, birth, tick));
        self.timed(plan, |pools| {
            let (width, shard, skips_sweep) = (pools.width, pools.shard, pools.can_skip_sweep(plan, tick));
            let mut pool = pools.pool(plan);
            with_simd!(width, simd => {
                if skips_sweep && pool.room() < birth.run.count.div_ceil(shard[1]) as usize {
                    pool.sweep(simd, plan, BirthNumber::default(), tick);
                }
                spawn::spawn_run(simd, &mut pool, plan, current, birth, tick, shard);
            });
        });
    }

    #[inline]
    fn step(&mut self, program: &Program, emitters: &[EmitterState], tick: &Tick) -> u64 {
        on_device!(self.step(program, emitters, tick));
        let mut steps = 0;
        for &index in &program.order {
            let plan = &program.plans[index];
            if self.heads[index].child_cap.is_some() {
                self.timed(plan, |pools| pools.pool(plan).number_children());
            } else if self.heads[index].len == 0 {
                continue;
            }
            let len = self.heads[plan.index].len;
            steps += plan.steps(len as u64, tick.unseen);
            if let Some((parent, number)) = program.followed_link(plan).filter(|_| len > 0) {
                self.timed(plan, |pools| pools.follow(plan, (parent, number), emitters, tick));
            }
            if self.steps(plan, tick) {
                self.timed(plan, |pools| {
                    pools.move_particles(plan, &emitters[plan.index], tick);
                    if pools.wants_events(plan, tick) {
                        pools.fire_events(program, plan, emitters, tick);
                    }
                });
            }
        }
        steps
    }

    fn step_again(&mut self, plan: &Plan, state: &EmitterState, tick: &Tick) {
        on_device!(self.step_again(plan, state, tick));
        self.timed(plan, |pools| pools.move_particles(plan, state, tick));
    }

    #[inline]
    fn is_empty(&self, plan: &Plan) -> bool {
        // Another shard may have some, and the values of the first are those that all are drawn with.
        self.heads[plan.index].len == 0 && self.shard[1] == 1 && !self.is_on_device()
    }

    #[inline]
    fn steps(&self, plan: &Plan, tick: &Tick) -> bool {
        let is_read = plan.is_stepped() || self.wants_events(plan, tick);
        (is_read && self.heads[plan.index].len > 0) || self.is_on_device()
    }

    #[inline]
    fn idle_until(&self, plan: &Plan, tick: &Tick) -> Time {
        match self.heads[plan.index] {
            PoolHeader { child_cap: Some(_), .. } => Time::LONG_AGO,
            PoolHeader { len: 0, .. } => Time::NEVER,
            PoolHeader { len, swept, .. } if len == swept.0 && self.events.capacity() == 0 => {
                tick.end + Time::from(swept.1.wrapping_sub(tick.start().wrapped())) - Time::UNIT
            }
            PoolHeader { .. } => Time::LONG_AGO,
        }
    }

    fn each_birth(&self, plan: &Plan, visit: &mut dyn FnMut(i32)) {
        let (len, rows) = self.rows(plan);
        (0..len).for_each(|slot| visit(rows[slot / LANES * plan.columns.count + BORN].0[slot % LANES] as i32));
    }

    #[inline]
    fn forget_events(&mut self) {
        self.events.clear();
        self.missed_events = 0;
    }
}

impl CpuPools {
    /// Has attached children follow their parents, which have been moved, through the link with this number.
    fn follow(&mut self, plan: &Plan, (parent, number): (&Plan, usize), emitters: &[EmitterState], tick: &Tick) {
        let (mut table, link) = (std::mem::take(&mut self.parent_table), &parent.children[number]);
        let parents = PoolView::in_tick(parent, &emitters[parent.index], self.rows(parent), tick);
        with_simd!(self.width, simd => table.fill(simd, &parents, link, emitters[plan.index].current.child_spaces()));
        table.lead(self.pool(plan), plan, link, tick);
        self.parent_table = table;
    }

    fn move_particles(&mut self, plan: &Plan, state: &EmitterState, tick: &Tick) {
        if !plan.is_stepped() {
            return;
        }
        let (head, reports) = (&self.heads[plan.index], self.wants_events(plan, tick));
        let rows = self.rows.get_mut(head.rows.start, head.len.div_ceil(LANES) * plan.columns.count);
        with_simd!(self.width, simd => step::step(simd, (rows, head.len), plan, state, tick, reports));
    }

    /// Gives birth to the emitter's children, and tells the game of its deaths and collisions.
    fn fire_events(&mut self, program: &Program, plan: &Plan, emitters: &[EmitterState], tick: &Tick) {
        let (width, reports) = (self.width, self.reports_events(tick) && plan.marker.is_none());
        let Self { rows, heads, events, missed_events, .. } = self;
        let all_rows = rows.get_mut(0, heads.last().map_or(0, |last| last.rows.end));
        let len = heads[plan.index].len;
        let own = heads[plan.index].rows.start..heads[plan.index].rows.start + len.div_ceil(LANES) * plan.columns.count;
        for link in &plan.children {
            let (child, head) = (&program.plans[link.child], &mut heads[link.child]);
            let Ok([rows, child_rows]) = all_rows.get_disjoint_mut([own.clone(), head.rows.clone()]) else { continue };
            let parents = PoolView::in_tick(plan, &emitters[plan.index], (len, rows), tick);
            let pool = Pool { rows: child_rows, head, columns: child.columns.count };
            with_simd!(width, simd => children::spawn_children(simd, &parents, link, pool, child, &emitters[link.child], tick));
        }
        if reports {
            let particles = PoolView::in_tick(plan, &emitters[plan.index], (len, &all_rows[own]), tick);
            *missed_events += with_simd!(width, simd => events::report(simd, &particles, events));
        }
    }
}
