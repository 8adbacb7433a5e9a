//! Everything that opens over the panels.

mod bake;
mod help;
mod import;
mod library;
pub mod picker;
mod prompt;
mod rescale;

use egui::{Align, Align2, Color32, Context, Frame, Id, Layout, Modal, RichText, Ui, vec2};

pub use self::bake::BakeDialog;
pub use self::help::{Shortcuts, about};
pub use self::import::ImportDialog;
pub use self::library::Library;
pub use self::prompt::{PathPrompt, Prompt};
pub use self::rescale::Rescale;
use super::{Editor, theme, widgets};

const LABEL_WIDTH: f32 = 112.0;
/// In a window narrower than this, a dialog is clipped and not squeezed.
const NARROWEST: f32 = 280.0;

pub trait Dialog {
    /// Returns whether it stays open.
    fn show(&mut self, ctx: &Context, editor: &mut Editor) -> bool;

    /// Whether all that it does to the document is one undo step, which lasts until it closes.
    fn holds_step(&self) -> bool {
        false
    }

    /// Whether playback should rest while it is open, and leave the machine to it.
    fn hides_viewport(&self) -> bool {
        false
    }

    /// Whether it is writing files, which closing the window would cut short.
    fn is_writing(&self) -> bool {
        false
    }

    /// Whether it is waiting for an answer.
    fn is_question(&self) -> bool {
        false
    }
}

/// Shows the dialog that was opened last. The others wait under it.
pub fn show_top(editor: &mut Editor) {
    let Some(mut dialog) = editor.dialogs.pop() else { return };
    let (place, ctx) = (editor.dialogs.len(), editor.ctx.clone());
    if dialog.hides_viewport() && editor.tab().preview.playback.is_playing() {
        editor.tab_mut().preview.playback.set_playing(false);
        editor.resting = Some(editor.tab().id);
    }
    if dialog.show(&ctx, editor) {
        editor.dialogs.insert(place, dialog);
    } else {
        if let Some(tab) = editor.resting.take().and_then(|id| editor.tab_by_id(id)) {
            tab.preview.playback.set_playing(true);
        }
        ctx.request_repaint();
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Middle,
    /// Over the inspector, with the viewport left clear to show what the dialog does.
    Aside,
}

/// A dialog's frame and title. Returns whether Escape dismissed it.
fn window(ctx: &Context, title: &str, width: f32, place: Place, contents: impl FnOnce(&mut Ui)) -> bool {
    let id = Id::unique(("dialog", title));
    let mut modal = Modal::new(id).frame(Frame::window(&ctx.global_style())).backdrop_color(theme::BACKDROP);
    if place == Place::Aside {
        let area = Modal::default_area(id).anchor(Align2::RIGHT_TOP, vec2(-theme::GAP, 42.0));
        modal = modal.area(area).backdrop_color(Color32::TRANSPARENT);
    }
    let was_typing = ctx.data_mut(|data| data.remove_temp(id)).unwrap_or(false);
    let shown = modal.show(ctx, |ui| {
        ui.set_width(width.min((ctx.content_rect().width() - 48.0).max(NARROWEST)));
        ui.add(egui::Label::new(RichText::new(title).heading().color(theme::TEXT_STRONG)).truncate());
        ui.add_space(theme::GAP);
        contents(ui);
    });
    let typing = ctx.text_edit_focused();
    ctx.data_mut(|data| data.insert_temp(id, typing));
    // An Escape that leaves a field or a menu is not also meant for the dialog.
    let escape = ctx.input(|input| input.key_pressed(egui::Key::Escape));
    escape && !shown.any_popup_open && !was_typing
}

/// A row of buttons, from the right. The first is the likely one. Returns the index of the one that was clicked.
fn buttons(ui: &mut Ui, labels: &[&str]) -> Option<usize> {
    ui.add_space(theme::PADDING);
    let row = |ui: &mut Ui| {
        let clicked =
            labels.iter().enumerate().filter(|(index, label)| widgets::text_button(ui, label, *index == 0).clicked());
        clicked.last().map(|(index, _)| index)
    };
    ui.allocate_ui_with_layout(vec2(ui.available_width(), 26.0), Layout::right_to_left(Align::Center), row).inner
}

/// A label, and a line for controls of the width that `controls` is given.
fn row<R>(ui: &mut Ui, label: &str, hint: &str, controls: impl FnOnce(&mut Ui, f32) -> R) -> R {
    let rect = widgets::full_row(ui, theme::CONTROL);
    let (id, column) = (ui.scope_id().with(label), rect.with_max_x(rect.left() + LABEL_WIDTH));
    widgets::paint_line(ui, column, label, theme::body(), theme::TEXT);
    ui.interact(column, id.with("label"), egui::Sense::hover()).on_hover_text(hint);
    controls(&mut widgets::line_in(ui, id, rect.with_min_x(column.right()), false), rect.right() - column.right())
}

/// A row that picks one of `options`.
fn choice_row<T: Clone + PartialEq>(ui: &mut Ui, label: &str, hint: &str, value: &mut T, options: &[(T, &str)]) {
    let shown = options.iter().find(|(option, _)| option == value).map_or("", |(_, name)| name);
    let button = row(ui, label, hint, |ui, width| widgets::dropdown(ui, label, shown, width));
    widgets::dropdown_menu(&button, |ui| {
        for (option, name) in options {
            if widgets::menu_item(ui, name, "", option == value).clicked() {
                *value = option.clone();
            }
        }
    });
}
