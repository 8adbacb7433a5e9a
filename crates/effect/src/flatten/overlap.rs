//! A part that is played again before it has ended. It is listed once for each play that can be under way, and those
//! take turns.

use super::cuts::ROUNDING;
use super::{FlatEmitter, Flattened, Scope, add_seconds};
use crate::model::{Item, Part, Phase};
use crate::{Path, Problem, limits};

impl Flattened {
    /// Lists a part that is at `place`, and is played once in each `cycle` if that `repeats`.
    pub(super) fn add_plays(
        &mut self,
        (item, part): (&Item, &Part),
        (cycle, repeats): (f32, bool),
        (place, depth): (&Path, usize),
        scope: &Scope,
    ) -> Result<(), Problem> {
        let first = [self.emitters.len(), self.cues.len()];
        let add = |flat: &mut Self, item: &Item, part: &Part| {
            let first = [flat.emitters.len(), flat.cues.len()];
            let timing = flat.add_part(part, (!scope.is_started).then_some(cycle), place, depth)?;
            flat.enclose(first, item, timing, scope.duration, place, depth)
        };
        add(self, item, part)?;
        let is_timed = |own: &&FlatEmitter| own.emits() && own.plays_whole && own.emitter.timing.phase == Phase::Loop;
        let listed = self.emitters[first[0]..].iter().chain(&self.cues[first[1]..]).filter(is_timed);
        // What a looping part holds has a period of its own.
        let on_this_cycle = listed.filter(|own| own.emitter.timing.period == part.timing.period);
        let busy = on_this_cycle.map(FlatEmitter::busy_until).fold(0.0, f32::max);
        let plays = (((busy - ROUNDING) / cycle) as usize).saturating_add(1);
        if !repeats || plays == 1 || part.effect().is_none_or(|own| own.looping || own.seamless) {
            return Ok(());
        }
        let total = |first: usize, listed: usize| (listed - first).saturating_mul(plays).saturating_add(first);
        if total(first[0], self.emitters.len()) > limits::EMITTERS || total(first[1], self.cues.len()) > limits::CUES {
            let message = format!(
                "the part plays {plays} times at once, which is over the limit of {} emitters or cues; lengthen the \
                 duration or the period that it repeats with",
                limits::EMITTERS
            );
            return Err(Problem::error(&place.key("timing"), message));
        }
        self.emitters.truncate(first[0]);
        self.cues.truncate(first[1]);
        let mut play = part.clone();
        play.timing.period = (0..plays).fold(0.0, |sum, _| add_seconds(sum, cycle));
        for _ in 0..plays {
            add(self, &Item::Part(play.clone()), &play)?;
            (play.timing.delay, play.seed) =
                (add_seconds(play.timing.delay, cycle), play.seed.wrapping_add(0x9e37_79b9));
        }
        Ok(())
    }
}
