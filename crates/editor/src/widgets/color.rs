//! Colour swatches and the picker. Colours are kept to the eight bits that a file holds.

use egui::{
    Align2, Color32, Event, Key, Mesh, Painter, Popup, PopupCloseBehavior, Pos2, Rect, Response, Role, Sense, Stroke,
    TextEdit, Ui, Vec2, WidgetInfo, pos2, vec2,
};
use motefx_effect::{Color, Components, IntoComponents};

use super::{NumberField, paint_line, paint_state};
use crate::language::tr;
use crate::theme;

const PICKER_WIDTH: f32 = 216.0;

pub fn to_color32(color: Components) -> Color32 {
    let [red, green, blue, alpha] = Color::from_components(color).0;
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

/// Paints the squares that stand for transparency.
pub fn paint_chequers(painter: &Painter, rect: Rect, square: f32) {
    let mut mesh = Mesh::default();
    mesh.add_colored_rect(rect, theme::CHEQUERS[0]);
    let [columns, rows] = [rect.width(), rect.height()].map(|side| (side / square).ceil() as usize);
    for (column, row) in (0..rows).flat_map(|row| (row % 2..columns).step_by(2).map(move |column| (column, row))) {
        let corner = rect.min + square * vec2(column as f32, row as f32);
        mesh.add_colored_rect(Rect::from_min_size(corner, Vec2::splat(square)).intersect(rect), theme::CHEQUERS[1]);
    }
    painter.add(mesh);
}

/// Paints a colour so that its alpha shows.
pub fn paint_color(painter: &Painter, rect: Rect, color: Components) {
    if color[3] < 1.0 {
        paint_chequers(painter, rect.shrink(0.5), 5.0);
    }
    painter.rect_filled(rect, 2, to_color32(color));
}

/// A swatch with its hex code, which opens the picker. `label` is its accessible name.
pub fn color_field(ui: &mut Ui, color: &mut Components, label: &str, width: f32) -> Response {
    let (rect, mut response) = ui.allocate_exact_size(vec2(width, theme::CONTROL), Sense::click());
    let hex = Color::from_components(*color).to_string();
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(hex.clone()),
        ..WidgetInfo::labeled(Role::ColorWell, ui.is_enabled(), tr(label))
    });
    paint_state(ui, &response, theme::FIELD);
    let mut swatch = rect.shrink(3.0);
    if width >= 110.0 {
        swatch.max.x -= 72.0;
        paint_line(ui, rect.with_min_x(swatch.right() + 6.0), &hex, theme::body(), theme::TEXT);
    }
    paint_color(ui.painter(), swatch, *color);
    // A picker may open inside another popup, and egui remembers only one of those at a time.
    let id = response.id.with("picker");
    let mut open = ui.data(|data| data.get_temp(id)).unwrap_or(false) != response.clicked();
    let popup = Popup::from_response(&response).open_bool(&mut open).gap(4.0);
    let closing = if super::is_picking_color(ui.ctx()) {
        PopupCloseBehavior::IgnoreClicks
    } else {
        PopupCloseBehavior::CloseOnClickOutside
    };
    let picked = popup.close_behavior(closing).show(|ui| {
        let picked = picker(ui, color);
        if picked.entered {
            ui.close();
        }
        picked.changed
    });
    ui.data_mut(|data| data.insert_temp(id, open));
    if picked.is_some_and(|picked| picked.inner) {
        response.mark_changed();
    }
    response
}

/// The picker alone. Returns whether the colour changed.
pub fn color_picker(ui: &mut Ui, color: &mut Components) -> bool {
    picker(ui, color).changed
}

struct Picked {
    changed: bool,
    /// Whether a hex code was ended with Enter.
    entered: bool,
}

fn picker(ui: &mut Ui, color: &mut Components) -> Picked {
    let before = Color::from_components(*color);
    let id = ui.next_auto_id().with("hsv");
    // A grey has no hue, so the picker remembers the one that it came from.
    let kept = ui.data(|data| data.get_temp::<[f32; 3]>(id));
    let mut hsv = kept.filter(|&hsv| Color::from_components(from_hsv(hsv, color[3])) == before);
    let [hue, saturation, value] = hsv.get_or_insert_with(|| to_hsv(*color));
    let mut alpha = color[3];
    let (mut typed, mut entered) = (None, false);
    ui.vertical(|ui| {
        ui.set_width(PICKER_WIDTH);
        ui.spacing_mut().item_spacing = vec2(4.0, 6.0);
        let shade = |x: f32, y: f32| from_hsv([*hue, x, 1.0 - y], 1.0);
        if let Some(at) = pad(ui, "Saturation and brightness", 132.0, pos2(*saturation, 1.0 - *value), shade) {
            (*saturation, *value) = (at.x, 1.0 - at.y);
        }
        if let Some(at) = pad(ui, "Hue", 12.0, pos2(*hue, 0.5), |x, _| from_hsv([x, 1.0, 1.0], 1.0)) {
            *hue = at.x;
        }
        if let Some(at) = pad(ui, "Alpha", 12.0, pos2(alpha, 0.5), |x, _| from_hsv([*hue, *saturation, *value], x)) {
            alpha = at.x;
        }
        ui.horizontal(|ui| {
            let parts = [
                (&mut *hue, "Hue degrees", "H", 360.0),
                (saturation, "Saturation percent", "S", 100.0),
                (value, "Value percent", "V", 100.0),
            ];
            for (part, name, letter, most) in parts {
                let (rect, _) = ui.allocate_exact_size(vec2(10.0, theme::CONTROL), Sense::hover());
                ui.painter().text(rect.center(), Align2::CENTER_CENTER, letter, theme::small(), theme::TEXT_WEAK);
                let mut number = (*part * most).round();
                let field = NumberField::new(&mut number, name).unit(if letter == "H" { "°" } else { "%" });
                if ui.add(field.limit(0, most).slider(0, most).width((PICKER_WIDTH - 50.0) / 3.0)).changed() {
                    *part = number / most;
                }
            }
        });
        ui.horizontal(|ui| {
            let dropped = super::eyedropper::eyedropper(ui, id);
            (typed, entered) = hex_field(ui, before);
            typed = dropped.map(|Color([red, green, blue, _])| Color([red, green, blue, before.0[3]])).or(typed);
            let mut percent = (alpha * 100.0).round();
            let field = NumberField::new(&mut percent, "Alpha percent").unit("%").limit(0, 100).slider(0, 100);
            if ui.add(field.width(ui.available_width())).changed() {
                alpha = percent / 100.0;
            }
        });
        typed = super::swatches::swatches(ui, before, PICKER_WIDTH).or(typed);
    });
    let hsv = [*hue, *saturation, *value];
    ui.data_mut(|data| data.insert_temp(id, hsv));
    let after = typed.unwrap_or(Color::from_components(from_hsv(hsv, alpha)));
    if after != before {
        *color = after.into_components();
    }
    Picked { changed: after != before, entered }
}

