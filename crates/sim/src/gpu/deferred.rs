//! Work that waits to be done by a later kernel, since each dispatch costs a pause and a pass over memory.
//!
//! A step waits for the kernel that writes its records, and in a large pool a run of births waits for the step.

use super::parts::RingView;
use super::record::Recorder;
use super::{Dispatch, Task};
use crate::compile::Plan;
use crate::play::{EmitterState, Tick};
use crate::values::writer::Writer;

/// What an emitter has waiting.
#[derive(Clone, Debug, Default)]
pub(super) struct Deferred {
    work: Option<Work>,
    /// The values of the births and then of the motion, and the rows of the tables that those take.
    words: Vec<u32>,
    rows: u32,
}

#[derive(Clone, Copy, Debug)]
enum Work {
    /// With the threads that they need by themselves. They never wait beyond their tick.
    Births(Dispatch),
    Step(Tick),
}

impl Deferred {
    pub fn is_waiting(&self) -> bool {
        self.work.is_some()
    }

    pub fn clear(&mut self) {
        (self.work, self.rows) = (None, 0);
        self.words.clear();
    }

    fn extend<'a>(&mut self, work: Work, write: impl FnOnce(&mut Writer<'a>)) {
        let mut out = Writer::new(std::mem::take(&mut self.words), None);
        out.resume(&[], self.rows);
        write(&mut out);
        *self = Self { work: Some(work), rows: out.rows(), words: out.words };
    }
}

impl Recorder {
    pub(super) fn defer_births<'a>(&mut self, plan: &Plan, dispatch: Dispatch, write: impl FnOnce(&mut Writer<'a>)) {
        if let Some(Work::Births(earlier)) = self.deferred[plan.index].work {
            self.add_deferred(Task::Spawn(plan.index), plan, earlier, |_| {});
        }
        self.deferred[plan.index].extend(Work::Births(dispatch), write);
    }

    pub(super) fn defer_step(&mut self, ring_view: &RingView<'_>, tick: &Tick) {
        let own = &mut self.deferred[ring_view.plan.index];
        debug_assert!(!matches!(own.work, Some(Work::Step(_))));
        let lacks_run = ring_view.ring.spawns_in_step && !own.is_waiting();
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
            out.resume(&own.words, own.rows);
            write(out);
        });
        own.clear();
        self.deferred[plan.index] = own;
    }
}
