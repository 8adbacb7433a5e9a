//! The editor's state, and the order of things in a frame.

use std::path::Path;
use std::sync::Arc;

use eframe::egui_wgpu::RenderState;
use egui::{Context, Ui, ViewportCommand};

use super::autosave::{Autosave, Origin};
use super::chooser::Choosing;
use super::commands::Command;
use super::dialogs::{self, Dialog};
use super::gesture::Gesture;
use super::graphics::Graphics;
use super::host::Host;
use super::input_queue::InputQueue;
use super::job::Job;
use super::layout::Panels;
use super::requests::Requests;
use super::settings::Settings;
use super::tab::{Tab, TabId};
use super::theme;
use super::thumbnails::EffectThumbnails;
use super::viewport::Viewport;
use super::watch::Watcher;
use super::window_state::WindowState;

/// What is left to do on the window's thread when a job is done.
pub(super) type Finish = Box<dyn FnOnce(&mut Editor) + Send>;

/// The whole editor: its open effects, panels and dialogs.
pub struct Editor {
    pub(super) ctx: Context,
    pub(super) host: Host,
    pub(super) graphics: Graphics,
    pub(super) requests: Requests,
    pub(super) settings: Settings,
    /// Never empty.
    pub(super) tabs: Vec<Tab>,
    pub(super) active: usize,
    pub(super) panels: Panels,
    pub(super) thumbnails: EffectThumbnails,
    /// The last one is on top.
    pub(super) dialogs: Vec<Box<dyn Dialog>>,
    /// The tab that was paused for a dialog, and plays on after it.
    pub(super) resting: Option<TabId>,
    pub(super) choosing: Option<Choosing>,
    pub(super) jobs: Vec<Job<Finish>>,
    pub(super) gesture: Gesture,
    pub(super) autosave: Autosave,
    pub(super) watcher: Watcher,
    window: WindowState,
}

impl Editor {
    /// Opens `file`, or else a preset, and offers any work that an earlier run left unsaved.
    pub fn new(ctx: &Context, gpu: Option<&RenderState>, host: Host, file: Option<&Path>) -> Self {
        theme::install(ctx);
        ctx.add_plugin(InputQueue::default());
        let mut requests = Requests::default();
        let (settings, damage) = Settings::load(&host.folder);
        damage.into_iter().for_each(|message| requests.warning(message));
        ctx.set_zoom_factor(settings.scale);
        let mut editor = Self {
            ctx: ctx.clone(),
            graphics: Graphics::new(ctx, gpu, &host.device_lost, &mut requests),
            requests,
            panels: Panels::new(Viewport::new(ctx, gpu, settings.view.clone(), host.picture_wait)),
            window: WindowState::new(&settings),
            settings,
            tabs: vec![Tab::stand_in()],
            active: 0,
            thumbnails: EffectThumbnails::default(),
            dialogs: Vec::new(),
            resting: None,
            choosing: None,
            jobs: Vec::new(),
            gesture: Gesture::default(),
            autosave: Autosave::start(ctx, host.recovery_folder()),
            watcher: Watcher::start(ctx),
            host,
        };
        editor.open_first_preset();
        if let Some(file) = file {
            editor.open(file);
        }
        editor.offer_recovery();
        editor
    }

    pub fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    /// How many pictures of effects the viewport has shown.
    pub fn pictures_shown(&self) -> u64 {
        self.panels.viewport.pictures()
    }

    /// Asks for a command to be carried out in the next frame, as a menu does.
    pub fn request(&mut self, command: Command) {
        self.requests.command(command);
    }

    /// The tab that is showing.
    pub fn tab(&self) -> &Tab {
        &self.tabs[self.active]
    }

    pub fn tab_mut(&mut self) -> &mut Tab {
        &mut self.tabs[self.active]
    }

