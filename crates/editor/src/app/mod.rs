//! The editor's state, and the order of things in a frame.

mod actions;
mod backdrop;
mod dialogs;
mod edit;
mod files;
mod keys;
mod layout;
mod materials;
mod project;

use std::path::Path;

use eframe::egui_wgpu::RenderState;
use egui::{Context, Ui, ViewportCommand};

use self::files::FileDialog;
use self::layout::Panels;
use crate::commands::Command;
use crate::dialogs::Dialogs;
use crate::gesture::Gesture;
use crate::graphics::Graphics;
use crate::host::Host;
use crate::input_queue::InputQueue;
use crate::language::{Language, LanguageSelection, tr};
use crate::requests::Requests;
use crate::settings::Settings;
use crate::sound::SoundPlayer;
use crate::tab::{Tab, TabId};
use crate::theme;
use crate::viewport::Viewport;
use crate::window_state::WindowState;
use crate::workspace::Workspace;

/// The whole editor: its open effects, panels and dialogs.
pub struct Editor {
    ctx: Context,
    host: Host,
    graphics: Graphics,
    pub(crate) requests: Requests,
    settings: Settings,
    language: LanguageSelection,
    workspace: Workspace,
    panels: Panels,
    dialogs: Dialogs,
    file_dialog: Option<FileDialog>,
    /// The tab that was paused for a dialog, and plays on after it.
    paused_tab: Option<TabId>,
    gesture: Gesture,
    sound: SoundPlayer,
    /// Whether the user has asked to quit, and has done nothing else since.
    is_quitting: bool,
    window: WindowState,
}

impl Editor {
    /// Opens `file`, or else the last run's tabs or a preset, and offers any work that an earlier run left unsaved.
    pub fn new(ctx: &Context, gpu: Option<&RenderState>, host: Host, file: Option<&Path>) -> Self {
        theme::install(ctx);
        ctx.add_plugin(InputQueue::default());
        let mut requests = Requests::default();
        let (settings, damage) = Settings::load(&host.folder);
        damage.into_iter().for_each(|message| requests.warning(message));
        ctx.set_zoom_factor(settings.scale);
        let mut language = LanguageSelection::new(&host.locales, host.fonts.clone());
        language.choose(ctx, settings.language).unwrap_or_else(|why| requests.warning(why));
        let mut editor = Self {
            ctx: ctx.clone(),
            graphics: Graphics::new(ctx, gpu, &host.device_lost, &mut requests),
            requests,
            panels: Panels::new(Viewport::new(ctx, gpu, settings.view.clone(), host.picture_wait)),
            window: WindowState::new(&settings),
            settings,
            language,
            workspace: Workspace::new(ctx, host.recovery_folder()),
            dialogs: Dialogs::default(),
            file_dialog: None,
            paused_tab: None,
            gesture: Gesture::default(),
            sound: SoundPlayer::new(host.audio_device.as_deref()),
            is_quitting: false,
            host,
        };
        editor.workspace.open_first_preset();
        editor.restore_session(file.is_none_or(Path::is_dir));
        if let Some(file) = file {
            editor.open(file);
        }
        editor.workspace.offer_recovery(&editor.host.recovery_folder());
        editor.take_events();
        editor
    }

    /// The open effects, of which there is always one.
    pub fn tabs(&self) -> &[Tab] {
        self.workspace.tabs()
    }

    /// How many pictures of effects the viewport has shown.
    pub fn pictures_shown(&self) -> u64 {
        self.panels.viewport.pictures()
    }

    /// The open project's files, once they have been found.
    pub fn project(&self) -> Option<&motefx_assets::Project> {
        self.workspace.project_files().map(|files| &**files)
    }

    /// How many nodes of the material graph have their pictures.
    pub fn node_previews(&self) -> usize {
        self.panels.graph.previews_shown()
    }

