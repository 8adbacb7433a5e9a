//! The pictures that a review shows besides the document's own. They come with that one, so all show the same moment.

use std::cell::RefCell;

use super::{Simulation, TaskContext};
use crate::preview::messages::{OtherPicture, Source, Task, Update};
use crate::preview::review::Other;

/// The most particles that the other seeds of a grid may have room for together.
const MOST_PARTICLES: usize = 1 << 24;

impl Simulation {
    /// Draws them. Returns whether any was heavy, or nothing if the task was superseded.
    pub(super) fn run_others(&mut self, task: &Task, context: &mut TaskContext) -> Option<bool> {
        if self.others.len() != task.others.len() {
            let blank = || (Self::new(self.compiler.loader.clone()), OtherPicture::default());
            self.others.resize_with(task.others.len(), blank);
            self.drawn = None;
        }
        let capacity = self.compiler.compiled.program.as_ref().map_or(0, |program| program.capacity());
        let mut heavy = false;
        for ((simulation, shown), other) in self.others.iter_mut().zip(&task.others) {
            let mut own = Task { others: Vec::new(), sampling: None, ..task.clone() };
            match other.clone() {
                Other::Version(effect, folder) => own.source = Source { effect, folder, ..own.source },
                Other::Tab(source) => (own.source, own.playback.visibility) = (source, Default::default()),
                Other::Seed(_) if capacity * task.others.len() > MOST_PARTICLES => {
                    let fault = Some("This effect has too many particles to play several seeds at once.".into());
                    (*shown, self.drawn) = (OtherPicture { texture: None, fault }, None);
                    simulation.reset();
                    continue;
                }
                Other::Seed(seed) => own.playback.inputs.seed = Some(seed),
            }
            if simulation.compiler.source.is_none() || matches!(other, Other::Seed(_)) {
                // Then it reads no file again, and a seed compiles nothing.
                simulation.compiler = self.compiler.clone();
            }
            let drawn = RefCell::new(None);
            let send = &|update| {
                if let Update::Picture(picture) = update {
                    drawn.replace(Some(picture.texture));
                }
            };
            let (is_superseded, is_obsolete) = (context.is_superseded, context.is_obsolete);
            let inner = &mut TaskContext { renderer: context.renderer, send, is_superseded, is_obsolete };
            let outcome = simulation.run(&own, inner);
            if let Some(texture) = drawn.take() {
                (shown.texture, self.drawn) = (texture.ok(), None);
            }
            let outcome = outcome?;
            let fault = simulation.compiler.compiled.error.clone().or(outcome.failure);
            if fault != shown.fault {
                (shown.fault, self.drawn) = (fault, None);
            }
            heavy |= outcome.heavy;
        }
        Some(heavy)
    }
}
