//! What an emitter's launch goes by in a tick, besides its values.

use super::{EmitterState, Input, Pools, Tick};
use crate::compile::{Plan, Program};
use crate::time::Time;

impl EmitterState {
    /// Takes in what the game has set for a tick. After a seek it also counts the births that a limit must know of.
    pub(super) fn prepare_births(
        &mut self,
        program: &Program,
        plan: &Plan,
        input: &Input,
        tick: &Tick,
        pools: &mut impl Pools,
    ) {
        self.prepare_launch(program, plan, input, tick);
        self.current.groups.start(&plan.nesting, &program.timebase, input);
        (self.quality, self.distance) = (input.quality, input.distance);
        self.current.density = plan.nesting.density(input.quality, input.distance);
        if plan.birth_limit.is_some()
            && let Some(ticks) = self.living.uncounted.take()
        {
            for number in (0..ticks.end.min(tick.number) - ticks.start).map(|nth| ticks.start + nth) {
                let earlier = Tick { number, end: program.timebase.end_of(number), poses: [tick.poses[0]; 2], ..*tick };
                self.emit(program, plan, input, &earlier, false, pools);
            }
        }
    }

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
