//! One effect's part in an update: its clock, whether it is simulated, and what it has to report.

use glam::Vec3;

use super::play::{Handle, MOST_CUES, ManagerEvent, Play};
use super::playing::{News, Playing, State, time_in_range};
use super::viewer::Viewer;
use crate::compile::CueEvent;
use crate::play::CheckedCollider;
use crate::time::Flicks;

impl Playing {
    /// Moves its clock on, and decides whether it is simulated and in what detail. No viewers cull nothing.
    pub(super) fn tick_clock(&mut self, seconds: f64, viewers: &[Viewer], quality: f32) {
        let backlog = std::mem::take(&mut self.backlog);
        if self.finished {
            return;
        }
        if !self.settings.paused {
            self.time = time_in_range(self.time + seconds * f64::from(self.settings.speed));
        }
        let Play { transform, layers, .. } = self.settings;
        let distances = viewers.iter().filter_map(|viewer| viewer.distance(transform.position.into(), layers));
        self.instance.set_distance(distances.reduce(f32::min).unwrap_or(0.0));
        self.instance.set_quality(quality);
        if self.state == State::New {
            self.forget_places();
        }
        self.state = match (self.is_seen(viewers), self.state) {
            (false, _) => State::Culled,
            (true, State::New) if self.starts_empty() => State::Shown,
            (true, State::New | State::Culled) => State::Seeking { time: self.time, begun: false },
            (true, state @ (State::Seeking { .. } | State::Shown)) => state,
        };
        self.backlog = match self.state {
            State::Seeking { begun: false, .. } if backlog > 0 => backlog,
            State::Seeking { time, .. } => self.instance.seek_cost(time),
            State::New | State::Culled | State::Shown => 0,
        };
    }

    fn is_seen(&mut self, viewers: &[Viewer]) -> bool {
        if viewers.is_empty() {
            return true;
        }
        let Play { transform, max_distance, layers, .. } = self.settings;
        let radius = *self.reach.get_or_insert_with(|| self.instance.reach()) * self.instance.pose().largest_scale();
        let origin = Vec3::from(transform.position);
        let extent = self.places.update(origin, radius, self.time, self.instance.program().linger());
        self.time <= self.emitting_until
            || viewers.iter().any(|viewer| viewer.sees(extent, origin, max_distance, layers))
    }

    /// Whether it counts towards the particle budget.
    pub(super) fn is_in_view(&self) -> bool {
        self.state != State::Culled && !self.finished
    }

    /// Takes the steps of its seek from what this update has `left` for those.
    pub(super) fn take_turn(&mut self, left: &mut u64) {
        // Its cost is only an estimate, so a seek that seems to fit is given all that is left.
        self.allowance = *left;
        *left -= self.backlog.max(1).min(*left);
    }

    /// Brings the instance to the clock, as far as its turn allows.
    pub(super) fn simulate(&mut self, colliders: &[CheckedCollider]) {
        if self.finished {
            return;
        }
        if self.is_in_view() {
            self.instance.set_checked_colliders(colliders.iter().copied());
        }
        if let (State::Seeking { time, begun }, work @ 1..) = (self.state, self.allowance) {
            let done =
                if begun { self.instance.continue_seek(time, work) } else { self.instance.seek_within(time, work) };
            self.state = if done { State::Shown } else { State::Seeking { time, begun: true } };
            self.news.refused_seek = self.instance.refusal();
        }
        if self.state == State::Shown {
            self.instance.advance_to(self.time);
            self.news.from_advance = !self.instance.events().is_empty() || self.instance.refusal().is_some();
        }
        self.finished = match (self.end, self.state) {
            (None, _) => false,
            (Some(_), State::Shown) => self.instance.is_finished(),
            (Some(end), State::New | State::Culled | State::Seeking { .. }) => self.time > end,
        };
        if !self.settings.paused {
            self.cue_window.play_to(Flicks::from_seconds(self.time));
            self.news.has_run = !self.instance.program().cue_names().is_empty();
        }
        self.news.has_finished = self.finished;
    }

    /// Adds what happened in this update, but for its finishing. Returns whether it has just finished.
    pub(super) fn report(
        &mut self,
        handle: Handle,
        events: &mut Vec<ManagerEvent>,
        cues: &mut Vec<(Handle, CueEvent)>,
    ) -> bool {
        let News { from_advance, refused_seek, has_run, has_finished } = std::mem::take(&mut self.news);
        events.extend(refused_seek.map(|why| ManagerEvent::Refused(handle, why)));
        if from_advance {
            events.extend(self.instance.events().iter().map(|&event| ManagerEvent::Particle(handle, event)));
            events.extend(self.instance.refusal().map(|why| ManagerEvent::Refused(handle, why)));
        }
        if has_run {
            cues.extend(self.instance.cues_in(self.cue_window).take(MOST_CUES).map(|cue| (handle, cue)));
        }
        has_finished
    }
}
