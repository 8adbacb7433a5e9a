//! The project's files, by folder, by search, or by what they use. Only the rows in view are built.

mod card;
mod header;
mod listing;
mod menu;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui_wgpu::RenderState;
use egui::{Align2, Color32, Id, Key, Modifiers, Popup, Rect, Response, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use motefx_assets::{FileKind, Loader, Project, ProjectFile, folder_of};
use motefx_effect::param::Kind;

use self::card::{CAPTION, MARGIN, Pictures};
use self::listing::{Listing, View, last_name};
use self::menu::opening;
use crate::language::{Language, tr};
use crate::requests::Requests;
use crate::thumbnails::{EffectThumbnails, TextureThumbnails};
use crate::workspace::PreviewFile;
use crate::{icons, theme, widgets};

const NARROWEST_CARD: f32 = 116.0;

/// What the user asked to be done with a file.
pub enum ProjectAction {
    Open(PathBuf),
    /// Use it in the active effect.
    Use(PathBuf, FileKind),
    /// Use it in the active effect's preview alone.
    Preview(PathBuf, Kind, PreviewFile),
    NewVariant(PathBuf),
    Rename(PathBuf),
    Move(PathBuf, PathBuf),
    /// Show this folder in the file manager.
    Reveal(PathBuf),
}

/// What the panel reads.
pub struct Browsed<'a> {
    pub folder: &'a Path,
    /// Nothing while it is first scanned.
    pub files: Option<&'a Result<Arc<Project>, String>>,
    pub gpu: Option<&'a RenderState>,
    pub thumbnails: &'a mut EffectThumbnails,
    pub loader: &'a Loader,
    pub requests: &'a mut Requests,
}

#[derive(Default)]
pub struct ProjectPanel {
    view: View,
    /// The listing, and what it was made from.
    listed: Option<(Arc<Project>, View, Language, Arc<Listing>)>,
    selected: Option<PathBuf>,
    /// Whether the selected file is to be brought into view.
    reveals: bool,
    /// The file or the folder that is being dragged.
    dragged: Option<PathBuf>,
    textures: TextureThumbnails,
    action: Option<ProjectAction>,
}

impl ProjectPanel {
    pub fn show_uses(&mut self, file: Option<PathBuf>) {
        self.view.uses_of = file;
    }

    /// Keeps to a file or a folder that has been moved.
    pub fn follow_move(&mut self, from: &Path, to: &Path) {
        for path in [&mut self.selected, &mut self.view.uses_of].into_iter().flatten() {
            if let Ok(rest) = path.strip_prefix(from) {
                *path = to.components().chain(rest.components()).collect();
            }
        }
        self.reveals = true;
    }

    pub fn ui(&mut self, ui: &mut Ui, shown: Browsed) -> Option<ProjectAction> {
        ui.spacing_mut().item_spacing.y = 0.0;
        self.title(ui, shown.folder, shown.requests);
        let project = match shown.files {
            Some(Ok(project)) => project,
            Some(Err(why)) => return note(ui, why, theme::ERROR),
            None => return note(ui, tr("Looking through the folder…"), theme::TEXT_WEAK),
        };
        if !self.view.folder.is_empty() && !project.folders().contains(&self.view.folder) {
            self.view.folder.clear();
        }
        self.filters(ui, project);
        let listing = self.listing(project);
        self.path_bar(ui, project, listing.files.len());
        let mut textures = std::mem::take(&mut self.textures);
        let mut pictures =
            Pictures { gpu: shown.gpu, effects: shown.thumbnails, textures: &mut textures, loader: shown.loader };
        let area = ScrollArea::vertical().id_salt((
            &self.view.folder,
            &self.view.uses_of,
            self.view.kind,
            self.view.query.is_empty(),
        ));
        area.auto_shrink(false).show(ui, |ui| {
            self.folders(ui, project, &listing);
            self.grid(ui, project, &listing, &mut pictures);
        });
        self.textures = textures;
        if let Some((path, pointer)) = self.dragged.as_ref().zip(ui.ctx().pointer_interact_pos()) {
            widgets::paint_pointer_note(ui, pointer, &path.file_name().unwrap_or_default().to_string_lossy());
        }
        if !ui.input(|input| input.pointer.any_down()) || ui.input(|input| input.key_pressed(Key::Escape)) {
            self.dragged = None;
        }
        self.action.take()
    }

    fn listing(&mut self, project: &Arc<Project>) -> Arc<Listing> {
        let is_known = |(known, view, language, _): &(_, View, Language, _)| {
            Arc::ptr_eq(known, project) && *view == self.view && *language == Language::current()
        };
        let known = self.listed.take().filter(is_known);
        let new =
            || (project.clone(), self.view.clone(), Language::current(), Arc::new(Listing::of(project, &self.view)));
        self.listed.insert(known.unwrap_or_else(new)).3.clone()
    }

    /// Makes `place` somewhere to drop a file, which then moves to `folder`.
    fn take_drop(&mut self, ui: &Ui, place: Rect, folder: &Path) {
        let fits = |path: &&PathBuf| !folder.starts_with(path) && folder_of(path) != folder;
        let Some(path) = self.dragged.as_ref().filter(fits).filter(|_| ui.rect_contains_pointer(place)) else { return };
        ui.painter().rect_stroke(place, theme::RADIUS, (1.5, theme::ACCENT), egui::StrokeKind::Inside);
        if ui.input(|input| input.pointer.any_released()) {
            self.action = Some(ProjectAction::Move(path.clone(), folder.join(path.file_name().unwrap_or_default())));
        }
    }

