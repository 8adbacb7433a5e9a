//! A whole editor with a folder of its own, whose file dialogs answer as the test says.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, OutputCommand, Pos2, Vec2};
use egui_kittest::kittest::{By, Queryable, by};
use egui_kittest::{Harness, HarnessBuilder, Node};
use motefx_editor::commands::Command;
use motefx_editor::document::Document;
use motefx_editor::{Editor, Host};
use motefx_effect::Effect;
use motefx_effect::model::{Emitter, Item};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(90);

pub const CTRL: Modifiers = Modifiers::COMMAND;

pub struct Session {
    pub harness: Harness<'static, Editor>,
    pub host: Host,
    pub folder: Arc<TempDir>,
    answers: Arc<Mutex<VecDeque<PathBuf>>>,
    /// A file dialog stays open until the sender of this is dropped.
    release: Arc<Mutex<Option<Receiver<()>>>>,
}

/// Two emitters, of which the first gives birth to the second, and a third that stands alone.
pub fn sample() -> Json {
    json!({ "version": 1, "duration": 2, "emitters": [
        { "name": "Rocket", "emission": { "rate": 5 }, "speed": { "min": 1, "max": 3 }, "size": 0.5, "modules": [
            { "type": "gravity" }, { "type": "drag" }, { "type": "sub_emitter", "emitter": "Stars", "count": 3 }] },
        { "name": "Stars", "size": 0.1, "transform": { "position": [4, 0, 0] } },
        { "name": "Mist", "size": 2, "modules": [{ "type": "drag", "coefficient": 3 }] }
    ] })
}

pub fn effect_of(json: &Json) -> Effect {
    Effect::parse(json.to_string().as_bytes()).expect("it is an effect").effect
}

pub fn png(color: [u8; 4]) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    let image = image::RgbaImage::from_pixel(8, 8, image::Rgba(color));
    image.write_to(&mut file, image::ImageFormat::Png).expect("it encodes");
    file.into_inner()
}

