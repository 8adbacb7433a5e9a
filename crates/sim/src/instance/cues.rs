//! Telling a game of cues: each once as it is played through, and none that a seek passes over.

use super::Instance;
use crate::compile::CueEvent;
use crate::play::{CueWindow, Pools};
use crate::time::Time;

impl Instance {
    /// The cues that the last advance played through, in order of time. Each comes once, however long or short the
    /// steps are. A seek has none, and a cue just where it lands comes with the next step.
    ///
    /// Those of a part that a sub-emitter starts come only from the CPU simulator, and only from the last second of a step.
    pub fn cues(&self) -> impl Iterator<Item = CueEvent> + Clone {
        self.cues_in(self.cue_window)
    }

    pub(crate) fn cues_in(&self, window: CueWindow) -> impl Iterator<Item = CueEvent> + Clone {
        let timebase = self.program.timebase;
        let moments = window.moments(timebase.origin);
        self.program.cues.between(timebase, (self.input.stop, self.input.seed), moments, &self.started_cues)
    }

    /// Lists those of the last step that events have started, from the particles that stand for them.
    #[inline]
    pub(super) fn find_started_cues(&mut self) {
        let (program, now) = (&*self.program, self.moment());
        let [from, until] = self.cue_window.moments(program.timebase.origin);
        let is_shown = !program.cues.started.is_empty() && self.shown_tick().is_some();
        let found = &mut self.started_cues;
        for &(cue, emitter) in program.cues.started.iter().filter(|_| is_shown) {
            let mut add = |born: i32| {
                let own = (now + Time::from(born.wrapping_sub(now.wrapped())), cue);
                let place = found.partition_point(|&known| known <= own);
                // Past the limit the earliest are kept, in whatever order the pools hold them.
                if (from..until).contains(&own.0) && place < program.cues.most_started {
                    found.truncate(program.cues.most_started - 1);
                    found.insert(place, own);
                }
            };
            self.shards.iter().for_each(|shard| shard.pools.each_birth(&program.plans[emitter], &mut add));
        }
    }
}
