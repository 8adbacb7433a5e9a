//! Carries out commands.

use egui::{Pos2, ViewportCommand};
use motefx_assets::Packaging;

use super::Editor;
use crate::commands::Command;
use crate::dialogs::{self, BakeDialog, Library, picker};
use crate::edits::items;
use crate::language::tr;
use crate::logging;
use crate::requests::Request;
use crate::settings::{Layout, SCALES};
use crate::widgets::FocusTarget;
use crate::workspace::Question;

impl Editor {
    /// Carries out what the panels and dialogs have asked for.
    pub(super) fn take_requests(&mut self) {
        self.take_events();
        // The workspace's come last, so that a warning about the settings does not take the place of "Saved".
        for request in [self.requests.take(), self.workspace.requests.take()].concat() {
            match request {
                Request::Command(command, corner) => self.run_at(command, corner),
                Request::Notice(level, text) => self.panels.notices.push(level, text),
                Request::Withdraw(text) => self.panels.notices.withdraw(&text),
            }
        }
    }

    pub(super) fn is_enabled(&self, command: Command) -> bool {
        use Command::*;
        let document = &self.tab().document;
        if let Some(suits) =
            self.suits_material(command).or(self.suits_backdrop(command)).or_else(|| self.suits_project(command))
        {
            return suits;
        }
        match command {
            _ if self.panels.timeline.takes(command) => true,
            Cut | Copy | Duplicate | Delete | Rename | ToggleHidden | ToggleLocked | Group | MakePart | MoveUp
            | MoveDown => document.selection.primary().is_some(),
            AddModule => document.primary_emitter().is_some(),
            Ungroup => items::selected(document).any(|item| item.as_group().is_some()),
            OpenPart => document.primary().is_some_and(|item| item.as_part().is_some()),
            Unpack => items::selected(document).any(|item| item.as_part().is_some()),
            Unlink => {
                document.effect.all_emitters().flat_map(|it| it.children()).any(|id| document.selection.contains(id))
            }
            NextTab | PreviousTab => self.tabs().len() > 1,
            ToggleLiveLink => self.tab().live_link.is_some(),
            Bake => self.graphics.gpu.is_some(),
            _ => true,
        }
    }

    /// Whether a menu ticks it.
    pub(super) fn is_on(&self, command: Command) -> bool {
        let layout = &self.settings.layout;
        match command {
            Command::ToggleEmitters => layout.emitters.shown,
            Command::ToggleProject => layout.project.shown && self.workspace.project().is_some(),
            Command::ToggleInspector => layout.inspector.shown,
            Command::ToggleTimeline => layout.timeline.shown && !layout.graph.shown,
            Command::ToggleMaterialGraph => layout.graph.shown,
            Command::ToggleLiveLink => self.tab().live_link.as_ref().is_some_and(|link| link.is_on()),
            Command::ToggleLoop => self.tab().preview.playback.looping,
            Command::TogglePixelArt => self.tab().document.effect.pixel_art.is_some(),
            Command::ToggleGraph => self.panels.timeline.graph_view,
            _ => self.panels.viewport.is_on(command) || self.ticks_backdrop(command),
        }
    }

    /// Carries out a command, as its menu item would.
    pub fn run(&mut self, command: Command) {
        self.run_at(command, None);
    }

