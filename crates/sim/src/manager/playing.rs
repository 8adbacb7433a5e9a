//! One effect that a manager is playing: its state, and what a game can tell it.

use super::play::Play;
use super::viewer::RecentPlaces;
use crate::error::PlayError;
use crate::instance::Instance;
use crate::play::{CueWindow, EmitFrom};
use crate::pose::Transform;
use crate::time::{Flicks, MAX_TIME};

const MOST_SPEED: f32 = 1000.0;

/// How the instance stands to the clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum State {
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
pub(super) struct News {
    /// Whether it has a refusal or an event from being advanced.
    pub(super) from_advance: bool,
    pub(super) refused_seek: Option<PlayError>,
    /// Whether its clock ran, if it has cues.
    pub(super) has_run: bool,
    pub(super) has_finished: bool,
}

/// One effect that a [`Manager`](crate::Manager) is playing. Its verbs are those of an [`Instance`].
#[derive(Debug)]
pub struct Playing {
    pub(super) instance: Instance,
    /// As the game has it now, with the seed that it was given.
    pub(super) settings: Play,
    pub(super) state: State,
    pub(super) time: f64,
    /// Cues go by its own clock, so that one that is culled is still heard.
    pub(super) cue_window: CueWindow,
    stopped_at: Option<f64>,
    /// When it is surely over, unless it goes on until it is stopped.
    pub(super) end: Option<f64>,
    /// Until then it may hold particles that the game emitted, which a seek would lose.
    pub(super) emitting_until: f64,
    pub(super) finished: bool,
    /// [`Instance::reach`], unless a parameter has changed since.
    pub(super) reach: Option<f32>,
    pub(super) places: RecentPlaces,
    /// About how many steps it still needs before it can be shown, and how many it may take in this update.
    pub(super) backlog: u64,
    pub(super) allowance: u64,
    /// What this update has to tell the game, which threads cannot do in order.
    pub(super) news: News,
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
    pub(super) fn forget_places(&mut self) {
        self.places = RecentPlaces::at(self.settings.transform.position.into(), self.time);
    }

    pub(super) fn starts_empty(&self) -> bool {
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
}

/// What is not a number becomes 0.
pub(super) fn time_in_range(seconds: f64) -> f64 {
    if seconds.is_nan() { 0.0 } else { seconds.clamp(0.0, MAX_TIME) }
}
