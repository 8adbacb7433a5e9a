//! The preview's clock.
//!
//! A looping effect plays on for ever, so its timeline shows one pass at a time. The *time* is the effect's own, and
//! the *playhead* is the time since the start of the pass.

use motefx_effect::model::Phase;
use motefx_sim::Program;

use super::Preview;

/// How much time the timeline shows.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    /// The seconds in one pass.
    pub seconds: f64,
    /// Whether another pass follows.
    pub endless: bool,
    /// The seconds in one frame.
    pub frame: f64,
}

impl Default for Span {
    fn default() -> Self {
        Self { seconds: 5.0, endless: true, frame: 1.0 / 60.0 }
    }
}

impl Span {
    pub(super) fn of(program: &Program, stop_time: Option<f32>) -> Self {
        let (duration, emitters) = (program.duration(), &program.effect().emitters);
        let frame = 1.0 / f64::from(program.effect().tick_rate);
        let timings = emitters.iter().filter(|emitter| emitter.enabled).map(|emitter| &emitter.timing);
        let seconds = match (stop_time.map(f64::from), program.end_time()) {
            (None, Some(end)) => end.max(duration),
            (None, None) => {
                // Whole cycles, and enough of them that every emitter has its turn.
                let waits =
                    timings.map(|timing| (f64::from(timing.delay) + frame).max(f64::from(timing.period) - frame));
                let seconds = (waits.fold(duration, f64::max) / duration).ceil() * duration;
                return Self { seconds, endless: true, frame };
            }
            (Some(stop), end) => {
                let stop = if end.is_some() { stop.min(duration) } else { stop };
                let last_births = timings.filter(|timing| timing.phase == Phase::Stop).map(|timing| {
                    let active = [timing.length, timing.period].into_iter().find(|&seconds| seconds > 0.0);
                    stop + f64::from(timing.delay) + active.map_or(duration, f64::from)
                });
                (last_births.fold(stop, f64::max) + program.linger()).max(duration)
            }
        };
        Self { seconds, endless: false, frame }
    }
}

impl Preview {
    /// The effect's time, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The time at which the pass in view began.
    pub fn origin(&self) -> f64 {
        self.origin
    }

    /// The time since the pass in view began.
    pub fn playhead(&self) -> f32 {
        (self.time - self.origin) as f32
    }

    pub fn span(&self) -> Span {
        self.span
    }

    pub fn is_playing(&self) -> bool {
        self.playing
    }

    /// Playing from the very end starts again.
    pub fn set_playing(&mut self, playing: bool) {
        if playing && !self.looping && self.time - self.origin >= self.span.seconds - 1e-9 {
            self.restart();
        }
        self.playing = playing;
    }

    pub fn toggle_playing(&mut self) {
        self.set_playing(!self.playing);
    }

    /// Goes to the effect's time `seconds`, and shows the pass that it is in.
    pub fn seek(&mut self, seconds: f64) {
        self.time = if seconds.is_finite() { seconds.max(0.0) } else { 0.0 };
        self.show_pass();
    }

    pub(super) fn show_pass(&mut self) {
        let pass = if self.span.endless { (self.time / self.span.seconds + 1e-9).floor() } else { 0.0 };
        self.origin = (pass * self.span.seconds).min(self.time);
    }

    /// Moves the playhead within the pass in view.
    pub fn set_playhead(&mut self, seconds: f32) {
        // Through its decimal form, so that a playhead at 0.3 is at the time that `motefx sim --time 0.3` means.
        self.time = self.origin + (f64::from(seconds.max(0.0)) * 1e5).round() / 1e5;
    }

    /// Keeps the clock from running for this frame, so that a swinging effect stays in the user's hand.
    pub fn hold(&mut self) {
        self.last_frame = None;
    }

    pub fn restart(&mut self) {
        self.seek(0.0);
    }

    pub fn go_to_end(&mut self) {
        self.playing = false;
        self.time = self.origin + self.span.seconds;
    }

    /// Pauses, and moves by whole frames.
    pub fn step_frames(&mut self, frames: i32) {
        self.playing = false;
        self.seek(((self.time / self.span.frame).round() + f64::from(frames)) * self.span.frame);
    }

    /// When the preview stops the effect gently, as a game would.
    pub fn stop_time(&self) -> Option<f32> {
        self.inputs.stop_time
    }

    pub fn set_stop_time(&mut self, seconds: Option<f32>) {
        self.inputs.stop_time = seconds.map(|seconds| seconds.max(0.0));
    }

    pub(super) fn run_clock(&mut self, seconds: f64) {
        self.time += seconds;
        let playhead = self.time - self.origin;
        let (from, to) = match self.region.filter(|_| self.looping) {
            Some(region) => (f64::from(region.min), f64::from(region.max)),
            None if self.looping && self.span.endless => return self.show_pass(),
            None => (0.0, self.span.seconds),
        };
        if playhead >= to && !self.looping {
            self.go_to_end();
        } else if playhead >= to {
            self.time = self.origin + from + (playhead - from) % (to - from).max(self.span.frame);
        } else if playhead < from {
            self.time = self.origin + from;
        }
    }
}
