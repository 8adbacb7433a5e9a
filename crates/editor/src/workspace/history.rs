//! Undo across tabs and files. It takes back the latest of the active tab's steps and the project's moves.

use super::Workspace;

impl Workspace {
    fn undoes_move(&self) -> bool {
        let last_move = self.project.as_ref().and_then(|project| project.done.last());
        last_move.is_some_and(|(serial, _)| Some(*serial) > self.tab().document.undo_serial())
    }

    fn redoes_move(&self) -> bool {
        let next_move = self.project.as_ref().and_then(|project| project.undone.last());
        next_move.is_some_and(|(serial, _)| self.tab().document.redo_serial().is_none_or(|own| *serial < own))
    }

    /// The names of the steps that Undo and Redo would take.
    pub fn next_steps(&self) -> [Option<&str>; 2] {
        let document = &self.tab().document;
        let own = [(self.undoes_move(), document.undo_labels().next()), (self.redoes_move(), document.redo_label())];
        own.map(|(is_move, own)| if is_move { Some("Move files") } else { own })
    }

    /// A step that changed several tabs is undone in each that has not been edited since.
    pub fn undo(&mut self) {
        self.tab_mut().document.end_frame(false);
        if self.undoes_move() {
            return self.reverse_move(true);
        }
        self.undo_in_tab();
    }

    /// Undoes the active tab's last step, even if a file has been moved since.
    pub fn undo_in_tab(&mut self) {
        let serial = self.tab().document.undo_serial();
        let sharing = self.tabs.iter_mut().filter(|tab| serial.is_some() && tab.document.undo_serial() == serial);
        sharing.for_each(|tab| tab.document.undo());
    }

    pub fn redo(&mut self) {
        self.tab_mut().document.end_frame(false);
        if self.redoes_move() {
            return self.reverse_move(false);
        }
        let serial = self.tab().document.redo_serial();
        let sharing = self.tabs.iter_mut().filter(|tab| serial.is_some() && tab.document.redo_serial() == serial);
        sharing.for_each(|tab| tab.document.redo());
    }
}
