//! What is above a project's files: its title, the search, and the way to the folder in view.

use std::path::Path;

use egui::{Align2, Button, Id, Key, Popup, RichText, Ui, vec2};
use motefx_assets::{FileKind, Project};

use super::ProjectPanel;
use super::listing::last_name;
use crate::commands::Command;
use crate::language::tr;
use crate::requests::Requests;
use crate::{icons, menus, theme, widgets};

const KINDS: [(Option<FileKind>, &str); 7] = [
    (None, "All"),
    (Some(FileKind::Effect), "Effects"),
    (Some(FileKind::Part), "Parts"),
    (Some(FileKind::Material), "Materials"),
    (Some(FileKind::Texture), "Textures"),
    (Some(FileKind::Mesh), "Meshes"),
    (Some(FileKind::Sound), "Sounds"),
];

impl ProjectPanel {
    pub(super) fn title(&mut self, ui: &mut Ui, folder: &Path, requests: &mut Requests) {
        let mut buttons = widgets::title_bar(ui, "Project");
        let more =
            widgets::icon_button(&mut buttons, icons::MORE, "Project menu").on_hover_text(folder.display().to_string());
        Popup::menu(&more).show(|ui| menus::items(ui, menus::PROJECT_PANEL, requests));
        widgets::command_button(&mut buttons, icons::EXPORT, Command::PackProject, false, requests);
        widgets::command_button(&mut buttons, icons::CHECK, Command::CheckProject, false, requests);
    }

    pub(super) fn filters(&mut self, ui: &mut Ui, project: &Project) {
        let rect = widgets::full_row(ui, theme::ROW + 6.0).shrink2(vec2(theme::GAP, 0.0));
        let mut line = widgets::line_in(ui, Id::unique("project search"), rect.with_min_y(rect.top() + 6.0), true);
        line.spacing_mut().interact_size.y = theme::ROW;
        line.spacing_mut().item_spacing.x = 4.0;
        let shown = KINDS.iter().find(|(kind, _)| *kind == self.view.kind).map_or("", |(_, name)| name);
        let (before, button) = (self.view.kind, widgets::dropdown(&mut line, "Kind of file", tr(shown), 84.0));
        widgets::dropdown_menu(&button, |ui| {
            for (kind, name) in KINDS {
                let count = project.files().iter().filter(|file| kind.is_none_or(|kind| kind == file.kind)).count();
                if widgets::menu_item(ui, name, &widgets::grouped(count), kind == self.view.kind).clicked() {
                    self.view.kind = kind;
                }
            }
        });
        let search = widgets::search_field(&mut line, &mut self.view.query, "Find a file");
        if search.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
            self.view.query.clear();
        }
        if search.changed() || before != self.view.kind {
            (self.view.uses_of, self.reveals) = (None, true);
        }
    }

    pub(super) fn path_bar(&mut self, ui: &mut Ui, project: &Project, count: usize) {
        let rect = widgets::full_row(ui, theme::HEADER + 2.0).shrink2(vec2(4.0, 3.0));
        let end = rect.right_center() - vec2(theme::GAP, 0.0);
        let end =
            ui.painter().text(end, Align2::RIGHT_CENTER, widgets::grouped(count), theme::small(), theme::TEXT_WEAK);
        let room = rect.with_max_x(end.left() - 4.0);
        let mut line = widgets::line_in(ui, Id::unique("project path"), room, false);
        line.shrink_clip_rect(room);
        line.spacing_mut().item_spacing.x = 0.0;
        line.spacing_mut().button_padding.x = 6.0;
        if let Some(file) = self.view.uses_of.as_ref().and_then(|path| project.file(path)) {
            if widgets::icon_button(&mut line, icons::BACK, "Back to the files").clicked() {
                (self.view.uses_of, self.reveals) = (None, true);
            }
            let text = RichText::new(tr!("Uses of {name}", name = last_name(&file.name))).color(theme::TEXT_STRONG);
            line.add(egui::Label::new(text).truncate());
            return;
        }
        let (folder, root) =
            (self.view.folder.clone(), project.root().file_name().unwrap_or_default().to_string_lossy());
        let ends = folder.match_indices('/').map(|(at, _)| at).chain((!folder.is_empty()).then_some(folder.len()));
        let mut steps: Vec<&str> = std::iter::once("").chain(ends.map(|end| &folder[..end])).collect();
        // A long way keeps its start, and the last two folders.
        steps.drain(1..steps.len().saturating_sub(2).max(1));
        for (index, step) in steps.into_iter().enumerate() {
            if index > 0 {
                line.label(RichText::new(icons::COLLAPSED).font(theme::small()).color(theme::TEXT_WEAK));
            }
            let name = if step.is_empty() { &root } else { last_name(step) };
            let text = RichText::new(name).color(if step == folder { theme::TEXT_STRONG } else { theme::TEXT_WEAK });
            let button = line.add(Button::new(text).frame_when_inactive(false).truncate());
            self.take_drop(ui, button.rect, &project.root().join(step));
            if button.clicked() {
                self.view.folder = step.to_owned();
            }
        }
    }
}
