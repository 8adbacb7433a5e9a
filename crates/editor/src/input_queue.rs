//! Sends each key to where the click or key before it put the keyboard, however slow the frames are.
//!
//! egui takes all the input since the last frame at once, and a field or a pop-up gets the keyboard only a few
//! passes after the click that opens it. So input waits in a queue here, and is let through in its order.

use std::collections::VecDeque;

use egui::{Context, Event, FullOutput, ImeEvent, Key, Plugin, Pos2, RawInput, Ui};

use crate::commands::Command;

/// The passes that the keyboard can take to reach its new owner: one to run a command, one to measure a pop-up, and
/// one for its field to ask for the focus.
const PASSES_TO_FOCUS: u32 = 3;
/// egui gives a click to whatever is under the pointer's last place, so a move further than this waits a pass.
const CLICK_SLACK: f32 = 6.0;

#[derive(Default)]
pub struct InputQueue {
    waiting: VecDeque<Event>,
    /// The passes for which keys must still wait.
    settling: u32,
    /// Whether a field or a pop-up had the keyboard when the last pass ended, so that letters are no shortcuts.
    typing: bool,
    /// Whether an input method has text that is not yet confirmed.
    composing: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A press or a release, or the like from a screen reader.
    Click,
    /// A key after which the keyboard may belong to something else.
    FocusKey,
    Typing,
    Other,
}

impl InputQueue {
    /// Whether input has arrived that the editor has yet to be given.
    pub fn is_holding(ctx: &Context) -> bool {
        ctx.with_plugin(|queue: &mut Self| !queue.waiting.is_empty()).unwrap_or(false)
    }

    /// The events at the front of the queue that one pass can take without mixing up their order.
    fn next_batch(&mut self) -> Vec<Event> {
        let keys_wait = self.settling > 0;
        self.settling = self.settling.saturating_sub(1);
        let (mut batch, mut last, mut released_at) = (Vec::new(), Kind::Other, None::<Pos2>);
        while let Some(event) = self.waiting.front() {
            let kind = kind_of(event, self.typing);
            let fits = match (kind, event) {
                // The letter of a shortcut such as Shift+A must not be typed into what the shortcut opens.
                (_, Event::Text(_)) if batch.last().is_some_and(gives_text) => true,
                (_, Event::PointerMoved(to)) => released_at.is_none_or(|at| at.distance(*to) <= CLICK_SLACK),
                (_, Event::PointerGone) => released_at.is_none(),
                (Kind::Other, _) => true,
                (Kind::Click, _) => matches!(last, Kind::Other | Kind::Click),
                (Kind::FocusKey, _) => !keys_wait && last == Kind::Other,
                (Kind::Typing, _) => !keys_wait && matches!(last, Kind::Other | Kind::Typing),
            };
            if !fits {
                break;
            }
            if let Event::PointerButton { pos, pressed: false, .. } = event {
                released_at = Some(*pos);
            }
            if matches!(kind, Kind::Click | Kind::FocusKey) {
                self.settling = PASSES_TO_FOCUS;
            }
            if kind != Kind::Other && last != Kind::FocusKey {
                last = kind;
            }
            batch.extend(self.waiting.pop_front());
        }
        batch
    }
}

fn kind_of(event: &Event, typing: bool) -> Kind {
    match event {
        Event::PointerButton { .. } | Event::AccessKitActionRequest(_) => Kind::Click,
        Event::Key { key: Key::Enter | Key::Tab | Key::Escape, pressed: true, .. } => Kind::FocusKey,
        Event::Key { key, pressed: true, modifiers, .. } => {
            let is_text = typing && !modifiers.command;
            // Space presses a button that was reached by Tab. Stepping keys repeat too fast to be kept waiting.
            let acts = *key == Key::Space || Command::for_event(event).is_some_and(|command| !command.repeats());
            if acts && !is_text { Kind::FocusKey } else { Kind::Typing }
        }
        Event::Text(_) | Event::Ime(_) | Event::Paste(_) | Event::Copy | Event::Cut => Kind::Typing,
        _ => Kind::Other,
    }
}

/// Whether the window follows this event with the text that it types.
fn gives_text(event: &Event) -> bool {
    matches!(event, Event::Key { key, pressed: true, modifiers, .. }
        if !modifiers.command && !matches!(key, Key::Enter | Key::Tab | Key::Escape | Key::F2))
}

impl Command {
    /// Whether it is run many times over by holding its key. None of these moves the keyboard.
    fn repeats(self) -> bool {
        use Command::*;
        matches!(self, StepBack | StepForward | PreviousKey | NextKey | Undo | Redo | MoveUp | MoveDown | Delete)
    }
}

impl Plugin for InputQueue {
    fn debug_name(&self) -> &'static str {
        "input queue"
    }

    fn setup(&mut self, ctx: &Context) {
        // egui times a press by the frames that it spans, so one slow frame would make it too long to be a click.
        ctx.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        for event in input.events.drain(..) {
            match &event {
                Event::Ime(ImeEvent::Preedit { text, .. }) => self.composing = !text.is_empty(),
                Event::Ime(ImeEvent::Commit(_)) | Event::PointerButton { .. } | Event::WindowFocused(false) => {
                    self.composing = false
                }
                // Some systems also report the keys that an input method has used, such as the Enter that confirms.
                Event::Key { pressed: true, .. } if self.composing => continue,
                _ => {}
            }
            self.waiting.push_back(event);
        }
        input.events = self.next_batch();
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        // X11 is told only the cursor's top corner, and would put the list of candidates over the text.
        if let Some(ime) = output.platform_output.ime.as_mut().filter(|_| cfg!(target_os = "linux")) {
            ime.cursor_rect.min.y = ime.cursor_rect.max.y;
        }
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        self.typing = ui.ctx().text_edit_focused() || ui.ctx().any_popup_open();
        self.composing &= ui.ctx().text_edit_focused() || !self.waiting.is_empty();
        if !self.waiting.is_empty() {
            ui.ctx().request_repaint();
        }
    }
}
