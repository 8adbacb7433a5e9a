//! The idle instances of one effect.

use std::sync::Arc;

use crate::compile::Program;
use crate::error::PlayError;
use crate::instance::{Instance, Options};

#[derive(Debug)]
pub(super) struct InstancePool {
    pub(super) program: Arc<Program>,
    /// It has room for every instance that was made, so that giving one back allocates nothing.
    pub(super) idle: Vec<Instance>,
    /// Those that are idle and those that are playing.
    pub(super) made: usize,
}

impl InstancePool {
    pub(super) fn new(program: &Arc<Program>) -> Self {
        Self { program: program.clone(), idle: Vec::new(), made: 0 }
    }

    pub(super) fn plays(&self, program: &Arc<Program>) -> bool {
        Arc::ptr_eq(&self.program, program)
    }

    /// Makes instances until it has made `count`.
    pub(super) fn grow_to(&mut self, count: usize, options: &Options) -> Result<(), PlayError> {
        self.idle.reserve(count.saturating_sub(self.idle.len()));
        while self.made < count {
            self.idle.push(Instance::with_options(&self.program, options)?);
            self.made += 1;
        }
        Ok(())
    }
}
