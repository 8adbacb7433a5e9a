//! The editor's state, and the order of things in a frame.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use eframe::egui_wgpu::RenderState;
use egui::{Context, Ui, ViewportCommand};

use super::autosave::{Autosave, Origin};
use super::chooser::{self, Chooser, Choosing};
use super::dialogs::{self, Dialog};
use super::gesture::Gesture;
use super::input_queue::InputQueue;
use super::inspector::Inspector;
use super::job::Job;
use super::panels::emitters::EmitterList;
use super::settings::Settings;
use super::tab::{Tab, TabId};
use super::thumbnails::EffectThumbnails;
use super::timeline::Timeline;
use super::viewport::Viewport;
use super::watch::Watcher;
use super::{notices, theme};

/// The room that a title bar and a task bar take from the screen.
const DESKTOP_BARS: f32 = 80.0;

/// What the editor needs of the system. Tests supply their own.
#[derive(Clone)]
pub struct Host {
    /// Holds the settings, the autosaves and the user's presets.
    pub folder: PathBuf,
    pub chooser: Chooser,
    /// Set to the cause when the graphics device stops working.
    pub device_lost: Arc<OnceLock<String>>,
}

impl Host {
    pub fn new(folder: PathBuf, chooser: Chooser) -> Self {
        Self { folder, chooser, device_lost: Arc::default() }
    }

    pub fn system() -> Self {
        let chosen = std::env::var_os("MOTEFX_CONFIG_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let folder = chosen.unwrap_or_else(|| dirs::config_dir().unwrap_or_else(std::env::temp_dir).join("motefx"));
        Self::new(std::path::absolute(&folder).unwrap_or(folder), Arc::new(chooser::system))
    }

    pub fn presets_folder(&self) -> PathBuf {
        self.folder.join("presets")
    }

    pub fn recovery_folder(&self) -> PathBuf {
        self.folder.join("recovery")
    }
}

/// What is left to do on the window's thread when a job is done.
pub(super) type Finish = Box<dyn FnOnce(&mut Editor) + Send>;

pub struct Editor {
    pub(super) ctx: Context,
    pub(super) host: Host,
    pub(super) gpu: Option<RenderState>,
    /// The adapter and the graphics backend, in words.
    pub(super) adapter: String,
    pub(super) settings: Settings,
    /// Never empty.
    pub(super) tabs: Vec<Tab>,
    pub(super) active: usize,
    pub(super) viewport: Viewport,
    pub(super) timeline: Timeline,
    pub(super) inspector: Inspector,
    pub(super) emitter_list: EmitterList,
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
    window_title: String,
    /// Whether the window's size is the default, and has yet to be compared with the screen's.
    size_is_a_guess: bool,
}

impl Editor {
    /// Opens `file`, or else a preset, and offers any work that an earlier run left unsaved.
    pub fn new(ctx: &Context, gpu: Option<&RenderState>, host: Host, file: Option<&Path>) -> Self {
        theme::install(ctx);
        ctx.add_plugin(InputQueue::default());
        let (settings, damage) = Settings::load(&host.folder);
        damage.into_iter().for_each(|message| notices::warning(ctx, message));
        ctx.set_zoom_factor(settings.scale);
        if let Some(gpu) = gpu {
            super::window::watch_device(ctx, &gpu.device, &host);
        }
        let mut viewport = Viewport::new(gpu);
        viewport.settings = settings.view.clone();
        let mut editor = Self {
            ctx: ctx.clone(),
            gpu: gpu.cloned(),
            adapter: gpu.map(|gpu| gpu.adapter.get_info()).map_or("No graphics adapter".into(), |info| {
                format!("{} on {}", info.name, motefx_render::backend_name(info.backend))
            }),
            size_is_a_guess: settings.window == Settings::default().window,
            settings,
            tabs: vec![Tab::stand_in()],
            active: 0,
            viewport,
            timeline: Timeline::default(),
            inspector: Inspector::default(),
            emitter_list: EmitterList::default(),
            thumbnails: EffectThumbnails::default(),
            dialogs: Vec::new(),
            resting: None,
            choosing: None,
            jobs: Vec::new(),
            gesture: Gesture::default(),
            autosave: Autosave::start(ctx, host.recovery_folder()),
            watcher: Watcher::start(ctx),
            window_title: String::new(),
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

    pub fn viewport(&self) -> &Viewport {
        &self.viewport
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
        self.settings.view = self.viewport.settings.clone();
        if let Err(why) = self.settings.save(&self.host.folder) {
            notices::warning(&self.ctx, format!("The settings could not be saved: {why}"));
        }
    }

    /// Takes in what other threads have finished.
    fn poll(&mut self) {
        let mut finished = Vec::new();
        self.jobs.retain_mut(|job| job.take().map(|result| finished.push(result)).is_none());
        for result in finished {
            match result {
                Ok(finish) => finish(self),
                Err(why) => notices::error(&self.ctx, why),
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
        self.autosave.poll(&self.ctx);
    }

    /// Tells autosave and the watcher of the effects that changed.
    fn report_changes(&mut self) {
        for tab in self.tabs.iter_mut().filter(|tab| tab.reported.as_ref() != Some(&tab.document.effect)) {
            let (document, path) = (&tab.document, tab.document.path().map(Path::to_owned));
            tab.reported = Some(document.effect.clone());
            self.watcher.watch(tab.id, tab.files());
            if document.is_modified() {
                self.autosave.keep(
                    tab.id,
                    &document.effect,
                    Origin { path, folder: Some(tab.preview.loader.folder().into()) },
                );
            } else {
                self.autosave.forget(tab.id);
            }
            // Whatever was drawn before the change is out of date.
            self.ctx.request_repaint();
        }
    }

    fn update_window(&mut self) {
        let document = &self.tab().document;
        let title = format!("{}{} - MoteFX", document.title(), if document.is_modified() { "*" } else { "" });
        if title != self.window_title {
            self.ctx.send_viewport_cmd(ViewportCommand::Title(title.replace(char::is_control, " ")));
            self.window_title = title;
        }
        if self.size_is_a_guess
            && let Some(screen) = self.ctx.input(|input| input.viewport().monitor_size)
        {
            self.size_is_a_guess = false;
            if (screen - self.ctx.viewport_rect().size()).min_elem() < DESKTOP_BARS {
                self.ctx.send_viewport_cmd(ViewportCommand::Maximized(true));
            }
        }
        self.settings.maximised = self.ctx.input(|input| input.viewport().maximized.unwrap_or(false));
        if !self.settings.maximised {
            self.settings.window = (self.ctx.viewport_rect().size() * self.ctx.zoom_factor()).into();
        }
    }
}

impl eframe::App for Editor {
    /// Runs even while the window is minimised.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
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
        let centre = self.panels(ui);
        dialogs::show_top(self);
        self.run_commands(keys_are_taken);
        notices::show(&ctx, centre);
        let held = self.dialogs.iter().any(|dialog| dialog.holds_step());
        self.gesture.end_frame(&ctx, &mut self.tabs[self.active].document, held);
        self.report_changes();
        self.update_window();
    }

    fn on_exit(&mut self) {
        self.report_changes();
        self.save_settings();
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::PANEL.to_normalized_gamma_f32()
    }
}
