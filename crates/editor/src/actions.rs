//! Carries out commands.

use egui::{Event, Pos2, ViewportCommand};
use motefx_assets::Packaging;
use motefx_effect::model::Module;

use super::chooser::Request;
use super::commands::Command;
use super::dialogs::{self, BakeDialog, Library, picker};
use super::document::Document;
use super::edits::clipboard::Clip;
use super::edits::{emitters, modules, nudge, templates};
use super::requests;
use super::settings::{Layout, SCALES};
use super::{Editor, files, logging};

/// Commands that a text field or an open popup has a use of its own for.
const EDITING: &[Command] = {
    use Command::*;
    &[Cut, Copy, Paste, Duplicate, Delete, SelectAll, MoveUp, MoveDown]
};

impl Editor {
    /// Runs what was sent in this frame or asked for by a shortcut. `keys_are_taken` says whether a dialog or a text
    /// field had the keyboard when the frame began.
    pub(super) fn run_commands(&mut self, keys_are_taken: bool) {
        let ctx = self.ctx.clone();
        self.take_requests();
        if !self.dialogs.is_empty() || ctx.egui_is_using_pointer() {
            return;
        }
        let typing = keys_are_taken || ctx.text_edit_focused();
        let popup_is_open = ctx.any_popup_open();
        let editing_is_taken = typing || popup_is_open;
        // Space and the arrows belong to a control that was reached by Tab.
        let tabbing = ctx.memory(|memory| memory.focused_via().is_some_and(|way| way != egui::FocusDirection::None));
        for event in ctx.input(|input| input.events.clone()) {
            let plain = matches!(&event, Event::Key { modifiers, .. } if !modifiers.command);
            match (Command::for_event(&event), event) {
                (_, Event::Paste(text)) if !editing_is_taken => self.paste(&text),
                // The window turns this shortcut into the event above.
                (None | Some(Command::Paste), _) => {}
                (Some(command), _) if editing_is_taken && EDITING.contains(&command) => {}
                (Some(Command::Undo | Command::Redo), _) if typing => {}
                (Some(_), _) if plain && (typing || tabbing) => {}
                // What is typed at a pop-up is meant for it, but a curve is best judged while the effect plays.
                (Some(command), _) if plain && popup_is_open && command != Command::TogglePlay => {}
                (Some(command), _) if typing => {
                    // The field takes its text in the next frame, so the command must wait for that.
                    ctx.memory_mut(|memory| memory.stop_text_input());
                    self.requests.command(command);
                }
                (Some(command), _) => self.run(command),
            }
        }
    }

    /// Carries out what the panels and dialogs have asked for.
    fn take_requests(&mut self) {
        for request in self.requests.take() {
            match request {
                requests::Request::Command(command, corner) => self.run_at(command, corner),
                requests::Request::Notice(level, text) => self.panels.notices.push(level, text),
                requests::Request::Withdraw(text) => self.panels.notices.withdraw(&text),
            }
        }
    }

    pub(super) fn is_enabled(&self, command: Command) -> bool {
        use Command::*;
        let document = &self.tab().document;
        match command {
            _ if self.panels.timeline.takes(command) => true,
            Undo => document.undo_labels().next().is_some(),
            Redo => document.redo_label().is_some(),
            Cut | Copy | Duplicate | Delete | Rename | AddModule | ToggleHidden | MoveUp | MoveDown => {
                document.selection.primary().is_some()
            }
            NextTab | PreviousTab => self.tabs.len() > 1,
            Bake => self.graphics.gpu.is_some(),
            _ => true,
        }
    }

