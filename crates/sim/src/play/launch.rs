//! What an emitter's launch goes by in a tick, besides its values.

use super::{EmitterState, Input, Tick};
use crate::compile::{Plan, Program};
use crate::time::Time;

impl EmitterState {
    #[inline]
    pub(super) fn prepare_launch(&mut self, program: &Program, plan: &Plan, input: &Input, tick: &Tick) {
        if let Some(sweep) = &plan.launch.sweep {
            let start =
                plan.schedule.span(&program.timebase, input.stop, self.delay).map_or(Time::ZERO, |(start, _)| start);
            // On its own clock, a child's time is already counted from its event.
            let start = if plan.role.own_clock { plan.schedule.delay } else { sweep.start(start, tick.start()) };
            self.current.launch.sweep_start = start.wrapped();
        }
        if plan.launch.points.is_some() {
            self.current.launch.points.clone_from(&input.points);
        }
    }
}
