//! The part of a tick that is the same wherever the particles live: who is born, and with what values.

use std::ops::Range;

use glam::Vec3;
use motefx_effect::Components;

use super::births::{Allowance, Counter, Run};
use super::colliders::ParameterSpeeds;
use super::emission::TickBirths;
use super::latch::Latched;
use super::scales::ScaleHistory;
use crate::Program;
use crate::compile::{BIRTH_STEPS, Plan};
use crate::modules::ColliderPath;
use crate::pose::Pose;
use crate::random::mix;

/// Where particles live. The CPU's pools do the work at once; the GPU's record it.
pub trait Pools: Send {
    /// Drops every particle.
    fn clear(&mut self);
    /// Drops the particles of one emitter, which is not a child.
    fn clear_emitter(&mut self, plan: &Plan);
    /// Frees the slots of an emitter's particles that were gone when the tick began.
    fn sweep(&mut self, plan: &Plan, state: &EmitterState, tick: &Tick);
    /// Adds the particles of a run. `latched` holds the values at its last birth.
    fn spawn(&mut self, plan: &Plan, latched: &Latched, birth: &Birth, tick: &Tick);
    /// Moves every particle to the end of the tick, parents first, and adds their children. Returns the work in steps.
    fn step(&mut self, program: &Program, emitters: &[EmitterState], tick: &Tick) -> u64;
    /// Moves the particles of an emitter that was cleared and spawned anew after its tick. They cause no events.
    fn step_again(&mut self, plan: &Plan, state: &EmitterState, tick: &Tick);
    /// Forgets the events of the last advance.
    fn forget_events(&mut self) {}
}

/// What a game has set.
#[derive(Clone, Debug)]
pub struct Input {
    pub seed: u32,
    pub parameters: Vec<Components>,
    pub parameter_speeds: ParameterSpeeds,
    /// The share of births that are kept.
    pub density: f32,
    /// When the effect was stopped, in units.
    pub stop: Option<i64>,
    /// Emitter, count and place of the births that are wanted at the next tick.
    pub requests: Vec<(usize, u32, Pose)>,
}

/// One tick, which covers the times after `end - length` up to and including `end`.
#[derive(Clone, Copy, Debug)]
pub struct Tick {
    pub number: i64,
    pub end: i64,
    pub length: i32,
    /// The time that noise goes by, at the middle of the tick.
    pub phase_time: u32,
    pub density: f32,
    /// Whether another follows before anything is drawn.
    pub hurried: bool,
    /// Whether it is part of a seek, whose events a game must not hear of.
    pub seeking: bool,
    /// Whether the game made the effect jump just before it.
    pub teleported: bool,
    /// The effect's place in the world when it begins and ends.
    pub poses: [Pose; 2],
}

/// A run, with where it happens.
#[derive(Clone, Debug)]
pub struct Birth {
    pub run: Run,
    /// Which of its particles to make.
    pub part: Range<u32>,
    /// What the keys of its particles are hashed with.
    pub seed: u32,
    /// The emitter's place in pool space at the first birth and at the last.
    pub poses: [Pose; 2],
    /// The emitter's velocity there.
    pub velocity: Vec3,
}

#[derive(Clone, Debug)]
pub struct EmitterState {
    pub latched: Latched,
    /// The instance's seed, mixed with the emitter's salt.
    pub seed: u32,
    pub counter: Counter,
    pub allowance: Allowance,
    pub(super) births: TickBirths,
    /// Whether the game held its emission at zero in the latest tick.
    pub(super) silenced: bool,
    pub(super) collider_paths: Vec<ColliderPath>,
    /// The effect's pose, if the colliders stood still in the latest tick.
    pub(super) colliders_rest_at: Option<Pose>,
    pub(super) scales: ScaleHistory,
    /// After a seek, the ticks before this have no bearing on the result.
    first_tick: i64,
}

impl EmitterState {
    /// The number of the next birth, as it stands this many units before the end of the latest tick.
    #[inline]
    pub fn next_serial(&self, back: i64) -> u64 {
        self.counter.serial.wrapping_sub(self.births.unborn(back))
    }

