//! Runs the shortcuts that no field, pop-up or dialog has a use for.

use egui::Event;

use super::Editor;
use crate::commands::Command;

/// Commands that a text field or an open popup has a use of its own for.
const EDITING: &[Command] = {
    use Command::*;
    &[Cut, Copy, Paste, Duplicate, Delete, SelectAll, MoveUp, MoveDown]
};

impl Editor {
    /// `keys_are_taken` says whether a dialog or a text field had the keyboard when the frame began.
    pub(super) fn run_shortcuts(&mut self, keys_are_taken: bool) {
        let ctx = self.ctx.clone();
        if self.is_covered() || ctx.egui_is_using_pointer() {
            return;
        }
        let typing = keys_are_taken || ctx.text_edit_focused();
        let popup_is_open = ctx.any_popup_open();
        let editing_is_taken = typing || popup_is_open;
        // Space and the arrows belong to a control that was reached by Tab.
        let tabbing = ctx.memory(|memory| memory.focused_via().is_some_and(|way| way != egui::FocusDirection::None));
        for event in ctx.input(|input| input.events.clone()) {
            let plain = matches!(&event, Event::Key { modifiers, .. } if !modifiers.command);
            match (Command::for_event(&event), event) {
                (_, Event::Paste(text)) if !editing_is_taken => self.paste(&text),
                // The window turns this shortcut into the event above.
                (None | Some(Command::Paste), _) => {}
                (Some(command), _) if editing_is_taken && EDITING.contains(&command) => {}
                (Some(Command::Undo | Command::Redo), _) if typing => {}
                (Some(_), _) if plain && (typing || tabbing) => {}
                // What is typed at a pop-up is meant for it, but a curve is best judged while the effect plays.
                (Some(command), _) if plain && popup_is_open && command != Command::TogglePlay => {}
                (Some(command), _) if typing => {
                    // The field takes its text in the next frame, so the command must wait for that.
                    ctx.memory_mut(|memory| memory.stop_text_input());
                    self.requests.command(command);
                }
                (Some(command), _) => self.run(command),
            }
        }
    }
}
