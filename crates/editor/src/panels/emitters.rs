//! The list of emitters, in the order that they draw.

use egui::{Align2, Color32, Id, Popup, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};

use super::cost::Warning;
use crate::commands::Command;
use crate::document::Document;
use crate::edits::move_before;
use crate::requests::Requests;
use crate::widgets::{self, Reorder};
use crate::{icons, menus, theme};

#[derive(Default)]
pub struct EmitterList {
    /// The emitter whose name is being typed, and whether its field has been given the keyboard.
    renaming: Option<(u32, bool)>,
}

impl EmitterList {
    pub fn rename(&mut self, id: Option<u32>) {
        self.renaming = id.map(|id| (id, false));
    }

    pub fn header(&self, ui: &mut Ui, requests: &mut Requests) {
        let mut buttons = widgets::title_bar(ui, "Emitters");
        let add = egui::Button::new(format!("{} Add", icons::ADD));
        let add = buttons.add(add).accessible_name(Command::AddEmitter.label());
        if add.clicked() {
            requests.command_from(&add, Command::AddEmitter);
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, document: &mut Document, warnings: &[Warning], requests: &mut Requests) {
        ui.add_space(4.0);
        let effect = list_row(ui, Id::unique("effect row"), "Effect settings", document.selection.emitters.is_empty());
        let place = effect.rect.left_center() + vec2(14.0, 0.0);
        ui.painter().text(place, Align2::CENTER_CENTER, icons::SETTINGS, theme::icon_font(), theme::TEXT_WEAK);
        widgets::paint_line(ui, effect.rect.with_min_x(place.x + 14.0), "Effect settings", theme::body(), theme::TEXT);
        if effect.clicked() {
            document.selection.select([]);
        }
        // An emitter that is born of others says so. One pass over the modules finds them all.
        let emitters = &document.effect.emitters;
        let births: Vec<(u32, usize)> = emitters
            .iter()
            .enumerate()
            .flat_map(|(index, parent)| parent.children().map(move |id| (id, index)))
            .collect();
        let mut reorder = Reorder::default();
        for index in 0..document.effect.emitters.len() {
            let id = document.effect.emitters[index].id;
            let parent = births.iter().find(|(child, _)| *child == id).map(|&(_, parent)| parent);
            let warning = warnings.iter().find(|warning| warning.emitter == Some(id));
            let row = self.row(ui, document, index, parent, warning);
            self.interact(&row, document, index);
            Popup::context_menu(&row).show(|ui| menus::items(ui, menus::EMITTER, requests));
            reorder.row(row.rect, &row);
        }
        if let Some((_, to)) = reorder.finish(ui) {
            move_before(&mut document.effect.emitters, to, |emitter| document.selection.contains(emitter.id));
            document.describe("Move emitter");
        }
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        index: usize,
        parent: Option<usize>,
        warning: Option<&Warning>,
    ) -> Response {
        let parent = parent.map(|parent| document.effect.emitters[parent].name.clone());
        let emitter = &mut document.effect.emitters[index];
        let (id, selected) = (Id::unique(("emitter row", emitter.id)), document.selection.contains(emitter.id));
        let row = list_row(ui, id, &emitter.name, selected);
        if !ui.is_rect_visible(row.rect) && self.renaming.is_none() {
            return row;
        }
        let mut dot = row.rect.left_center() + vec2(14.0, 0.0);
        if parent.is_some() {
            ui.painter().text(dot, Align2::CENTER_CENTER, icons::CHILD, theme::body(), theme::TEXT_WEAK);
            dot.x += 16.0;
        }
        ui.painter().circle_filled(
            dot,
            4.0,
            theme::emitter_color(emitter.id).gamma_multiply(if emitter.enabled { 1.0 } else { 0.3 }),
        );

        let mut buttons = widgets::line_in(ui, id.with("buttons"), row.rect.shrink2(vec2(2.0, 0.0)), true);
        let (icon, verb) = if emitter.enabled { (icons::VISIBLE, "Hide") } else { (icons::HIDDEN, "Show") };
        let mut label = None;
        buttons.multiply_opacity(if row.contains_pointer() || !emitter.enabled { 1.0 } else { 0.4 });
        if widgets::icon_button(&mut buttons, icon, &format!("{verb} {}", emitter.name)).clicked() {
            emitter.enabled ^= true;
            label = Some(format!("{verb} emitter"));
        }
        buttons.set_opacity(1.0);
        if let Some(warning) = warning {
            buttons.colored_label(warning.color(), icons::WARNING).on_hover_text(&warning.text);
        }
        let text = row.rect.with_min_x(dot.x + 14.0).with_max_x(buttons.min_rect().left() - 4.0);
        if let Some((_, started)) = self.renaming.as_mut().filter(|(renamed, _)| *renamed == emitter.id) {
            let place = text.with_min_x(text.left() - 6.0);
            let mut line = widgets::line_in(ui, id.with("name"), place, false);
            let field = widgets::text_field(&mut line, &mut emitter.name, "Emitter name", place.width());
            label = field.changed().then(|| "Rename emitter".to_owned()).or(label);
            if !std::mem::replace(started, true) {
                field.request_focus();
                field.scroll_to_me(None);
            } else if ui.memory(|memory| !memory.has_focus(field.id)) {
                self.renaming = None;
            }
        } else {
            let color = match (emitter.enabled, selected) {
                (false, _) => theme::TEXT_WEAK,
                (true, true) => theme::TEXT_STRONG,
                (true, false) => theme::TEXT,
            };
            let used = widgets::paint_line(ui, text, &emitter.name, theme::body(), color);
            if let Some(parent) = parent.filter(|_| used + 50.0 < text.width()) {
                let rest = text.with_min_x(text.left() + used + theme::GAP);
                widgets::paint_line(ui, rest, &format!("from {parent}"), theme::small(), theme::TEXT_WEAK);
            }
        }
        label.into_iter().for_each(|label| document.describe(label));
        row
    }

    fn interact(&mut self, row: &Response, document: &mut Document, index: usize) {
        let Document { effect, selection, .. } = document;
        let id = effect.emitters[index].id;
        let modifiers = row.ctx.input(|input| input.modifiers);
        let anchor = selection.emitters.first().and_then(|&first| effect.emitter_index(first));
        if row.clicked() && modifiers.command {
            selection.toggle(id);
        } else if let Some(anchor) = anchor.filter(|_| row.clicked() && modifiers.shift) {
            let mut span: Vec<u32> =
                effect.emitters[anchor.min(index)..=anchor.max(index)].iter().map(|one| one.id).collect();
            if index < anchor {
                span.reverse();
            }
            selection.select(span);
        } else if row.double_clicked() && selection.emitters == [id] {
            self.rename(Some(id));
        } else if row.clicked() || ((row.drag_started() || row.secondary_clicked()) && !selection.contains(id)) {
            selection.select([id]);
        } else if row.secondary_clicked() {
            selection.select_module(None);
        }
    }
}

fn list_row(ui: &mut Ui, id: Id, name: &str, selected: bool) -> Response {
    let rect: Rect = widgets::full_row(ui, theme::ROW).shrink2(vec2(4.0, 0.0));
    let row = ui.interact(rect, id, Sense::click_and_drag());
    row.widget_info(|| {
        WidgetInfo::selected(Role::TreeItem, true, selected, if name.trim().is_empty() { "Unnamed" } else { name })
    });
    widgets::paint_state(ui, &row, if selected { theme::SELECTION } else { Color32::TRANSPARENT });
    row
}
