//! One emitter's births in a tick: where each is, and which of them a cap leaves worth making.
//!
//! A cap can retire nearly all of a tick's births within that tick. Then only the first `cap` and the last `cap` of them
//! are made. If a moment between those is drawn, the ones that are alive at that moment are made for it.

use std::ops::Range;

use glam::Vec3;
use motefx_effect::Components;

use super::births::{AGE_BITS, Run};
use super::calm::Calm;
use super::{Birth, CurrentValues, EmitterState, Input, Pools, Request, Tick};
use crate::Program;
use crate::compile::{BIRTH_BITS, ONE_BIRTH, Plan};
use crate::pose::Pose;
use crate::time::{SECONDS_PER_UNIT, Time, UNITS_PER_SECOND};

impl EmitterState {
    /// Adds the tick's births to the pool. Returns how many it made.
    #[inline(never)]
    pub(super) fn emit(
        &mut self,
        program: &Program,
        plan: &Plan,
        input: &Input,
        tick: &Tick,
        first: bool,
        pools: &mut impl Pools,
    ) -> u64 {
        let (timebase, schedule) = (&program.timebase, &plan.schedule);
        if plan.columns.strand.is_some() {
            let silenced = input.density * self.current.density == 0.0
                || (plan.per_metre == 0.0 && schedule.is_silenced(&input.parameters));
            if std::mem::replace(&mut self.silenced, silenced) != silenced || (tick.teleported && !plan.local) {
                self.counter.break_strand();
            }
        }
        let (span, is_made) = (schedule.span(timebase, input.stop, self.delay), tick.number >= self.first_tick);
        if cfg!(not(web_package)) && !self.calm.covers(tick, input.stop.is_some()) {
            self.calm = Calm::after(plan, span, input.stop.is_some(), tick.end);
        }
        let Self { current, seed, counter, budget_use, births, living, delay, .. } = self;
        let before = counter.serial;
        if plan.cap.is_some() {
            births.clear();
        }
        let mut born = |run: Run, poses: &[Pose; 2], began: Option<Time>| {
            if plan.cap.is_some() {
                births.runs.push((run, *poses));
            }
            let mut rest = Some(run).filter(|_| !plan.skips_retired);
            while let Some(mut birth) = next_birth(&mut rest, *seed, plan, current, (input, poses), tick) {
                if let Some(limit) = &plan.birth_limit {
                    birth.part = living.admit(limit, began, &birth, current, tick);
                }
                if is_made && !birth.part.is_empty() {
                    pools.spawn(plan, current, &birth, tick);
                }
            }
        };
        for &Request { count, pose, given, .. } in
            input.requests.iter().filter(|own| first && own.emitter == plan.index)
        {
            let count =
                budget_use.grant(plan, timebase, tick.end, i64::from(count) << BIRTH_BITS, ONE_BIRTH) >> BIRTH_BITS;
            let clock = f64::from(schedule.clock(timebase, input.stop, *delay, tick.end));
            let clock = Time::from_units((clock * UNITS_PER_SECOND as f64) as i64);
            if count > 0 {
                let run = counter.take(count as u32, (tick.length as u32 - 1) << AGE_BITS, 0, true, clock);
                let pose = given.filter(|_| !plan.local).map_or(pose, |(place, _)| place);
                born(Run { given, ..run }, &[pose.moved(-input.origin); 2], None);
            }
        }
        if let Some(span) = span.filter(|span| span.1 > tick.start()) {
            let times = tick.start()..tick.end;
            let mut extra = 0;
            if plan.per_metre > 0.0 && times.end > span.0 && times.start < span.1 {
                let metres = tick.poses[0].position.distance(tick.poses[1].position) / tick.poses[1].scale;
                let wanted = (metres * plan.per_metre * ONE_BIRTH as f32) as i64;
                extra = budget_use.grant(plan, timebase, tick.end, wanted, 1);
            }
            let gain = schedule.gain(&input.parameters);
            counter.advance(schedule, span, (&gain, *seed), times, extra, |run| born(run, &tick.poses, Some(span.0)));
        }
        let count = counter.serial - before;
        let Some(cap) = plan.cap.filter(|_| plan.skips_retired).map(u64::from) else {
            return plan.birth_limit.map_or(count, |limit| count.min(limit.cap.into()));
        };
        births.parameters.copy_from_slice(&input.parameters);
        births.skipped_in.extend((count > 2 * cap).then_some(*tick));
        births.remade_for = 0;
        self.spawn_with_last(plan, 0..cap.min(count), tick, pools);
        count.min(2 * cap)
    }

    /// [`Self::emit`] for a calm tick, in which these fractions of a birth are `due`.
    #[inline(never)]
    pub(super) fn emit_steadily(
        &mut self,
        plan: &Plan,
        input: &Input,
        tick: &Tick,
        due: i64,
        pools: &mut impl Pools,
    ) -> u64 {
        let (before, mut rest) = (self.counter.serial, self.calm.births(due, tick, &mut self.counter));
        while let Some(birth) = next_birth(&mut rest, self.seed, plan, &mut self.current, (input, &tick.poses), tick) {
            pools.spawn(plan, &self.current, &birth, tick);
        }
        self.counter.serial - before
    }