    fn folders(&mut self, ui: &mut Ui, project: &Project, listing: &Listing) {
        let area = widgets::full_row(ui, theme::ROW * listing.folders.len() as f32).shrink2(vec2(4.0, 0.0));
        for index in widgets::in_view(ui, area, theme::ROW, listing.folders.len()) {
            let (name, count) = &listing.folders[index];
            let rect =
                Rect::from_min_size(area.min + vec2(0.0, theme::ROW * index as f32), vec2(area.width(), theme::ROW));
            let (row, path) = (
                ui.interact(rect, Id::unique(("project folder", name)), Sense::click_and_drag()),
                project.root().join(name),
            );
            row.widget_info(|| WidgetInfo::labeled(Role::Button, true, tr!("Folder {name}", name = last_name(name))));
            widgets::paint_state(ui, &row, Color32::TRANSPARENT);
            widgets::paint_item_icon(ui, rect.left_center() + vec2(14.0, 0.0), Some(icons::GROUP), theme::TEXT_WEAK);
            let end = rect.right_center() - vec2(theme::GAP, 0.0);
            let end = ui.painter().text(
                end,
                Align2::RIGHT_CENTER,
                widgets::grouped(*count),
                theme::small(),
                theme::TEXT_WEAK,
            );
            widgets::paint_line(
                ui,
                rect.with_min_x(rect.left() + 28.0).with_max_x(end.left() - 4.0),
                last_name(name),
                theme::body(),
                theme::TEXT,
            );
            self.take_drop(ui, rect, &path);
            if row.drag_started() {
                self.dragged = Some(path.clone());
            } else if row.clicked() {
                self.view.folder.clone_from(name);
            }
            Popup::context_menu(&row).show(|ui| self.file_items(ui, &path, &path));
        }
    }

    fn grid(&mut self, ui: &mut Ui, project: &Project, listing: &Listing, pictures: &mut Pictures) {
        let files = &listing.files;
        if files.is_empty() && listing.folders.is_empty() {
            let text = match &self.view {
                View { uses_of: Some(_), .. } => "Nothing in the project uses it.",
                View { kind: None, query, .. } if query.trim().is_empty() => {
                    "There are no effects, textures or meshes here."
                }
                _ => "Nothing here matches.",
            };
            note(ui, tr(text), theme::TEXT_WEAK);
        }
        let room = ui.available_width() - 2.0 * 4.0;
        let columns = ((room / NARROWEST_CARD) as usize).max(1);
        let width = (room / columns as f32).floor();
        let size = vec2(width, ((width - 2.0 * MARGIN) * 0.75).round() + MARGIN + CAPTION);
        ui.add_space(4.0);
        let area = widgets::full_row(ui, size.y * files.len().div_ceil(columns) as f32).translate(vec2(4.0, 0.0));
        let place = |index: usize| {
            Rect::from_min_size(area.min + size * vec2((index % columns) as f32, (index / columns) as f32), size)
        };
        let id = |file: &ProjectFile| Id::unique(("project file", &file.path));
        let mut next = None;
        for row in widgets::in_view(ui, area, size.y, files.len().div_ceil(columns)) {
            for (index, entry) in files.iter().enumerate().skip(row * columns).take(columns) {
                let (card, selected) = (
                    ui.interact(place(index), id(&entry.0), Sense::click_and_drag()),
                    self.selected.as_ref() == Some(&entry.0.path),
                );
                card.widget_info(|| WidgetInfo::selected(Role::ListBoxOption, true, selected, &entry.0.name));
                card::paint(ui, &card, project, entry, selected, pictures);
                if card.has_focus() {
                    next = self
                        .keys(ui, &card, &entry.0, columns)
                        .map(|by| index.saturating_add_signed(by).min(files.len() - 1));
                }
                self.interact(&card, project, &entry.0);
            }
        }
        if let Some(next) = next {
            (self.selected, self.reveals) = (Some(files[next].0.path.clone()), true);
            ui.memory_mut(|memory| memory.request_focus(id(&files[next].0)));
        }
        let revealed =
            self.reveals.then(|| files.iter().position(|(file, _)| Some(&file.path) == self.selected.as_ref()));
        if let Some(index) = revealed.flatten() {
            ui.scroll_to_rect(place(index), None);
            self.reveals = false;
        }
    }

    /// Takes the keys that are meant for the card that has the keyboard. Returns how many cards to move by.
    fn keys(&mut self, ui: &Ui, card: &Response, file: &ProjectFile, columns: usize) -> Option<isize> {
        let filter = egui::EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(card.id, filter));
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        if pressed(Key::F2) {
            self.action = Some(ProjectAction::Rename(file.path.clone()));
        } else if pressed(Key::Enter) {
            self.action = opening(file);
        }
        // Or they would delete the selected emitter, where the user is looking at a file.
        [Key::Delete, Key::Backspace].into_iter().for_each(|key| _ = pressed(key));
        let steps = [
            (Key::ArrowLeft, -1),
            (Key::ArrowRight, 1),
            (Key::ArrowUp, -(columns as isize)),
            (Key::ArrowDown, columns as isize),
        ];
        steps.into_iter().find(|(key, _)| pressed(*key)).map(|(_, by)| by)
    }

    fn interact(&mut self, card: &Response, project: &Project, file: &ProjectFile) {
        if card.double_clicked() && self.selected.as_ref() == Some(&file.path) {
            self.action = opening(file);
        } else if card.clicked() || card.secondary_clicked() || card.drag_started() {
            (self.selected, self.dragged) = (Some(file.path.clone()), card.drag_started().then(|| file.path.clone()));
            card.request_focus();
        }
        Popup::context_menu(card).show(|ui| self.card_items(ui, project, file));
    }
}

fn note(ui: &mut Ui, text: &str, color: Color32) -> Option<ProjectAction> {
    egui::Frame::NONE.inner_margin(theme::PADDING as i8).show(ui, |ui| ui.colored_label(color, text));
    None
}
