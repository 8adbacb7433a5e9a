//! The menu bar.

use std::path::{Path, PathBuf};

use egui::containers::menu::SubMenu;
use egui::{Button, Id, Popup, ScrollArea, Ui, vec2};

use crate::commands::Command;
use crate::document::Document;
use crate::language::{Language, LanguageSelection, tr, tr_command};
use crate::presets::{self, Preset};
use crate::requests::Requests;
use crate::{icons, menus, theme, widgets};

const HISTORY_SHOWN: usize = 20;

/// What the menu bar shows.
pub struct MenuBar<'a> {
    pub document: &'a Document,
    /// The names of the steps that Undo and Redo would take.
    pub steps: [Option<&'a str>; 2],
    pub recent: &'a [PathBuf],
    /// The one that is chosen, if any, and those that can be.
    pub language: (Option<Language>, &'a LanguageSelection),
    pub is_enabled: &'a dyn Fn(Command) -> bool,
    pub is_ticked: &'a dyn Fn(Command) -> bool,
}

/// What was chosen from one of the lists that are not commands.
pub enum MenuChoice {
    OpenFile(PathBuf),
    OpenPreset(&'static Preset),
    /// Undo this many steps.
    Undo(usize),
    /// With none, the system's.
    Language(Option<Language>),
}

impl MenuBar<'_> {
    /// Returns the right edge of the bar, and any choice.
    pub fn ui(&self, ui: &mut Ui, requests: &mut Requests) -> (f32, Option<MenuChoice>) {
        let mut line = widgets::line_in(ui, Id::unique("menus"), ui.max_rect().shrink2(vec2(6.0, 0.0)), false);
        line.spacing_mut().item_spacing.x = 0.0;
        let popup_id = |title: &str| Id::unique(("menu", title));
        let any_open = menus::BAR.iter().any(|(title, _)| Popup::is_id_open(ui.ctx(), popup_id(title)));
        let mut choice = None;
        for (title, menu) in menus::BAR {
            let open = Popup::is_id_open(ui.ctx(), popup_id(title));
            let button = line.add(Button::new(tr(title)).frame_when_inactive(open).min_size(vec2(0.0, theme::ROW)));
            if any_open && !open && button.hovered() && !button.clicked() && !button.is_pointer_button_down_on() {
                Popup::open_id(ui.ctx(), popup_id(title));
            }
            Popup::menu(&button).id(popup_id(title)).gap(2.0).show(|ui| {
                let room = ui.ctx().content_rect().height() - 60.0;
                ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
                    menus::groups(ui, menu, |ui, command| choice = self.item(ui, command, requests).or(choice.take()));
                });
            });
        }
        ui.take_available_space();
        (line.min_rect().right(), choice)
    }

    /// A command, and after some the lists that belong with them.
    fn item(&self, ui: &mut Ui, command: Command, requests: &mut Requests) -> Option<MenuChoice> {
        let step = match command {
            Command::Undo => self.steps[0],
            Command::Redo => self.steps[1],
            _ => None,
        };
        let label = step.map_or(command.label().to_owned(), |step| {
            tr!("{command} {step}", command = tr_command(command.label()), step = lower_first(tr(step)))
        });
        ui.add_enabled_ui((self.is_enabled)(command), |ui| {
            widgets::command_item(ui, command, &label, (self.is_ticked)(command), requests)
        });
        match command {
            Command::Open => submenu(ui, "Open recent", !self.recent.is_empty(), |ui| recent(ui, self.recent)),
            Command::Redo => submenu(ui, "History", (self.is_enabled)(Command::Undo), |ui| history(ui, self.document)),
            Command::ZoomReset => submenu(ui, "Language", true, |ui| languages(ui, self.language)),
            Command::SaveAsPreset => library(ui),
            _ => None,
        }
    }
}

fn submenu(
    ui: &mut Ui,
    label: &str,
    enabled: bool,
    contents: impl FnOnce(&mut Ui) -> Option<MenuChoice>,
) -> Option<MenuChoice> {
    let button = ui.add_enabled_ui(enabled, |ui| widgets::menu_item(ui, label, icons::COLLAPSED, false)).inner;
    let shown = SubMenu::new().show(ui, &button, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        contents(ui)
    });
    shown?.inner
}

/// A language with no font is named only in English, since its own name would show as boxes.
fn languages(ui: &mut Ui, (chosen, selection): (Option<Language>, &LanguageSelection)) -> Option<MenuChoice> {
    let mut choice = widgets::menu_item(ui, "Follow the system", "", chosen.is_none()).clicked().then_some(None);
    for language in Language::ALL {
        let (name, detail) = match (language.names(), selection.can_show(language)) {
            ([name, _], _) if language == Language::English => (name, ""),
            ([name, _], true) => (name, tr("Model-translated")),
            ([_, name], false) => (name, tr("Needs a font")),
        };
        if widgets::name_item(ui, name, detail, chosen == Some(language)).clicked() {
            choice = Some(Some(language));
        }
    }
    choice.map(MenuChoice::Language)
}

fn lower_first(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

fn recent(ui: &mut Ui, files: &[PathBuf]) -> Option<MenuChoice> {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let clicked = files.iter().filter(|path| {
        let item = widgets::name_item(ui, &name(path), &path.parent().map(name).unwrap_or_default(), false);
        item.on_hover_text(path.display().to_string()).clicked()
    });
    clicked.fold(None, |_, path| Some(MenuChoice::OpenFile(path.clone())))
}

/// A click on a step undoes it and all that came after.
fn history(ui: &mut Ui, document: &Document) -> Option<MenuChoice> {
    let labels = document.undo_labels().take(HISTORY_SHOWN).enumerate();
    let clicked = labels.filter(|(_, label)| widgets::menu_item(ui, label, "", false).clicked()).last();
    clicked.map(|(index, _)| MenuChoice::Undo(index + 1))
}

fn library(ui: &mut Ui) -> Option<MenuChoice> {
    ui.separator();
    let categories = presets::built_in().chunk_by(|a, b| a.category == b.category);
    categories.fold(None, |choice, category| {
        let list = |ui: &mut Ui| {
            let clicked = category.iter().filter(|preset| {
                widgets::name_item(ui, &preset.title, "", false).on_hover_text(&preset.effect.description).clicked()
            });
            clicked.fold(None, |_, preset| Some(MenuChoice::OpenPreset(preset)))
        };
        submenu(ui, &category[0].category, true, list).or(choice)
    })
}
