//! Walks a record's declarations and gives each kind of field its row.

use std::collections::BTreeSet;

use egui::{Id, IdSet, Popup, ScrollArea, Ui};
use motefx_assets::Loader;
use motefx_effect::model::{EmitterRef, Item, Parameter};
use motefx_effect::param::{Choice, Info, Kind, Param, Record};
use motefx_effect::{Color, Effect, IntoComponents, Path};

use super::FileWanted;
use super::overrides::Overrides;
use super::rare::{FOLDED_GROUPS, Pass, topic_of};
use super::row::Row;
use super::unused::UnusedRows;
use crate::document::Document;
use crate::edits::fields::{change_type, field_key, type_key, with_field};
use crate::edits::links::can_link;
use crate::language::{tr, tr_choice};
use crate::preview::Playback;
use crate::requests::Requests;
use crate::theme;
use crate::thumbnails::TextureThumbnails;
use crate::widgets::{self, NumberField, sentence_case};

pub struct Form<'a> {
    pub query: &'a str,
    /// The section to bring into view.
    pub jump: Option<&'a str>,
    /// The effect as it was when the frame began. The form edits a copy of part of it.
    pub effect: &'a Effect,
    pub item: Option<u32>,
    /// The effect that the item uses, if it is a part.
    pub part: Option<&'a Effect>,
    /// The playhead on the item's clock.
    pub time: f32,
    pub differing: &'a IdSet,
    pub overrides: &'a Overrides,
    pub unused: &'a UnusedRows,
    pub revealed: &'a mut IdSet,
    pub folds: &'a mut BTreeSet<String>,
    pub thumbnails: &'a mut TextureThumbnails,
    pub loader: &'a Loader,
    pub requests: &'a mut Requests,
    pub place: Place,
    pub outcome: Outcome,
}

/// Where the walk has got to.
#[derive(Default)]
pub struct Place {
    /// The titles above the next row, which a search also matches.
    pub headings: Vec<String>,
    /// A heading that waits for the first row that a search finds under it.
    pub waiting_heading: Option<String>,
    pub indent: f32,
    /// The id and the key of the module that the next row is in.
    pub module: Option<(u32, Id)>,
    /// Where the next row's field is, from that module, or else from the emitter or the effect.
    pub path: Path,
    /// Why the row before was disabled, which is said once for a run of rows.
    pub last_reason: Option<&'static str>,
    /// The type of the nearest record that has one.
    pub variant: &'static str,
    pub pass: Pass,
    pub in_rare_group: bool,
    pub shows_all: bool,
    /// How many rows of this block are behind "More".
    pub hidden_rows: usize,
    pub rows: usize,
}

/// What the user did, beyond the changes to the record itself.
#[derive(Default)]
pub struct Outcome {
    pub label: Option<String>,
    pub keyed: bool,
    pub new_parameter: Option<Parameter>,
    /// The sub-emitter module that wants a new emitter.
    pub child_for: Option<u32>,
    pub file_wanted: Option<FileWanted>,
}

impl Outcome {
    /// Does what is left once the record is back in the document. Returns the field that waits for a file, if any.
    pub fn carry_out(self, document: &mut Document, playback: &mut Playback) -> Option<FileWanted> {
        self.new_parameter.into_iter().for_each(|parameter| document.effect.parameters.push(parameter));
        if self.keyed {
            // Or a drag would leave a key at every frame that it lasted.
            playback.set_playing(false);
        }
        self.label.into_iter().for_each(|label| document.describe(label));
        self.file_wanted
    }
}

pub fn infos(record: &mut dyn Record) -> Vec<&'static Info> {
    let mut infos = Vec::with_capacity(64);
    // Attachments are made in the viewport, which knows the bones.
    record.visit(&mut |info, _| {
        if !info.internal && info.name != "attachments" {
            infos.push(info);
        }
    });
    infos
}

