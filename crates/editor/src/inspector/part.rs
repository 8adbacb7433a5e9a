//! What a part has that other items do not: its file, and the values that it gives the part's parameters.

use egui::{Popup, ScrollArea, Ui, vec2};
use motefx_effect::model::{Parameter, ParameterKind, Setting, Settings};
use motefx_effect::param::{Info, Kind};
use motefx_effect::{Asset, Color, Components, IntoComponents};

use super::FileWanted;
use super::asset::display_name;
use super::form::Form;
use super::row::Row;
use crate::commands::Command;
use crate::edits::fields::setting_key;
use crate::language::tr;
use crate::theme;
use crate::widgets::{self, NumberField};

const DOC: &str = "A named parameter of the part. The value here holds for this use of the part alone.";

impl Form<'_> {
    /// The row that chooses another effect's file.
    pub fn effect_file(&mut self, row: &mut Row, info: &Info, file: &mut Asset) {
        // A part must have one. A material may share another effect's, or keep its own.
        let (before, is_part) = (file.clone(), info.always_saved);
        Popup::menu(&row.dropdown(&display_name(file))).show(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            if widgets::menu_item(ui, "From file…", "", false).clicked() {
                self.outcome.file_wanted = Some(FileWanted { field: row.key, kind: Kind::Effect });
            }
            ui.separator();
            let built_in = motefx_presets::PARTS.iter().filter(|_| is_part).map(|(name, _)| Asset::builtin(name));
            let built_in = built_in.chain((!is_part).then_some(Asset::None));
            let choices: Vec<_> = self.own_assets(Kind::Effect).into_iter().chain(built_in).collect();
            ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                for asset in choices {
                    if widgets::menu_item(ui, &display_name(&asset), "", asset == before).clicked() {
                        *file = asset;
                    }
                }
            });
        });
        if *file != before {
            self.describe("Change", &row.label);
        }
    }

    pub fn part_buttons(&mut self, ui: &mut Ui) {
        let rect = widgets::full_row(ui, theme::ROW + theme::GAP).shrink2(vec2(theme::PADDING, 0.0));
        let mut line = widgets::line_in(ui, ui.scope_id().with("part buttons"), rect.translate(vec2(0.0, -4.0)), false);
        let hints =
            ["Edit it in a tab of its own. Every effect that uses it follows.", "Replace it by a group of copies."];
        for (command, hint) in [Command::OpenPart, Command::Unpack].into_iter().zip(hints) {
            let button = egui::Button::new(tr(command.label())).min_size(vec2(rect.width() / 2.0 - 2.0, theme::ROW));
            if line.add(button).on_hover_text(tr(hint)).clicked() {
                self.requests.command(command);
            }
        }
    }

    /// A row for each of the part's parameters, and for each value that is set although the part has no such parameter.
    pub fn settings(&mut self, ui: &mut Ui, settings: &mut Settings, key: egui::Id) {
        let parameters = self.part.map_or(&[][..], |part| &part.parameters);
        for parameter in parameters {
            self.setting(ui, settings, parameter, setting_key(key, &parameter.name));
        }
        let mut stray = None;
        for setting in settings.0.iter().filter(|it| parameters.iter().all(|parameter| parameter.name != it.name)) {
            let doc = "The part has no parameter of this name. The value is kept until you remove it.";
            let Some(mut row) = self.row(ui, setting_key(key, &setting.name), &setting.name, doc, None) else {
                continue;
            };
            if row.controls.button(tr("Remove")).accessible_name(tr!("Remove {name}", name = setting.name)).clicked() {
                stray = Some(setting.name.clone());
            }
        }
        if let Some(name) = stray {
            settings.0.retain(|setting| setting.name != name);
            self.describe("Remove", &name);
        }
        if parameters.is_empty() && settings.0.is_empty() && self.query.is_empty() {
            let rect = widgets::full_row(ui, theme::ROW).shrink2(vec2(theme::PADDING, 0.0));
            widgets::paint_line(ui, rect, tr("This part has no named parameters."), theme::small(), theme::TEXT_WEAK);
        }
    }

    fn setting(&mut self, ui: &mut Ui, settings: &mut Settings, parameter: &Parameter, key: egui::Id) {
        let (name, kind) = (&parameter.name, parameter.kind.kind());
        let place = settings.0.iter().position(|setting| setting.name == *name);
        let Some(mut row) = self.row(ui, key, name, DOC, Some(place.is_none())) else { return };
        let unset = Setting { name: name.clone(), kind, value: parameter.kind.default_value(), parameter: None };
        let before = place.map_or(unset, |place| settings.0[place].clone());
        let mut setting = before.clone();
        if value_fields(&mut row, &parameter.kind, &mut setting.value) {
            setting.kind = kind;
            self.describe("Change", name);
        }
        self.binding(ui, &mut row, name, kind, &mut setting.parameter);
        match place {
            Some(place) if row.reset => {
                settings.0.remove(place);
                self.describe("Reset", name);
            }
            Some(place) => settings.0[place] = setting,
            None if setting != before => settings.0.push(setting),
            None => {}
        }
    }
}

fn value_fields(row: &mut Row, kind: &ParameterKind, value: &mut Components) -> bool {
    let width = row.width();
    match kind {
        ParameterKind::Number(range) => {
            let field = NumberField::new(&mut value[0], &row.label).limit(range.min, range.max);
            let response = row.controls.add(field.slider(range.min, range.max).text_color(row.text_color).width(width));
            row.note_sum(&response, None, "", [range.min.min(range.max), range.max].map(f64::from));
            response.changed()
        }
        ParameterKind::Color(_) => {
            let changed = widgets::color_field(&mut row.controls, value, &row.label, width).changed();
            *value = Color::from_components(*value).into_components();
            changed
        }
        ParameterKind::Vector(_) => widgets::vector_fields(&mut row.controls, &mut value[..3], &row.label, width),
    }
}
