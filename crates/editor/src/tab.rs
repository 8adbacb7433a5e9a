//! One open effect, and all that belongs to it alone.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use motefx_assets::Base;

use super::document::{Document, Selection, Version, WorkingCopy};
use super::edits::templates;
use super::file_state::FileState;
use super::live_link::LiveLink;
use super::outline::RowState;
use super::preview::{Parts, Playback, Preview, Stats};
use super::requests::Requests;

pub type TabId = u64;

/// One open effect.
pub struct Tab {
    pub(crate) id: TabId,
    /// The effect and its history.
    pub document: Document,
    /// The effect as it plays.
    pub preview: Preview,
    /// Whether the editor opened it unasked, so that the first effect to be opened may take its place.
    pub(super) is_stand_in: bool,
    pub(super) file: FileState,
    /// To the file that it was last exported to.
    pub(super) live_link: Option<LiveLink>,
    /// What autosave last heard of.
    pub(super) reported: Option<Version>,
    /// Whether the watcher has yet to hear of the files that this version needs.
    pub(super) files_are_stale: bool,
    /// Its base if it is a variant, unless that may have changed since it was read.
    pub(super) base: Option<Arc<Base>>,
}

/// The parts of a tab that the viewport and the timeline read and change.
pub struct Editing<'a> {
    pub tab: TabId,
    pub effect: &'a mut WorkingCopy,
    pub selection: &'a mut Selection,
    pub rows: &'a mut RowState,
    pub parts: &'a Parts,
    pub playback: &'a mut Playback,
    pub stats: &'a Stats,
    pub requests: &'a mut Requests,
}

impl Tab {
    pub(crate) fn new(document: Document) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            preview: Preview::new(motefx_presets::loader(document.path())),
            file: FileState::default(),
            live_link: None,
            reported: None,
            files_are_stale: false,
            base: None,
            is_stand_in: false,
            document,
        }
    }

    /// What shows when nothing else is open.
    pub(super) fn stand_in() -> Self {
        Self { is_stand_in: true, ..Self::new(Document::new(templates::empty_effect(), None)) }
    }

    /// The effect's file, and those of its images, meshes, parts and bases.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let own = self.document.path().map(Path::to_owned);
        let backdrop = self.preview.compiled.staged.iter().flat_map(|staged| staged.files.clone());
        let bases = self.document.variant().into_iter().flat_map(|variant| variant.base().files.clone());
        self.preview.loader.files(&self.document.effect).into_iter().chain(bases).chain(own).chain(backdrop).collect()
    }

    /// The file that the effect came from, which no export may replace.
    pub(super) fn source(&self) -> Option<PathBuf> {
        self.document.path().map(Path::to_owned).or_else(|| self.file.imported_from.first().cloned())
    }

    /// Lends the tab to `edit`, which returns the name of the change that it made, if any.
    pub(super) fn edit(&mut self, requests: &mut Requests, edit: impl FnOnce(Editing) -> Option<&'static str>) {
        let Document { effect, selection, rows, .. } = &mut self.document;
        let Preview { playback, stats, compiled, .. } = &mut self.preview;
        let parts = &compiled.parts;
        if let Some(label) = edit(Editing { tab: self.id, effect, selection, rows, parts, playback, stats, requests }) {
            self.document.describe(label);
        }
    }

    /// Records what the file at `path` now holds, or with `None` that it is gone or unreadable.
    pub(super) fn set_saved(&mut self, path: PathBuf, version: Option<Version>) {
        self.document.set_saved(path, version);
        self.reported = None;
    }
}
