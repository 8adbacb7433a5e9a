//! Pools that record the work of each tick, for a card to do.

use std::sync::Arc;

use glam::Vec3;

use super::deferred::{Deferred, Work};
use super::layout::LinkShares;
use super::parts::{self, RingView};
use super::ring::Ring;
use super::{BATCH_BYTES, Batch, ComputeBackend, Dispatch, Job, Layout, Task};
use crate::Program;
use crate::compile::Plan;
use crate::play::{Birth, CurrentValues, DevicePools, EmitterState, Pools, Tick};
use crate::values::writer::Writer;

/// The steps that a dispatch counts as, however small it is.
const DISPATCH_STEPS: u64 = 1000;

/// The particles of an instance, on a card.
#[derive(Debug)]
pub(super) struct Recorder {
    pub layout: Arc<Layout>,
    pub batch: Batch,
    pub backend: Box<dyn ComputeBackend>,
    pub rings: Vec<Ring>,
    /// The dispatches since the last step.
    dispatches: u64,
    last_tick: Option<Tick>,
    /// The version of the game's points that the device has, or is about to be given.
    points_version: u64,
    /// One for each emitter.
    pub deferred: Vec<Deferred>,
}

impl Recorder {
    pub(super) fn new(layout: &Arc<Layout>, backend: Box<dyn ComputeBackend>) -> Self {
        Self {
            layout: layout.clone(),
            batch: Batch::default(),
            backend,
            rings: layout.rings.clone(),
            dispatches: 0,
            last_tick: None,
            points_version: 0,
            deferred: vec![Deferred::default(); layout.rings.len()],
        }
    }

    pub(super) fn flush(&mut self) {
        if !self.batch.is_empty() {
            self.backend.run(&self.batch);
        }
        self.batch.mark_run();
    }

    pub(super) fn add<'a>(&mut self, task: Task, dispatch: Dispatch, write: impl FnOnce(&mut Writer<'a>)) {
        if 4 * self.batch.values.len() > BATCH_BYTES / 2 {
            self.flush();
        }
        let start = self.batch.values.len();
        let mut out = Writer::new(std::mem::take(&mut self.batch.values), None);
        write(&mut out);
        out.finish();
        self.batch.jobs.push(Job { task, values: start..out.words.len(), dispatch });
        self.batch.values = out.words;
        self.dispatches += 1;
    }

    /// A pool while a tick is run. Those that were gone when it began are not seen.
    pub(super) fn in_tick<'a>(&self, plan: &'a Plan, state: &'a EmitterState, tick: &Tick) -> RingView<'a> {
        let ring = self.rings[plan.index];
        let (tick_end, tick_length, after_death) = (tick.end, tick.length, plan.after_death());
        RingView {
            plan,
            state,
            ring,
            tick_end,
            tick_length,
            back: tick_length,
            after_death,
            next_serial: ring.next_serial,
        }
    }

    fn defer_births<'a>(&mut self, plan: &Plan, dispatch: Dispatch, write: impl FnOnce(&mut Writer<'a>)) {
        if let Some(Work::Births(earlier)) = self.deferred[plan.index].work {
            self.add_deferred(Task::Spawn(plan.index), plan, earlier, |_| {});
        }
        self.deferred[plan.index].extend(Work::Births(dispatch), write);
    }

    fn defer_step(&mut self, ring_view: &RingView<'_>, tick: &Tick) {
        let own = &mut self.deferred[ring_view.plan.index];
        debug_assert!(!matches!(own.work, Some(Work::Step(_))));
        let lacks_run = ring_view.ring.spawns_in_step && own.work.is_none();
        own.extend(Work::Step(*tick), |out| {
            if lacks_run {
                ring_view.write_empty_run(tick, out);
            }
            ring_view.write_motion(tick, out);
        });
    }

    /// Does the step that was deferred, if there is one.
    pub(super) fn run_deferred(&mut self, plan: &Plan, state: &EmitterState) {
        if let Some(Work::Step(tick)) = self.deferred[plan.index].work {
            let ring_view = self.in_tick(plan, state, &tick);
            self.add_deferred(Task::Step(plan.index), plan, ring_view.dispatch(), |out| ring_view.write_pool(out));
        }
    }

    /// Adds a job that does an emitter's deferred work, and whose values begin with those.
    pub(super) fn add_deferred<'a>(
        &mut self,
        task: Task,
        plan: &Plan,
        dispatch: Dispatch,
        write: impl FnOnce(&mut Writer<'a>),
    ) {
        let mut own = std::mem::take(&mut self.deferred[plan.index]);
        self.add(task, dispatch, |out| {
            own.hand_over(out);
            write(out);
        });
        self.deferred[plan.index] = own;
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
        let dispatch = if parts == 1 {
            ring_view.dispatch()
        } else {
            Dispatch::threads(ring_view.ring.used.saturating_mul(parts))
        };
        let (capacity, counter) =
            (self.rings[link.child].capacity, child.cap.map_or(0, |_| self.layout.cap_counter(link.child)));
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
            ([Layout::ring_counter(child.index), child.index as u32], self.rings[child.index].capacity);
        self.add(Task::Tally, Dispatch::threads(1), |out| parts::write_tally(places, capacity, out));
        self.occupy(child, capacity, tick);
    }

    fn occupy(&mut self, plan: &Plan, count: u32, tick: &Tick) {
        let ring = &mut self.rings[plan.index];
        ring.fill(count);
        ring.occupied_until = Some(tick.end + plan.stay(&self.layout.program.timebase));
    }
}

