//! The pools on the CPU, and the kernels that walk them.
//!
//! A pool is dense: its live particles are its first `len`, so birth appends, and death moves the last into the gap.
//! It is stored in groups of sixteen particles, each a run of 64-byte rows with one row for each column. A kernel thus
//! reads memory in order, and finishes with a group while that is in the nearest cache.

mod children;
mod evaluate;
mod events;
mod inspect;
mod pool;
mod spawn;
mod step;

use std::sync::Arc;

pub use evaluate::{BLOCK, Drawn, Showing};
pub use events::{Event, EventKind};
pub use inspect::{Bounds, EmitterStats, ParticleState};
pub use pool::{Group, Row};
use pool::{Head, Pool};

use crate::compile::Plan;
use crate::lanes::{LANES, Width};
use crate::modules::{Placed, Scene};
use crate::play::{Birth, EmitterState, Latched, Pools, Tick};
use crate::{Instance, PlayError, Program};

/// Choices for an instance that most games leave alone.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Spreads the particles over this many threads, with the same result. It pays from about 100,000 particles. It
    /// needs the `threads` feature, and is ignored for an instance that reports events.
    pub threads: usize,
    /// The most events that one advance reports. At 0 none are looked for.
    pub event_capacity: usize,
    /// A clock in nanoseconds, to fill in [`EmitterStats::nanoseconds`].
    pub clock: Option<fn() -> u64>,
    /// Uses no vector instructions wider than this many bits. The result is the same with any.
    pub vector_bits: Option<u32>,
}

/// The particles of an [`Instance`], on the CPU.
#[derive(Debug)]
pub struct CpuPools {
    /// The one allocation. It is of plain words, with room to align them, so that the system can zero it lazily.
    words: Vec<u32>,
    heads: Vec<Head>,
    pub(crate) width: Width,
    /// Which of how many shards this is. It takes the births whose numbers leave that remainder.
    shard: [u32; 2],
    /// Room for the colliders of the emitter that is being stepped.
    placed: Vec<Placed>,
    events: Vec<Event>,
    missed_events: u64,
    clock: Option<fn() -> u64>,
}

impl Instance {
    /// An instance at the origin, before its beginning. This is where its memory is allocated.
    pub fn new(program: &Arc<Program>) -> Result<Self, PlayError> {
        Self::with_options(program, &Options::default())
    }

    /// An instance that uses threads, reports events or times itself.
    pub fn with_options(program: &Arc<Program>, options: &Options) -> Result<Self, PlayError> {
        let threaded = cfg!(feature = "threads") && options.event_capacity == 0;
        let shards = if threaded { options.threads.clamp(1, 64) } else { 1 };
        let capacities = program.shard_capacities(shards);
        let pools =
            (0..shards).map(|shard| CpuPools::new(program, &capacities, [shard as u32, shards as u32], options));
        Ok(Self::from_pools(program, pools.collect::<Result<Vec<_>, _>>()?))
    }
}

impl CpuPools {
    fn new(program: &Program, capacities: &[usize], shard: [u32; 2], options: &Options) -> Result<Self, PlayError> {
        let rows_of = |plan: &Plan| capacities[plan.index].div_ceil(LANES) as u64 * plan.columns.count as u64;
        let words = (program.plans.iter().map(rows_of).sum::<u64>() + 1) * LANES as u64;
        let allocated = usize::try_from(words).ok().and_then(|words| bytemuck::try_zeroed_vec(words).ok());
        let words = allocated.ok_or(PlayError::OutOfMemory(words * 4))?;
        let mut events = Vec::new();
        let event_bytes = (options.event_capacity as u64).saturating_mul(size_of::<Event>() as u64);
        events.try_reserve_exact(options.event_capacity).map_err(|_| PlayError::OutOfMemory(event_bytes))?;
        let mut end = 0;
        let heads = program.plans.iter().map(|plan| {
            let start = end;
            end += rows_of(plan) as usize;
            Head { rows: start..end, capacity: capacities[plan.index], len: 0, dropped: 0, nanoseconds: 0 }
        });
        Ok(Self {
            words,
            heads: heads.collect(),
            width: Width::detect(options.vector_bits.unwrap_or(u32::MAX)),
            shard,
            placed: Vec::with_capacity(program.plans.iter().map(|plan| plan.colliders.len()).max().unwrap_or(0)),
            events,
            missed_events: 0,
            clock: options.clock,
        })
    }

    /// How many slots an emitter has in use, and the groups that hold them.
    #[inline]
    pub(crate) fn rows(&self, plan: &Plan) -> (usize, &[Row]) {
        let head = &self.heads[plan.index];
        let rows: &[Row] = bytemuck::pod_align_to(&self.words).1;
        (head.len, &rows[head.rows.start..][..head.len.div_ceil(LANES) * plan.columns.count])
    }

