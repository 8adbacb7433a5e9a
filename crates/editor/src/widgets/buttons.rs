//! Small buttons. Each has an accessible name, and shows its state by its fill alone.

use egui::{Align2, Button, Color32, Response, RichText, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2};

use crate::commands::Command;
use crate::language::{tr, tr_command};
use crate::requests::Requests;
use crate::{icons, theme};

/// A button that shows only an icon. `label` is its tooltip and its accessible name.
pub fn icon_button(ui: &mut Ui, icon: &str, label: &str) -> Response {
    icon_control(ui, icon, label, None).on_hover_text(tr(label))
}

/// An icon that is lit while `on`. The caller flips the state when it is clicked.
pub fn icon_toggle(ui: &mut Ui, icon: &str, label: &str, on: bool) -> Response {
    icon_control(ui, icon, label, Some(on)).on_hover_text(tr(label))
}

/// An icon that asks for a command, and shows its shortcut in its tooltip.
pub fn command_button(ui: &mut Ui, icon: &str, command: Command, on: bool, requests: &mut Requests) -> Response {
    let response = icon_control(ui, icon, tr_command(command.label()), Some(on)).on_hover_ui(|ui| {
        ui.horizontal(|ui| {
            ui.label(tr_command(command.label()));
            ui.weak(command.shortcut_text(ui.ctx()));
        });
    });
    if response.clicked() {
        requests.command(command);
    }
    response
}

fn icon_control(ui: &mut Ui, icon: &str, label: &str, on: Option<bool>) -> Response {
    let label = tr(label);
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(theme::CONTROL), Sense::click());
    response.widget_info(|| WidgetInfo { selected: on, ..WidgetInfo::labeled(Role::Button, ui.is_enabled(), label) });
    let (idle, color) = match (on, response.hovered()) {
        (Some(true), _) => (theme::SELECTION, theme::ACCENT),
        (_, true) => (Color32::TRANSPARENT, theme::TEXT_STRONG),
        (_, false) => (Color32::TRANSPARENT, theme::TEXT),
    };
    paint_state(ui, &response, idle);
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon, theme::icon_font(), color);
    response
}

/// An upright line between groups of buttons.
pub fn divider(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(vec2(5.0, theme::ICON), Sense::hover());
    ui.painter().vline(ui.painter().round_to_pixel_center(rect.center().x), rect.y_range(), (1.0, theme::LINE_STRONG));
}

/// Paints a control's fill and its focus ring.
pub fn paint_state(ui: &Ui, response: &Response, idle: Color32) {
    let fill = match (response.is_pointer_button_down_on(), response.hovered()) {
        (true, _) => theme::PRESSED,
        (_, true) if idle != theme::SELECTION => theme::HOVER,
        _ => idle,
    };
    let ring = if response.has_focus() { Stroke::new(1.0, theme::ACCENT) } else { Stroke::NONE };
    if fill != Color32::TRANSPARENT || !ring.is_empty() {
        ui.painter().rect(response.rect, theme::RADIUS, fill, ring, StrokeKind::Inside);
    }
}

/// A box to tick. `label` is its accessible name, and is not drawn.
pub fn checkbox(ui: &mut Ui, on: &mut bool, label: &str) -> Response {
    let (rect, mut response) = ui.allocate_exact_size(vec2(theme::ICON, theme::CONTROL), Sense::click());
    if response.clicked() {
        *on = !*on;
        response.mark_changed();
    }
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, ui.is_enabled(), *on, tr(label)));
    let square = egui::Rect::from_center_size(rect.center(), Vec2::splat(theme::ICON));
    let (fill, idle) = if *on { (theme::PRIMARY, theme::PRIMARY) } else { (theme::FIELD, theme::LINE_STRONG) };
    let outline = if response.hovered() || response.has_focus() { theme::ACCENT } else { idle };
    ui.painter().rect(square, 3, fill, Stroke::new(1.0, outline), StrokeKind::Inside);
    if *on {
        let tick = [vec2(-3.2, 0.2), vec2(-1.0, 2.5), vec2(3.3, -2.5)].map(|offset| square.center() + offset);
        ui.painter().line(tick.to_vec(), Stroke::new(1.5, theme::ON_ACCENT));
    }
    response
}