impl Form<'_> {
    pub fn finish(self, ui: &mut Ui) -> Outcome {
        if self.place.rows == 0 && !self.query.is_empty() {
            ui.add_space(theme::PADDING);
            ui.vertical_centered(|ui| ui.weak(tr("No setting here has that name")));
        }
        ui.add_space(theme::ROW);
        self.outcome
    }

    pub fn describe(&mut self, verb: &str, label: &str) {
        self.outcome.label = Some(tr!("{verb} {noun}", verb = tr(verb), noun = tr(label).to_lowercase()));
    }

    /// Every field of a record, after its type if it has one.
    pub fn record(&mut self, ui: &mut Ui, record: &mut dyn Record, key: Id) {
        let doc = record.doc();
        if record.as_choice().is_some()
            && let Some(mut row) = self.row(ui, type_key(key), "Type", doc, None)
            && let Some(tag) = record.as_choice().and_then(|choice| choose(&mut row, choice))
        {
            change_type(record, tag);
            self.describe("Change", "Type");
        }
        let outer = self.place.variant;
        self.place.variant = record.as_choice().map_or(outer, |choice| choice.selected());
        self.fields(ui, record, key);
        self.place.variant = outer;
    }

    pub fn fields(&mut self, ui: &mut Ui, record: &mut dyn Record, key: Id) {
        match infos(record).iter().any(|info| info.name == "material" && info.flattened) {
            true => self.fields_by_topic(ui, record, key),
            false => self.each_field(ui, record, key),
        }
    }

    pub fn each_field(&mut self, ui: &mut Ui, record: &mut dyn Record, key: Id) {
        infos(record).into_iter().for_each(|info| self.field(ui, record, info, key));
    }

    pub fn field(&mut self, ui: &mut Ui, record: &mut dyn Record, info: &'static Info, record_key: Id) {
        let pass = self.place.pass;
        if !info.flattened && pass != Pass::All && pass != Pass::Only(topic_of(info)) {
            return;
        }
        let key = field_key(record_key, info);
        let is_default = record.is_default(info.name);
        let sheet = super::asset::sheet_of(record, info);
        let outer_rare = self.place.in_rare_group;
        let rare = outer_rare || self.is_rarely_used(info);
        let outer_path = self.place.path.clone();
        if !info.flattened {
            (self.place.path, self.place.pass) = (outer_path.key(info.name), Pass::All);
        }
        let reset = with_field(record, info.name, |param| {
            if let Param::Group(group) = param {
                if FOLDED_GROUPS.contains(&info.name) {
                    self.topic(ui, key, &sentence_case(info.name), |form, ui| form.record(ui, group, key));
                    return false;
                }
                self.place.in_rare_group = rare;
                self.place.headings.push(sentence_case(info.name));
                self.record(ui, group, key);
                self.place.headings.pop();
                self.place.in_rare_group = outer_rare;
                return false;
            }
            if let Param::Settings(settings) = param {
                self.settings(ui, settings, key);
                return false;
            }
            if rare && !self.reveals(key, is_default) {
                return false;
            }
            let label = sentence_case(info.name);
            let mut row = self.row(ui, key, &label, info.doc, Some(is_default));
            match (param, &mut row) {
                (Param::Optional(optional), _) => self.optional(ui, row.as_mut(), optional, key, &label),
                (Param::List(list), _) => self.list(ui, row.as_mut(), list, info, key),
                (Param::Value(value), Some(row)) => self.value(ui, row, info, value),
                (Param::Asset(file), Some(row)) if info.kind == Kind::Effect => self.effect_file(row, info, file),
                (Param::Asset(palette), Some(row)) if info.kind == Kind::Palette => self.palette(ui, row, palette),
                (Param::Asset(file), Some(row)) if info.kind.is_preview() => self.preview_file(row, info, file),
                (Param::Asset(asset), Some(row)) => self.asset(ui, row, info, asset, sheet),
                (param, Some(row)) => self.simple(row, info, param),
                (_, None) => {}
            }
            row.is_some_and(|row| row.reset)
        });
        (self.place.path, self.place.pass) = (outer_path, pass);
        if reset == Some(true) {
            record.reset(info.name);
            self.describe("Reset", &sentence_case(info.name));
        }
    }

    fn simple(&mut self, row: &mut Row, info: &Info, param: Param<'_>) {
        let width = row.width();
        let changed = match param {
            Param::Flag(flag) => widgets::checkbox(&mut row.controls, flag, &row.label).changed(),
            Param::Integer(integer) => {
                let field = NumberField::new(integer, &row.label).info(info).text_color(row.text_color);
                let response = row.controls.add(field.width(width));
                row.note_sum(&response, None, "", info.limit);
                response.changed()
            }
            Param::Numbers(numbers) => row.numbers(info, numbers, "", width),
            Param::Color(color) => {
                let mut components = color.into_components();
                let changed = widgets::color_field(&mut row.controls, &mut components, &row.label, width).changed();
                *color = Color::from_components(components);
                changed
            }
            Param::Text(text) => widgets::text_field(&mut row.controls, text, &row.label, width).changed(),
            Param::Choice(choice) => choose(row, choice).is_some_and(|tag| choice.select(tag)),
            Param::Profile(profile) => self.profile(row, info, profile),
            Param::Emitter(reference) => self.reference(row, reference),
            _ => false,
        };
        if changed {
            self.describe("Change", &row.label);
        }
    }

    fn reference(&mut self, row: &mut Row, reference: &mut EmitterRef) -> bool {
        let before = *reference;
        let named = reference.0.and_then(|id| self.effect.item(id));
        Popup::menu(&row.dropdown(named.map_or(tr("None"), Item::name))).show(|ui| {
            if widgets::menu_item(ui, "New emitter", "", false).clicked() {
                self.outcome.child_for = self.place.module.map(|(id, _)| id);
                self.describe("Add", "child emitter");
            }
            if widgets::menu_item(ui, "None", "", reference.0.is_none()).clicked() {
                reference.0 = None;
            }
            ui.separator();
            ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                for item in self.effect.all_items() {
                    let fits = self.item.is_some_and(|own| can_link(self.effect, own, &[item.id()]));
                    if fits && widgets::name_item(ui, item.name(), "", reference.0 == Some(item.id())).clicked() {
                        reference.0 = Some(item.id());
                    }
                }
            });
        });
        *reference != before
    }
}

/// A menu of a choice's variants. Returns the one that was clicked.
fn choose(row: &mut Row, choice: &dyn Choice) -> Option<&'static str> {
    let button = row.dropdown(tr_choice(&sentence_case(choice.selected())));
    let menu = widgets::dropdown_menu(&button, |ui| {
        let clicked = choice.variants().iter().filter(|variant| {
            let item =
                widgets::name_item(ui, tr_choice(&sentence_case(variant.tag)), "", variant.tag == choice.selected());
            item.on_hover_text(tr(variant.doc)).clicked()
        });
        clicked.last().map(|variant| variant.tag)
    });
    menu?
}
