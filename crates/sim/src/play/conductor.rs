//! The part of a tick that is the same wherever the particles live: who is born, and with what values.

use glam::Vec3;
use motefx_effect::Components;

use super::births::{AGE_BITS, Allowance, Counter, Run};
use super::latch::Latched;
use crate::Program;
use crate::compile::{BIRTH_BITS, ONE_BIRTH, Plan};
use crate::pose::Pose;
use crate::random::mix;
use crate::time::{SECONDS_PER_UNIT, UNITS_PER_SECOND};

/// Where particles live. The CPU's pools do the work at once; the GPU's record it.
pub trait Pools: Send {
    /// Drops every particle.
    fn clear(&mut self);
    /// Frees the slots of an emitter's particles that were gone when the tick began.
    fn sweep(&mut self, plan: &Plan, state: &EmitterState, tick: &Tick);
    /// Adds the particles of a run. `latched` holds the values at its last birth.
    fn spawn(&mut self, plan: &Plan, latched: &Latched, birth: &Birth, tick: &Tick);
    /// Moves every particle to the end of the tick, parents first, and adds their children. Returns how many it moved.
    fn step(&mut self, program: &Program, emitters: &[EmitterState], tick: &Tick) -> u64;
    /// Forgets the events of the last advance.
    fn forget_events(&mut self) {}
}

/// What a game has set.
#[derive(Clone, Debug)]
pub struct Input {
    pub seed: u32,
    pub parameters: Vec<Components>,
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
    /// The effect's place in the world when it begins and ends.
    pub poses: [Pose; 2],
}

/// A run, with where it happens.
#[derive(Clone, Copy, Debug)]
pub struct Birth {
    pub run: Run,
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
    /// The runs of the latest tick, kept where there is a cap.
    runs: Vec<Run>,
    /// After a seek, the ticks before this have no bearing on the result.
    first_tick: i64,
}

impl EmitterState {
    /// The number of the next birth, as it stands this many units before the end of the latest tick.
    #[inline]
    pub fn next_serial(&self, back: i64) -> u64 {
        let unborn: u64 = self.runs.iter().map(|run| u64::from(run.count) - run.older_than(back)).sum();
        self.counter.serial.wrapping_sub(unborn)
    }
}

/// The states of an instance's emitters, in the effect's order.
#[derive(Clone, Debug)]
pub struct Conductor {
    pub emitters: Vec<EmitterState>,
}

impl Conductor {
    pub fn new(program: &Program, most_requests: usize) -> Self {
        let state = |plan: &Plan| {
            let cycles = (program.calendar.tick / plan.schedule.period + 2) as usize;
            let most_runs = cycles * (2 * plan.schedule.shots.len() + 1) + most_requests;
            EmitterState {
                latched: Latched::new(plan),
                seed: 0,
                counter: Counter::default(),
                allowance: Allowance::default(),
                runs: Vec::with_capacity(if plan.cap.is_some() { most_runs } else { 0 }),
                first_tick: 0,
            }
        };
        Self { emitters: program.plans.iter().map(state).collect() }
    }

    /// Prepares to reach the tick `target` from empty pools. Returns the first tick that must be run.
    pub fn rewind(&mut self, program: &Program, input: &Input, target: i64) -> i64 {
        let calendar = &program.calendar;
        let first_for = |reach: i64| (target - reach / calendar.tick - 2).max(0);
        for (plan, state) in program.plans.iter().zip(&mut self.emitters) {
            state.seed = mix(input.seed, plan.salt);
            state.first_tick = first_for(if plan.emits { plan.reach } else { program.reach });
            state.allowance = Allowance::default();
            state.runs.clear();
            state.counter = plan.schedule.span(calendar, input.stop).map_or(Counter::default(), |span| {
                Counter::at(
                    &plan.schedule,
                    span,
                    &plan.schedule.gain(&input.parameters),
                    (state.first_tick - 1) * calendar.tick,
                )
            });
        }
        first_for(program.reach)
    }

