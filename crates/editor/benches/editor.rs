//! What the editor's panels cost in a frame. It needs no window or adapter.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::App;
use egui::{Context, CursorIcon, Event, PointerButton, RawInput, Rect, pos2};
use motefx_assets::Project;
use motefx_editor::commands::Command;
use motefx_editor::document::Document;
use motefx_editor::{Editor, Host};
use serde_json::{Map, Value as Json, json};

const WARM_UP: usize = 10;
const FRAMES: usize = 120;

/// Where the pointer goes up and down: in the inspector, and in the viewport, where each emitter then shows a marker.
const POINTER_COLUMNS: [f32; 2] = [1700.0, 900.0];

struct Window {
    ctx: Context,
    editor: Editor,
    time: f64,
    pointer_x: f32,
    /// The height of the number that the pointer is dragging sideways.
    dragged_y: Option<f32>,
    cursor: CursorIcon,
    events: Vec<Event>,
}

impl Window {
    fn open(folder: &Path, file: &Path) -> Self {
        let (ctx, mut host) = (Context::default(), Host::new(folder.into(), Arc::new(|_| None)));
        // The simulator's thread is no part of the panels.
        host.picture_wait = Duration::ZERO;
        let mut editor = Editor::new(&ctx, None, host, Some(file));
        editor.tab_mut().preview.playback.set_playing(false);
        let (pointer_x, cursor) = (POINTER_COLUMNS[0], CursorIcon::Default);
        Self { ctx, editor, time: 0.0, pointer_x, dragged_y: None, cursor, events: Vec::new() }
    }

    /// Lays out and tessellates one frame, with the pointer moving. Returns its milliseconds.
    fn frame(&mut self) -> f64 {
        self.time += 1.0 / 60.0;
        let y = self.dragged_y.unwrap_or((100.0 + self.time * 300.0 % 600.0) as f32);
        self.events.push(Event::PointerMoved(pos2(self.pointer_x, y)));
        let input = RawInput {
            screen_rect: Some(Rect::from_min_max(pos2(0.0, 0.0), pos2(1920.0, 1080.0))),
            time: Some(self.time),
            events: std::mem::take(&mut self.events),
            ..RawInput::default()
        };
        let (began, mut frame) = (Instant::now(), eframe::Frame::_new_kittest());
        let mut output = self.ctx.run_ui(input, |ui| {
            self.editor.logic(ui, &mut frame);
            self.editor.ui(ui, &mut frame);
        });
        std::hint::black_box(self.ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point));
        self.cursor = output.platform_output.cursor_icon;
        output.drop_without_applying_deltas();
        began.elapsed().as_secs_f64() * 1000.0
    }

    /// The median of the frames that follow the first few, in which fonts are still being drawn.
    fn median(&mut self, before_each: fn(&mut Self)) -> f64 {
        let timed = |_| {
            before_each(self);
            self.frame()
        };
        let mut times: Vec<f64> = (0..WARM_UP + FRAMES).map(timed).skip(WARM_UP).collect();
        times.sort_by(f64::total_cmp);
        times[FRAMES / 2]
    }

    fn set_button(&mut self, y: f32, pressed: bool) {
        let (pos, button) = (pos2(self.pointer_x, y), PointerButton::Primary);
        self.events.push(Event::PointerButton { pos, button, pressed, modifiers: Default::default() });
    }

    /// Drags the inspector's first number, which changes every selected item in every frame.
    fn drag_a_number(&mut self) -> f64 {
        self.pointer_x = 1760.0;
        let y = (12..100).map(|step| step as f32 * 10.0).find(|&y| {
            self.dragged_y = Some(y);
            (0..2).for_each(|_| _ = self.frame());
            self.cursor == CursorIcon::ResizeHorizontal
        });
        self.set_button(y.expect("the inspector shows a number"), true);
        self.frame();
        let before = self.editor.tab().document.effect.clone();
        let median = self.median(|window| window.pointer_x += 4.0);
        let Document { effect, selection, .. } = &self.editor.tab().document;
        assert!(selection.items.iter().all(|&id| effect.item(id) != before.item(id)), "the drag missed an item");
        median
    }
}

