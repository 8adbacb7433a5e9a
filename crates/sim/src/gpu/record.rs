//! Pools that record the work of each tick, for a card to do.

use std::sync::Arc;

use glam::Vec3;

use super::layout::LinkShares;
use super::parts::{self, RingView};
use super::{BATCH_BYTES, GROUP_THREADS, Layout, ROW_GROUPS, Task};
use crate::compile::Plan;
use crate::play::{Birth, CurrentValues, EmitterState, Pools, Tick};
use crate::time::{BirthNumber, TickNumber, Time};
use crate::values::writer::Writer;
use crate::{Instance, PlayError, Program};

/// The steps that a dispatch counts as, however small it is.
const DISPATCH_STEPS: u64 = 1000;
/// Any device can offset a uniform by a multiple of this.
const ALIGNMENT_WORDS: usize = 64;

/// What runs kernels.
pub trait ComputeBackend: Send {
    /// Runs the jobs in order, each seeing what the earlier ones wrote.
    fn run(&mut self, layout: &Layout, batch: &Batch);
}

/// Work for a card.
#[derive(Debug, Default)]
pub struct Batch {
    /// The counts to set to zero first.
    pub zeroed: std::ops::Range<u32>,
    /// What to write at the start of [`Store::Points`](super::Store::Points) first.
    pub points: Vec<[u32; 4]>,
    pub values: Vec<u32>,
    pub jobs: Vec<Job>,
}

/// One dispatch.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    pub task: Task,
    /// Where its values begin, in bytes.
    pub offset: u32,
    pub dispatch: Dispatch,
}

/// How many workgroups a job takes.
#[derive(Clone, Copy, Debug)]
pub enum Dispatch {
    Direct([u32; 2]),
    /// As the arguments at this byte offset say.
    Indirect(u64),
}

impl Dispatch {
    pub(super) fn threads(count: u32) -> Self {
        let groups = count.div_ceil(GROUP_THREADS);
        Self::Direct([groups.min(ROW_GROUPS), groups.div_ceil(ROW_GROUPS)])
    }

    pub(super) fn counted(number: u32) -> Self {
        Self::Indirect(12 * u64::from(number))
    }
}

/// What the CPU knows of a pool.
#[derive(Clone, Copy, Debug, Default)]
struct Ring {
    next_slot: u32,
    used: u32,
    /// It is surely empty after this time.
    occupied_until: Option<Time>,
    /// The next birth number when the tick began.
    next_serial: BirthNumber,
}

/// The particles of an [`Instance`], on a card.
#[derive(Debug)]
pub struct Recorder<C> {
    pub(super) layout: Layout,
    pub(super) batch: Batch,
    backend: C,
    rings: Vec<Ring>,
    /// The dispatches since the last step.
    dispatches: u64,
    last_tick: Option<Tick>,
    /// The version of the game's points that the device has, or is about to be given.
    points_version: u64,
    /// For each emitter, a step that is waiting for its records to be written.
    pub(super) deferred: Vec<Option<(EmitterState, Tick)>>,
    pub(super) lights: Vec<crate::Light>,
}

/// An instance at the origin, before its beginning, on the card that `open` gives.
pub fn instance<C: ComputeBackend, E>(
    program: &Arc<Program>,
    open: impl FnOnce(&Layout) -> Result<C, E>,
) -> Result<Instance<Recorder<C>>, E> {
    let (layout, rings) = (Layout::new(program), vec![Ring::default(); program.plans.len()]);
    let deferred = vec![None; rings.len()];
    let recorder = Recorder {
        backend: open(&layout)?,
        layout,
        batch: Batch::default(),
        rings,
        dispatches: 0,
        last_tick: None,
        points_version: 0,
        deferred,
        lights: Vec::new(),
    };
    Ok(Instance::from_pools(program, [recorder]))
}

/// The card that an instance is on.
pub fn backend<C>(instance: &Instance<Recorder<C>>) -> &C {
    &instance.shards[0].pools.backend
}

/// Has the card start on the work that is recorded.
pub fn submit<C: ComputeBackend>(instance: &mut Instance<Recorder<C>>) {
    instance.shards[0].pools.flush();
}

/// The same effect on the CPU, at the same time and with all that the game has set.
pub fn moved_to_cpu<C: ComputeBackend>(instance: &Instance<Recorder<C>>) -> Result<Instance, PlayError> {
    let mut moved = Instance::new(&instance.program)?;
    moved.follow(instance);
    Ok(moved)
}

/// Whether nothing more will be born, and the longest that any particle could last is over.
pub fn is_finished<C: ComputeBackend>(instance: &Instance<Recorder<C>>) -> bool {
    instance.has_finished_emitting() && instance.shards[0].pools.rings.iter().all(|ring| ring.occupied_until.is_none())
}

