//! One effect that a manager is playing: its clock, and whether it is simulated.

use glam::Vec3;

use super::play::{Handle, MOST_CUES, ManagerEvent, Play};
use super::viewer::{RecentPlaces, Viewer};
use crate::compile::CueEvent;
use crate::error::PlayError;
use crate::instance::Instance;
use crate::play::{CheckedCollider, CueWindow, EmitFrom};
use crate::pose::Transform;
use crate::time::{Flicks, MAX_TIME};

const MOST_SPEED: f32 = 1000.0;

/// How the instance stands to the clock.
#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    /// It has not been updated since it was played or restarted.
    New,
    /// No viewer can see it, and the instance is left behind.
    Culled,
    /// The instance is on its way to this time, a slice in each update.
    Seeking {
        time: f64,
        begun: bool,
    },
    Shown,
}

#[derive(Debug, Default)]
struct News {
    /// Whether it has a refusal or an event from being advanced.
    from_advance: bool,
    refused_seek: Option<PlayError>,
    /// Whether its clock ran, if it has cues.
    has_run: bool,
    has_finished: bool,
}

/// One effect that a [`Manager`](crate::Manager) is playing. Its verbs are those of an [`Instance`].
#[derive(Debug)]
pub struct Playing {
    pub(super) instance: Instance,
    /// As the game has it now, with the seed that it was given.
    pub(super) settings: Play,
    state: State,
    time: f64,
    /// Cues go by its own clock, so that one that is culled is still heard.
    cue_window: CueWindow,
    stopped_at: Option<f64>,
    /// When it is surely over, unless it goes on until it is stopped.
    end: Option<f64>,
    /// Until then it may hold particles that the game emitted, which a seek would lose.
    emitting_until: f64,
    finished: bool,
    /// [`Instance::reach`], unless a parameter has changed since.
    reach: Option<f32>,
    pub(super) places: RecentPlaces,
    /// About how many steps it still needs before it can be shown, and how many it may take in this update.
    pub(super) backlog: u64,
    allowance: u64,
    /// What this update has to tell the game, which threads cannot do in order.
    news: News,
}

impl Playing {
    /// The instance must be as new, and already have the seed and the transform of `settings`.
    pub(super) fn new(mut instance: Instance, settings: Play) -> Self {
        instance.ignore_events(false);
        let mut playing = Self {
            end: instance.latest_end(),
            instance,
            settings,
            state: State::New,
            time: 0.0,
            cue_window: CueWindow::default(),
            stopped_at: None,
            emitting_until: -1.0,
            finished: false,
            reach: None,
            places: RecentPlaces::at(settings.transform.position.into(), 0.0),
            backlog: 0,
            allowance: 0,
            news: News::default(),
        };
        playing.set_speed(settings.speed);
        playing
    }

    /// Seconds since it began, whether or not it has been in view.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Whether it is over. Only an effect that is [kept](Play::keep) can be asked then.
    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// Whether it is simulated and drawn: it is not culled, finished, or still catching up.
    pub fn is_shown(&self) -> bool {
        self.state == State::Shown && !self.finished
    }

    /// Whether it plays on the GPU, as it can once `motefx-render` has attached a simulator to the manager.
    pub fn is_on_gpu(&self) -> bool {
        self.instance.is_on_gpu()
    }

    /// Its seed, place, speed and the rest, as they are now.
    pub fn settings(&self) -> &Play {
        &self.settings
    }

    /// As [`Instance::set_transform`].
    pub fn set_transform(&mut self, transform: Transform) -> Result<(), PlayError> {
        self.instance.set_transform(transform).map(|()| self.settings.transform = transform)
    }

    /// As [`Instance::teleport`].
    pub fn teleport(&mut self, transform: Transform) -> Result<(), PlayError> {
        self.instance.teleport(transform).map(|()| self.settings.transform = transform)
    }

    /// As [`Instance::set_parameter`].
    pub fn set_parameter(&mut self, name: &str, value: &[f32]) -> Result<(), PlayError> {
        self.instance.set_parameter(name, value).map(|()| self.reach = None)
    }

    /// As [`Instance::set_points`].
    pub fn set_points(&mut self, points: &[crate::GamePoint]) -> Result<(), PlayError> {
        let before = self.instance.point_bounds();
        self.instance.set_points(points)?;
        self.reach = self.reach.filter(|_| self.instance.point_bounds() == before);
        Ok(())
    }

