//! Progress and cancelling.

use crate::Error;

/// Reports the share of a job that is done to a callback, which returns false to cancel. The share never falls.
pub(crate) struct Progress<'a> {
    report: &'a mut dyn FnMut(f32) -> bool,
    share: f32,
    stage_end: f32,
    steps_left: usize,
}

impl<'a> Progress<'a> {
    pub fn new(report: &'a mut dyn FnMut(f32) -> bool) -> Self {
        Self { report, share: 0.0, stage_end: 0.0, steps_left: 0 }
    }

    /// Begins a stage that reaches the share `end` in about this many steps, and waits there if it takes more.
    pub fn stage(&mut self, steps: usize, end: f32) {
        (self.steps_left, self.stage_end) = (steps, end.max(self.share));
    }

    pub fn step(&mut self) -> Result<(), Error> {
        self.share = match self.steps_left {
            0 | 1 => self.stage_end,
            steps => self.share + (self.stage_end - self.share) / steps as f32,
        };
        self.steps_left = self.steps_left.saturating_sub(1);
        self.check()
    }

    /// Gives the caller a chance to cancel.
    pub fn check(&mut self) -> Result<(), Error> {
        if (self.report)(self.share) { Ok(()) } else { Err(Error::Cancelled) }
    }
}