    /// Any list that the command opens has its top left at `corner`.
    fn run_at(&mut self, command: Command, corner: Option<Pos2>) {
        use Command::*;
        self.ctx.request_repaint();
        self.is_quitting = false;
        if self.panels.graph.takes(command) {
            let label = self.panels.graph.run(&self.ctx, command, self.workspace.tab_mut());
            return self.finish_edit(label);
        } else if self.suits_material(command) == Some(true) {
            return self.run_on_material(command, corner);
        } else if self.suits_backdrop(command) == Some(true) {
            return self.run_on_backdrop(command);
        } else if self.panels.timeline.takes(command) {
            self.settings.layout.timeline.shown |= command == AddCue;
            let tab = self.workspace.tab_mut();
            return tab.edit(&mut self.requests, |editing| self.panels.timeline.run(&self.ctx, command, editing));
        } else if !self.is_enabled(command) || self.refuses_broken_variant(command) {
            return;
        } else if self.suits_project(command).is_some() {
            return self.run_on_project(command);
        }
        let (tab, layout) = (self.workspace.tab().id, &mut self.settings.layout);
        match command {
            New => self.workspace.open_empty(),
            Open => self.workspace.ask_to_open(),
            BrowsePresets => self.dialogs.open(Library::new(&self.host.presets_folder())),
            Import => self.workspace.ask_to_import(),
            ImportFromFolder => self.workspace.ask_for_folder_to_import(),
            Save => self.workspace.save(tab, |_, _| {}),
            SaveAs => self.workspace.save_as(tab, |_, _| {}),
            SaveAsPreset => self.workspace.save_as_preset(&self.host.presets_folder()),
            Export => self.workspace.export(Packaging::SingleFile),
            ExportWithFolder => self.workspace.export(Packaging::AssetsFolder),
            ExportToPack => self.workspace.export(Packaging::Pack),
            ToggleLiveLink => self.workspace.toggle_live_link(),
            Bake => self.open_bake_dialog(),
            CloseTab => self.workspace.close_tab(tab),
            NextTab => self.workspace.step_tab(1),
            PreviousTab => self.workspace.step_tab(-1),
            Quit => self.quit(),
            Copy => self.copy(),
            Cut => {
                self.copy();
                self.edit(Cut);
            }
            Paste => self.ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Rename => {
                layout.emitters.shown = true;
                self.panels.tree.rename(self.workspace.tab().document.selection.primary());
            }
            FindField => {
                layout.inspector.shown = true;
                self.panels.inspector.focus_search();
            }
            EffectSettings => {
                layout.inspector.shown = true;
                self.tab_mut().document.selection.select([]);
            }
            FocusKeys => {
                (layout.timeline.shown, layout.graph.shown) = (true, false);
                FocusTarget::Keys.ask(&self.ctx);
            }
            FocusBars => {
                (layout.timeline.shown, layout.graph.shown, self.panels.timeline.graph_view) = (true, false, false);
                FocusTarget::Bars.ask(&self.ctx);
            }
            FocusHandles => {
                self.panels.viewport.settings.gizmos = true;
                FocusTarget::Handles.ask(&self.ctx);
            }
            TogglePixelArt => {
                let document = &mut self.workspace.tab_mut().document;
                let adds = document.effect.pixel_art.is_none();
                document.effect.pixel_art = adds.then(Default::default);
                document.describe(if adds { "Add pixel art" } else { "Remove pixel art" });
                if adds {
                    self.run(EffectSettings);
                }
            }
            Palette => {
                let palette = picker::palette(&self.ctx, |command| self.is_enabled(command));
                self.dialogs.open(palette);
            }
            AddEmitter => self.dialogs.open(picker::emitters(corner)),
            AddModule => self.dialogs.open(picker::modules(corner)),
            AddPart => self.workspace.ask_to_add_part(),
            MakePart => self.workspace.ask_to_make_part(),
            OpenPart => self.workspace.open_part(),
            Rescale => self.dialogs.open(dialogs::Rescale::new(self.workspace.tab_mut())),
            ToggleEmitters => layout.emitters.shown ^= true,
            ToggleInspector => layout.inspector.shown ^= true,
            ToggleTimeline => layout.timeline.shown = std::mem::take(&mut layout.graph.shown) || !layout.timeline.shown,
            ToggleMaterialGraph => layout.graph.shown ^= true,
            ResetLayout => {
                *layout = Layout::default();
                self.settings.folds.clear();
            }
            ZoomIn => self.set_scale(self.settings.scale + 0.1),
            ZoomOut => self.set_scale(self.settings.scale - 0.1),
            ZoomReset => self.set_scale(1.0),
            Shortcuts => self.dialogs.open(dialogs::Shortcuts),
            ShowLog => self.show_log(),
            About => self.ask(dialogs::about(&self.graphics.adapter, &self.host.folder)),
            _ => self.edit(command),
        }
        self.take_events();
    }

    fn open_bake_dialog(&mut self) {
        let Some(gpu) = self.graphics.gpu.clone() else { return };
        match BakeDialog::new(self.workspace.tab_mut(), gpu, &self.dialogs.memory) {
            Ok(dialog) => self.dialogs.open(dialog),
            Err(why) => self.ask(Question::new("Cannot bake this effect", why.to_string())),
        }
    }

    fn show_log(&mut self) {
        let folder = logging::folder(&self.host.folder);
        match std::fs::create_dir_all(&folder).and_then(|()| (self.host.reveal)(&folder)) {
            Ok(()) => self.requests.info(tr!("The log is in {folder}", folder = folder.display())),
            Err(why) => self.requests.warning(tr!(
                "The log is in {folder}, which cannot be shown: {why}",
                folder = folder.display(),
                why
            )),
        }
    }

    fn set_scale(&mut self, scale: f32) {
        self.settings.scale = ((scale * 10.0).round() / 10.0).clamp(*SCALES.start(), *SCALES.end());
        self.ctx.set_zoom_factor(self.settings.scale);
        self.requests.info(tr!("Interface at {scale}%", scale = format!("{:.0}", self.settings.scale * 100.0)));
    }
}