/// Tall enough that the inspector needs no scrolling.
pub fn window() -> HarnessBuilder<Editor> {
    Harness::builder().with_size([1400.0, 2000.0]).with_step_dt(1.0 / 30.0)
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Session {
    /// An editor, paused, with `effect` open as `effect.json`.
    pub fn with(effect: &Json) -> Self {
        Self::with_in(effect, window())
    }

    pub fn with_in(effect: &Json, window: HarnessBuilder<Editor>) -> Self {
        let folder = Arc::new(tempfile::tempdir().expect("a temporary folder"));
        std::fs::write(folder.path().join("effect.json"), effect_of(effect).to_json()).expect("it is written");
        Self::start(folder, Some("effect.json"), window)
    }

    /// An editor that shares `folder`, and so its settings, with others.
    pub fn start(folder: Arc<TempDir>, file: Option<&str>, window: HarnessBuilder<Editor>) -> Self {
        Self::start_on(folder, file, window, |_| {})
    }

    /// The same, on a system that `change` makes different.
    pub fn start_on(
        folder: Arc<TempDir>,
        file: Option<&str>,
        window: HarnessBuilder<Editor>,
        change: impl FnOnce(&mut Host),
    ) -> Self {
        // New ids are random, and particles go by them. A test's later sessions must still draw other ones.
        thread_local!(static SEEDED: () = fastrand::seed(1));
        SEEDED.with(|()| {});
        let answers = Arc::new(Mutex::new(VecDeque::new()));
        let release = Arc::new(Mutex::new(None::<Receiver<()>>));
        let (queue, held) = (answers.clone(), release.clone());
        let chooser = move |_: &_| {
            held.lock().expect("it locks").take().iter().for_each(|held| _ = held.recv());
            queue.lock().expect("it locks").pop_front()
        };
        let mut host = Host::new(folder.path().join("config"), Arc::new(chooser));
        // Every frame then shows its own picture, however slow the machine.
        host.picture_wait = PATIENCE;
        // The file manager leaves a mark in the folder that it is asked to show.
        host.reveal = Arc::new(|folder| std::fs::write(folder.join("shown"), ""));
        change(&mut host);
        let file = file.map(|file| folder.path().join(file));
        let harness = window.build_eframe(|creation| {
            let gpu = creation.wgpu_render_state.as_ref();
            // NVIDIA's driver can deadlock if one device is closed while other tests use theirs.
            std::mem::forget(gpu.map(|gpu| gpu.device.clone()));
            let mut editor = Editor::new(&creation.egui_ctx, gpu, host.clone(), file.as_deref());
            editor.tab_mut().preview.playback.set_playing(false);
            editor
        });
        let mut session = Self { harness, host, folder, answers, release };
        session.settle();
        session
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().expect("it has a folder")).expect("the folder is made");
        std::fs::write(self.path(name), bytes).expect("the file is written");
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).expect("the file is there")
    }

    pub fn editor(&self) -> &Editor {
        self.harness.state()
    }

    pub fn document(&self) -> &Document {
        &self.editor().tab().document
    }

    pub fn effect(&self) -> &Effect {
        &self.document().effect
    }

    pub fn emitter(&self, index: usize) -> &Emitter {
        self.effect().all_emitters().nth(index).expect("there is such an emitter")
    }

    /// The effect as it would be saved.
    pub fn json(&self) -> Json {
        serde_json::from_str(&self.effect().to_json()).expect("it is JSON")
    }

    pub fn names(&self) -> Vec<&str> {
        self.effect().all_items().map(Item::name).collect()
    }

    /// The undo steps, latest first.
    pub fn steps(&self) -> Vec<&str> {
        self.document().undo_labels().collect()
    }

    /// Runs enough frames for a popup to be measured and shown, and waits for any file dialog or export.
    pub fn settle(&mut self) {
        self.harness.run_steps(2);
        self.wait_until("the editor is idle", |session| !session.editor().is_busy());
        self.harness.run_steps(2);
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, done: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !done(self) {
            assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
            std::thread::sleep(Duration::from_millis(20));
            self.harness.step();
        }
    }

    /// Keeps the next file dialog open until the result is dropped.
    pub fn hold_file_dialog(&self) -> Sender<()> {
        let (sender, receiver) = channel();
        *self.release.lock().expect("it locks") = Some(receiver);
        sender
    }

    /// Has the next file dialog choose the file called `name`.
    pub fn will_choose(&self, name: &str) {
        self.answers.lock().expect("it locks").push_back(self.path(name));
    }

    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    pub fn has(&self, role: Role, label: &str) -> bool {
        self.harness.query_all(by().role(role).label(label)).next().is_some()
    }

    /// The control with this name that was drawn last, and so is on top.
    #[track_caller]
    pub fn control<'a>(&'a self, label: &'a str) -> Node<'a> {
        let is_control = by().label(label).predicate(|node| egui::accessibility::is_input(node.role()));
        self.last(is_control, label)
    }

    #[track_caller]
    pub fn node<'a>(&'a self, role: Role, label: &'a str) -> Node<'a> {
        self.last(by().role(role).label(label), label)
    }

    #[track_caller]
    fn last<'a>(&'a self, filter: By<'a>, label: &str) -> Node<'a> {
        let Some(node) = self.harness.query_all(filter).last() else { panic!("nothing is called {label:?}") };
        node
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.control(label).click();
        self.settle_click();
    }

    /// Lets time pass, so that the next click is not a double one.
    fn settle_click(&mut self) {
        self.settle();
        self.harness.run_steps(5);
    }

    #[track_caller]
    pub fn select(&mut self, emitter: &str, modifiers: Modifiers) {
        self.node(Role::TreeItem, emitter).click_modifiers(modifiers);
        self.settle_click();
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub fn send(&mut self, event: Event) {
        self.harness.event(event);
        self.settle();
    }

    /// Types into whatever has the keyboard, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.send(Event::Text(text.into()));
        self.press(Modifiers::NONE, Key::Enter);
    }

    #[track_caller]
    pub fn type_in(&mut self, field: &str, text: &str) {
        self.click(field);
        self.enter(text);
    }

    pub fn run(&mut self, command: Command) {
        self.harness.state_mut().request(command);
        self.settle();
    }

    /// Presses at `from` and moves by `by` in several frames, without letting go.
    pub fn hold_drag(&mut self, from: Pos2, by: Vec2) {
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        (1..=4).for_each(|step| self.harness.hover_at(from + by * step as f32 / 4.0));
        self.settle();
    }

    pub fn drag(&mut self, from: Pos2, by: Vec2) {
        self.hold_drag(from, by);
        self.harness.drop_at(from + by);
        self.settle();
    }

    /// Presses the copy shortcut, and returns what reached the clipboard.
    pub fn copy(&mut self) -> String {
        self.clipboard_after(Event::Copy)
    }

    pub fn cut(&mut self) -> String {
        self.clipboard_after(Event::Cut)
    }

    fn clipboard_after(&mut self, event: Event) -> String {
        self.harness.event(event);
        self.harness.step();
        let copied = self.harness.output().platform_output.commands.iter().find_map(|command| match command {
            OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        });
        copied.expect("something was copied")
    }

    pub fn drop_file(&mut self, name: &str) {
        let file = Arc::new(Dropped(self.path(name)));
        self.harness.input_mut().dropped_files.push(file);
        self.settle();
    }
}