    /// As [`Instance::set_seed`].
    pub fn set_seed(&mut self, seed: u32) {
        self.settings.seed = Some(seed);
        self.instance.set_seed(seed);
    }

    /// Holds its time still, or lets it run.
    pub fn set_paused(&mut self, paused: bool) {
        self.settings.paused = paused;
    }

    /// Sets [`Play::speed`]. A speed out of range becomes the nearest in it, and one that is not a number becomes 1.
    pub fn set_speed(&mut self, speed: f32) {
        self.settings.speed = if speed.is_nan() { 1.0 } else { speed.clamp(0.0, MOST_SPEED) };
    }

    /// Sets [`Play::layers`].
    pub fn set_layers(&mut self, layers: u32) {
        self.settings.layers = layers;
    }

    /// Sets [`Play::priority`].
    pub fn set_priority(&mut self, priority: i32) {
        self.settings.priority = priority;
    }

    /// Sets [`Play::max_distance`].
    pub fn set_max_distance(&mut self, distance: f32) {
        self.settings.max_distance = distance;
    }

    /// Says whether the game wants its deaths and collisions, if the manager has room for events. It does at first.
    /// Without them it costs less.
    pub fn set_reports_events(&mut self, reports: bool) {
        self.instance.ignore_events(!reports);
    }

    /// As [`Instance::emit`]. The effect is not culled until those particles are gone, since a seek would lose them.
    pub fn emit(&mut self, emitter: usize, count: u32) -> Result<(), PlayError> {
        self.emit_with(|instance| instance.emit(emitter, count))
    }

    /// As [`Instance::emit_from`], and it is likewise not culled until those particles are gone.
    pub fn emit_from(&mut self, emitter: usize, count: u32, from: &EmitFrom) -> Result<(), PlayError> {
        self.emit_with(|instance| instance.emit_from(emitter, count, from))
    }

    /// As [`Instance::stop`].
    pub fn stop(&mut self) {
        if self.stopped_at.is_none() {
            self.stopped_at = Some(self.time);
            match self.state {
                State::New | State::Shown => self.instance.stop(),
                State::Culled | State::Seeking { .. } => self.instance.set_stop_time(self.stopped_at),
            }
            self.end = self.instance.latest_end();
        }
    }

    /// As [`Instance::seek`]. It is done at once, unless the effect is culled.
    pub fn seek(&mut self, time: f64) {
        (self.time, self.emitting_until, self.finished) = (time_in_range(time), -1.0, false);
        self.cue_window.seek(Flicks::from_seconds(self.time));
        self.forget_places();
        if self.state != State::Culled {
            self.show_now();
        }
    }

    /// As [`Instance::restart`].
    pub fn restart(&mut self) {
        self.instance.restart();
        (self.state, self.time, self.stopped_at, self.end) = (State::New, 0.0, None, self.instance.latest_end());
        (self.emitting_until, self.finished, self.cue_window) = (-1.0, false, CueWindow::default());
    }

    fn emit_with(&mut self, emit: impl FnOnce(&mut Instance) -> Result<(), PlayError>) -> Result<(), PlayError> {
        if self.state != State::Shown && !self.starts_empty() {
            self.show_now();
        }
        emit(&mut self.instance)?;
        // They are born at the next tick, and no tick is longer than a second.
        (self.emitting_until, self.finished) = (self.time + 1.0 + self.instance.program().linger(), false);
        Ok(())
    }

    /// None of its particles is from where it was before.
    fn forget_places(&mut self) {
        self.places = RecentPlaces::at(self.settings.transform.position.into(), self.time);
    }

    fn starts_empty(&self) -> bool {
        self.state == State::New && !self.instance.is_prewarmed()
    }

    fn show_now(&mut self) {
        self.instance.seek(self.time);
        self.state = State::Shown;
    }

    /// Plays another program from here on, in an instance that is as new.
    pub(super) fn replace(&mut self, mut instance: Instance) {
        instance.copy_input(&self.instance);
        instance.ignore_events(self.instance.shards[0].pools.ignores_events);
        instance.set_stop_time(self.stopped_at);
        (self.end, self.reach) = (instance.latest_end(), None);
        self.instance = instance;
        if self.state == State::Shown {
            self.show_now();
        }
    }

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

/// What is not a number becomes 0.
pub(super) fn time_in_range(seconds: f64) -> f64 {
    if seconds.is_nan() { 0.0 } else { seconds.clamp(0.0, MAX_TIME) }
}
