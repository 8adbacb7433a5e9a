//! An open effect, with its selection and its history.
//!
//! Panels change [`Document::effect`] directly. [`Document::end_frame`] is the one place that turns changes into undo
//! steps, so no edit needs an inverse and none can be missed.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use motefx_effect::Effect;
use motefx_effect::model::{Emitter, Item};

use crate::language::tr;
use crate::outline::{ItemKind, Outline, RowState};

/// Steps past this many are forgotten, oldest first, which bounds memory over a long day.
const MOST_STEPS: usize = 1024;
/// So are those past this many emitters in all, at some 7 kB each, since every step holds the whole effect.
const MOST_EMITTERS_KEPT: usize = 12 * MOST_STEPS;

/// What the inspector shows and commands act on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// The ids of emitters, groups and parts, with the primary one last. With none, the effect itself is selected.
    pub items: Vec<u32>,
    /// The ids of the primary emitter and of one of its modules.
    module: Option<(u32, u32)>,
    /// The index of one of that module's points, if it is a path.
    point: Option<usize>,
}

impl Selection {
    /// The id of the item that was selected last.
    pub fn primary(&self) -> Option<u32> {
        self.items.last().copied()
    }

    /// The id of the selected module of the primary emitter.
    pub fn module(&self) -> Option<u32> {
        self.module.filter(|(emitter, _)| self.primary() == Some(*emitter)).map(|(_, module)| module)
    }

    /// Whether the item with this id is selected.
    pub fn contains(&self, id: u32) -> bool {
        self.items.contains(&id)
    }

    /// Selects these items and nothing else.
    pub fn select(&mut self, ids: impl IntoIterator<Item = u32>) {
        *self = Self { items: ids.into_iter().collect(), ..Self::default() };
    }

    pub(crate) fn toggle(&mut self, id: u32) {
        if self.contains(id) {
            self.items.retain(|&other| other != id);
        } else {
            self.items.push(id);
        }
        self.module = None;
    }

    pub(crate) fn select_module(&mut self, module: Option<u32>) {
        (self.module, self.point) = (self.primary().zip(module), None);
    }

    pub(crate) fn point(&self) -> Option<usize> {
        self.module().and(self.point)
    }

    pub(crate) fn select_point(&mut self, module: u32, index: usize) {
        (self.module, self.point) = (self.primary().zip(Some(module)), Some(index));
    }
}

#[derive(Clone)]
struct State {
    effect: Arc<Effect>,
    selection: Selection,
}

struct Step {
    label: String,
    state: State,
}

