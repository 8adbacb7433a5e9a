//! The moments that a bake's frames show.

mod activity;
mod cycle;
mod flashes;
mod visible;

use motefx_effect::limits;
use motefx_effect::model::Camera;

use activity::Activity;
pub use cycle::is_continuous;
pub(crate) use cycle::{root_emitters, stop_time, sure_end, whole_play};
use visible::Visibility;

use crate::frame_renderer::{FrameOptions, FrameRenderer};
use crate::progress::Progress;
use crate::settings::MOST_FRAMES;
use crate::{Error, Settings, steady_time};

/// How many moments stand for an effect's whole life.
const LIFE_MOMENTS: usize = 32;
/// The share of a frame that a time may be out by through rounding.
const SLACK: f64 = 1e-3;

/// When a bake's frames are.
pub(crate) struct FrameTimes {
    pub times: Vec<f64>,
    pub frame_seconds: f64,
    /// How many of the effect's durations the frames span, if the frame after the last is the first.
    pub loop_cycles: Option<u32>,
    /// The emitters that flash between frames and show in none.
    pub missed: Vec<usize>,
}

/// A stretch of time to divide among the frames.
struct Span {
    range: [f64; 2],
    /// Where each frame is in its share. The middle keeps the first frame off a blank start.
    offset: f64,
    /// What happens in it. Without this the user chose the times, and they are kept exactly.
    activity: Option<Activity>,
}

/// Finds the times of a bake's frames.
pub(crate) struct Planner<'a, 'p> {
    pub renderer: &'a mut FrameRenderer,
    pub settings: &'a Settings,
    pub options: &'a FrameOptions,
    /// The camera, unless it is yet to be fitted.
    pub camera: Option<&'a Camera>,
    pub progress: &'a mut Progress<'p>,
}

impl Planner<'_, '_> {
    pub fn frame_times(mut self) -> Result<FrameTimes, Error> {
        let Span { range: [start, end], offset, activity } = self.span()?;
        let program = &self.renderer.program;
        let loops = (end - start) / cycle::repeat_length(program);
        let closes = program.effect().seamless && loops > 0.5 && (loops - loops.round()).abs() < 1e-4;
        let loop_cycles = closes.then(|| ((end - start) / program.duration()).round() as u32);

        let (first, frame_seconds, frames) = match self.settings.frame_rate {
            None => (start, (end - start) / f64::from(self.settings.frames), f64::from(self.settings.frames)),
            // A loop must close, so its rate gives way.
            Some(rate) if closes => {
                let frames = ((end - start) * rate).round().max(1.0);
                (start, (end - start) / frames, frames)
            }
            // Frames that the user has not placed are those of a game that began to play the effect at time 0.
            Some(rate) => {
                let first = if activity.is_some() { (start * rate - SLACK).ceil().max(0.0) / rate } else { start };
                (first, rate.recip(), ((end - first) * rate - SLACK).ceil().max(1.0))
            }
        };
        if frames > f64::from(MOST_FRAMES) {
            let cause = format!("at that rate there would be {frames} frames, over the limit of {MOST_FRAMES}");
            return Err(Error::Failed(format!("{cause}; lower the rate, or bake a shorter time")));
        }
        let (has_rate, has_blank_ends) = (self.settings.frame_rate.is_some(), offset > 0.0);
        let offset = if has_rate { 0.0 } else { offset };
        let mut times: Vec<_> =
            (0..frames as u32).map(|frame| first + (f64::from(frame) + offset) * frame_seconds).collect();
        if let Some(activity) = activity.as_ref().filter(|_| has_rate && has_blank_ends && !closes) {
            self.drop_blank_ends(activity, &mut times)?;
        }
        let missed = activity.map_or_else(Vec::new, |activity| match self.settings.frame_rate {
            None => flashes::catch(&activity, [start, end], &mut times),
            Some(_) => flashes::unseen(&activity, [start, end], &times),
        });
        Ok(FrameTimes { times, frame_seconds, loop_cycles, missed })
    }

    /// The span reaches a little past what shows, so a frame at a set rate can fall just outside that.
    fn drop_blank_ends(&mut self, activity: &Activity, times: &mut Vec<f64>) -> Result<(), Error> {
        let mut visibility = Visibility::new(self.renderer, activity, self.options, self.camera, self.progress)?;
        for end in [times.len() - 1, 0] {
            if times.len() > 1 && !visibility.shows_at(times[end], self.progress)? {
                times.remove(end);
            }
        }
        Ok(())
    }

