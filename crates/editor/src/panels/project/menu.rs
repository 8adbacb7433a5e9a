//! What can be done with a project's file or folder.

use std::path::Path;

use egui::Ui;
use motefx_assets::{FileKind, Project, ProjectFile, folder_of};
use motefx_effect::param::Kind;

use super::{ProjectAction, ProjectPanel};
use crate::widgets;
use crate::workspace::PreviewFile;

/// The first is what a double click does.
fn actions(file: &ProjectFile) -> Vec<(&'static str, ProjectAction)> {
    let path = || file.path.clone();
    let preview = |kind, wanted| ProjectAction::Preview(path(), kind, wanted);
    let open = ("Open", ProjectAction::Open(path()));
    let give = ("Use on the selected emitters", ProjectAction::Use(path(), file.kind));
    match file.kind {
        FileKind::Effect | FileKind::Part => {
            vec![open, ("Add as a part", give.1), ("Make a variant", ProjectAction::NewVariant(path()))]
        }
        FileKind::Material => vec![open, give],
        FileKind::Texture => vec![give, ("Show behind the effect", preview(Kind::Background, PreviewFile::Image))],
        FileKind::Mesh => vec![
            give,
            ("Add as a character or a prop", preview(Kind::Model, PreviewFile::Model)),
            ("Add as a level", preview(Kind::Model, PreviewFile::Level)),
        ],
        FileKind::Sound => vec![("Add on a cue at the playhead", preview(Kind::Sound, PreviewFile::Sound(None)))],
        FileKind::Other => Vec::new(),
    }
}

/// What a double click does.
pub fn opening(file: &ProjectFile) -> Option<ProjectAction> {
    actions(file).into_iter().next().map(|(_, action)| action)
}

impl ProjectPanel {
    pub(super) fn card_items(&mut self, ui: &mut Ui, project: &Project, file: &ProjectFile) {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (label, action) in actions(file) {
            if widgets::menu_item(ui, label, "", false).clicked() {
                self.action = Some(action);
            }
        }
        if widgets::menu_item(ui, "Where is this used?", &project.all_users(file).len().to_string(), false).clicked() {
            self.view.uses_of = Some(file.path.clone());
        }
        ui.separator();
        self.file_items(ui, &file.path, &folder_of(&file.path));
    }

    pub(super) fn file_items(&mut self, ui: &mut Ui, path: &Path, folder: &Path) {
        ui.spacing_mut().item_spacing.y = 0.0;
        if widgets::menu_item(ui, "Rename or move…", "", false).clicked() {
            self.action = Some(ProjectAction::Rename(path.to_owned()));
        }
        if widgets::menu_item(ui, "Show in the file manager", "", false).clicked() {
            self.action = Some(ProjectAction::Reveal(folder.to_owned()));
        }
    }
}
