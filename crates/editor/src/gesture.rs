//! Decides when one undo step ends and the next begins.

use egui::{Context, Id, Key};

use super::document::Document;

#[derive(Default)]
pub struct Gesture {
    /// Whether the last frame left a step open.
    open: bool,
    /// Set by Escape, until the pointer is let go.
    aborted: bool,
    /// The text field that had the keyboard in the last frame.
    typing_in: Option<Id>,
}

impl Gesture {
    /// Call once a frame, after everything that edits. While `held`, a dialog is making one long step.
    pub fn end_frame(&mut self, ctx: &Context, document: &mut Document, held: bool) {
        let (pointer_down, escape) = ctx.input(|input| (input.pointer.any_down(), input.key_pressed(Key::Escape)));
        if escape && self.open && !held {
            self.aborted = true;
            ctx.stop_dragging();
        }
        if self.aborted && document.abort_gesture() {
            ctx.request_repaint();
        }
        self.aborted &= pointer_down;
        let typing_in = ctx.memory(|memory| memory.focused()).filter(|_| ctx.text_edit_focused());
        let left_field = std::mem::replace(&mut self.typing_in, typing_in).is_some_and(|id| Some(id) != typing_in);
        self.open = held || (!left_field && (pointer_down || typing_in.is_some()));
        document.end_frame(self.open);
    }
}