    /// Whether a menu ticks it.
    pub(super) fn is_on(&self, command: Command) -> bool {
        let layout = &self.settings.layout;
        match command {
            Command::ToggleEmitters => layout.emitters.shown,
            Command::ToggleInspector => layout.inspector.shown,
            Command::ToggleTimeline => layout.timeline.shown,
            Command::ToggleLoop => self.tab().preview.playback.looping,
            Command::ToggleGraph => self.panels.timeline.graph_view,
            _ => self.panels.viewport.is_on(command),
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
        if self.panels.timeline.takes(command) {
            let tab = &mut self.tabs[self.active];
            return tab.edit(&mut self.requests, |editing| self.panels.timeline.run(&self.ctx, command, editing));
        } else if !self.is_enabled(command) {
            return;
        }
        let (count, layout) = (self.tabs.len(), &mut self.settings.layout);
        match command {
            New => {
                self.tab_mut().is_stand_in = false;
                self.add_tab(Document::new(templates::empty_effect(), None));
            }
            Open => self.ask_to_open(),
            BackgroundImage => {
                let request = Request::open("Choose a background", "Images", motefx_assets::IMAGE_EXTENSIONS);
                self.choose_file(request, |editor, path| editor.panels.viewport.settings.background = Some(path));
            }
            BrowsePresets => self.show(Library::new(&self.host.presets_folder())),
            Import => self.ask_to_import(),
            Save => self.save(|_, _| {}),
            SaveAs => self.save_as(|_, _| {}),
            SaveAsPreset => self.save_as_preset(),
            Export => self.export(Packaging::SingleFile),
            ExportWithFolder => self.export(Packaging::AssetsFolder),
            Bake => BakeDialog::open(self),
            CloseTab => self.close_tab(self.tab().id),
            NextTab => _ = self.activate(self.tabs[(self.active + 1) % count].id),
            PreviousTab => _ = self.activate(self.tabs[(self.active + count - 1) % count].id),
            Quit => self.quit(),
            Copy => self.copy(),
            Cut => {
                self.copy();
                self.edit(Cut);
            }
            Paste => self.ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Rename => {
                layout.emitters.shown = true;
                self.panels.emitter_list.rename(self.tabs[self.active].document.selection.primary());
            }
            FindField => {
                layout.inspector.shown = true;
                self.panels.inspector.focus_search();
            }
            EffectSettings => {
                layout.inspector.shown = true;
                self.tab_mut().document.selection.select([]);
            }
            Palette => self.show(picker::palette(self)),
            AddEmitter => self.show(picker::emitters(corner)),
            AddModule => self.show(picker::modules(corner)),
            Rescale => self.show(dialogs::Rescale::new(self.tab())),
            ToggleEmitters => layout.emitters.shown ^= true,
            ToggleInspector => layout.inspector.shown ^= true,
            ToggleTimeline => layout.timeline.shown ^= true,
            ResetLayout => {
                *layout = Layout::default();
                self.settings.folds.clear();
            }
            ZoomIn => self.set_scale(self.settings.scale + 0.1),
            ZoomOut => self.set_scale(self.settings.scale - 0.1),
            ZoomReset => self.set_scale(1.0),
            Shortcuts => self.show(dialogs::Shortcuts),
            ShowLog => self.show_log(),
            About => self.show(dialogs::about(self)),
            _ => self.edit(command),
        }
    }

    /// Carries out a command that concerns the active tab alone.
    fn edit(&mut self, command: Command) {
        let tab = &mut self.tabs[self.active];
        let document = &mut tab.document;
        let module = modules::selected(document).cloned();
        let noun = match (&module, document.selection.emitters.len()) {
            (Some(_), _) => "module",
            (None, 1) => "emitter",
            (None, _) => "emitters",
        };
        let label = match (command, module) {
            (Command::Undo, _) => return document.undo(),
            (Command::Redo, _) => return document.redo(),
            (Command::SelectAll, _) => {
                return document.selection.select(document.effect.emitters.iter().map(|one| one.id));
            }
            (Command::Duplicate, Some(module)) => return self.add_module(&module, "Duplicate module"),
            (Command::Duplicate, None) => emitters::duplicate(document).map(|()| format!("Duplicate {noun}")),
            (Command::Cut | Command::Delete, module) => {
                match (module, command) {
                    (Some(_), _) => modules::delete(document),
                    (None, Command::Cut) => emitters::delete_with_children(document),
                    (None, _) => emitters::delete(document),
                }
                Ok(format!("{} {noun}", command.label()))
            }
            (Command::MoveUp | Command::MoveDown, module) => {
                let (up, ids) = (command == Command::MoveUp, document.selection.emitters.clone());
                match module.zip(ids.last().and_then(|&id| document.emitter_mut(id))) {
                    Some((module, emitter)) => nudge(&mut emitter.modules, up, |other| other.id == module.id),
                    None => nudge(&mut document.effect.emitters, up, |emitter| ids.contains(&emitter.id)),
                }
                Ok(format!("Move {noun}"))
            }
            (Command::ToggleHidden, _) => {
                let show = emitters::selected(document).all(|emitter| !emitter.enabled);
                emitters::selected_mut(document).for_each(|emitter| emitter.enabled = show);
                Ok(if show { "Show emitter" } else { "Hide emitter" }.to_owned())
            }
            (Command::Reroll, _) => {
                emitters::reroll(document);
                Ok("Reroll seed".to_owned())
            }
            _ => match self.panels.viewport.run(command, tab) {
                Some(label) => Ok(label.to_owned()),
                None => return,
            },
        };
        self.finish_edit(label);
    }

    /// Makes an edit a step of its own, or says why it was refused.
    pub(super) fn finish_edit(&mut self, label: Result<String, String>) {
        let document = &mut self.tabs[self.active].document;
        match label {
            Ok(label) => document.describe(label),
            Err(why) => self.requests.error(why),
        }
        document.end_frame(false);
    }

    pub(super) fn add_module(&mut self, module: &Module, label: &str) {
        let added = modules::add(&mut self.tab_mut().document, module);
        self.panels.inspector.show_last_module();
        self.finish_edit(added.map(|_| label.to_owned()));
    }

    fn copy(&mut self) {
        let tab = self.tab();
        if let Some(clip) = Clip::of_selection(&tab.document, tab.preview.loader.folder()) {
            self.ctx.copy_text(clip.to_text(!tab.preview.loader.files(&clip.effect).is_empty()));
        }
    }

    fn paste(&mut self, text: &str) {
        let mut held_keys = false;
        self.tabs[self.active].edit(&mut self.requests, |editing| {
            held_keys = self.panels.timeline.paste(text, editing);
            held_keys.then_some("Paste keys")
        });
        if held_keys {
            return;
        }
        match Clip::from_text(text) {
            Ok(clip) if clip.is_module => {
                self.panels.inspector.show_last_module();
                self.add_clip(clip, "Paste module");
            }
            Ok(clip) => self.add_clip(clip, "Paste emitters"),
            Err(why) => self.requests.error(why),
        }
    }

    pub(super) fn add_clip(&mut self, mut clip: Clip, label: &str) {
        let tab = self.tab_mut();
        clip.effect = files::rebased(&clip.effect, clip.folder.as_deref(), tab.preview.loader.folder());
        let added = clip.add_to(&mut tab.document);
        self.finish_edit(added.map(|()| label.to_owned()));
    }

    fn show_log(&mut self) {
        let folder = logging::folder(&self.host.folder);
        match std::fs::create_dir_all(&folder).and_then(|()| (self.host.reveal)(&folder)) {
            Ok(()) => self.requests.info(format!("The log is in {}", folder.display())),
            Err(why) => {
                self.requests.warning(format!("The log is in {}, which cannot be shown: {why}", folder.display()))
            }
        }
    }

    fn set_scale(&mut self, scale: f32) {
        self.settings.scale = ((scale * 10.0).round() / 10.0).clamp(*SCALES.start(), *SCALES.end());
        self.ctx.set_zoom_factor(self.settings.scale);
        self.requests.info(format!("Interface at {:.0}%", self.settings.scale * 100.0));
    }
}
