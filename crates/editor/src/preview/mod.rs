//! A document as it plays, through the same crates that a game links.
//!
//! The window only says what it wants to see. A [`Worker`] thread compiles, simulates and draws that, and gives way to
//! each newer wish. A frame waits briefly for its picture, and otherwise shows the last.

mod budget;
mod compiler;
mod connection;
mod detail;
mod inputs;
mod live_counts;
mod messages;
mod pixel_art;
mod playback;
mod player;
mod processor;
mod renderer;
mod review;
mod samples;
mod simulation;
mod staged;
mod stats;
mod test_path;
mod worker;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::Context;
use glam::Vec3;
use motefx_assets::Loader;
use motefx_effect::Effect;
use motefx_effect::model::Camera;
use motefx_render::Viewpoint;

pub use self::budget::{BudgetCounter, Counted};
use self::connection::Connection;
pub use self::detail::Detail;
use self::live_counts::LiveCounter;
pub use self::messages::{Compiled, Parts};
pub(crate) use self::messages::{OpenParts, Picture, PictureSettings, Source};
use self::messages::{Outcome, Task, Update};
pub use self::playback::Playback;
use self::playback::Span;
pub use self::player::FIRST_SLICE;
pub(crate) use self::processor::Processor;
pub use self::review::{Against, Review};
pub(crate) use self::review::{Other, SEEDS_ACROSS, other_seeds};
pub use self::samples::ParticleSample;
pub(crate) use self::samples::Sampling;
pub(crate) use self::staged::Staged;
pub use self::stats::{EmitterCost, Stats};
pub use self::test_path::{PathShape, TestPath};
pub(crate) use self::worker::Worker;

/// A document as it plays.
pub struct Preview {
    /// The clock, and what is being tried.
    pub playback: Playback,
    /// The viewport's camera, once it has shown this document.
    pub camera: Option<Camera>,
    /// Reads the document's images and meshes, for the rest of the editor.
    pub loader: Loader,
    /// What the effect costs.
    pub stats: Stats,
    /// What it would cost on a phone or a desktop. It is kept up while the cost panel shows.
    pub budget: BudgetCounter,
    /// The program, and what is wrong with the document.
    pub compiled: Compiled,
    /// What it is compared with.
    pub review: Review,
    picture: Option<Box<Picture>>,
    /// Of the last task that was finished.
    outcome: Outcome,
    connection: Connection,
    counter: Option<LiveCounter>,
    reloads: u64,
    /// The unsaved effects of the other tabs.
    open_parts: OpenParts,
}

/// What the viewport wants of a frame.
pub(crate) struct Wanted {
    /// The document's file, if it has one.
    pub file: Option<PathBuf>,
    pub processor: Processor,
    pub picture: Option<PictureSettings>,
    /// The pictures of a review.
    pub others: Vec<Other>,
    /// With a number that no earlier sampling had.
    pub sampling: Option<(Sampling, u64)>,
}

/// What arrived for the viewport, besides a picture.
#[derive(Default)]
pub(crate) struct Arrived {
    /// With the number of the sampling.
    pub samples: Option<(u64, Vec<ParticleSample>)>,
    /// Whether the loader has read a version of the document, and so may know of more files that it needs.
    pub loaded: bool,
    /// Whether a task was finished, be it the newest or not.
    pub progress: bool,
}

impl Preview {
    pub(crate) fn new(loader: Loader) -> Self {
        Self {
            playback: Playback::default(),
            camera: None,
            connection: Connection::new(loader.clone()),
            loader,
            stats: Stats::default(),
            budget: BudgetCounter::default(),
            compiled: Compiled::default(),
            review: Review::default(),
            picture: None,
            outcome: Outcome::default(),
            counter: None,
            reloads: 0,
            open_parts: OpenParts::default(),
        }
    }

    /// Goes to the document's saved view when that changes. Call it before [`Self::update`].
    pub(crate) fn follow_saved_camera(&mut self, effect: &Effect) {
        let last = self.connection.task.as_ref().map(|task| &task.source.effect.camera);
        if effect.camera.is_some() && last.is_some_and(|last| *last != effect.camera) {
            self.camera.clone_from(&effect.camera);
        }
    }