impl DevicePools for Recorder {
    fn is_surely_empty(&self) -> bool {
        self.rings.iter().all(|ring| ring.occupied_until.is_none())
    }
}

impl Pools for Recorder {
    fn clear(&mut self) {
        self.rings.copy_from_slice(&self.layout.rings);
        self.deferred.iter_mut().for_each(Deferred::clear);
        self.batch.values.clear();
        self.batch.jobs.clear();
        self.batch.zeroed = 0..self.layout.layer_counter(0);
    }

    fn clear_emitter(&mut self, plan: &Plan) {
        (self.rings[plan.index].next_slot, self.rings[plan.index].used) = (0, 0);
        self.deferred[plan.index].clear();
    }

    fn shift(&mut self, plan: &Plan, state: &EmitterState, offset: Vec3) {
        self.run_deferred(plan, state);
        if let Some(tick) = self.last_tick.filter(|_| self.is_occupied(plan)) {
            self.add_sweep(&self.in_tick(plan, state, &tick), offset);
        }
    }

    fn sweep(&mut self, plan: &Plan, state: &EmitterState, tick: &Tick) {
        self.run_deferred(plan, state);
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
        let ring = self.rings[plan.index];
        let write = |out: &mut _| parts::write_run((plan, current), birth, tick, &ring, out);
        let dispatch = Dispatch::threads(ring.skipped_threads() + birth.part.len() as u32);
        if ring.spawns_in_step {
            self.defer_births(plan, dispatch, write);
        } else {
            self.add(Task::Spawn(plan.index), dispatch, write);
        }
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
            steps += plan.steps(ring_view.ring.used.into(), tick.unseen);
            if let Some((parent, number)) = program.followed_link(plan) {
                let parents = self.in_tick(parent, &emitters[parent.index], tick);
                self.add(Task::Follow(parent.index, number), ring_view.dispatch(), |out| {
                    parents.write_follow(&parent.children[number], (plan, ring_view.state), out)
                });
            }
            if !tick.unseen && self.layout.steps_while_packing[plan.index] {
                self.defer_step(&ring_view, tick);
            } else {
                self.step_again(plan, ring_view.state, tick);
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
            self.defer_step(&self.in_tick(plan, state, tick), tick);
            self.run_deferred(plan, state);
        }
    }
}
