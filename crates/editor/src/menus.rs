//! Which commands each menu holds.

use egui::Ui;

use crate::commands::Command::{self, *};
use crate::outline::{ItemKind, Row};
use crate::requests::Requests;
use crate::widgets;

/// Groups of commands, with a line between each.
pub type Menu<'a> = &'a [&'static [Command]];

const FILE: Menu = &[
    &[New, Open, Import, ImportFromFolder],
    &[Save, SaveAs],
    &[Export, ExportWithFolder, ExportToPack, ToggleLiveLink, Bake],
    &[NextTab, PreviousTab, CloseTab],
    &[Quit],
];
const EDIT: Menu = &[&[Undo, Redo], &[Cut, Copy, Paste, Duplicate, Delete], &[SelectAll, FindField, Palette]];
const EFFECT: Menu = &[
    &[AddEmitter, AddModule, AddPart, AddCue],
    &[Group, Ungroup, Unlink],
    &[MakePart, OpenPart, Unpack],
    &[Rename, ToggleHidden, ToggleLocked, MoveUp, MoveDown, Reroll],
    &[Recolor, RecolorSelection, Rescale, EffectSettings],
];
const PROJECT: Menu = &[
    &[OpenProject, CloseProject, ToggleProject],
    &[CheckProject, PackProject, BakeProject, UndoBuild],
    &[FindUses, MoveFile],
    &[NewVariant, OpenBase, ChooseBase],
    &[RevertOverrides, PushOverrides, DetachVariant],
];
pub const PROJECT_PANEL: Menu = &[&[CheckProject, PackProject, BakeProject, UndoBuild], &[OpenProject, CloseProject]];
const MATERIAL: Menu = &[
    &[ToggleMaterialGraph, AddNode],
    &[ConvertToGraph, RemoveGraph, RenderTexture],
    &[SaveMaterial, OpenMaterial, UnshareMaterial],
];
const PRESETS: Menu = &[&[BrowsePresets, SaveAsPreset]];
const PLAYBACK: Menu = &[
    &[TogglePlay, ToggleLoop],
    &[Restart, GoToEnd, StepBack, StepForward, PreviousKey, NextKey],
    &[AddSound, ChooseSound, ToggleSound],
    &[FocusKeys, FocusBars, ToggleGraph],
];
const VIEW: Menu = &[
    &[FrameAll, ViewFront, ViewSide, ViewTop, ToggleProjection, SaveCamera, TogglePixelArt],
    &[SelectTool, MoveTool, RotateTool, ScaleTool, FocusHandles, ToggleGizmos, ToggleGrid],
    &[ToggleEmitters, ToggleInspector, ToggleTimeline, ResetLayout],
    &[ZoomIn, ZoomOut, ZoomReset],
];
const BACKDROP: Menu = &[
    &[AddMannequin, AddModel, AddLevel],
    &[AttachEffect, AttachSelection, EmitFromSkin],
    &[NightSky, DaySky, BackgroundImage],
];
const REVIEW: Menu =
    &[&[CompareWithSaved, TakeSnapshot, CompareWithSnapshot, CompareWithTab, ToggleWipe], &[ShowSeeds], &[WriteVideo]];
const HELP: Menu = &[&[Shortcuts, ShowLog, About]];
pub const BAR: [(&str, Menu); 11] = [
    ("File", FILE),
    ("Edit", EDIT),
    ("Project", PROJECT),
    ("Effect", EFFECT),
    ("Material", MATERIAL),
    ("Presets", PRESETS),
    ("Playback", PLAYBACK),
    ("View", VIEW),
    ("Backdrop", BACKDROP),
    ("Review", REVIEW),
    ("Help", HELP),
];

pub const MODULE: Menu = &[&[Duplicate, Cut, Copy, Paste], &[MoveUp, MoveDown], &[Delete]];

/// The menu of a row of the tree.
pub fn of_item(row: &Row) -> Vec<&'static [Command]> {
    let mut groups: Vec<&[Command]> = vec![&[Rename, Duplicate, Cut, Copy, Paste]];
    groups.push(match row.kind {
        ItemKind::Emitter => &[Group, MakePart],
        ItemKind::Group => &[Group, Ungroup, MakePart],
        ItemKind::Part => &[Group, OpenPart, Unpack],
    });
    groups.extend(row.link.map(|_| &[Unlink][..]));
    groups.extend([&[MoveUp, MoveDown, ToggleHidden, ToggleLocked, Reroll, RecolorSelection][..], &[Delete]]);
    groups
}

/// A menu whose commands are all available.
pub fn items(ui: &mut Ui, menu: Menu, requests: &mut Requests) {
    groups(ui, menu, |ui, command| widgets::command_item(ui, command, command.label(), false, requests));
}

/// Lays out a menu, with `each` drawing its lines.
pub fn groups(ui: &mut Ui, menu: Menu, mut each: impl FnMut(&mut Ui, Command)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for (index, group) in menu.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        group.iter().for_each(|&command| each(ui, command));
    }
}
