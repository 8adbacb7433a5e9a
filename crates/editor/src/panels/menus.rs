//! The menu bar, and the menus of emitters and modules.

use egui::containers::menu::SubMenu;
use egui::{Button, Id, Popup, ScrollArea, Ui, vec2};

use crate::commands::Command::{self, *};
use crate::{Editor, icons, presets, theme, widgets};

/// Groups of commands, with a line between each.
pub type Menu = &'static [&'static [Command]];

pub const FILE: Menu = &[
    &[New, Open, Import],
    &[Save, SaveAs],
    &[Export, ExportWithFolder, Bake],
    &[NextTab, PreviousTab, CloseTab],
    &[Quit],
];
pub const EDIT: Menu = &[&[Undo, Redo], &[Cut, Copy, Paste, Duplicate, Delete], &[SelectAll, FindField, Palette]];
pub const EFFECT: Menu =
    &[&[AddEmitter, AddModule], &[Rename, ToggleHidden, MoveUp, MoveDown, Reroll], &[Rescale, EffectSettings]];
pub const PRESETS: Menu = &[&[BrowsePresets, SaveAsPreset]];
pub const PLAYBACK: Menu =
    &[&[TogglePlay, ToggleLoop], &[Restart, GoToEnd, StepBack, StepForward, PreviousKey, NextKey], &[ToggleGraph]];
pub const VIEW: Menu = &[
    &[FrameAll, ViewFront, ViewSide, ViewTop, ToggleProjection, SaveCamera],
    &[SelectTool, MoveTool, RotateTool, ScaleTool, ToggleGizmos, ToggleGrid, BackgroundImage],
    &[ToggleEmitters, ToggleInspector, ToggleTimeline, ResetLayout],
    &[ZoomIn, ZoomOut, ZoomReset],
];
pub const HELP: Menu = &[&[Shortcuts, About]];
pub const BAR: [(&str, Menu); 7] = [
    ("File", FILE),
    ("Edit", EDIT),
    ("Effect", EFFECT),
    ("Presets", PRESETS),
    ("Playback", PLAYBACK),
    ("View", VIEW),
    ("Help", HELP),
];

pub const EMITTER: Menu =
    &[&[Rename, Duplicate, Cut, Copy, Paste], &[MoveUp, MoveDown, ToggleHidden, Reroll], &[Delete]];
pub const MODULE: Menu = &[&[Duplicate, Cut, Copy, Paste], &[MoveUp, MoveDown], &[Delete]];

const HISTORY_SHOWN: usize = 20;

/// A menu whose commands are all available.
pub fn items(ui: &mut Ui, menu: Menu) {
    groups(ui, menu, |ui, command| widgets::command_item(ui, command, command.label(), false));
}

fn groups(ui: &mut Ui, menu: Menu, mut each: impl FnMut(&mut Ui, Command)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for (index, group) in menu.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        group.iter().for_each(|&command| each(ui, command));
    }
}

fn submenu(ui: &mut Ui, label: &str, enabled: bool, contents: impl FnOnce(&mut Ui)) {
    let button = ui.add_enabled_ui(enabled, |ui| widgets::menu_item(ui, label, icons::COLLAPSED, false)).inner;
    SubMenu::new().show(ui, &button, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        contents(ui);
    });
}

/// Returns the right edge of the bar.
pub fn bar(ui: &mut Ui, editor: &mut Editor) -> f32 {
    let mut line = widgets::line_in(ui, Id::unique("menus"), ui.max_rect().shrink2(vec2(6.0, 0.0)), false);
    line.spacing_mut().item_spacing.x = 0.0;
    let popup_id = |title: &str| Id::unique(("menu", title));
    let any_open = BAR.iter().any(|(title, _)| Popup::is_id_open(ui.ctx(), popup_id(title)));
    for (title, menu) in BAR {
        let open = Popup::is_id_open(ui.ctx(), popup_id(title));
        let button = line.add(Button::new(title).frame_when_inactive(open).min_size(vec2(0.0, theme::ROW)));
        if any_open && !open && button.hovered() && !button.clicked() && !button.is_pointer_button_down_on() {
            Popup::open_id(ui.ctx(), popup_id(title));
        }
        Popup::menu(&button).id(popup_id(title)).gap(2.0).show(|ui| {
            let room = ui.ctx().content_rect().height() - 60.0;
            let area = ScrollArea::vertical().max_height(room).min_scrolled_height(room);
            area.show(ui, |ui| groups(ui, menu, |ui, command| bar_item(ui, editor, command)));
        });
    }
    ui.take_available_space();
    line.min_rect().right()
}

/// A command, and after some the lists that belong with them.
fn bar_item(ui: &mut Ui, editor: &mut Editor, command: Command) {
    let document = &editor.tab().document;
    let step = match command {
        Undo => document.undo_labels().next(),
        Redo => document.redo_label(),
        _ => None,
    };
    let label = step.map_or(command.label().to_owned(), |step| format!("{} {}", command.label(), lower_first(step)));
    ui.add_enabled_ui(editor.is_enabled(command), |ui| {
        widgets::command_item(ui, command, &label, editor.is_on(command))
    });
    match command {
        Open => submenu(ui, "Open recent", !editor.settings.recent.is_empty(), |ui| recent(ui, editor)),
        Redo => submenu(ui, "History", editor.is_enabled(Undo), |ui| history(ui, editor)),
        SaveAsPreset => library(ui, editor),
        _ => {}
    }
}

fn lower_first(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

fn recent(ui: &mut Ui, editor: &mut Editor) {
    for path in editor.settings.recent.clone() {
        let name = |path: &std::path::Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let item = widgets::menu_item(ui, &name(&path), &path.parent().map(name).unwrap_or_default(), false);
        if item.on_hover_text(path.display().to_string()).clicked() {
            editor.open(&path);
        }
    }
}

/// A click on a step undoes it and all that came after.
fn history(ui: &mut Ui, editor: &mut Editor) {
    let document = &mut editor.tab_mut().document;
    let labels = document.undo_labels().take(HISTORY_SHOWN).enumerate();
    let clicked = labels.filter(|(_, label)| widgets::menu_item(ui, label, "", false).clicked()).last();
    for _ in 0..clicked.map_or(0, |(index, _)| index + 1) {
        document.undo();
    }
}

fn library(ui: &mut Ui, editor: &mut Editor) {
    ui.separator();
    for category in presets::built_in().chunk_by(|a, b| a.category == b.category) {
        submenu(ui, &category[0].category, true, |ui| {
            for preset in category {
                if widgets::menu_item(ui, &preset.title, "", false).on_hover_text(&preset.effect.description).clicked()
                {
                    editor.open_copy(&preset.effect, None);
                }
            }
        });
    }
}