/// Takes the keyboard when a hex code is typed or pasted and no other field has it. Returns the colour that was typed,
/// and whether Enter ended it.
fn hex_field(ui: &mut Ui, color: Color) -> (Option<Color>, bool) {
    let id = ui.next_auto_id().with("hex");
    let typing = super::take_typing(ui, id);
    let mut text = typing.clone().unwrap_or_else(|| color.to_string());
    let begins_code = |event: &Event| {
        matches!(event, Event::Text(text) if text.starts_with(|first: char| first == '#' || first.is_ascii_hexdigit()))
            || matches!(event, Event::Paste(text) if Color::from_hex(text).is_some())
    };
    if !ui.ctx().text_edit_focused() && ui.input(|input| input.events.iter().any(begins_code)) {
        ui.memory_mut(|memory| memory.request_focus(id));
        super::select_all(ui, id, &text);
    }
    let edit = TextEdit::singleline(&mut text).id(id).char_limit(16).align(Align2::LEFT_CENTER);
    let response = ui.add(edit.desired_width(132.0)).accessible_name(tr("Hex colour"));
    if response.gained_focus() && !response.changed() {
        super::select_all(ui, id, &text);
    }
    let [entered, escaped] = [Key::Enter, Key::Escape].map(|key| ui.input(|input| input.key_pressed(key)));
    let focused = ui.memory(|memory| memory.has_focus(id));
    let finished = !focused && typing.is_some() && !escaped;
    // Three or four digits are a colour too, but more often the start of six, so they count only at the end.
    let is_long = text.trim().trim_start_matches(['#', '＃']).chars().count() >= 6;
    let code = Color::from_hex(&super::half_width(&text));
    let typed = code.filter(|_| if is_long { response.changed() } else { finished });
    let accepted = finished && entered && code.is_some();
    if focused {
        super::keep_typing(ui, id, text);
    }
    (typed, accepted)
}

/// A shaded area with a marker. Returns where it is being pressed, from 0 to 1 each way.
fn pad(ui: &mut Ui, label: &str, height: f32, marker: Pos2, shade: impl Fn(f32, f32) -> Components) -> Option<Pos2> {
    const STEPS: u32 = 12;
    let (rect, response) = ui.allocate_exact_size(vec2(PICKER_WIDTH, height), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::slider(true, marker.x.into(), tr(label)));
    if shade(0.0, 0.0)[3] < 1.0 {
        paint_chequers(ui.painter(), rect, 6.0);
    }
    let mut mesh = Mesh::default();
    for (row, column) in (0..=STEPS).flat_map(|row| (0..=STEPS).map(move |column| (row, column))) {
        let at = vec2(column as f32, row as f32) / STEPS as f32;
        mesh.colored_vertex(rect.lerp_inside(at), to_color32(shade(at.x, at.y)));
        if row > 0 && column > 0 {
            let here = row * (STEPS + 1) + column;
            mesh.add_triangle(here, here - 1, here - STEPS - 1);
            mesh.add_triangle(here - 1, here - STEPS - 2, here - STEPS - 1);
        }
    }
    ui.painter().add(mesh);
    let centre = rect.lerp_inside(marker.to_vec2());
    ui.painter().circle_stroke(centre, 6.0, Stroke::new(1.0, theme::GROUND));
    ui.painter().circle(centre, 4.5, to_color32(shade(marker.x, marker.y)), Stroke::new(1.5, theme::TEXT_STRONG));
    let pointer = response.interact_pointer_pos()?;
    // Or a hex code that was being typed would stay, though it is no longer the colour.
    ui.memory_mut(|memory| memory.stop_text_input());
    Some(((rect.clamp(pointer) - rect.min) / rect.size()).to_pos2())
}

fn from_hsv([hue, saturation, value]: [f32; 3], alpha: f32) -> Components {
    let [red, green, blue] = egui::ecolor::rgb_from_hsv((hue, saturation, value));
    [red, green, blue, alpha]
}

fn to_hsv([red, green, blue, _]: Components) -> [f32; 3] {
    egui::ecolor::hsv_from_rgb([red, green, blue]).into()
}