impl RingView<'_> {
    /// A thread for each slot that has been filled.
    pub(super) fn dispatch(&self) -> Dispatch {
        if self.plan.is_child { Dispatch::counted(self.plan.index as u32) } else { Dispatch::threads(self.used) }
    }
}

impl<C: ComputeBackend> Recorder<C> {
    pub(super) fn flush(&mut self) {
        if !self.batch.jobs.is_empty() || !self.batch.zeroed.is_empty() {
            self.backend.run(&self.layout, &self.batch);
            self.batch.points.clear();
        }
        self.batch.zeroed = 0..0;
        self.batch.values.clear();
        self.batch.jobs.clear();
    }

    pub(super) fn add<'a>(&mut self, task: Task, dispatch: Dispatch, write: impl FnOnce(&mut Writer<'a>)) {
        if 4 * self.batch.values.len() > BATCH_BYTES / 2 {
            self.flush();
        }
        let mut values = std::mem::take(&mut self.batch.values);
        values.resize(values.len().next_multiple_of(ALIGNMENT_WORDS), 0);
        self.batch.jobs.push(Job { task, offset: 4 * values.len() as u32, dispatch });
        self.dispatches += 1;
        let mut out = Writer::new(values, None);
        write(&mut out);
        self.batch.values = out.words;
    }

    /// A pool while a tick is run. Those that were gone when it began are not seen.
    pub(super) fn in_tick<'a>(&self, plan: &'a Plan, state: &'a EmitterState, tick: &Tick) -> RingView<'a> {
        let Ring { used, next_serial, .. } = self.rings[plan.index];
        let (tick_end, tick_length, after_death) = (tick.end, tick.length, plan.after_death());
        RingView { plan, state, used, tick_end, tick_length, back: tick_length, after_death, next_serial }
    }

    /// A pool at the tick and the moment that are `shown`, unless it is surely empty.
    pub(super) fn shown<'a>(
        &self,
        plan: &'a Plan,
        state: &'a EmitterState,
        shown: Option<(TickNumber, Time)>,
    ) -> Option<RingView<'a>> {
        let (ring, timebase) = (self.rings[plan.index], &self.layout.program.timebase);
        let (tick, moment) = ring.occupied_until.and(shown)?;
        let tick_end = timebase.end_of(tick);
        let (tick_length, back) = (timebase.tick.wrapped(), tick_end - moment);
        let next_serial = state.next_serial(back);
        Some(RingView {
            plan,
            state,
            used: ring.used,
            tick_end,
            tick_length,
            back: back.wrapped(),
            after_death: Time::ZERO,
            next_serial,
        })
    }

    /// Does the step that was deferred, if there is one.
    pub(super) fn run_deferred(&mut self, plan: &Plan) {
        if let Some((state, tick)) = self.deferred[plan.index].take() {
            let ring_view = self.in_tick(plan, &state, &tick);
            self.add(Task::Step(plan.index), ring_view.dispatch(), |out| ring_view.write_step(&tick, out));
        }
    }

    /// Gives the device the game's points, once the births from the last ones are on their way.
    fn send_points(&mut self, current: &CurrentValues) {
        if let Some(list) = current.launch.points.as_ref().filter(|list| list.version != self.points_version) {
            self.flush();
            self.batch.points.clear();
            self.batch.points.extend(list.rows());
            self.points_version = list.version;
        }
    }

    fn add_sweep(&mut self, ring_view: &RingView<'_>, shift: Vec3) {
        self.add(Task::Sweep(ring_view.plan.index), ring_view.dispatch(), |out| {
            ring_view.write_pool(out);
            parts::write_shift(shift, out);
        });
    }

    /// Whether it may hold any particles.
    pub(super) fn is_occupied(&self, plan: &Plan) -> bool {
        self.rings[plan.index].occupied_until.is_some()
    }

    /// Has a parent go over its events for the link with this number.
    pub(super) fn add_children(
        &mut self,
        program: &Program,
        (plan, number): (&Plan, usize),
        emitters: &[EmitterState],
        tick: &Tick,
        pass: u32,
    ) {
        let (link, ring_view) = (&plan.children[number], self.in_tick(plan, &emitters[plan.index], tick));
        let child = &program.plans[link.child];
        self.send_points(&emitters[link.child].current);
        let LinkShares { parts, key_times } = self.layout.links[plan.index][number].clone();
        let dispatch =
            if parts == 1 { ring_view.dispatch() } else { Dispatch::threads(ring_view.used.saturating_mul(parts)) };
        let (capacity, counter) =
            (self.layout.rings[link.child], child.cap.map_or(0, |_| self.layout.cap_counter(link.child)));
        for key_time in key_times {
            self.add(Task::SpawnChildren(plan.index, number), dispatch, |out| {
                ring_view.write_link(
                    link,
                    (child, &emitters[link.child]),
                    (parts, key_time),
                    [capacity, counter, pass],
                    out,
                )
            });
        }
    }

    /// Takes note of the children that have been added to a ring.
    pub(super) fn tally_ring(&mut self, child: &Plan, tick: &Tick) {
        let (places, capacity) =
            ([Layout::ring_counter(child.index), child.index as u32], self.layout.rings[child.index]);
        self.add(Task::Tally, Dispatch::threads(1), |out| parts::write_tally(places, capacity, 1, out));
        self.occupy(child, capacity, tick);
    }

    fn occupy(&mut self, plan: &Plan, count: u32, tick: &Tick) {
        let (ring, capacity) = (&mut self.rings[plan.index], self.layout.rings[plan.index]);
        (ring.next_slot, ring.used) = ((ring.next_slot + count) % capacity, (ring.used + count).min(capacity));
        ring.occupied_until = Some(tick.end + plan.stay(&self.layout.program.timebase));
    }
}