    pub(super) fn tab_by_id(&mut self, id: TabId) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.id == id)
    }

    /// Shows a tab. Returns whether it is still open.
    pub(super) fn activate(&mut self, id: TabId) -> bool {
        let index = self.tabs.iter().position(|tab| tab.id == id);
        if let Some(index) = index.filter(|&index| index != self.active) {
            self.tab_mut().document.end_frame(false);
            self.active = index;
            self.ctx.request_repaint();
        }
        index.is_some()
    }

    /// Whether a file dialog is open, a file is being written, or keys are waiting for their turn.
    pub fn is_busy(&self) -> bool {
        self.choosing.is_some() || !self.jobs.is_empty() || InputQueue::is_holding(&self.ctx)
    }

    /// Whether an export or a bake is under way.
    pub fn is_writing(&self) -> bool {
        !self.jobs.is_empty() || self.dialogs.iter().any(|dialog| dialog.is_writing())
    }

    pub(super) fn show(&mut self, dialog: impl Dialog + 'static) {
        self.dialogs.push(Box::new(dialog));
        self.ctx.request_repaint();
    }

    pub(super) fn save_settings(&mut self) {
        self.settings.view = self.panels.viewport.settings.clone();
        if let Err(why) = self.settings.save(&self.host.folder) {
            self.requests.warning(format!("The settings could not be saved: {why}"));
        }
    }

    /// Takes in what other threads have finished.
    fn poll(&mut self) {
        let mut finished = Vec::new();
        self.jobs.retain_mut(|job| job.take().map(|result| finished.push(result)).is_none());
        for result in finished {
            match result {
                Ok(finish) => finish(self),
                Err(why) => self.requests.error(why),
            }
        }
        self.poll_chooser();
        // A reload would become part of the gesture, or change the document under a dialog.
        while !self.ctx.input(|input| input.pointer.any_down())
            && self.dialogs.is_empty()
            && let Some(tab) = self.watcher.next_change()
        {
            self.check_disk(tab);
        }
        self.autosave.poll(&mut self.requests);
    }

    /// Tells autosave and the watcher of the effects that changed.
    fn report_changes(&mut self) {
        for tab in &mut self.tabs {
            let effect = tab.document.snapshot();
            if tab.reported.replace(effect.clone()).is_some_and(|reported| Arc::ptr_eq(&reported, &effect)) {
                continue;
            }
            let (document, path) = (&tab.document, tab.document.path().map(Path::to_owned));
            self.watcher.watch(tab.id, tab.files());
            if document.is_modified() {
                self.autosave.keep(tab.id, effect, Origin { path, folder: Some(tab.preview.loader.folder().into()) });
            } else {
                self.autosave.forget(tab.id);
            }
            // Whatever was drawn before the change is out of date.
            self.ctx.request_repaint();
        }
    }
}

impl eframe::App for Editor {
    /// Runs even while the window is minimised.
    fn logic(&mut self, ctx: &Context, frame: &mut eframe::Frame) {
        if self.host.device_lost.get().is_some() {
            // No prompt could be drawn. The autosaves stay, for the next start to offer.
            self.report_changes();
            return ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        let would_lose_work = || self.is_writing() || self.tabs.iter().any(|tab| tab.document.is_modified());
        if ctx.input(|input| input.viewport().close_requested()) && would_lose_work() {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            if self.dialogs.last().is_none_or(|dialog| !dialog.is_question()) {
                self.quit();
            }
        }
        self.graphics.poll(frame, &mut self.requests);
        self.poll();
        self.report_changes();
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if self.host.device_lost.get().is_some() {
            return;
        }
        let ctx = ui.ctx().clone();
        let keys_are_taken = !self.dialogs.is_empty() || ctx.text_edit_focused();
        self.take_dropped_files();
        if !self.dialogs.is_empty() {
            // Or a tooltip that was showing would stay, on top of the dialog.
            let opacity = ui.opacity();
            ui.disable();
            ui.set_opacity(opacity);
        }
        let centre = self.show_panels(ui);
        dialogs::show_top(self);
        self.run_commands(keys_are_taken);
        self.panels.notices.show(&ctx, centre);
        let held = self.dialogs.iter().any(|dialog| dialog.holds_step());
        self.gesture.end_frame(&ctx, &mut self.tabs[self.active].document, held);
        self.report_changes();
        self.window.update(&ctx, &self.tabs[self.active].document, &mut self.settings);
        if !self.requests.is_empty() {
            ctx.request_repaint();
        }
    }

    fn on_exit(&mut self) {
        self.report_changes();
        self.save_settings();
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::PANEL.to_normalized_gamma_f32()
    }
}
