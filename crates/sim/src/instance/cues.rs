//! Telling a game of cues: each once as it is played through, and none that a seek passes over.

use super::Instance;
use crate::compile::CueEvent;
use crate::play::Pools;
use crate::time::{Flicks, Time};

/// Which stretch of an effect's time the cues of the last step lie in. It counts from the effect's time 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct CueWindow {
    from: Time,
    /// The first moment whose cues are still to come.
    until: Time,
    /// Whether that is where a seek landed. Its cues then wait for time to move on, so that scrubbing makes no sound.
    landed: bool,
}

impl CueWindow {
    pub fn play_to(&mut self, time: Flicks) {
        let now = time.nearest_time();
        self.landed &= now <= self.until;
        (self.from, self.until) = (self.until, if self.landed { self.until } else { self.until.max(now + Time::UNIT) });
    }

    pub fn seek(&mut self, time: Flicks) {
        let now = time.nearest_time();
        // Seeking to where it already is must not bring a cue there again.
        if self.landed || now + Time::UNIT != self.until {
            (self.until, self.landed) = (now, true);
        }
        self.from = self.until;
    }
}

impl<P: Pools> Instance<P> {
    /// The cues that the last advance played through, in order of time. Each comes once, however long or short the
    /// steps are. A seek has none, and a cue just where it lands comes with the next step.
    pub fn cues(&self) -> impl Iterator<Item = CueEvent> + Clone {
        self.cues_in(self.cue_window)
    }

    pub(crate) fn cues_in(&self, window: CueWindow) -> impl Iterator<Item = CueEvent> + Clone {
        let timebase = self.program.timebase;
        self.program.cues.between(
            timebase,
            (self.input.stop, self.input.seed),
            [window.from, window.until].map(|time| timebase.origin + time),
        )
    }
}