    /// Makes sure that the pool holds those that are alive at `moment`, in case they were left out. Moments within one
    /// tick must come in order.
    #[inline]
    pub(super) fn make_skipped(
        &mut self,
        program: &Program,
        plan: &Plan,
        input: &Input,
        moment: Time,
        pools: &mut impl Pools,
    ) {
        let (Some(&tick), Some(cap)) = (self.births.skipped_in.first(), plan.cap.map(u64::from)) else { return };
        let count = self.births.count();
        let born = count - self.births.unborn(tick.end - moment);
        if born <= cap || born == count || born == self.births.remade_for {
            return;
        }
        // All that are alive then or later were born in this tick, so the whole pool can be made again.
        self.births.remade_for = born;
        self.prepare_launch(program, plan, input, &tick);
        pools.clear_emitter(plan);
        self.spawn_with_last(plan, born - cap..born, &tick, pools);
        let parameters = std::mem::take(&mut self.births.parameters);
        self.update_for_step(program, plan, &parameters, input.stop, &tick);
        self.births.parameters = parameters;
        pools.step_again(plan, self, &tick);
    }

    /// Spawns the births at these places among the tick's, and those that are alive at its end.
    fn spawn_with_last(&mut self, plan: &Plan, wanted: Range<u64>, tick: &Tick, pools: &mut impl Pools) {
        let Self { current, seed, births, .. } = self;
        let count = births.count();
        let last = count.saturating_sub(plan.cap.map_or(count, u64::from)).max(wanted.end)..count;
        for (run, poses, part) in births.parts(wanted).chain(births.parts(last)) {
            let birth = locate(run, *seed, plan, current, &births.parameters, poses, tick);
            pools.spawn(plan, current, &Birth { part, ..birth }, tick);
        }
    }
}

/// Takes as much of the `rest` of a run as lies between the jumps of its groups, and locates that.
#[inline]
fn next_birth(
    rest: &mut Option<Run>,
    seed: u32,
    plan: &Plan,
    current: &mut CurrentValues,
    (input, poses): (&Input, &[Pose; 2]),
    tick: &Tick,
) -> Option<Birth> {
    let mut run = rest.take()?;
    *rest = current.groups.split(&plan.nesting, &mut run, tick.end);
    Some(locate(run, seed, plan, current, &input.parameters, poses, tick))
}

/// Finds where the emitter is for a run, and leaves `current` at the run's last birth.
#[inline]
fn locate(
    run: Run,
    seed: u32,
    plan: &Plan,
    current: &mut CurrentValues,
    parameters: &[Components],
    poses: &[Pose; 2],
    &Tick { length, end, .. }: &Tick,
) -> Birth {
    let seed = seed ^ crate::random::hash((run.index.0 >> 32) as u32);
    if poses[0] == poses[1] && plan.animated.is_empty() {
        current.update(plan, parameters, &poses[1], || 0.0);
        return birth(run, seed, plan, current, [current.spaces.pool_from_emitter; 2], Vec3::ZERO);
    }
    // A steady birth that falls just on a step key belongs with those before it.
    let lag = if run.burst { 0.0 } else { 0.5 };
    let reach = f64::from(length) / 4.0;
    let born = end - Time::from((run.first_age >> AGE_BITS) as i32 + i32::from(!run.burst));
    let group_jumped =
        plan.inherits_velocity && current.groups.next_jump(&plan.nesting, born - Time::from(reach as i32 + 1)) <= born;
    let mut pose_at = |age: f64| {
        current.groups.moment = end - Time::from(libm::ceil(age + lag) as i32);
        let world_from_effect = poses[0].towards(&poses[1], 1.0 - (age / f64::from(length)) as f32);
        let clock = || ((run.clock_at_end.units() as f64 - age - lag) / UNITS_PER_SECOND as f64) as f32;
        current.update(plan, parameters, &world_from_effect, clock);
        current.spaces.pool_from_emitter
    };
    let [first, last] = [run.first_age, run.last_age()].map(|age| f64::from(age) / f64::from(1 << AGE_BITS));
    let start = pose_at(first);
    let mut velocity = Vec3::ZERO;
    if plan.inherits_velocity {
        // The slope is taken on the side of the birth that has no jump in the keys.
        let (clock, bursts) = (run.clock_at_end - Time::from(first as i32), &plan.schedule.bursts);
        let earlier = clock - Time::from(reach as i32);
        let just_jumped = group_jumped
            || earlier < Time::ZERO
            || bursts.due_by(earlier - Time::UNIT) < bursts.due_by(clock - Time::from(i32::from(!run.burst)));
        let other = if just_jumped { first - reach } else { first + reach };
        velocity = (start.position - pose_at(other).position) / ((other - first) as f32 * SECONDS_PER_UNIT);
    }
    let poses = [start, if first == last && !plan.inherits_velocity { start } else { pose_at(last) }];
    birth(run, seed, plan, current, poses, velocity)
}

/// The whole of a run, with what a game gave for it brought into pool space.
#[inline]
fn birth(run: Run, seed: u32, plan: &Plan, current: &CurrentValues, mut poses: [Pose; 2], velocity: Vec3) -> Birth {
    let (spaces, mut added_velocity) = (&current.spaces, Vec3::ZERO);
    if let Some((place, given_velocity)) = run.given {
        added_velocity = spaces.pool_from_world.vector(given_velocity);
        if plan.local {
            let effect_from_emitter = spaces.pool_from_effect.inverse();
            poses = [spaces.pool_from_world.after(&place).after(&effect_from_emitter); 2];
        }
    }
    Birth { run, part: 0..run.count, seed, poses, velocity, added_velocity }
}
