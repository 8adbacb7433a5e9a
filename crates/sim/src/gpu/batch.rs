//! The work that one instance has recorded for a card.

use std::any::Any;
use std::fmt::Debug;
use std::ops::Range;

use super::{GROUP_THREADS, ROW_GROUPS, Task};

/// What runs kernels.
pub trait ComputeBackend: Any + Debug + Send + Sync {
    /// Runs the jobs in order, each seeing what the earlier ones wrote.
    fn run(&self, batch: &Batch);
}

/// Work for a card.
#[derive(Debug, Default)]
pub struct Batch {
    /// The counts to set to zero first.
    pub zeroed: Range<u32>,
    /// What to write at the start of [`Store::Points`](super::Store::Points) first.
    pub points: Vec<[u32; 4]>,
    pub values: Vec<u32>,
    pub jobs: Vec<Job>,
}

impl Batch {
    /// Whether there is nothing to run.
    pub fn is_empty(&self) -> bool {
        self.jobs.is_empty() && self.zeroed.is_empty()
    }

    /// Forgets what has been run. The points of an empty one wait for the next.
    pub fn mark_run(&mut self) {
        if !self.is_empty() {
            self.points.clear();
        }
        self.zeroed = 0..0;
        self.values.clear();
        self.jobs.clear();
    }
}

/// One use of a kernel.
#[derive(Clone, Debug)]
pub struct Job {
    pub task: Task,
    /// Its words among the batch's.
    pub values: Range<usize>,
    pub dispatch: Dispatch,
}

/// How many threads a job takes. Every kernel does nothing in any more that it is given.
#[derive(Clone, Copy, Debug)]
pub struct Dispatch {
    /// The most that it can need.
    pub threads: u32,
    /// The byte offset of indirect arguments that ask for no more than it does need.
    pub arguments: Option<u64>,
}

impl Dispatch {
    /// With fewer threads than this, those that are idle cost less than wgpu's check of indirect arguments.
    const LEAST_INDIRECT: u32 = 1 << 14;

    pub fn threads(threads: u32) -> Self {
        Self { threads, arguments: None }
    }

    /// A thread for each slot that a child's ring has filled, which only the card knows.
    pub(super) fn counted(most: u32, emitter: usize) -> Self {
        Self { threads: most, arguments: (most >= Self::LEAST_INDIRECT).then_some(12 * emitter as u64) }
    }

    /// The workgroups in a row, and the rows.
    pub fn groups(self) -> [u32; 2] {
        let groups = self.threads.div_ceil(GROUP_THREADS);
        [groups.min(ROW_GROUPS), groups.div_ceil(ROW_GROUPS)]
    }
}
