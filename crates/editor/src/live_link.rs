//! Exporting again after each edit, for a running game that watches the file.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use motefx_assets::{Loader, Packaging, Refusal, Replace, WriteError};
use motefx_effect::{Effect, Problem};

use crate::document::Version;
use crate::preview::Preview;

/// The least time between two exports, so that a drag does not have the game reload in every frame.
pub const INTERVAL: Duration = Duration::from_millis(150);

/// All that an export of one state of a tab needs.
#[derive(Clone)]
pub struct ExportTask {
    pub version: Version,
    pub loader: Loader,
    /// The tab's own file, which is never replaced.
    pub source: Option<PathBuf>,
    pub path: PathBuf,
    pub packaging: Packaging,
}

impl ExportTask {
    pub fn run(&mut self, replace: Replace) -> Result<Vec<Problem>, WriteError> {
        let Self { version, loader, source, path, packaging } = self;
        loader.refresh();
        motefx_bake::export::export(loader, &version.effect, source.as_deref(), path, *packaging, replace)
    }

    /// Exports it with its base and its parts as their files have them, whatever other tabs have made of those.
    fn run_on_saved_files(&mut self) -> Result<(), String> {
        let folder = self.loader.folder().to_owned();
        self.loader = motefx_presets::loader(None);
        self.loader.set_folder(folder);
        if let Some(variant) = self.version.variant.clone() {
            let base = self.loader.base(&variant.base().file, self.source.as_deref());
            base.fault.clone().map_or(Ok(()), Err)?;
            self.version.follow(&base.into());
        }
        self.run(Replace::OwnOutput).map(drop).map_err(|error| error.to_string())
    }
}

/// Keeps a tab's latest export up to date. If it is dropped while on, it takes unsaved edits out of the export
/// again, those of its base and its parts too.
pub struct LiveLink {
    is_on: bool,
    /// What was last saved, or exported by hand.
    kept: ExportTask,
    /// Whether another tab has had unsaved edits, which may have reached the export.
    saw_other_edits: bool,
    /// What was last given to the worker, unless a file that it uses has changed since.
    sent: Option<Arc<Effect>>,
    sent_at: Instant,
    worker: Option<JoinHandle<Result<Vec<Problem>, WriteError>>>,
    is_waiting: bool,
    failure: Option<String>,
}

impl LiveLink {
    /// A link to the file that `exported` has just written. It starts switched on.
    pub fn new(exported: ExportTask) -> Self {
        let (sent, sent_at) = (None, Instant::now());
        Self {
            is_on: true,
            kept: exported,
            saw_other_edits: false,
            sent,
            sent_at,
            worker: None,
            is_waiting: false,
            failure: None,
        }
    }

    pub fn path(&self) -> &Path {
        &self.kept.path
    }

    pub fn is_on(&self) -> bool {
        self.is_on
    }

    pub fn switch(&mut self, on: bool) {
        (self.is_on, self.sent, self.failure) = (on, None, None);
    }

    /// Why the export is behind the open effect, if the last attempt failed.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// Whether an edit has yet to reach the file.
    pub fn is_busy(&self) -> bool {
        self.is_waiting || self.worker.is_some()
    }

    /// Has it export nothing until it is next updated.
    pub fn wait(&mut self) {
        drop(self.worker.take().map(JoinHandle::join));
        (self.sent, self.is_waiting) = (None, false);
        self.failure = Some("its base or one of its overrides is broken".into());
    }

    /// Has it export again although the effect is the same, as after a change to one of its images.
    pub fn invalidate(&mut self) {
        self.sent = None;
    }

    /// Exports `version` if it is new and its turn has come. It fails, and switches off, if another file is in the way.
    pub fn update(
        &mut self,
        version: &Version,
        is_saved: bool,
        preview: &Preview,
        source: Option<&Path>,
    ) -> Result<(), Refusal> {
        let (effect, path, packaging) = (&version.effect, self.kept.path.clone(), self.kept.packaging);
        self.saw_other_edits |= preview.has_open_parts();
        let task = || {
            let (version, loader, source) = (version.clone(), preview.loader.clone(), source.map(Path::to_owned));
            ExportTask { version, loader, source, path: path.clone(), packaging }
        };
        if is_saved && !Arc::ptr_eq(&self.kept.version.effect, effect) {
            self.kept = task();
        }
        if let Some(worker) = self.worker.take_if(|worker| worker.is_finished()) {
            self.failure = match worker.join() {
                Ok(Ok(_)) => None,
                Ok(Err(WriteError::Refused(refusal))) => {
                    self.switch(false);
                    self.is_waiting = false;
                    return Err(refusal);
                }
                Ok(Err(WriteError::Failed(error))) => Some(error.to_string()),
                Err(_) => Some("a fault in MoteFX stopped the export".into()),
            };
        }
        self.is_waiting = self.is_on && !self.has_sent(effect);
        if self.is_waiting && self.worker.is_none() && self.sent_at.elapsed() >= INTERVAL {
            let mut task = task();
            (self.sent, self.sent_at, self.is_waiting) = (Some(effect.clone()), Instant::now(), false);
            self.worker = Some(std::thread::spawn(move || task.run(Replace::OwnOutput)));
        }
        Ok(())
    }

    fn has_sent(&self, effect: &Arc<Effect>) -> bool {
        self.sent.as_ref().is_some_and(|sent| Arc::ptr_eq(sent, effect))
    }
}

impl Drop for LiveLink {
    fn drop(&mut self) {
        // The program may be about to end, so nothing is left to another thread.
        drop(self.worker.take().map(JoinHandle::join));
        if self.is_on
            && (self.saw_other_edits || !self.has_sent(&self.kept.version.effect))
            && let Err(error) = self.kept.run_on_saved_files()
        {
            log::warn!("{} may hold edits that were not saved: {error}", self.kept.path.display());
        }
    }
}
