//! An editor whose frames never wait for the preview.

use std::sync::{Arc, MutexGuard};
use std::time::{Duration, Instant};

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use motefx_editor::preview::Preview;
use motefx_editor::{Editor, Host};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use super::probe::{self, Probe};

/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(180);

pub struct Window {
    /// First, so that no thread is left stopped when the editor waits for it to end.
    pub probe: Probe,
    pub harness: Harness<'static, Editor>,
    _folder: TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Window {
    /// Paused, with its first picture shown. `processor` is as in the settings file.
    pub fn open(mut effect: Json, processor: &str) -> Self {
        let (turn, folder) = (probe::take_turn(), tempfile::tempdir().expect("a temporary folder"));
        let file = folder.path().join("effect.json");
        effect["version"] = 1.into();
        std::fs::write(&file, effect.to_string()).expect("it is written");
        let settings = json!({ "view": { "processor": processor } }).to_string();
        std::fs::write(folder.path().join("settings.json"), settings).expect("it is written");
        let mut host = Host::new(folder.path().into(), Arc::new(|_| None));
        host.picture_wait = Duration::ZERO;
        let mut probe = None;
        let builder = Harness::builder().with_size([960.0, 560.0]).with_step_dt(0.1).with_max_steps(1000);
        let harness = builder.wgpu().build_eframe(|creation| {
            // egui has made its own pipeline by now.
            probe = Some(Probe::start());
            let mut editor = Editor::new(&creation.egui_ctx, creation.wgpu_render_state.as_ref(), host, Some(&file));
            editor.tab_mut().preview.playback.set_playing(false);
            editor
        });
        let mut window = Self { probe: probe.expect("it was started"), harness, _folder: folder, _turn: turn };
        window.catch_up();
        window
    }

    pub fn editor(&mut self) -> &mut Editor {
        self.harness.state_mut()
    }

    pub fn preview(&self) -> &Preview {
        &self.harness.state().tab().preview
    }

    pub fn seek(&mut self, seconds: f64) {
        self.editor().tab_mut().preview.playback.seek(seconds);
    }

    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    pub fn run_until(&mut self, what: &str, done: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        self.harness.step();
        while !done(self) {
            assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
            std::thread::sleep(Duration::from_millis(20));
            self.harness.step();
        }
    }

    /// An answer can lead to another task, so this waits several times.
    #[track_caller]
    pub fn catch_up(&mut self) {
        (0..3).for_each(|_| self.run_until("it has caught up", |window| !window.preview().is_catching_up()));
    }

    /// Does `act`, and runs frames until a thread has stopped at the message.
    #[track_caller]
    pub fn stop_at(&mut self, message: &'static str, act: impl FnOnce(&mut Self)) {
        self.probe.stop_at(message);
        act(self);
        self.run_until(message, |window| window.probe.has_stopped_a_thread());
        assert_eq!(self.probe.count(message).0, 0, "{message} on the window's thread");
    }

    /// Shows that frames are drawn and input is taken, by opening a menu and closing it.
    #[track_caller]
    pub fn assert_live(&mut self) {
        self.harness.get_by_label("Help").click();
        self.harness.run_steps(5);
        assert!(self.shows("About MoteFX"));
        self.harness.key_press(egui::Key::Escape);
        self.harness.run_steps(5);
        assert!(!self.shows("About MoteFX") && self.probe.has_stopped_a_thread());
    }
}