    /// Moves its values to the middle of the tick.
    #[inline]
    pub(super) fn latch_for_step(
        &mut self,
        program: &Program,
        plan: &Plan,
        parameters: &[Components],
        stop: Option<i64>,
        tick: &Tick,
    ) {
        let clock = || plan.schedule.clock(&program.calendar, stop, tick.end - i64::from(tick.length / 2));
        self.latched.update(plan, parameters, &tick.poses[1], clock);
    }
}

/// The states of an instance's emitters, in the effect's order.
#[derive(Clone, Debug)]
pub struct Conductor {
    pub emitters: Vec<EmitterState>,
}

impl Conductor {
    pub fn new(program: &Program, most_requests: usize) -> Self {
        let state = |plan: &Plan| EmitterState {
            latched: Latched::new(plan),
            seed: 0,
            counter: Counter::default(),
            allowance: Allowance::default(),
            births: TickBirths::new(program, plan, most_requests),
            silenced: false,
            first_tick: 0,
            collider_paths: vec![ColliderPath::default(); plan.colliders.len()],
            colliders_rest_at: None,
            scales: ScaleHistory::default(),
        };
        Self { emitters: program.plans.iter().map(state).collect() }
    }

    /// Prepares to reach the tick `target` from empty pools, by running the ticks from `first` on.
    pub fn rewind(&mut self, program: &Program, input: &Input, first: i64, target: i64) {
        let calendar = &program.calendar;
        for (plan, state) in program.plans.iter().zip(&mut self.emitters) {
            state.seed = mix(input.seed, plan.salt);
            state.first_tick = if plan.emits { first_tick(program, plan.reach, target).max(first) } else { first };
            state.allowance = Allowance::default();
            state.births.clear();
            state.scales.clear();
            state.counter = plan.schedule.span(calendar, input.stop).map_or(Counter::default(), |span| {
                Counter::at(
                    &plan.schedule,
                    span,
                    &plan.schedule.gain(&input.parameters),
                    (state.first_tick - 1) * calendar.tick,
                )
            });
        }
    }

    /// Runs one tick. Returns the work in steps.
    pub fn tick(&mut self, program: &Program, input: &Input, tick: &Tick, first: bool, pools: &mut impl Pools) -> u64 {
        let mut work = 0;
        for &index in &program.order {
            let (plan, state) = (&program.plans[index], &mut self.emitters[index]);
            if tick.number < state.first_tick {
                continue;
            }
            pools.sweep(plan, state, tick);
            let born = if plan.emits { state.emit(program, plan, input, tick, first, pools) } else { 0 };
            work += plan.tick_steps() + BIRTH_STEPS * born;
            if !plan.local {
                state.scales.record(tick, plan.stay(&program.calendar));
            }
            if !plan.colliders.is_empty() {
                state.place_colliders(program, plan, input, tick);
            }
            state.latch_for_step(program, plan, &input.parameters, input.stop, tick);
        }
        work + pools.step(program, &self.emitters, tick)
    }

    /// Makes the particles that are alive at `moment`, in the latest tick, if a cap left them out.
    #[inline]
    pub fn make_skipped(&mut self, program: &Program, input: &Input, moment: i64, pools: &mut impl Pools) {
        for (plan, state) in program.plans.iter().zip(&mut self.emitters).filter(|(plan, _)| plan.skips_retired) {
            state.make_skipped(program, plan, input, moment, pools);
        }
    }

    /// Moves every emitter's values to the moment that will be drawn.
    #[inline]
    pub fn present(&mut self, program: &Program, input: &Input, pose: &Pose, moment: i64) {
        for (plan, state) in program.plans.iter().zip(&mut self.emitters) {
            state
                .latched
                .update(plan, &input.parameters, pose, || plan.schedule.clock(&program.calendar, input.stop, moment));
        }
    }

    pub fn allocated_bytes(&self) -> usize {
        let own = |state: &EmitterState| {
            size_of_val(state)
                + size_of_val(&state.collider_paths[..])
                + state.latched.allocated_bytes()
                + state.births.allocated_bytes()
        };
        self.emitters.iter().map(own).sum()
    }
}

/// The first tick that has a bearing on the tick `target`, for births whose traces last for `reach` units.
pub fn first_tick(program: &Program, reach: i64, target: i64) -> i64 {
    (target - reach / program.calendar.tick - 2).max(0)
}