    /// Follows the document and the clock. Call it once a frame, after all that edits.
    pub(crate) fn update(
        &mut self,
        ctx: &Context,
        worker: &mut Worker,
        effect: &Arc<Effect>,
        wanted: Wanted,
    ) -> Arrived {
        let mut arrived = Arrived::default();
        while let Some(update) = self.connection.receive(Duration::ZERO) {
            self.take(ctx, update, &mut arrived);
        }
        self.playback.inputs.forget_removed(effect);
        self.playback.visibility.forget_removed(effect);
        if let Some(PictureSettings { scene, size, .. }) = &wanted.picture {
            let eye = Vec3::from(Viewpoint::orbit(&scene.camera, *size).position());
            let origin = Vec3::from(self.playback.inputs.path.place(0.0).position);
            self.playback.inputs.detail.follow_camera(self.compiled.uses_distance.then(|| eye.distance(origin)));
        }
        if self.connection.task.as_ref().is_some_and(|task| task.playback.inputs != self.playback.inputs) {
            self.counter = None;
            self.follow_span();
        }
        // The clock waits for the particles, so that playing never becomes seeking.
        if !self.playback.is_playing() || self.outcome.time == Some(self.playback.time()) {
            self.playback.follow_window(ctx.time(), self.outcome.heavy);
        }

        let Wanted { file, processor, picture, others, sampling } = wanted;
        let (source, playback) = (self.source(effect, file), self.playback.clone());
        self.connection.post(worker, Task { source, processor, playback, picture, others, sampling });
        let began = Instant::now();
        while self.is_catching_up()
            && let Some(update) = self.connection.receive(worker.patience.saturating_sub(began.elapsed()))
        {
            self.take(ctx, update, &mut arrived);
        }
        if let Some(counts) = self.counter.as_ref().and_then(LiveCounter::take) {
            self.stats.counts = counts;
            ctx.request_repaint();
        }
        // The other panels were drawn before this, so they need one more frame to show what arrived.
        if arrived.progress || (self.playback.is_playing() && self.outcome.failure.is_none() && !self.is_catching_up())
        {
            ctx.request_repaint();
        }
        arrived
    }

    /// A version of the document, whose `file` it is if it has one.
    pub(crate) fn source(&self, effect: &Arc<Effect>, file: Option<PathBuf>) -> Source {
        let (mut parts, folder) = (self.open_parts.clone(), self.loader.folder().to_owned());
        parts.0.extend(file.map(|file| (file, effect.clone())));
        Source { effect: effect.clone(), folder, reloads: self.reloads, parts }
    }

    fn take(&mut self, ctx: &Context, update: Update, arrived: &mut Arrived) {
        match update {
            Update::Compiled(compiled, source, loader) => {
                let played = |own: &Compiled| own.staged.as_ref().map(|staged| Arc::as_ptr(&staged.program));
                if played(&compiled) != played(&self.compiled) {
                    self.counter = None;
                }
                // Then nothing else in the editor has to read those files again.
                if source.reloads == self.reloads && source.folder == self.loader.folder() {
                    (self.loader, arrived.loaded) = (*loader, true);
                }
                self.playback.staged.clone_from(&compiled.staged);
                self.compiled = compiled;
                self.follow_span();
                ctx.request_repaint();
            }
            Update::Samples(number, samples) => arrived.samples = Some((number, samples)),
            Update::Picture(picture) => self.picture = Some(picture),
            Update::Costs { emitters, on_gpu } => (self.stats.emitters, self.stats.on_gpu) = (emitters, on_gpu),
            Update::Finished(outcome) => {
                (self.outcome, arrived.progress) = (outcome, true);
                if let Some(staged) = &self.compiled.staged {
                    LiveCounter::follow(&mut self.counter, ctx, staged, &self.playback);
                }
            }
        }
    }

    fn follow_span(&mut self) {
        if let Some(program) = &self.compiled.program {
            let mut span = Span::of(program, self.playback.stop_time());
            if let Some(staged) = self.compiled.staged.as_ref().filter(|_| !span.endless) {
                span.seconds = span.seconds.max(staged.end_time());
            }
            self.playback.set_span(span);
            self.playback.part_lengths = playback::part_lengths(program);
        }
    }

    /// Plays these in place of their files. Returns whether they are not what it had.
    pub(crate) fn set_open_parts(&mut self, parts: OpenParts) -> bool {
        let is_new = parts != self.open_parts;
        if is_new {
            parts.replace_in(&mut self.loader, &self.open_parts);
            self.open_parts = parts;
            // One that has just been saved is on the disk now.
            self.reload_assets();
        }
        is_new
    }

    /// Whether it plays any other tab's unsaved effect in place of its file.
    pub(crate) fn has_open_parts(&self) -> bool {
        !self.open_parts.0.is_empty()
    }

    /// Reads again any texture, mesh or part that has changed on disk.
    pub(crate) fn reload_assets(&mut self) {
        self.loader.refresh();
        self.reloads += 1;
    }

    /// The last that was drawn.
    pub(crate) fn picture(&self) -> Option<&Picture> {
        self.picture.as_deref()
    }

    /// Whether the picture is older than what the window last asked for.
    pub fn is_catching_up(&self) -> bool {
        self.outcome.task != self.connection.posted
    }

    /// Why the time that was asked for cannot be shown, such as that the seek is past the simulator's limit.
    pub fn failure(&self) -> Option<&str> {
        self.outcome.failure.as_deref()
    }

    /// The CPU simulator's hash of the state on show, which `motefx sim` prints for the same time. It waits for the
    /// worker, so it is for tests.
    pub fn hash(&self) -> Option<u64> {
        self.connection.simulation().hash()
    }

    /// The CPU simulator's particles in the picture. It waits for the worker, so it is for tests.
    pub fn drawn_particles(&self) -> Vec<ParticleSample> {
        self.connection.simulation().drawn_particles()
    }
}
