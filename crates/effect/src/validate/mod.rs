//! The checks that an effect must pass to play.

mod drawing;
mod links;
mod parts;
mod ranges;
mod relations;
mod size;

pub(crate) use ranges::{check_key, check_length, check_limits, check_number, check_text};

pub(crate) use size::{Size, check_counts, check_size};

use crate::{Effect, Problem, Severity};

impl Effect {
    /// What is wrong with the effect, errors and warnings alike. Past twenty errors, some may go unlisted. Images
    /// and meshes are not opened.
    pub fn validate(&self) -> Vec<Problem> {
        if let Err(problem) = check_size(self) {
            return vec![problem];
        }
        let mut problems = Vec::new();
        self.check_document(&mut problems);
        if problems.iter().all(|problem| problem.severity == Severity::Warning) {
            problems.extend(self.flatten().err());
        }
        problems
    }

    // Inlined, its copying of the effect adds 70 kB to the WebAssembly module.
    #[inline(never)]
    fn check_document(&self, problems: &mut Vec<Problem>) {
        let mut effect = self.clone();
        *problems = check_limits(&mut effect);
        if problems.is_empty() {
            relations::check(&mut effect, problems);
        }
        let mut checked: Vec<&Self> = Vec::new();
        for node in self.nodes() {
            let part = node.item.as_part().and_then(|part| part.effect());
            if let Some(part) = part.filter(|&part| !checked.iter().any(|&other| std::ptr::eq(other, part))) {
                checked.push(part);
                let (mut inner, place) = (Vec::new(), node.place.key("file"));
                part.check_document(&mut inner);
                problems
                    .extend(inner.into_iter().map(|problem| Problem { path: problem.path.within(&place), ..problem }));
            }
        }
    }
}
