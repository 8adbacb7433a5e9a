//! The rows of lists, such as bursts, layers and points, and of groups that can be switched off.

use egui::{Id, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use motefx_effect::param::{Info, Kind, List, Param, Record};

use super::asset::display_name;
use super::form::{Form, infos};
use super::row::Row;
use crate::edits::fields::{field_key, with_field};
use crate::language::{tr, tr_choice};
use crate::widgets::{self, sentence_case};
use crate::{icons, theme};

/// The lists whose order matters.
const ORDERED: [&str; 3] = ["layers", "points", "sequence"];

#[derive(Clone, Copy)]
enum Edit {
    Delete(usize),
    MoveUp(usize),
}

/// What tells an entry from the others while it is folded: its name or its image, and the choices that it always has.
fn summary(record: &mut dyn Record, words: &mut Vec<String>) {
    record.visit(&mut |info, param| match param {
        Param::Group(group) if info.flattened => summary(group, words),
        _ if !info.always_saved => {}
        Param::Text(text) => words.push(text.clone()),
        Param::Asset(asset) => words.push(display_name(asset)),
        Param::Choice(choice) => words.push(tr_choice(&sentence_case(choice.selected())).to_owned()),
        Param::Integer(number) => words.push(number.to_string()),
        Param::Numbers([number]) => words.push(format!("{number} {}", info.unit.symbol).trim().to_owned()),
        _ => {}
    });
}

impl Form<'_> {
    fn nested(&mut self, ui: &mut Ui, heading: &str, title: &str, record: &mut dyn Record, key: Id) {
        self.place.indent += theme::PADDING;
        self.place.headings.push(heading.to_owned());
        self.with_more(ui, ui.scope_id().with(key), title, |form, ui| form.record(ui, record, key));
        self.place.headings.pop();
        self.place.indent -= theme::PADDING;
    }

    pub fn optional(&mut self, ui: &mut Ui, row: Option<&mut Row>, optional: &mut dyn List, key: Id, label: &str) {
        let mut on = optional.count() > 0;
        if row.is_some_and(|row| widgets::checkbox(&mut row.controls, &mut on, label).changed()) {
            if on {
                optional.add();
            } else {
                optional.delete(0);
            }
            self.describe(if on { "Add" } else { "Remove" }, label);
        }
        if let Some(group) = optional.item(0) {
            self.nested(ui, label, label, group, key.with(0_usize));
        }
    }

    pub fn list(&mut self, ui: &mut Ui, row: Option<&mut Row>, list: &mut dyn List, info: &Info, key: Id) {
        let noun = if info.name == "sequence" { "step" } else { info.name.trim_end_matches('s') };
        if let Some(row) = row {
            let has_room = (list.count() as f64) < info.limit[1];
            let label = tr!("Add {name}", name = tr(&sentence_case(noun)).to_lowercase());
            let button = egui::Button::new(format!("{} {label}", icons::ADD)).min_size(vec2(row.width(), 0.0));
            if row.controls.add_enabled(has_room, button).accessible_name(&label).clicked() {
                list.add();
                self.outcome.label = Some(label);
            }
        }
        let (list_path, mut edit) = (self.place.path.clone(), None);
        for index in 0..list.count() {
            let Some(entry) = list.item(index) else { continue };
            let (key, title) = (key.with(index), format!("{} {}", tr(&sentence_case(noun)), index + 1));
            let can_rise = index > 0 && ORDERED.contains(&info.name);
            self.place.path = list_path.index(index);
            edit = self.entry(ui, entry, (key, index), &title, can_rise, &sentence_case(info.name)).or(edit);
        }
        self.place.path = list_path;
        match edit {
            Some(Edit::Delete(index)) => {
                list.delete(index);
                self.describe("Delete", &sentence_case(noun));
            }
            Some(Edit::MoveUp(index)) => {
                list.move_up(index);
                self.describe("Move", &sentence_case(noun));
            }
            None => {}
        }
    }

    fn entry(
        &mut self,
        ui: &mut Ui,
        entry: &mut dyn Record,
        (key, index): (Id, usize),
        title: &str,
        can_rise: bool,
        heading: &str,
    ) -> Option<Edit> {
        // An entry that is only a place takes one row.
        if let [only] = infos(entry)[..]
            && only.kind == Kind::Vector
        {
            let mut row = self.row(ui, field_key(key, only), title, only.doc, None)?;
            with_field(entry, only.name, |param| {
                if let Param::Value(value) = param {
                    self.value(ui, &mut row, only, value);
                }
            });
            let label = tr!("Delete {name}", name = title.to_lowercase());
            let deleted = row.hovered && super::row::extra_button(&mut row.extras, icons::DELETE, &label).clicked();
            return deleted.then_some(Edit::Delete(index));
        }
        let id = ui.scope_id().with((key, "fold"));
        let mut open = ui.data(|data| data.get_temp(id)).unwrap_or(true) || !self.query.is_empty();
        let mut edit = None;
        self.place.indent += theme::PADDING;
        let row = self.row(ui, key, title, entry.doc(), None);
        self.place.indent -= theme::PADDING;
        if let Some(row) = row {
            let place =
                Rect::from_center_size(row.response.rect.left_center() - vec2(8.0, 0.0), vec2(16.0, theme::ROW));
            let caret = ui.interact(place, id, Sense::CLICK);
            caret
                .widget_info(|| WidgetInfo::selected(Role::DisclosureTriangle, true, open, tr!("Fold {title}", title)));
            if caret.clicked() || row.response.clicked() {
                open = !open;
                ui.data_mut(|data| data.insert_temp(id, open));
            }
            widgets::paint_caret(ui, place.center(), open);
            if open {
                row.rule();
            } else {
                let mut words = Vec::new();
                summary(entry, &mut words);
                widgets::paint_line(ui, row.controls.max_rect(), &words.join(", "), theme::small(), theme::TEXT_WEAK);
            }
            // An entry that does nothing can still be deleted.
            let mut buttons = widgets::line_in(ui, row.response.id.with("delete"), row.buttons.max_rect(), true);
            let mut button = |icon, label: String| widgets::icon_button(&mut buttons, icon, &label).clicked();
            edit =
                button(icons::DELETE, tr!("Delete {name}", name = title.to_lowercase())).then_some(Edit::Delete(index));
            if can_rise && button(icons::UP, tr!("Move {name} up", name = title.to_lowercase())) {
                edit = Some(Edit::MoveUp(index));
            }
        }
        if open {
            self.nested(ui, heading, title, entry, key);
        }
        edit
    }
}
