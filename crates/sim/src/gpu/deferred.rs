//! Work that waits to be done by a later kernel, since each dispatch costs a pause and a pass over memory.
//!
//! A step waits for the kernel that writes its records, and in a large pool a run of births waits for the step.

use super::Dispatch;
use crate::play::Tick;
use crate::values::writer::Writer;

/// What an emitter has waiting.
#[derive(Clone, Debug, Default)]
pub(super) struct Deferred {
    pub work: Option<Work>,
    /// The values of the births and then of the motion, and the rows of the tables that those take.
    words: Vec<u32>,
    rows: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Work {
    /// With the threads that they need by themselves. They never wait beyond their tick.
    Births(Dispatch),
    Step(Tick),
}

impl Deferred {
    /// Begins a job's values with those that are waiting, which then no longer are.
    pub fn hand_over(&mut self, out: &mut Writer<'_>) {
        out.resume(&self.words, self.rows);
        self.clear();
    }

    pub fn clear(&mut self) {
        (self.work, self.rows) = (None, 0);
        self.words.clear();
    }

    /// Adds the values of more work.
    pub fn extend<'a>(&mut self, work: Work, write: impl FnOnce(&mut Writer<'a>)) {
        let mut out = Writer::new(std::mem::take(&mut self.words), None);
        out.resume(&[], self.rows);
        write(&mut out);
        *self = Self { work: Some(work), rows: out.rows(), words: out.words };
    }
}