    #[inline]
    fn pool(&mut self, plan: &Plan) -> Pool<'_> {
        let head = &mut self.heads[plan.index];
        Pool {
            rows: &mut bytemuck::pod_align_to_mut(&mut self.words).1[head.rows.clone()],
            head,
            columns: plan.columns.count,
        }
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

    /// Whether the dead can be left in the pool between ticks that nobody sees, since nothing else looks at them.
    #[inline]
    fn can_coast(&self, plan: &Plan, tick: &Tick) -> bool {
        plan.emits && !plan.is_stepped() && plan.children.is_empty() && plan.cap.is_none() && !self.reports_events(tick)
    }

    #[inline]
    fn reports_events(&self, tick: &Tick) -> bool {
        self.events.capacity() > 0 && !tick.seeking
    }

    fn allocated_bytes(&self) -> usize {
        size_of_val(&self.words[..])
            + size_of_val(&self.heads[..])
            + self.placed.capacity() * size_of::<Placed>()
            + self.events.capacity() * size_of::<Event>()
    }
}

impl Pools for CpuPools {
    fn clear(&mut self) {
        self.heads.iter_mut().for_each(|head| head.len = 0);
    }

    #[inline]
    fn sweep(&mut self, plan: &Plan, state: &EmitterState, tick: &Tick) {
        // Times wrap, so the dead cannot be left for ever.
        if tick.hurried && tick.number % 1024 != 0 && self.can_coast(plan, tick) {
            return;
        }
        self.timed(
            plan,
            |pools| with_simd!(pools.width, simd => pools.pool(plan).sweep(simd, plan, state.counter.serial, tick)),
        );
    }

    #[inline]
    fn spawn(&mut self, plan: &Plan, latched: &Latched, birth: &Birth, tick: &Tick) {
        self.timed(plan, |pools| {
            let (width, shard, coasts) = (pools.width, pools.shard, pools.can_coast(plan, tick));
            let mut pool = pools.pool(plan);
            with_simd!(width, simd => {
                if coasts && pool.room() < birth.run.count.div_ceil(shard[1]) as usize {
                    pool.sweep(simd, plan, 0, tick);
                }
                spawn::spawn_run(simd, &mut pool, plan, latched, birth, tick, shard);
            });
        });
    }

    #[inline]
    fn step(&mut self, program: &Program, emitters: &[EmitterState], tick: &Tick) -> u64 {
        let mut moved = 0;
        for plan in program.order.iter().map(|&index| &program.plans[index]) {
            let len = self.heads[plan.index].len;
            if len > 0 && (plan.is_stepped() || !plan.children.is_empty() || self.reports_events(tick)) {
                moved += len as u64;
                self.timed(plan, |pools| pools.step_emitter(program, plan, emitters, tick));
            }
        }
        moved
    }

    #[inline]
    fn forget_events(&mut self) {
        self.events.clear();
        self.missed_events = 0;
    }
}

impl CpuPools {
    fn step_emitter(&mut self, program: &Program, plan: &Plan, emitters: &[EmitterState], tick: &Tick) {
        let (width, reports) = (self.width, self.reports_events(tick));
        let Self { words, heads, placed, events, missed_events, .. } = self;
        let all_rows: &mut [Row] = bytemuck::pod_align_to_mut(words).1;
        let scene = Scene::new(plan, &emitters[plan.index], tick.phase_time);
        let len = heads[plan.index].len;
        let own = heads[plan.index].rows.start..heads[plan.index].rows.start + len.div_ceil(LANES) * plan.columns.count;
        if plan.is_stepped() {
            placed.clear();
            placed.extend(plan.colliders.iter().map(|collider| collider.place(&scene)));
            with_simd!(width, simd => step::step(simd, &mut all_rows[own.clone()], len, plan, &scene, placed, tick));
        }
        for link in &plan.children {
            let (child, head) = (&program.plans[link.child], &mut heads[link.child]);
            let Ok([rows, child_rows]) = all_rows.get_disjoint_mut([own.clone(), head.rows.clone()]) else { continue };
            let parents = Showing::in_tick(plan, &emitters[plan.index], (len, rows), tick);
            let pool = Pool { rows: child_rows, head, columns: child.columns.count };
            with_simd!(width, simd => children::bear(simd, &parents, link, pool, child, &emitters[link.child], tick));
        }
        if reports {
            let particles = Showing::in_tick(plan, &emitters[plan.index], (len, &all_rows[own]), tick);
            *missed_events += with_simd!(width, simd => events::report(simd, &particles, events));
        }
    }
}
