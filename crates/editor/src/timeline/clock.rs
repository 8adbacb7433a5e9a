//! Where an emitter's own clock lies on the timeline.

use motefx_effect::model::{Emitter, Phase};
use motefx_effect::{Effect, limits};

use crate::preview::Playback;
use crate::widgets::curve::axis::tidy_time;

/// An emitter's cycles, in seconds along the ruler.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// Where the cycle that holds its bar and its keys begins.
    pub start: f32,
    pub cycle: f32,
    /// How long it emits in each cycle.
    pub active: f32,
    pub repeats: bool,
    /// Whether it was already repeating when the pass in view began.
    pub under_way: bool,
    /// When the effect stops it.
    pub until: f32,
}

impl Clock {
    pub fn of(effect: &Effect, emitter: &Emitter, playback: &Playback) -> Self {
        let timing = &emitter.timing;
        let looping = effect.looping || effect.seamless;
        let cycle = if timing.period > 0.0 { timing.period } else { effect.duration };
        let stop =
            playback.stop_time().unwrap_or(f32::INFINITY).min(if looping { f32::INFINITY } else { effect.duration });
        let repeats = timing.phase == Phase::Loop && (looping || timing.period > 0.0);
        let start = match timing.phase {
            Phase::Stop => timing.delay + if stop.is_finite() { stop } else { effect.duration },
            // A cycle of its own falls differently in each pass.
            Phase::Loop if timing.period > 0.0 && playback.origin() > 0.0 => {
                let ahead = (1e-4 - playback.origin()).rem_euclid(cycle.into()) - 1e-4;
                timing.delay + tidy_time(ahead as f32)
            }
            _ => timing.delay,
        };
        Self {
            start,
            cycle,
            active: if timing.length > 0.0 { timing.length.min(cycle) } else { cycle },
            repeats,
            under_way: repeats && (playback.origin() > 0.0 || effect.prewarm || effect.seamless),
            until: if timing.phase == Phase::Stop { f32::INFINITY } else { stop },
        }
    }

    /// Where its first cycle stops emitting.
    pub fn end(&self) -> f32 {
        (self.start + self.active).min(self.until).max(self.start)
    }

    /// The time on this clock when the playhead is at `playhead`. The very end of the first cycle counts as part of
    /// it, so that a key can be set there.
    pub fn local(&self, playhead: f32) -> f32 {
        let local = tidy_time(playhead - self.start);
        let wraps = self.repeats && local > self.cycle || self.under_way && local < 0.0;
        if wraps { tidy_time(local.rem_euclid(self.cycle)) } else { local.clamp(0.0, limits::SECONDS) }
    }
}