    /// Asks for a command to be carried out in the next frame, as a menu does.
    pub fn request(&mut self, command: Command) {
        self.requests.command(command);
    }

    /// The tab that is showing.
    pub fn tab(&self) -> &Tab {
        self.workspace.tab()
    }

    /// The tab that is showing, to change.
    pub fn tab_mut(&mut self) -> &mut Tab {
        self.workspace.tab_mut()
    }

    /// Whether a file dialog is open, a file is being written, or keys are waiting for their turn.
    pub fn is_busy(&self) -> bool {
        let is_exporting = self.workspace.is_exporting() || self.workspace.is_updating_live_links();
        self.file_dialog.is_some() || is_exporting || InputQueue::is_holding(&self.ctx)
    }

    /// Whether an export or a bake is under way.
    pub fn is_writing(&self) -> bool {
        self.workspace.is_exporting() || self.dialogs.are_writing()
    }

    /// Whether a dialog of ours or of the system's has the pointer and the keyboard.
    fn is_covered(&self) -> bool {
        self.dialogs.depth() > 0 || self.file_dialog.is_some()
    }

    /// With none, it follows the system's.
    fn choose_language(&mut self, chosen: Option<Language>) {
        self.settings.language = chosen;
        self.language.choose(&self.ctx, chosen).unwrap_or_else(|why| self.requests.warning(why));
        self.save_settings();
    }

    fn save_settings(&mut self) {
        self.note_session();
        self.settings.view = self.panels.viewport.settings.clone();
        if let Err(why) = self.settings.save(&self.host.folder) {
            self.requests.warning(tr!("The settings could not be saved: {why}", why));
        }
    }

    /// Takes in what other threads have finished.
    fn poll(&mut self) {
        self.poll_file_dialog();
        // A reload would become part of the gesture, or change the document under a dialog.
        self.workspace.poll(!self.is_covered() && !self.ctx.input(|input| input.pointer.any_down()));
        self.take_events();
    }
}

impl eframe::App for Editor {
    /// Runs even while the window is minimised.
    fn logic(&mut self, ctx: &Context, frame: &mut eframe::Frame) {
        self.language.shown().make_current();
        if self.host.device_lost.get().is_some() {
            // No prompt could be drawn. The autosaves stay, for the next start to offer.
            self.workspace.report_changes();
            return ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        let would_lose_work = || self.is_writing() || self.workspace.has_unsaved_work();
        if ctx.input(|input| input.viewport().close_requested()) && would_lose_work() {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            if !self.dialogs.await_answer() {
                self.quit();
            }
        }
        self.graphics.poll(frame, &mut self.requests);
        self.poll();
        self.workspace.report_changes();
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if self.host.device_lost.get().is_some() {
            return;
        }
        let ctx = ui.ctx().clone();
        let keys_are_taken = self.is_covered() || ctx.text_edit_focused();
        self.take_dropped_files();
        if self.is_covered() {
            // Or a tooltip that was showing would stay, on top of the dialog.
            let opacity = ui.opacity();
            ui.disable();
            ui.set_opacity(opacity);
        }
        let centre = self.show_panels(ui);
        self.take_events();
        self.show_dialogs();
        self.take_requests();
        self.run_shortcuts(keys_are_taken);
        self.sound.follow(&ctx, self.workspace.tab(), self.panels.timeline.silent, &mut self.requests);
        self.panels.notices.show(&ctx, centre);
        self.gesture.end_frame(&ctx, &mut self.workspace.tab_mut().document, self.dialogs.hold_step());
        self.workspace.report_changes();
        self.window.update(&ctx, &self.workspace.tab().document, &mut self.settings);
        if !self.requests.is_empty() || !self.workspace.requests.is_empty() {
            ctx.request_repaint();
        }
    }

    fn on_exit(&mut self) {
        self.workspace.report_changes();
        self.save_settings();
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::PANEL.to_normalized_gamma_f32()
    }
}
