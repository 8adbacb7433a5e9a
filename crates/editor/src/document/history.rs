//! A document's undo steps.

use std::sync::atomic::{AtomicU64, Ordering};

use super::{Document, Selection, Version};

/// Steps past this many are forgotten, oldest first, which bounds memory over a long day.
const MOST_STEPS: usize = 1024;
/// So are those past this many emitters in all, at some 7 kB each, since every step holds the whole effect.
const MOST_EMITTERS_KEPT: usize = 12 * MOST_STEPS;

#[derive(Clone)]
pub(super) struct State {
    pub version: Version,
    pub selection: Selection,
}

pub(super) struct Step {
    label: String,
    /// Its place among the steps of all tabs. A step that changed several has the same in each.
    serial: u64,
    pub state: State,
}

/// A number that is greater than those of all steps so far.
pub(crate) fn next_serial() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Document {
    /// Changes the effect and all its history alike, without making a step.
    pub(crate) fn rewrite(&mut self, mut change: impl FnMut(&mut Version)) {
        let mut now = self.version();
        let history = self.undo.iter_mut().chain(&mut self.redo).map(|step| &mut step.state.version);
        history.chain([&mut self.committed.version, &mut now]).chain(&mut self.saved).for_each(&mut change);
        self.set_version(now);
    }

    /// Has `change` change each path, in the history and in what is saved too.
    pub(crate) fn change_paths(&mut self, change: &mut dyn FnMut(&mut String)) {
        self.rewrite(|version| version.change_paths(change));
    }

    /// Names the step that the present changes will make.
    pub(crate) fn describe(&mut self, label: impl Into<String>) {
        self.label = Some(label.into());
    }

    fn has_changes(&mut self) -> bool {
        let now = self.version();
        let has_changes = self.committed.version != now;
        if !has_changes {
            // One copy is quicker to compare with itself.
            self.committed.version.effect = now.effect;
        }
        has_changes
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
        if self.has_changes() {
            self.end_shared_step(label.as_deref().unwrap_or("Edit"), next_serial());
        } else {
            self.committed.selection.clone_from(&self.selection);
        }
        self.effect.end_gesture();
    }

    /// Makes a step that other documents may share, by having the same `serial`.
    pub(crate) fn end_shared_step(&mut self, label: &str, serial: u64) {
        let now = State { version: self.version(), selection: self.selection.clone() };
        let state = std::mem::replace(&mut self.committed, now);
        self.undo.push_back(Step { label: label.to_owned(), serial, state });
        let mut emitters = 0;
        let kept = self.undo.iter().rev().take(MOST_STEPS).take_while(|step| {
            emitters += step.state.version.effect.all_items().len();
            emitters <= MOST_EMITTERS_KEPT
        });
        self.undo.drain(..self.undo.len() - kept.count());
        self.redo.clear();
    }

    /// Restores the state from before the gesture in progress. Returns whether it had changed anything.
    pub(crate) fn abort_gesture(&mut self) -> bool {
        let changed = self.has_changes();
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

    pub(crate) fn undo_serial(&self) -> Option<u64> {
        self.undo.back().map(|step| step.serial)
    }

    pub(crate) fn redo_serial(&self) -> Option<u64> {
        self.redo.last().map(|step| step.serial)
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
        let State { version, selection } = self.committed.clone();
        self.set_version(version);
        (self.selection, self.label) = (selection, None);
    }
}
