//! Taking every emitter of an instance through a tick.

use glam::Vec3;

use super::births::Counter;
use super::calm::Calm;
use super::idle::IdleEmitters;
use super::pool_motion::PoolMotion;
use super::{EmitterState, Input, Pools, Tick};
use crate::compile::{BIRTH_STEPS, Plan, Program};
use crate::lanes::{prefetch, prefetch_start};
use crate::pose::Pose;
use crate::random::mix;
use crate::time::{TickNumber, Time};

/// The states of an instance's emitters, in the effect's order.
#[derive(Clone, Debug)]
pub struct Scheduler {
    pub emitters: Vec<EmitterState>,
    /// The effect's pose, if every emitter has been placed by it since it was last presented.
    rests_at: Option<Pose>,
    idle: IdleEmitters,
}

impl Scheduler {
    pub fn new(program: &Program, most_requests: usize) -> Self {
        let emitters = program.plans.iter().map(|plan| EmitterState::new(program, plan, most_requests)).collect();
        Self { emitters, rests_at: None, idle: IdleEmitters::new(program.plans.len()) }
    }

    /// Prepares to reach the tick `target` from empty pools, by running the ticks from `first` on.
    pub fn rewind(&mut self, program: &Program, input: &Input, first: TickNumber, target: TickNumber) {
        let timebase = &program.timebase;
        self.idle.wake_all();
        for (plan, state) in program.plans.iter().zip(&mut self.emitters) {
            state.seed = mix(input.seed, plan.salt);
            state.first_tick = if plan.emits { timebase.first_tick(plan.reach, target).max(first) } else { first };
            state.budget_use.clear();
            state.births.clear();
            state.scales.clear();
            (state.only_scale, state.calm) = (None, Calm::NONE);
            state.living.clear();
            state.pool_motion.iter_mut().for_each(|motion| **motion = PoolMotion::STILL);
            state.delay = plan.schedule.delays.drawn(input.seed);
            state.counter = plan.schedule.span(timebase, input.stop, state.delay).map_or(Counter::default(), |span| {
                let mut from = state.first_tick;
                if let Some(limit) = plan.birth_limit {
                    let elapsed = (timebase.end_of(from - 1) - span.0).max(Time::ZERO);
                    from = from.min(timebase.tick_at(span.0 + elapsed - elapsed % limit.empty_every));
                    state.living.uncounted =
                        Some(from..timebase.tick_at(span.1.min(timebase.end_of(state.first_tick))) + 1);
                }
                let gain = plan.schedule.gain(&input.parameters);
                Counter::at(&plan.schedule, span, &gain, Some(state.seed), timebase.end_of(from - 1))
            });
        }
    }

    /// Puts the simulation's origin at this place in the world. `shift` is added to every place that is held about it.
    pub fn set_origin(&mut self, program: &Program, origin: Vec3, shift: Vec3, pools: &mut impl Pools) {
        self.rests_at = None;
        for (plan, state) in program.plans.iter().zip(&mut self.emitters) {
            if !plan.local && shift != Vec3::ZERO {
                pools.shift(plan, state, shift);
                state.collider_paths.iter_mut().for_each(|path| path.end.origin += shift);
            }
            state.pool_motion.iter_mut().filter(|_| plan.local).for_each(|motion| motion.shift(shift));
            state.current.set_origin(plan, origin, shift);
            state.colliders_rest_at = None;
        }
    }

