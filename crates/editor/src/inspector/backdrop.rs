//! The rows that choose a backdrop's model or image, or a cue's sound.

use egui::{Popup, ScrollArea};
use motefx_assets::{BUILTIN_MESHES, BUILTIN_MODELS};
use motefx_effect::Asset;
use motefx_effect::param::{Info, Kind};

use super::FileWanted;
use super::form::Form;
use super::row::Row;
use crate::edits::backdrop::name_of;
use crate::widgets;

impl Form<'_> {
    pub fn preview_file(&mut self, row: &mut Row, info: &Info, file: &mut Asset) {
        let before = file.clone();
        Popup::menu(&row.dropdown(&name_of(file))).show(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            if widgets::menu_item(ui, "From file…", "", false).clicked() {
                self.outcome.file_wanted = Some(FileWanted { field: row.key, kind: info.kind });
            }
            ui.separator();
            let built_in: Vec<&str> = match info.kind {
                Kind::Model => [BUILTIN_MODELS, BUILTIN_MESHES].concat(),
                Kind::Sound => motefx_sound::BUILTIN_SOUNDS.iter().map(|(name, _)| *name).collect(),
                _ => Vec::new(),
            };
            let choices = self.own_assets(info.kind).into_iter().chain(built_in.into_iter().map(Asset::builtin));
            ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                for asset in choices.chain((info.kind != Kind::Model).then_some(Asset::None)) {
                    if widgets::name_item(ui, &name_of(&asset), "", asset == before).clicked() {
                        *file = asset;
                    }
                }
            });
        });
        if *file != before {
            self.describe("Change", &row.label);
        }
    }
}