    /// Runs one tick. Returns a measure of the work done.
    pub fn tick(&mut self, program: &Program, input: &Input, tick: &Tick, first: bool, pools: &mut impl Pools) -> u64 {
        let mut work = 0;
        for &index in &program.order {
            let (plan, state) = (&program.plans[index], &mut self.emitters[index]);
            if tick.number < state.first_tick {
                continue;
            }
            pools.sweep(plan, state, tick);
            let serial = state.counter.serial;
            if plan.emits {
                state.emit(program, plan, input, tick, first, pools);
            }
            work += 16 + 2 * state.counter.serial.wrapping_sub(serial);
            let middle = tick.end - i64::from(tick.length / 2);
            let clock = || plan.schedule.clock(&program.calendar, input.stop, middle);
            state.latched.update(plan, &input.parameters, &tick.poses[1], clock);
        }
        work + pools.step(program, &self.emitters, tick)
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
            size_of_val(state) + state.latched.allocated_bytes() + state.runs.capacity() * size_of::<Run>()
        };
        self.emitters.iter().map(own).sum()
    }
}

impl EmitterState {
    #[inline]
    fn emit(
        &mut self,
        program: &Program,
        plan: &Plan,
        input: &Input,
        tick: &Tick,
        first: bool,
        pools: &mut impl Pools,
    ) {
        let (calendar, schedule) = (&program.calendar, &plan.schedule);
        let Self { latched, seed, counter, allowance, runs, .. } = self;
        runs.clear();
        let mut born = |run: Run, poses: &[Pose; 2]| {
            if plan.cap.is_some() {
                runs.push(run);
            }
            let birth = locate(run, *seed, plan, latched, &input.parameters, poses, tick.length);
            pools.spawn(plan, latched, &birth, tick);
        };
        for (_, count, pose) in input.requests.iter().filter(|request| first && request.0 == plan.index) {
            let count =
                allowance.grant(plan, calendar, tick.end, i64::from(*count) << BIRTH_BITS, ONE_BIRTH) >> BIRTH_BITS;
            let clock = (f64::from(schedule.clock(calendar, input.stop, tick.end)) * UNITS_PER_SECOND as f64) as i64;
            if count > 0 {
                born(counter.take(count as u32, (tick.length as u32 - 1) << AGE_BITS, 0, true, clock), &[*pose; 2]);
            }
        }
        let Some(span) = schedule.span(calendar, input.stop) else { return };
        let times = tick.end - calendar.tick..tick.end;
        let mut extra = 0;
        if plan.per_metre > 0.0 && times.end > span.0 && times.start < span.1 {
            let metres = tick.poses[0].position.distance(tick.poses[1].position) / tick.poses[1].scale;
            extra = allowance.grant(plan, calendar, tick.end, (metres * plan.per_metre * ONE_BIRTH as f32) as i64, 1);
        }
        counter.advance(schedule, span, &schedule.gain(&input.parameters), times, extra, |run| born(run, &tick.poses));
    }
}

/// Finds where the emitter is for a run, and leaves `latched` at the run's last birth.
#[inline]
fn locate(
    run: Run,
    seed: u32,
    plan: &Plan,
    latched: &mut Latched,
    parameters: &[Components],
    poses: &[Pose; 2],
    length: i32,
) -> Birth {
    let seed = seed ^ crate::random::hash((run.index >> 32) as u32);
    if poses[0] == poses[1] && plan.animated.is_empty() {
        latched.update(plan, parameters, &poses[1], || 0.0);
        return Birth { run, seed, poses: [latched.pool_from_emitter; 2], velocity: Vec3::ZERO };
    }
    // A steady birth that falls just on a step key belongs with those before it.
    let lag = if run.burst { 0.0 } else { 0.5 };
    let mut pose_at = |age: f64| {
        let world_from_effect = poses[0].towards(&poses[1], 1.0 - (age / f64::from(length)) as f32);
        let clock = || ((run.clock_at_end as f64 - age - lag) / UNITS_PER_SECOND as f64) as f32;
        latched.update(plan, parameters, &world_from_effect, clock);
        latched.pool_from_emitter
    };
    let [first, last] = [run.first_age, run.last_age()].map(|age| f64::from(age) / f64::from(1 << AGE_BITS));
    let start = pose_at(first);
    let mut velocity = Vec3::ZERO;
    if plan.inherits_velocity {
        // The slope is taken on the side of the birth that has no jump in the keys.
        let reach = f64::from(length) / 4.0;
        let (clock, shots) = (run.clock_at_end - first as i64, &plan.schedule);
        let just_jumped = clock < reach as i64
            || shots.shots_by(clock - reach as i64 - 1) < shots.shots_by(clock - i64::from(!run.burst));
        let other = if just_jumped { first - reach } else { first + reach };
        velocity = (start.position - pose_at(other).position) / ((other - first) as f32 * SECONDS_PER_UNIT);
    }
    Birth { run, seed, poses: [start, pose_at(last)], velocity }
}
