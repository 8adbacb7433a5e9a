//! How much work it is to reach a tick, known before any is done.

use super::Input;
use super::births::Counter;
use crate::Program;
use crate::compile::{BIRTH_STEPS, Plan};
use crate::time::TickNumber;

/// Births are counted in this many equal parts of the time.
const PARTS: i64 = 32;

/// Which end of what the work can be is wanted. Collisions, random lifetimes and children lie between the two.
#[derive(Clone, Copy, PartialEq)]
pub enum Bound {
    Least,
    Most,
}

/// The ticks after `done` up to `target`, for pools that were filled to be whole at the tick `whole_from`.
#[derive(Clone, Copy)]
pub struct Ticks {
    pub done: TickNumber,
    pub whole_from: TickNumber,
    pub target: TickNumber,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub steps: u64,
    /// The place of the emitter that takes most of them.
    pub heaviest: usize,
}

impl Ticks {
    /// Those of a seek from empty pools.
    pub fn of_seek(program: &Program, target: TickNumber) -> Self {
        Self { done: program.timebase.first_tick(program.reach, target) - 1, whole_from: target, target }
    }

    pub fn count(&self) -> i64 {
        self.target - self.done
    }

    pub fn cost(&self, program: &Program, input: &Input, bound: Bound) -> Cost {
        let (mut cost, mut most) = (Cost::default(), 0);
        for &index in &program.order {
            let steps = self.steps(program, &program.plans[index], input, bound);
            cost.steps = cost.steps.saturating_add(steps);
            if steps > most {
                (most, cost.heaviest) = (steps, index);
            }
        }
        cost
    }

    fn steps(&self, program: &Program, plan: &Plan, input: &Input, bound: Bound) -> u64 {
        let (timebase, capacity) = (&program.timebase, program.capacities[plan.index] as f64);
        let began = timebase.first_tick(if plan.emits { plan.reach } else { program.reach }, self.whole_from) - 1;
        let from = self.done.max(began);
        let (ticks, full) = ((self.target - from) as u64, capacity * (self.target - from) as f64);
        let detail = plan.nesting.density(input.quality, input.distance);
        let stay: i64 = match bound {
            Bound::Most => plan.stay(timebase) / timebase.tick + 1,
            Bound::Least
                if plan.columns.life.is_none() && plan.birth_limit.is_none() && !plan.schedule.bursts.is_random() =>
            {
                ((plan.lifetimes[0] / timebase.tick) as f32 * input.density * detail) as i64
            }
            Bound::Least => 0,
        };
        let (births, particle_ticks) =
            match (plan.schedule.span(timebase, input.stop, plan.schedule.delays.drawn(input.seed)), bound) {
                (Some(span), _) if plan.emits => {
                    let gain = plan.schedule.gain(&input.parameters);
                    let born_by =
                        |tick: TickNumber| Counter::at(&plan.schedule, span, &gain, None, timebase.end_of(tick)).serial;
                    let between = |first: TickNumber, last: TickNumber| (born_by(last) - born_by(first)) as f64;
                    let oldest = began.max(from - stay);
                    let edge = |part: i64| oldest + (self.target - oldest) * part / PARTS;
                    let in_part = |part: i64| {
                        let (first, last) = (edge(part), edge(part + 1));
                        let (born, aged_from) = if bound == Bound::Most { (first, last) } else { (last, first) };
                        between(first, last)
                            * ((aged_from + stay).min(self.target) - born.max(from)).clamp(0, stay) as f64
                    };
                    (between(from, self.target), (0..PARTS).map(in_part).sum())
                }
                (None, _) if plan.emits => (0.0, 0.0),
                (_, Bound::Most) => (full / stay as f64, full),
                (_, Bound::Least) => (0.0, 0.0),
            };
        let moving = plan.steps(f64::min(particle_ticks, full) as u64, self.done < self.whole_from);
        moving
            .saturating_add((births.min(full) as u64).saturating_mul(BIRTH_STEPS))
            .saturating_add(ticks * plan.tick_steps())
    }
}
