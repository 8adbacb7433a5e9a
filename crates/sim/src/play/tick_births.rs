//! A record of one tick's births, which a cap needs in order to show any moment within it.

use std::ops::Range;

use motefx_effect::Components;

use super::Tick;
use super::births::Run;
use crate::compile::{Plan, Program};
use crate::pose::Pose;
use crate::time::Time;

/// The births of the latest tick, kept where there is a cap.
#[derive(Clone, Debug, Default)]
pub struct TickBirths {
    /// Each with the effect's place when the tick began and ended.
    pub runs: Vec<(Run, [Pose; 2])>,
    /// The tick, if some of them were left out, and the parameters that it ran with.
    pub skipped_in: Vec<Tick>,
    pub parameters: Vec<Components>,
    /// How many of them were born by the moment that the pool was last remade for.
    pub remade_for: u64,
}

impl TickBirths {
    pub fn new(program: &Program, plan: &Plan, most_requests: usize) -> Self {
        if plan.cap.is_none() || !plan.emits {
            return Self::default();
        }
        let cycles = (program.timebase.tick / plan.schedule.period + 2) as usize;
        let runs = Vec::with_capacity(cycles * (2 * plan.schedule.bursts.all.len() + 1) + most_requests);
        let parameters = if plan.skips_retired { program.parameter_defaults.clone() } else { Vec::new() };
        Self { runs, parameters, skipped_in: Vec::with_capacity(plan.skips_retired.into()), remade_for: 0 }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.runs.clear();
        self.skipped_in.clear();
    }

    /// How many of them are yet to come, this long before the end of the tick.
    #[inline]
    pub fn unborn(&self, back: Time) -> u64 {
        self.runs.iter().map(|(run, _)| u64::from(run.count) - run.older_than(back)).sum()
    }

    pub fn allocated_bytes(&self) -> usize {
        self.runs.capacity() * size_of::<(Run, [Pose; 2])>()
            + size_of_val(&self.parameters[..])
            + self.skipped_in.capacity() * size_of::<Tick>()
    }

    pub fn count(&self) -> u64 {
        self.runs.iter().map(|(run, _)| u64::from(run.count)).sum()
    }

    /// The runs that hold the births at these places among the tick's, each with its part of them.
    pub fn parts(&self, wanted: Range<u64>) -> impl Iterator<Item = (Run, &[Pose; 2], Range<u32>)> {
        let mut before = 0;
        self.runs.iter().filter_map(move |(run, poses)| {
            let [start, end] =
                [wanted.start, wanted.end].map(|at| at.saturating_sub(before).min(run.count.into()) as u32);
            before += u64::from(run.count);
            (start < end).then_some((*run, poses, start..end))
        })
    }
}
