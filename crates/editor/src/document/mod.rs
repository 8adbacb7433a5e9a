//! An open effect, with its selection and its history.
//!
//! Panels change [`Document::effect`] directly. [`Document::end_frame`] is the one place that turns changes into undo
//! steps, so no edit needs an inverse and none can be missed.

mod history;
mod selection;
mod version;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use motefx_assets::Variant;
use motefx_effect::Effect;
use motefx_effect::model::{Emitter, Item};

pub(crate) use self::history::next_serial;
use self::history::{State, Step};
pub use self::selection::Selection;
use self::version::Comparison;
pub(crate) use self::version::Version;
use crate::language::tr;
use crate::outline::{ItemKind, RowState};
pub use crate::working_copy::WorkingCopy;

/// An open effect, with its selection and its history.
pub struct Document {
    /// The working copy, which panels change directly.
    pub effect: WorkingCopy,
    /// What is selected in it.
    pub selection: Selection,
    pub(crate) rows: RowState,
    /// What the working copy is a variant of.
    variant: Option<Arc<Variant>>,
    path: Option<PathBuf>,
    /// What is on disk, or in the library. Nothing is, for an import or recovered work.
    saved: Option<Version>,
    like_saved: Comparison,
    /// The state from before the gesture in progress.
    committed: State,
    label: Option<String>,
    undo: VecDeque<Step>,
    redo: Vec<Step>,
}

impl Document {
    /// A document that can be closed without loss until it is edited.
    pub fn new(effect: Effect, path: Option<PathBuf>) -> Self {
        let document = Self::unsaved(effect, path);
        Self { saved: Some(document.committed.version.clone()), ..document }
    }

    /// A document that holds work which no file does.
    pub(crate) fn unsaved(effect: Effect, path: Option<PathBuf>) -> Self {
        let mut selection = Selection::default();
        selection.select(effect.emitters.first().map(Item::id));
        let snapshot = Arc::new(effect);
        let committed =
            State { version: Version { effect: snapshot.clone(), variant: None }, selection: selection.clone() };
        let (effect, (rows, undo, redo, like_saved)) = (WorkingCopy::new(snapshot), Default::default());
        Self {
            effect,
            selection,
            rows,
            variant: None,
            path,
            saved: None,
            like_saved,
            committed,
            label: None,
            undo,
            redo,
        }
    }

    /// The same new document, as a variant.
    pub(crate) fn of_variant(mut self, variant: Option<Arc<Variant>>) -> Self {
        self.saved.iter_mut().chain([&mut self.committed.version]).for_each(|it| it.variant.clone_from(&variant));
        Self { variant, ..self }
    }

    /// What is on disk, or in the library.
    pub(crate) fn saved(&self) -> Option<&Arc<Effect>> {
        self.saved.as_ref().map(|saved| &saved.effect)
    }

    /// The copy that [`Self::snapshot`] last gave.
    pub(crate) fn last_snapshot(&self) -> &Arc<Effect> {
        self.effect.last_snapshot()
    }

    /// For a file that has been moved.
    pub(crate) fn set_path(&mut self, path: PathBuf) {
        self.path = Some(path);
    }

    /// See [`WorkingCopy::snapshot`].
    pub(crate) fn snapshot(&mut self) -> Arc<Effect> {
        self.effect.snapshot().clone()
    }

    /// Its file, if it has one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Its name in a tab.
    pub fn title(&self) -> String {
        match self.path().and_then(Path::file_stem) {
            Some(stem) => stem.to_string_lossy().into_owned(),
            None if self.effect.name.trim().is_empty() => "Untitled".into(),
            None => self.effect.name.clone(),
        }
    }

    /// A name for its files that every system accepts.
    pub fn file_stem(&self) -> String {
        if self.path.is_some() { safe_name(&self.title()) } else { file_stem(&self.title()) }
    }

    /// The item that was selected last.
    pub fn primary(&self) -> Option<&Item> {
        self.effect.item(self.selection.primary()?)
    }

    pub(crate) fn primary_emitter(&self) -> Option<&Emitter> {
        self.primary()?.as_emitter()
    }

    /// What to call the selection in the name of a step, such as "emitter" or "groups".
    pub(crate) fn selection_noun(&self) -> String {
        let mut kinds = self.selection.items.iter().filter_map(|&id| self.effect.outline().row(id)).map(|row| row.kind);
        let noun = kinds.next().filter(|&first| kinds.all(|kind| kind == first)).map_or("item", ItemKind::noun);
        tr(&format!("{noun}{}", if self.selection.items.len() == 1 { "" } else { "s" })).to_owned()
    }

    /// Selects items that are new or have moved, and makes sure that their rows show.
    pub(crate) fn reveal(&mut self, ids: Vec<u32>) {
        self.selection.select(ids);
        self.unfold_to_selection();
        let outline = self.effect.outline();
        let visible = outline.visible(&self.effect, &self.rows);
        if self.selection.items.iter().filter_map(|&id| outline.index(id)).any(|row| !visible.contains(&row)) {
            self.rows.filter.clear();
        }
    }

    fn unfold_to_selection(&mut self) {
        for group in self.selection.primary().into_iter().flat_map(|id| self.effect.ancestors(id)) {
            self.rows.folded.remove(&group.id);
        }
    }

    /// Forgets what is gone, and lets go of what is locked.
    fn tidy_selection(&mut self) {
        let outline = self.effect.outline();
        for ids in [&mut self.rows.folded, &mut self.rows.locked] {
            ids.retain(|&id| outline.row(id).is_some());
        }
        self.selection.items.retain(|&id| outline.row(id).is_some() && outline.locked_by(id, &self.rows).is_none());
        let module = self.selection.module();
        if !self.primary_emitter().is_some_and(|emitter| emitter.modules.iter().any(|other| Some(other.id) == module)) {
            self.selection.select_module(None);
        }
    }

    /// Whether closing it would lose work.
    pub fn is_modified(&self) -> bool {
        if self.effect.is_as_last_snapshot() {
            return self.was_modified();
        }
        !self.saved.as_ref().is_some_and(|saved| saved.is(&self.effect, self.variant.as_deref()))
    }

    /// Whether it has no file and was never edited, so that another document may take its place.
    pub(crate) fn is_untouched(&self) -> bool {
        self.path.is_none() && self.undo.is_empty() && self.redo.is_empty() && !self.is_modified()
    }

    /// Records what the file at `path` now holds, or with `None` that it is gone or unreadable.
    pub(crate) fn set_saved(&mut self, path: PathBuf, version: Option<Version>) {
        self.path = Some(path);
        let own = self.version();
        self.saved = version.map(|version| if version == own { own } else { version });
    }
}

/// A title as the name of a file, in the usual spelling.
pub(crate) fn file_stem(title: &str) -> String {
    safe_name(&title.to_lowercase().replace(' ', "_"))
}

fn safe_name(title: &str) -> String {
    let is_forbidden = |letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter);
    title.chars().take(60).map(|letter| if is_forbidden(letter) { '_' } else { letter }).collect()
}
