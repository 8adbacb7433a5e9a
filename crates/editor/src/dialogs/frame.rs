//! The frame, buttons and rows that dialogs share.

use egui::{Align, Align2, Color32, Context, Frame, Id, Layout, Modal, RichText, Ui, vec2};

use crate::language::tr;
use crate::{theme, widgets};

const LABEL_WIDTH: f32 = 112.0;
/// In a window narrower than this, a dialog is clipped and not squeezed.
const NARROWEST: f32 = 280.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Middle,
    /// Over the inspector, with the viewport left clear to show what the dialog does.
    Aside,
}

/// A dialog's frame and title. Returns whether Escape dismissed it.
pub fn window(ctx: &Context, title: &str, width: f32, place: Place, contents: impl FnOnce(&mut Ui)) -> bool {
    let id = Id::unique(("dialog", title));
    let mut modal = Modal::new(id).frame(Frame::window(&ctx.global_style())).backdrop_color(theme::BACKDROP);
    if place == Place::Aside {
        let area = Modal::default_area(id).anchor(Align2::RIGHT_TOP, vec2(-theme::GAP, 42.0));
        modal = modal.area(area).backdrop_color(Color32::TRANSPARENT);
    }
    let was_typing = ctx.data_mut(|data| data.remove_temp(id)).unwrap_or(false);
    let shown = modal.show(ctx, |ui| {
        ui.set_width(width.min((ctx.content_rect().width() - 48.0).max(NARROWEST)));
        ui.add(egui::Label::new(RichText::new(tr(title)).heading().color(theme::TEXT_STRONG)).truncate());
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
pub fn buttons(ui: &mut Ui, labels: &[&str]) -> Option<usize> {
    ui.add_space(theme::PADDING);
    let row = |ui: &mut Ui| {
        let clicked =
            labels.iter().enumerate().filter(|(index, label)| widgets::text_button(ui, label, *index == 0).clicked());
        clicked.last().map(|(index, _)| index)
    };
    ui.allocate_ui_with_layout(vec2(ui.available_width(), 26.0), Layout::right_to_left(Align::Center), row).inner
}

/// A label, and a line for controls of the width that `controls` is given.
pub fn row<R>(ui: &mut Ui, label: &str, hint: &str, controls: impl FnOnce(&mut Ui, f32) -> R) -> R {
    let rect = widgets::full_row(ui, theme::CONTROL);
    let (id, column) = (ui.scope_id().with(label), rect.with_max_x(rect.left() + LABEL_WIDTH));
    widgets::paint_line(ui, column, tr(label), theme::body(), theme::TEXT);
    ui.interact(column, id.with("label"), egui::Sense::hover()).on_hover_text(tr(hint));
    controls(&mut widgets::line_in(ui, id, rect.with_min_x(column.right()), false), rect.right() - column.right())
}

/// A row that picks one of `options`.
pub fn choice_row<T: Clone + PartialEq>(ui: &mut Ui, label: &str, hint: &str, value: &mut T, options: &[(T, &str)]) {
    let shown = options.iter().find(|(option, _)| option == value).map_or("", |(_, name)| name);
    let button = row(ui, label, hint, |ui, width| widgets::dropdown(ui, label, tr(shown), width));
    widgets::dropdown_menu(&button, |ui| {
        for (option, name) in options {
            if widgets::menu_item(ui, name, "", option == value).clicked() {
                *value = option.clone();
            }
        }
    });
}
