//! The bakes that are saved with the effect, and which of them the dialog shows.

use egui::Ui;
use motefx_effect::limits;
use motefx_effect::model::Bake;

use crate::dialogs::frame::row;
use crate::language::tr;
use crate::{icons, theme, widgets};

pub struct SavedBakes {
    pub all: Vec<Bake>,
    /// Without one, `unsaved` is shown.
    selected: Option<usize>,
    pub unsaved: Bake,
}

impl SavedBakes {
    pub fn new(all: Vec<Bake>, unsaved: Bake) -> Self {
        Self { selected: (!all.is_empty()).then_some(0), all, unsaved }
    }

    pub fn is_saved(&self) -> bool {
        self.selected.is_some()
    }

    pub fn shown(&self) -> &Bake {
        self.selected.map_or(&self.unsaved, |index| &self.all[index])
    }

    pub fn shown_mut(&mut self) -> &mut Bake {
        self.selected.map_or(&mut self.unsaved, |index| &mut self.all[index])
    }

    /// The list, and the name and the folder of the one that is selected. Returns the name of what was done to the list.
    pub fn ui(&mut self, ui: &mut Ui) -> Option<&'static str> {
        let hint = "A saved bake is kept in the effect's file, for your team, the project's bake and the command line.";
        let edit = row(ui, "Saved bake", hint, |ui, width| self.list(ui, width));
        if let Some(index) = self.selected {
            let mut name = self.all[index].name.clone();
            let hint = "Tells it from the effect's other bakes, and follows the effect's name in its files.";
            if row(ui, "Name", hint, |ui, width| widgets::text_field(ui, &mut name, "Bake name", width)).changed() {
                self.all[index].name = self.free_name(name.trim(), Some(index));
            }
            let (folder, hint) = (&mut self.all[index].folder, "Where its files go, from the effect's own folder.");
            row(ui, "Folder", hint, |ui, width| widgets::text_field(ui, folder, "Bake folder", width));
        }
        ui.add_space(theme::GAP);
        edit
    }

    fn list(&mut self, ui: &mut Ui, width: f32) -> Option<&'static str> {
        let shown = self.selected.map_or(tr("Not saved"), |index| &self.all[index].name);
        let button = widgets::dropdown(ui, "Saved bake", shown, width - 2.0 * (theme::CONTROL + 4.0));
        widgets::dropdown_menu(&button, |ui| {
            for (index, bake) in self.all.iter().enumerate() {
                if widgets::name_item(ui, &bake.name, "", self.selected == Some(index)).clicked() {
                    self.selected = Some(index);
                }
            }
            if widgets::menu_item(ui, "Not saved", "", self.selected.is_none()).clicked() {
                self.selected = None;
            }
        });
        let button = |ui: &mut Ui, enabled, icon, label| {
            ui.add_enabled_ui(enabled, |ui| widgets::icon_button(ui, icon, label)).inner.clicked()
        };
        let adds = button(ui, self.all.len() < limits::BAKES, icons::ADD, "Save these settings as a new bake");
        if button(ui, self.selected.is_some(), icons::DELETE, "Delete this bake") {
            self.all.remove(self.selected?);
            self.selected = self.selected.min(self.all.len().checked_sub(1));
            return Some("Delete bake");
        }
        adds.then(|| {
            let mut copy = self.shown().clone();
            copy.name = self.free_name(&copy.name, None);
            self.all.push(copy);
            self.selected = Some(self.all.len() - 1);
            "Add bake"
        })
    }

    /// Names become file names, which some systems do not tell apart by case.
    fn free_name(&self, wanted: &str, own: Option<usize>) -> String {
        let others = || self.all.iter().enumerate().filter(|(index, _)| Some(*index) != own);
        crate::edits::unique_name(wanted, |name| {
            others().any(|(_, bake)| bake.name.to_lowercase() == name.to_lowercase())
        })
    }
}
