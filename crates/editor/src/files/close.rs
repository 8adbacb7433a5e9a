//! Closing tabs and the window, never at the cost of work that the user has not given up.

use egui::ViewportCommand;

use super::save::AfterSave;
use crate::Editor;
use crate::dialogs::Prompt;
use crate::tab::{Tab, TabId};

impl Editor {
    pub(crate) fn close_tab(&mut self, id: TabId) {
        if self.tab_by_id(id).is_some_and(|tab| tab.document.is_modified()) {
            self.ask_to_save(id, Self::remove_tab);
        } else {
            self.remove_tab(id);
        }
    }

    /// Asks about each unsaved tab in turn, and then closes the window.
    pub(crate) fn quit(&mut self) {
        if self.is_writing() {
            return self.requests.hint("A file is still being written. Quit when it is done.");
        }
        match self.tabs.iter().find(|tab| tab.document.is_modified()) {
            Some(tab) => self.ask_to_save(tab.id, |editor, id| {
                editor.remove_tab(id);
                editor.quit();
            }),
            None => self.ctx.send_viewport_cmd(ViewportCommand::Close),
        }
    }

    fn ask_to_save(&mut self, id: TabId, close: AfterSave) {
        self.activate(id);
        let prompt = Prompt::new(
            format!("Save changes to {}?", self.tab().document.title()),
            "If you don't, they will be lost.",
        );
        self.show(prompt.cancel("Cancel").choice(["Save", "Don't save"], move |editor, choice| match choice {
            0 if editor.activate(id) => editor.save(close),
            _ => close(editor, id),
        }));
    }

    /// Closes a tab without asking. An empty effect takes the place of the last one.
    pub(crate) fn remove_tab(&mut self, id: TabId) {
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