/// An open effect, with its selection and its history.
pub struct Document {
    /// The working copy, which panels change directly.
    pub effect: Effect,
    /// What is selected in it.
    pub selection: Selection,
    pub(crate) rows: RowState,
    path: Option<PathBuf>,
    /// What is on disk, or in the library. Nothing is, for an import or recovered work.
    saved: Option<Arc<Effect>>,
    /// The copy that [`Self::snapshot`] last gave.
    snapshot: Arc<Effect>,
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
        Self { saved: Some(document.snapshot.clone()), ..document }
    }

    /// A document that holds work which no file does.
    pub(crate) fn unsaved(effect: Effect, path: Option<PathBuf>) -> Self {
        let mut selection = Selection::default();
        selection.select(effect.emitters.first().map(Item::id));
        let snapshot = Arc::new(effect.clone());
        let committed = State { effect: snapshot.clone(), selection: selection.clone() };
        let (rows, undo, redo) = Default::default();
        Self { effect, selection, rows, path, saved: None, snapshot, committed, label: None, undo, redo }
    }

    /// The effect as it is now, in the one copy that the history, the preview and autosave all share. It is the same
    /// copy until the effect changes.
    pub(crate) fn snapshot(&mut self) -> Arc<Effect> {
        if *self.snapshot != self.effect {
            self.snapshot = Arc::new(self.effect.clone());
        }
        self.snapshot.clone()
    }

    /// The copy that [`Self::snapshot`] last gave.
    pub(crate) fn last_snapshot(&self) -> &Arc<Effect> {
        &self.snapshot
    }

    /// What is on disk, or in the library.
    pub(crate) fn saved(&self) -> Option<&Arc<Effect>> {
        self.saved.as_ref()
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
        let mut kinds = self.selection.items.iter().filter_map(|&id| self.effect.item(id)).map(ItemKind::of);
        let noun = kinds.next().filter(|&first| kinds.all(|kind| kind == first)).map_or("item", ItemKind::noun);
        tr(&format!("{noun}{}", if self.selection.items.len() == 1 { "" } else { "s" })).to_owned()
    }

    /// Selects items that are new or have moved, and makes sure that their rows show.
    pub(crate) fn reveal(&mut self, ids: Vec<u32>) {
        self.selection.select(ids);
        self.unfold_to_selection();
        let outline = Outline::of(&self.effect);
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
        let outline = Outline::of(&self.effect);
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
        self.saved.as_deref() != Some(&self.effect)
    }

    /// Whether it has no file and was never edited, so that another document may take its place.
    pub(crate) fn is_untouched(&self) -> bool {
        self.path.is_none() && self.undo.is_empty() && self.redo.is_empty() && !self.is_modified()
    }

    /// Records what the file at `path` now holds, or with `None` that it is gone or unreadable.
    pub(crate) fn set_saved(&mut self, path: PathBuf, effect: Option<Effect>) {
        self.path = Some(path);
        let snapshot = self.snapshot();
        self.saved = effect.map(|effect| if effect == *snapshot { snapshot } else { Arc::new(effect) });
    }

    /// Changes the effect and all its history alike, without making a step.
    pub(crate) fn rewrite(&mut self, mut change: impl FnMut(&mut Effect)) {
        let history = self.undo.iter_mut().chain(&mut self.redo).map(|step| &mut step.state.effect);
        history.chain([&mut self.committed.effect]).map(Arc::make_mut).chain([&mut self.effect]).for_each(&mut change);
    }

    /// Names the step that the present changes will make.
    pub(crate) fn describe(&mut self, label: impl Into<String>) {
        self.label = Some(label.into());
    }

    /// Makes one step of all changes since the last, unless a gesture is still making them.
    pub fn end_frame(&mut self, gesture_active: bool) {
        self.tidy_selection();
        if gesture_active {
            return;
        }
        if self.selection.primary() != self.committed.selection.primary() && self.selection.items.len() == 1 {
            self.unfold_to_selection();
        }
        let label = self.label.take();
        if self.effect == *self.committed.effect {
            self.committed.selection.clone_from(&self.selection);
            return;
        }
        let now = State { effect: self.snapshot(), selection: self.selection.clone() };
        let state = std::mem::replace(&mut self.committed, now);
        self.undo.push_back(Step { label: label.unwrap_or_else(|| "Edit".into()), state });
        let mut emitters = 0;
        let kept = self.undo.iter().rev().take(MOST_STEPS).take_while(|step| {
            emitters += step.state.effect.all_items().len();
            emitters <= MOST_EMITTERS_KEPT
        });
        self.undo.drain(..self.undo.len() - kept.count());
        self.redo.clear();
    }

    /// Restores the state from before the gesture in progress. Returns whether it had changed anything.
    pub(crate) fn abort_gesture(&mut self) -> bool {
        let changed = self.effect != *self.committed.effect;
        if changed {
            self.restore();
        }
        changed
    }

    /// The names of the steps that can be undone, latest first.
    pub fn undo_labels(&self) -> impl Iterator<Item = &str> {
        self.undo.iter().rev().map(|step| step.label.as_str())
    }

    pub(crate) fn redo_label(&self) -> Option<&str> {
        self.redo.last().map(|step| step.label.as_str())
    }

    /// Goes back a step, if there is one.
    pub fn undo(&mut self) {
        self.end_frame(false);
        if let Some(step) = self.undo.pop_back() {
            let step = self.exchange(step);
            self.redo.push(step);
        }
    }

    pub(crate) fn redo(&mut self) {
        self.end_frame(false);
        if let Some(step) = self.redo.pop() {
            let step = self.exchange(step);
            self.undo.push_back(step);
        }
    }

    /// Goes to the step's state, and returns the step that leads back.
    fn exchange(&mut self, mut step: Step) -> Step {
        std::mem::swap(&mut step.state, &mut self.committed);
        self.restore();
        step
    }

    fn restore(&mut self) {
        State { effect: self.snapshot, selection: self.selection } = self.committed.clone();
        self.effect = Effect::clone(&self.snapshot);
        self.label = None;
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
