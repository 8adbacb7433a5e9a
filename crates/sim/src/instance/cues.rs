//! Telling a game of cues: each once as it is played through, and none that a seek passes over.

use super::Instance;
use crate::compile::CueEvent;
use crate::play::{CueWindow, Pools};

impl<P: Pools> Instance<P> {
    /// The cues that the last advance played through, in order of time. Each comes once, however long or short the
    /// steps are. A seek has none, and a cue just where it lands comes with the next step.
    pub fn cues(&self) -> impl Iterator<Item = CueEvent> + Clone {
        self.cues_in(self.cue_window)
    }

    pub(crate) fn cues_in(&self, window: CueWindow) -> impl Iterator<Item = CueEvent> + Clone {
        let timebase = self.program.timebase;
        self.program.cues.between(timebase, (self.input.stop, self.input.seed), window.moments(timebase.origin))
    }
}