    fn span(&mut self) -> Result<Span, Error> {
        let program = self.renderer.program.clone();
        let exactly = |range| Ok(Span { range, offset: 0.0, activity: None });
        let sure_end = cycle::sure_end(&program, self.renderer.playback.stop_time);
        match (self.settings.start, self.settings.end, sure_end) {
            (start, Some(end), _) => exactly([start.unwrap_or(0.0), end]),
            (Some(start), None, None) => exactly([start, start + cycle::repeat_length(&program)]),
            (Some(start), None, Some(sure_end)) => match self.visible_part([0.0, sure_end])?.range[1] {
                end if end > start => exactly([start, end]),
                end => Err(Error::Failed(format!("the effect is over at {end:.3} s; start before that"))),
            },
            (None, None, Some(sure_end)) => self.visible_part([0.0, sure_end]),
            (None, None, None) => self.one_repeat(),
        }
    }

    /// One repeat of a looping effect once it is full. If it pauses, and is not seamless, the pause is left out.
    fn one_repeat(&mut self) -> Result<Span, Error> {
        let program = self.renderer.program.clone();
        let (start, length) = (steady_time(&program), cycle::repeat_length(&program));
        let range = [start, start + length];
        let activity = self.scan(range)?;
        if !program.effect().seamless {
            if let Some(pause) = activity.longest_pause() {
                return self.after_pause(pause, length);
            }
            let weakest = activity.weakest();
            let mut visibility = Visibility::new(self.renderer, &activity, self.options, self.camera, self.progress)?;
            if !visibility.shows_at(weakest, self.progress)? {
                return self.visible_part([weakest, weakest + length]);
            }
        }
        Ok(Span { range, offset: 0.0, activity: Some(activity) })
    }

    /// What shows in one repeat from the end of a pause.
    fn after_pause(&mut self, pause: f64, length: f64) -> Result<Span, Error> {
        // A low rate can leave many cycles empty.
        let mut reach = length;
        let start = loop {
            let ahead = self.scan([pause, pause + reach])?;
            if let Some(first) = ahead.active().next() {
                break ahead.times[first.saturating_sub(1)];
            }
            if reach > f64::from(limits::SECONDS) {
                return Ok(Span { range: [pause, pause + length], offset: 0.0, activity: None });
            }
            reach *= 8.0;
        };
        // Repeats differ a little, so this one ends at whichever pause is nearest to its nominal end.
        let end = start + length;
        let ahead = self.scan([start, end + self.renderer.program.linger()])?;
        let later = ahead.active().next().unwrap_or(0)..ahead.times.len();
        let pauses = later.filter(|&sample| ahead.is_empty_at(sample)).map(|sample| ahead.times[sample]);
        self.visible_part([start, pauses.min_by(|a, b| (a - end).abs().total_cmp(&(b - end).abs())).unwrap_or(end)])
    }

    /// The part of `range` from when the effect first shows to when it last does.
    fn visible_part(&mut self, range: [f64; 2]) -> Result<Span, Error> {
        let activity = self.scan(range)?;
        let mut visibility = Visibility::new(self.renderer, &activity, self.options, self.camera, self.progress)?;
        let visible = visibility.span(self.settings.frames, self.progress)?;
        let part = visible.filter(|[start, end]| start < end).unwrap_or(range);
        // A short part of a long scan has too few samples to place frames by.
        let activity = if part[1] - part[0] < (range[1] - range[0]) / 2.0 { self.scan(part)? } else { activity };
        Ok(Span { range: part, offset: 0.5, activity: Some(activity) })
    }

    fn scan(&mut self, range: [f64; 2]) -> Result<Activity, Error> {
        Activity::scan(self.renderer, range, self.progress)
    }
}

/// Moments that between them show all that an effect does.
pub(crate) fn life_moments(renderer: &FrameRenderer, progress: &mut Progress<'_>) -> Result<Vec<f64>, Error> {
    let activity = Activity::scan(renderer, cycle::life(&renderer.program), progress)?;
    Ok(activity.highlights(LIFE_MOMENTS).into_iter().map(|sample| activity.times[sample]).collect())
}
