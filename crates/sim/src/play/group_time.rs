//! The time on the clocks of the groups above an emitter, which the keys of their transforms go by.

use super::Input;
use super::births::{AGE_BITS, Run};
use crate::compile::Nesting;
use crate::time::{Time, Timebase};

#[derive(Clone, Debug, Default)]
pub struct GroupTime {
    /// When each clock's first cycle begins, unless it is waiting for the effect to stop.
    starts: Vec<Option<Time>>,
    pub moment: Time,
    /// On a clock that an event starts, how many seconds the emitter's earlier cycles took.
    pub cycle_start: f32,
}

impl GroupTime {
    pub fn new(nesting: &Nesting) -> Self {
        Self { starts: vec![None; nesting.clocks.len()], ..Self::default() }
    }

    /// Finds when each clock starts, given the seed and when the effect stops.
    #[inline]
    pub fn start(&mut self, nesting: &Nesting, timebase: &Timebase, input: &Input) {
        for (start, clock) in self.starts.iter_mut().zip(&nesting.clocks) {
            *start = clock
                .schedule
                .span(timebase, input.stop, clock.schedule.delays.drawn(input.seed))
                .filter(|_| clock.lead.is_none())
                .map(|(start, _)| start);
        }
    }

    /// The time that the value in `slot` is read at, when the emitter's own clock shows `own`.
    #[inline]
    pub fn seconds(&self, nesting: &Nesting, slot: usize, own: f32) -> f32 {
        self.seconds_at(nesting, slot, self.moment, own)
    }

    #[inline]
    pub fn seconds_at(&self, nesting: &Nesting, slot: usize, moment: Time, own: f32) -> f32 {
        let Some(index) = nesting.clock_of(slot) else { return own };
        let clock = &nesting.clocks[index];
        match clock.lead {
            Some(lead) => (self.cycle_start + own + lead) % clock.own_period,
            None => clock.seconds(self.starts[index], moment),
        }
    }

    /// The first moment from `from` on at which a group's transform jumps.
    #[inline]
    pub fn next_jump(&self, nesting: &Nesting, from: Time) -> Time {
        let each =
            self.starts.iter().zip(&nesting.clocks).filter_map(|(start, clock)| Some(clock.next_jump((*start)?, from)));
        each.min().unwrap_or(Time::NEVER)
    }

    /// Takes off the births of `run` that follow a jump of a group, since they must not be spread across it. `end` is
    /// that of the tick.
    #[inline]
    pub fn split(&self, nesting: &Nesting, run: &mut Run, end: Time) -> Option<Run> {
        if self.starts.is_empty() || run.age_step == 0 {
            return None;
        }
        let jump = self.next_jump(nesting, end - Time::from((run.first_age >> AGE_BITS) as i32));
        let before = run.older_than(end - jump.min(end)) as u32;
        (0 < before && before < run.count).then(|| {
            let (serial, index) = (run.serial + u64::from(before), run.index + u64::from(before));
            let first_age = run.first_age - before * run.age_step;
            Run { count: std::mem::replace(&mut run.count, before) - before, serial, index, first_age, ..*run }
        })
    }

    pub fn allocated_bytes(&self) -> usize {
        size_of_val(self.starts.as_slice())
    }
}