fn measure(window: &mut Window, name: &str) {
    // It waits for the first picture, and for the cost to be counted.
    for _ in 0..3 {
        window.frame();
        while window.editor.tab().preview.is_catching_up() || window.editor.tab().preview.budget.is_counting() {
            std::thread::sleep(Duration::from_millis(20));
            window.frame();
        }
    }
    let still = POINTER_COLUMNS.map(|x| {
        window.pointer_x = x;
        window.median(|_| {})
    });
    // A button is held where there is nothing to drag, so that the edits are one gesture.
    window.set_button(1070.0, true);
    let edited = window.median(|window| {
        let document = &mut window.editor.tab_mut().document;
        let emitter = document.selection.primary().and_then(|id| document.effect.item_mut(id));
        emitter.into_iter().for_each(|item| item.timing_mut().delay += 0.001);
    });
    window.set_button(1070.0, false);
    let dragged = window.drag_a_number();
    println!("{:9.2} {:9.2} {edited:9.2} {dragged:9.2}  {name}", still[0], still[1]);
}

/// Each stands apart, and every fifth has keys.
fn emitters() -> Vec<Json> {
    let modules = json!([{ "type": "gravity" }, { "type": "size_over_life" }, { "type": "color_over_life" }]);
    let each = (0..200).map(|index| {
        let keys = json!({ "keys": [{ "t": 0, "value": 0.1 }, { "t": 1, "value": 0.3 }] });
        let (position, size) = (json!([index % 20, index / 20, 0]), if index % 5 == 0 { keys } else { json!(0.2) });
        json!({ "name": format!("Sparks {index}"), "transform": { "position": position }, "size": size, "modules": modules })
    });
    each.collect()
}

fn large_effects(folder: &Path) -> std::io::Result<()> {
    let groups = Vec::from_iter(emitters().chunks(10).map(|members| json!({ "type": "group", "emitters": members })));
    let overrides: Map<_, _> = (1..=200).map(|id| (format!("emitters/{id}/speed"), json!(3))).collect();
    let files = [
        ("200 emitters", json!({ "version": 1, "emitters": emitters() })),
        ("200 emitters in 20 groups", json!({ "version": 1, "emitters": groups })),
        (
            "a variant that changes 200 emitters",
            json!({ "version": 1, "base": "200 emitters.json", "overrides": overrides }),
        ),
    ];
    for (index, (name, effect)) in files.into_iter().enumerate() {
        let file = folder.join(name).with_extension("json");
        std::fs::write(&file, effect.to_string())?;
        measure(&mut Window::open(&folder.join(format!("config {index}")), &file), name);
        if index == 0 {
            let mut window = Window::open(&folder.join("selected"), &file);
            window.editor.run(Command::SelectAll);
            measure(&mut window, "200 emitters, all selected");
        }
    }
    Ok(())
}

/// 2,000 copies of the presets in one folder.
fn large_project(folder: &Path) -> std::io::Result<()> {
    let root = folder.join("project");
    std::fs::create_dir(&root)?;
    for (index, (name, file)) in motefx_presets::PRESETS.iter().cycle().take(2000).enumerate() {
        std::fs::write(root.join(format!("{name} {index}.json")), file)?;
    }
    let began = Instant::now();
    let project = Project::open(&root).map_err(std::io::Error::other)?;
    let opened = began.elapsed();
    project.rescanned().map_err(std::io::Error::other)?;
    let rescanned = began.elapsed() - opened;
    let mut window = Window::open(&folder.join("config"), &root);
    while window.editor.project().is_none() {
        std::thread::sleep(opened / 4);
        window.frame();
    }
    window.editor.tab_mut().preview.playback.set_playing(false);
    measure(
        &mut window,
        &format!("2,000 effects in a project, read in {opened:.0?} and looked over in {rescanned:.0?}"),
    );
    Ok(())
}

fn main() -> std::io::Result<()> {
    let folder = tempfile::tempdir()?;
    println!(
        "Median milliseconds for the panels at 1920x1080, with the pointer over two of them, in a drag that edits \
         one emitter, and in a drag of a number that edits all that are selected:"
    );
    println!("inspector  viewport      drag    number");
    large_effects(folder.path())?;
    large_project(folder.path())?;
    // With the word "large", the presets are left out.
    for (name, _) in motefx_presets::PRESETS.iter().filter(|_| std::env::args().all(|word| word != "large")) {
        measure(&mut Window::open(&folder.path().join(name), Path::new(&format!("preset:{name}"))), name);
    }
    Ok(())
}
