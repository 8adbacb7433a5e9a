//! Closing tabs and the window, never at the cost of work that the user has not given up.

use super::save::AfterSave;
use super::{Event, Question, Workspace};
use crate::language::tr;
use crate::tab::{Tab, TabId};

impl Workspace {
    pub fn close_tab(&mut self, id: TabId) {
        if self.tab_by_id(id).is_some_and(|tab| tab.document.is_modified()) {
            self.ask_to_save(id, Self::remove_tab);
        } else {
            self.remove_tab(id);
        }
    }

    /// Asks about each unsaved tab in turn, and then for the window to be closed.
    pub fn quit(&mut self) {
        match self.tabs.iter().find(|tab| tab.document.is_modified()) {
            Some(tab) => self.ask_to_save(tab.id, |workspace, id| {
                workspace.remove_tab(id);
                workspace.quit();
            }),
            None => self.events.push(Event::CloseWindow),
        }
    }

    fn ask_to_save(&mut self, id: TabId, close: AfterSave) {
        self.activate(id);
        let title = tr!("Save changes to {name}?", name = self.tab().document.title());
        let question = Question::new(title, "If you don't, they will be lost.")
            .answer("Save", move |workspace| workspace.save(id, close))
            .answer("Don't save", move |workspace| close(workspace, id));
        self.ask(question.cancel("Cancel"));
    }

    /// Closes a tab without asking. An empty effect takes the place of the last one.
    pub fn remove_tab(&mut self, id: TabId) {
        let Some(index) = self.tabs.iter().position(|tab| tab.id == id) else { return };
        self.autosave.forget(id);
        self.watcher.watch(id, Vec::new());
        self.tabs.remove(index);
        if self.tabs.is_empty() {
            self.tabs.push(Tab::stand_in());
        }
        self.active = (self.active - usize::from(index < self.active)).min(self.tabs.len() - 1);
        self.ctx.request_repaint();
    }
}