impl<C: ComputeBackend> Pools for Recorder<C> {
    fn clear(&mut self) {
        self.rings.fill(Ring::default());
        self.deferred.fill(None);
        self.batch.values.clear();
        self.batch.jobs.clear();
        self.batch.zeroed = 0..self.layout.layer_counter(0);
    }

    fn clear_emitter(&mut self, plan: &Plan) {
        (self.rings[plan.index].next_slot, self.rings[plan.index].used) = (0, 0);
        self.deferred[plan.index] = None;
    }

    fn shift(&mut self, plan: &Plan, state: &EmitterState, offset: Vec3) {
        self.run_deferred(plan);
        if let Some(tick) = self.last_tick.filter(|_| self.is_occupied(plan)) {
            self.add_sweep(&self.in_tick(plan, state, &tick), offset);
        }
    }

    fn sweep(&mut self, plan: &Plan, state: &EmitterState, tick: &Tick) {
        self.run_deferred(plan);
        let ring = &mut self.rings[plan.index];
        ring.next_serial = state.counter.serial;
        if ring.occupied_until.take_if(|until| *until < tick.end).is_some() && !plan.is_child {
            (ring.next_slot, ring.used) = (0, 0);
        }
        if tick.must_sweep() && ring.used > 0 {
            let ring_view = self.in_tick(plan, state, tick);
            self.add_sweep(&ring_view, Vec3::ZERO);
        }
    }

    fn spawn(&mut self, plan: &Plan, current: &CurrentValues, birth: &Birth, tick: &Tick) {
        self.send_points(current);
        let ring = [self.rings[plan.index].next_slot, self.layout.rings[plan.index]];
        let write = |out: &mut _| parts::write_run((plan, current), birth, tick, ring, out);
        self.add(Task::Spawn(plan.index), Dispatch::threads(birth.part.len() as u32), write);
        self.occupy(plan, birth.part.len() as u32, tick);
    }

    fn step(&mut self, program: &Program, emitters: &[EmitterState], tick: &Tick) -> u64 {
        let mut steps = 0;
        self.last_tick = Some(*tick);
        for plan in program.order.iter().map(|&index| &program.plans[index]) {
            if plan.is_capped_child() {
                self.add_capped_children(program, plan, emitters, tick);
            }
            if !self.is_occupied(plan) {
                continue;
            }
            let ring_view = self.in_tick(plan, &emitters[plan.index], tick);
            steps += plan.steps(ring_view.used.into(), tick.unseen);
            if let Some((parent, number)) = program.followed_link(plan) {
                let parents = self.in_tick(parent, &emitters[parent.index], tick);
                self.add(Task::Follow(parent.index, number), ring_view.dispatch(), |out| {
                    parents.write_follow(&parent.children[number], (plan, ring_view.state), out)
                });
            }
            if !tick.unseen && self.layout.steps_while_packing(plan) {
                self.deferred[plan.index] = Some((ring_view.state.clone(), *tick));
            } else if plan.is_stepped() {
                self.add(Task::Step(plan.index), ring_view.dispatch(), |out| ring_view.write_step(tick, out));
            }
            for (number, link) in plan.children.iter().enumerate() {
                let child = &program.plans[link.child];
                if link.count > 0 && child.cap.is_none() {
                    self.add_children(program, (plan, number), emitters, tick, 0);
                    self.tally_ring(child, tick);
                }
            }
        }
        steps + DISPATCH_STEPS * std::mem::take(&mut self.dispatches)
    }

    fn step_again(&mut self, plan: &Plan, state: &EmitterState, tick: &Tick) {
        if plan.is_stepped() {
            let ring_view = self.in_tick(plan, state, tick);
            self.add(Task::Step(plan.index), ring_view.dispatch(), |out| ring_view.write_step(tick, out));
        }
    }
}
