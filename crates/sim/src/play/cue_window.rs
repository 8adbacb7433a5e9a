//! The time that has been played through, so that each cue comes once and a seek brings none.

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
    /// Its first moment and the one after its last, for an effect whose time 0 is at `origin`.
    pub fn moments(&self, origin: Time) -> [Time; 2] {
        [origin + self.from, origin + self.until]
    }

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
