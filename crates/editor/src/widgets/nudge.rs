//! Reaching keys, bars and handles with the keyboard, and moving them with the arrows.

use egui::{Context, Event, FocusDirection, Id, Key, Painter, Pos2, Response, Ui, Vec2};

use crate::theme;

/// The passes that a panel may take to appear, once the keyboard has been sent to it.
const PASSES_TO_APPEAR: u64 = 3;

/// What a command can send the keyboard to.
#[derive(Clone, Copy, Debug, Hash)]
pub enum FocusTarget {
    Keys,
    Bars,
    Handles,
}

impl FocusTarget {
    pub fn ask(self, ctx: &Context) {
        let pass = ctx.cumulative_pass_nr();
        ctx.data_mut(|data| data.insert_temp(Id::unique(self), pass));
    }

    /// Whether it has just been asked for. It is true once.
    pub fn take(self, ctx: &Context) -> bool {
        let asked = ctx.data_mut(|data| data.remove_temp::<u64>(Id::unique(self)));
        asked.is_some_and(|pass| pass + PASSES_TO_APPEAR >= ctx.cumulative_pass_nr())
    }
}

/// Rings a key or a handle at `at` while it has the keyboard, and returns the steps right and up that the arrows ask
/// for. Shift makes a step ten times as long, and Alt a tenth. Unless `vertical`, Up and Down go on to other controls.
pub fn nudge(ui: &Ui, painter: &Painter, response: &Response, at: Pos2, vertical: bool) -> Option<Vec2> {
    if !ui.memory(|memory| memory.has_focus(response.id)) {
        return None;
    }
    // A control that was reached by Tab keeps every plain key to itself, and here Delete and Space are wanted.
    response.request_focus();
    painter.circle_stroke(at, 10.0, (3.5, theme::GROUND));
    painter.circle_stroke(at, 10.0, (1.5, theme::TEXT_STRONG));
    let mut steps = Vec2::ZERO;
    ui.input_mut(|input| {
        input.events.retain(|event| {
            let Event::Key { key, pressed: true, modifiers, .. } = event else { return true };
            let way = match key {
                _ if modifiers.command => return true,
                Key::ArrowLeft => -Vec2::X,
                Key::ArrowRight => Vec2::X,
                Key::ArrowUp if vertical => Vec2::Y,
                Key::ArrowDown if vertical => -Vec2::Y,
                _ => return true,
            };
            steps += way * if modifiers.shift { 10.0 } else { 1.0 } * if modifiers.alt { 0.1 } else { 1.0 };
            false
        })
    });
    (steps != Vec2::ZERO).then(|| {
        // egui would otherwise also move the keyboard that way.
        ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
        ui.ctx().request_repaint();
        steps
    })
}
