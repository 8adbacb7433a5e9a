//! The checks that an effect must pass to play.

mod ranges;
mod relations;

pub(crate) use ranges::{check_key, check_length, check_limits, check_number, check_text};

use crate::{Effect, Problem};

impl Effect {
    /// What is wrong with the effect, errors and warnings alike. Past twenty errors, some may go unlisted. Images
    /// and meshes are not opened.
    // Inlined, its copying of the effect adds 70 kB to the WebAssembly module.
    #[inline(never)]
    pub fn validate(&self) -> Vec<Problem> {
        let mut effect = self.clone();
        let mut problems = check_limits(&mut effect);
        if problems.is_empty() {
            relations::check(&mut effect, &mut problems);
        }
        problems
    }
}
