//! What is lost of a part or a group that is longer than what holds it.

use super::{FlatEmitter, Flattened};
use crate::model::{LightCarrier, Phase};
use crate::problem::excerpt;
use crate::{Effect, Problem};

/// Allows for the rounding of 32-bit times.
pub(super) const ROUNDING: f32 = 5e-4;

impl FlatEmitter {
    /// Notes that its cycle begins again after its period, or else after `cycle` unless that is 0.
    pub(super) fn note_period(&mut self, cycle: f32) {
        let timing = &self.emitter.timing;
        let period = if timing.period > 0.0 { timing.period } else { cycle };
        if timing.phase == Phase::Loop && period > 0.0 {
            self.note_end(period);
        }
    }

    /// The time on its own clock by which it has done all that it does.
    pub(super) fn busy_until(&self) -> f32 {
        let (emission, length) = (&self.emitter.emission, self.emitter.timing.length);
        let is_steady = emission.rate.as_constant() != Some([0.0; 4])
            || emission.per_metre > 0.0
            || self.emitter.has_light(LightCarrier::Emitter);
        let bursts = emission.bursts.iter().filter(|burst| burst.time <= length);
        let ends = bursts.map(|burst| (burst.time + burst.interval * burst.repeats as f32).min(length));
        if is_steady { length } else { ends.fold(0.0, f32::max) }
    }

    /// Notes that it must end by this time on its own clock.
    pub(super) fn note_end(&mut self, end: f32) {
        if self.plays_whole {
            self.cut_by = self.cut_by.max(self.busy_until() - end);
        }
    }
}

impl Effect {
    /// A warning for each emitter of `flat` that the end of a cycle or of a part cuts short, and each cue that never comes.
    pub fn cuts_among(&self, flat: &Flattened) -> Vec<Problem> {
        let mut warnings = Vec::new();
        let is_timed = |own: &&FlatEmitter| own.emitter.enabled && (own.started.is_none() || own.on_own_clock);
        for own in flat.emitters.iter().filter(is_timed).filter(|own| own.cut_by > ROUNDING) {
            let message = format!("the emitter is cut short: {}", too_long(own.cut_by));
            warnings.push(Problem::warning(&own.place.key("timing"), message));
        }
        for cue in flat.cues.iter().filter(|cue| cue.emitter.enabled || cue.too_late) {
            let cause = if cue.cut_by > ROUNDING {
                too_long(cue.cut_by)
            } else if cue.too_late || !self.reaches(cue) {
                "what holds its part ends first; shorten the part's delay, or lengthen that".into()
            } else {
                continue;
            };
            let message = format!("the cue \"{}\" never comes: {cause}", excerpt(&cue.emitter.name));
            warnings.push(Problem::warning(&cue.place.key("time"), message));
        }
        warnings
    }

    /// Whether a cue's first moment is within its length, and before the end of the effect if that stops it.
    fn reaches(&self, cue: &FlatEmitter) -> bool {
        let (timing, Some(burst)) = (&cue.emitter.timing, cue.emitter.emission.bursts.first()) else { return false };
        let repeats = timing.phase == Phase::Loop && timing.period > 0.0;
        let goes_on = self.looping || self.seamless || cue.on_own_clock || timing.phase == Phase::Stop;
        let is_within = |end: f32| end == 0.0 || burst.time <= end + ROUNDING;
        is_within(timing.length)
            && (cue.plays_whole || is_within(timing.period))
            && (goes_on || (cue.plays_whole && !repeats) || timing.delay + burst.time <= self.duration + ROUNDING)
    }
}

fn too_long(seconds: f32) -> String {
    let milliseconds = (seconds * 1e3 + 0.5) as u32;
    format!("its part or group outlasts the duration or period that holds it; lengthen that by {milliseconds} ms")
}