/// A button with words, for dialogs. The `primary` one is the likely choice.
pub fn text_button(ui: &mut Ui, label: &str, primary: bool) -> Response {
    ui.scope(|ui| {
        ui.spacing_mut().button_padding.x = theme::PADDING;
        let widgets = &mut ui.visuals_mut().widgets;
        widgets.inactive.weak_bg_fill = if primary { theme::PRIMARY } else { theme::HOVER };
        widgets.hovered.weak_bg_fill = if primary { theme::ACCENT } else { theme::PRESSED };
        ui.add(Button::new(RichText::new(tr(label)).color(theme::TEXT_STRONG)).min_size(vec2(0.0, 26.0)))
    })
    .inner
}

/// A field that shows the present choice, which is not translated here. Hang a [`dropdown_menu`] on it.
pub fn dropdown(ui: &mut Ui, label: &str, shown: &str, width: f32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, theme::CONTROL), Sense::click());
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(shown.to_owned()),
        ..WidgetInfo::labeled(Role::ComboBox, ui.is_enabled(), tr(label))
    });
    paint_state(ui, &response, theme::FIELD);
    let text = rect.with_min_x(rect.left() + 6.0).with_max_x(rect.right() - theme::CONTROL);
    super::paint_line(ui, text, shown, theme::body(), theme::TEXT_STRONG);
    let caret = rect.right_center() - vec2(10.0, 0.0);
    ui.painter().text(caret, Align2::CENTER_CENTER, icons::EXPANDED, theme::small(), theme::TEXT_WEAK);
    response
}

/// The menu that a [`dropdown`] opens, at least as wide as it is.
pub fn dropdown_menu<R>(button: &Response, items: impl FnOnce(&mut Ui) -> R) -> Option<R> {
    let shown = egui::Popup::menu(button).gap(2.0).show(|ui| {
        ui.set_min_width((button.rect.width() - 14.0).max(0.0));
        ui.spacing_mut().item_spacing.y = 0.0;
        items(ui)
    });
    shown.map(|shown| shown.inner)
}

/// One line of a menu, with room at its left for a tick and `detail` at its right.
pub fn menu_item(ui: &mut Ui, label: &str, detail: &str, ticked: bool) -> Response {
    name_item(ui, tr(label), detail, ticked)
}

/// A [`menu_item`] for a name that the user gave, which is not translated.
pub fn name_item(ui: &mut Ui, label: &str, detail: &str, ticked: bool) -> Response {
    let measure = |text: &str| ui.painter().layout_no_wrap(text.to_owned(), theme::body(), theme::TEXT).size().x;
    let detail_width = if detail.is_empty() { 0.0 } else { measure(detail) + theme::ROW };
    let wanted = theme::ROW + measure(label).min(360.0) + detail_width + theme::PADDING;
    let (rect, response) = ui.allocate_at_least(vec2(wanted, theme::ROW), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::MenuItem, ui.is_enabled(), ticked, label));
    paint_state(ui, &response, Color32::TRANSPARENT);
    if ticked {
        let place = rect.left_center() + vec2(theme::PADDING, 0.0);
        ui.painter().text(place, Align2::CENTER_CENTER, icons::CHECK, theme::body(), theme::ACCENT);
    }
    let text = rect.with_min_x(rect.left() + theme::ROW).with_max_x(rect.right() - detail_width);
    super::paint_line(ui, text, label, theme::body(), theme::TEXT_STRONG);
    let end = rect.right_center() - vec2(theme::GAP, 0.0);
    ui.painter().text(end, Align2::RIGHT_CENTER, detail, theme::body(), theme::TEXT_WEAK);
    response
}

/// A line of a menu that asks for a command, and shows its shortcut.
pub fn command_item(ui: &mut Ui, command: Command, label: &str, ticked: bool, requests: &mut Requests) {
    if name_item(ui, tr_command(label), &command.shortcut_text(ui.ctx()), ticked).clicked() {
        requests.command(command);
    }
}
