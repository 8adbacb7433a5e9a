//! The preview's clock.
//!
//! A looping effect plays on for ever, so its timeline shows one pass at a time. The *time* is the effect's own, and
//! the *playhead* is the time since the start of the pass.

use std::sync::Arc;

use egui::Rangef;
use motefx_effect::model::Phase;
use motefx_sim::Program;

use super::inputs::{Inputs, Visibility};
use super::staged::Staged;

/// After a longer stall than this the effect falls behind the wall clock, rather than jumping.
const LONGEST_FRAME: f64 = 0.1;

/// How much time the timeline shows.
#[derive(Clone, Copy, Debug, PartialEq)]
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
        let (duration, emitters) = (program.duration(), program.emitters());
        let frame = 1.0 / f64::from(program.effect().tick_rate);
        let timings =
            emitters.iter().filter(|flat| flat.emitter.enabled && !flat.on_own_clock).map(|flat| &flat.emitter.timing);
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

pub(super) fn part_lengths(program: &Program) -> Vec<(u32, f32)> {
    let parts = program.emitters().iter().filter_map(|flat| flat.above.iter().find(|level| level.seed.is_some()));
    let mut lengths: Vec<_> = parts.map(|part| (part.id, part.timing.length)).filter(|own| own.1 > 0.0).collect();
    lengths.dedup();
    lengths
}

/// How a document is being played. None of it is saved.
#[derive(Clone, Debug)]
pub struct Playback {
    /// Whether it goes round again at the end.
    pub looping: bool,
    pub(crate) speed: f32,
    /// The part of the pass that looping keeps to.
    pub region: Option<Rangef>,
    /// The part of the timeline in view. Without one, all of it is.
    pub zoom: Option<Rangef>,
    /// What a game would feed the effect.
    pub inputs: Inputs,
    pub(crate) visibility: Visibility,
    /// The id of each of the document's parts that does not loop, and how many seconds it plays for.
    pub(crate) part_lengths: Vec<(u32, f32)>,
    /// What is playing, for its bones and its sounds.
    pub(crate) staged: Option<Arc<Staged>>,
    time: f64,
    origin: f64,
    span: Span,
    playing: bool,
    /// The window's clock when the effect's last ran.
    last_frame: Option<f64>,
    is_resuming: bool,
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            looping: true,
            speed: 1.0,
            region: None,
            zoom: None,
            inputs: Inputs::default(),
            visibility: Visibility::default(),
            part_lengths: Vec::new(),
            staged: None,
            time: 0.0,
            origin: 0.0,
            span: Span::default(),
            playing: true,
            last_frame: None,
            is_resuming: false,
        }
    }
}

impl Playback {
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

    pub(crate) fn span(&self) -> Span {
        self.span
    }

    /// Whether the clock runs.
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

    pub(crate) fn toggle_playing(&mut self) {
        self.set_playing(!self.playing);
    }

    /// Goes to the effect's time `seconds`, and shows the pass that it is in.
    pub fn seek(&mut self, seconds: f64) {
        self.time = if seconds.is_finite() { seconds.max(0.0) } else { 0.0 };
        self.show_pass();
    }

    /// Goes to `seconds` in an effect that has not been compiled yet, and shows its pass once that is known.
    pub(crate) fn resume_at(&mut self, seconds: f64) {
        self.seek(seconds);
        self.is_resuming = true;
    }

    fn show_pass(&mut self) {
        let pass = if self.span.endless { (self.time / self.span.seconds + 1e-9).floor() } else { 0.0 };
        self.origin = (pass * self.span.seconds).min(self.time);
    }

    /// Moves the playhead within the pass in view.
    pub(crate) fn set_playhead(&mut self, seconds: f32) {
        // Through its decimal form, so that a playhead at 0.3 is at the time that `motefx sim --time 0.3` means.
        self.time = self.origin + (f64::from(seconds.max(0.0)) * 1e5).round() / 1e5;
    }

    /// Keeps the clock from running for this frame, so that an effect on a test path stays in the user's hand.
    pub(crate) fn hold(&mut self) {
        self.last_frame = None;
    }

    pub(crate) fn restart(&mut self) {
        self.seek(0.0);
    }

    pub(crate) fn go_to_end(&mut self) {
        self.playing = false;
        self.time = self.origin + self.span.seconds;
    }

    /// Pauses, and moves by whole frames.
    pub(crate) fn step_frames(&mut self, frames: i32) {
        self.playing = false;
        self.seek(((self.time / self.span.frame).round() + f64::from(frames)) * self.span.frame);
    }

    /// When the preview stops the effect gently, as a game would.
    pub fn stop_time(&self) -> Option<f32> {
        self.inputs.stop_time
    }

    pub(crate) fn set_stop_time(&mut self, seconds: Option<f32>) {
        self.inputs.stop_time = seconds.map(|seconds| seconds.max(0.0));
    }

    /// The playhead keeps its place on the ruler, in the pass of the same number if there is one.
    pub(super) fn set_span(&mut self, span: Span) {
        let (playhead, before) = (self.time - self.origin, std::mem::replace(&mut self.span, span));
        if std::mem::take(&mut self.is_resuming) {
            self.show_pass();
        } else if (before.seconds, before.endless) != (span.seconds, span.endless) {
            let pass = if span.endless { (self.origin / before.seconds).round() } else { 0.0 };
            self.origin = pass * span.seconds;
            self.time = self.origin + playhead;
        }
    }

    /// Runs on to the window's time `now`. A `heavy` effect goes one frame at most, since a longer step would take
    /// longer still.
    pub(super) fn follow_window(&mut self, now: f64, heavy: bool) {
        if let Some(last) = self.last_frame.filter(|_| self.playing) {
            let longest = if heavy { self.span.frame } else { LONGEST_FRAME };
            self.run_clock((now - last).clamp(0.0, longest) * f64::from(self.speed));
        }
        self.last_frame = self.playing.then_some(now);
    }

    fn run_clock(&mut self, seconds: f64) {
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