    /// Runs one tick. Returns the work in steps.
    pub fn tick(&mut self, program: &Program, input: &Input, tick: &Tick, first: bool, pools: &mut impl Pools) -> u64 {
        let (mut work, has_requests) = (0, first && !input.requests.is_empty());
        self.rests_at.take_if(|pose| has_requests || tick.poses != [*pose; 2]);
        self.idle.begin(tick, input.stop.is_some(), has_requests);
        for &index in &program.order {
            let plan = &program.plans[index];
            if self.idle.covers(index, tick) {
                work += plan.tick_steps();
                continue;
            }
            self.attach(plan);
            let state = &mut self.emitters[index];
            let has_parents = std::mem::take(&mut state.has_parents);
            if tick.number < state.first_tick {
                continue;
            }
            let is_calm = cfg!(not(web_package)) && !has_requests && state.calm.covers(tick, input.stop.is_some());
            let due = is_calm.then(|| state.calm.pass(&plan.schedule, &input.parameters, tick, &mut state.counter));
            let emits = plan.emits && due != Some(0);
            if emits || has_parents {
                state.prepare_births(program, plan, input, tick, pools);
            }
            pools.sweep(plan, state, tick);
            let born = match due {
                _ if !emits => 0,
                Some(due) => state.emit_steadily(plan, input, tick, due, pools),
                None => state.emit(program, plan, input, tick, first, pools),
            };
            work += plan.tick_steps() + BIRTH_STEPS * born;
            if !plan.local {
                state.record_scale(program, plan, tick);
            }
            // Its values at the middle of the tick are for its own particles, and for those that are attached to them.
            let is_busy = has_parents || pools.steps(plan, tick);
            if !is_busy && plan.columns.travel.is_none() && !plan.children.iter().any(|link| link.attach) {
                if cfg!(not(web_package)) {
                    let until = state.idle_until(plan).min(pools.idle_until(plan, tick));
                    self.idle.set(index, until, until > tick.end && pools.is_empty(plan));
                }
                continue;
            }
            self.idle.wake(index);
            state.current.groups.start(&plan.nesting, &program.timebase, input);
            if !plan.colliders.is_empty() {
                state.place_colliders(program, plan, input, tick);
            }
            state.update_for_step(program, plan, &input.parameters, input.stop, tick);
            if plan.columns.travel.is_some() {
                state.pool_motion.iter_mut().for_each(|motion| motion.update(&state.current.spaces, tick));
            }
            for link in plan.children.iter().filter(|_| is_busy) {
                self.emitters[link.child].has_parents = true;
                self.idle.wake(link.child);
            }
        }
        work + pools.step(program, &self.emitters, tick)
    }

    /// Makes the particles that are alive at `moment`, in the latest tick, if a cap left them out.
    pub fn make_skipped(&mut self, program: &Program, input: &Input, moment: Time, pools: &mut impl Pools) {
        self.rests_at = None;
        for (plan, state) in program.plans.iter().zip(&mut self.emitters).filter(|(plan, _)| plan.skips_retired) {
            state.make_skipped(program, plan, input, moment, pools);
        }
    }

    /// Moves every emitter's values to the moment that will be drawn. Returns whether any emitter may have moved.
    #[inline]
    pub fn present(&mut self, program: &Program, input: &Input, pose: &Pose, moment: Time, pools: &impl Pools) -> bool {
        let rests = self.rests_at.as_ref() == Some(pose);
        if !rests {
            self.rests_at = Some(*pose);
            for (plan, state) in program.plans.iter().zip(&mut self.emitters).filter(|own| own.0.animated.is_empty()) {
                state.current.update(plan, &input.parameters, pose, || 0.0);
            }
        }
        let mut has_moved = !rests;
        for &index in &program.animated {
            let (plan, state) = (&program.plans[index], &mut self.emitters[index]);
            // With nothing to draw, only its place can be asked for.
            let drawn = if plan.lights.is_empty() && pools.is_empty(plan) { &[] } else { plan.drawn_sources() };
            let sources = [plan.moving_sources(), drawn];
            if rests && sources.iter().all(|own| own.is_empty()) {
                continue;
            }
            state.current.groups.start(&plan.nesting, &program.timebase, input);
            state.current.groups.moment = moment;
            let clock = || plan.schedule.clock(&program.timebase, input.stop, state.delay, moment);
            state.current.update_some(plan, sources, &input.parameters, pose, clock);
            has_moved |= !sources[0].is_empty();
        }
        if has_moved {
            program.order.iter().for_each(|&index| self.attach(&program.plans[index]));
        }
        has_moved
    }

    /// Gives an attached emitter the pool space that its parent now has.
    #[inline]
    fn attach(&mut self, plan: &Plan) {
        if let Some(parent) = plan.role.attached_to {
            let pose = *self.emitters[parent].current.spaces.origin_from_pool();
            self.emitters[plan.index].current.attach(plan, pose);
        }
    }

    /// Asks for what the next tick and the next frame will read.
    #[inline]
    pub fn prefetch(&self) {
        prefetch(self.idle.times());
        for (_, state) in self.emitters.iter().enumerate().filter(|&(index, _)| !self.idle.is_unused(index)) {
            prefetch_start(state, EmitterState::BUSY_BYTES);
        }
    }

    pub fn allocated_bytes(&self) -> usize {
        self.emitters.iter().map(EmitterState::allocated_bytes).sum::<usize>() + size_of_val(self.idle.times())
    }
}
