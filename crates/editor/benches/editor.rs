//! What the editor's panels cost in a frame. It needs no window or adapter.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use eframe::App;
use egui::{Context, Event, RawInput, Rect, pos2};
use motefx_assets::Project;
use motefx_editor::commands::Command;
use motefx_editor::{Editor, Host};
use serde_json::{Map, json};

const WARM_UP: usize = 10;
const FRAMES: usize = 60;

struct Window {
    ctx: Context,
    editor: Editor,
    time: f64,
}

impl Window {
    fn open(folder: &Path, file: &Path) -> Self {
        let (ctx, host) = (Context::default(), Host::new(folder.into(), Arc::new(|_| None)));
        let editor = Editor::new(&ctx, None, host, Some(file));
        Self { ctx, editor, time: 0.0 }
    }

    /// Lays out and tessellates one frame, with the pointer moving down the inspector. Returns its milliseconds.
    fn frame(&mut self) -> f64 {
        self.time += 1.0 / 60.0;
        let input = RawInput {
            screen_rect: Some(Rect::from_min_max(pos2(0.0, 0.0), pos2(1920.0, 1080.0))),
            time: Some(self.time),
            events: vec![Event::PointerMoved(pos2(1700.0, (self.time * 300.0 % 1000.0) as f32))],
            ..RawInput::default()
        };
        let (began, mut frame) = (Instant::now(), eframe::Frame::_new_kittest());
        let mut output = self.ctx.run_ui(input, |ui| {
            self.editor.logic(ui, &mut frame);
            self.editor.ui(ui, &mut frame);
        });
        std::hint::black_box(self.ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point));
        output.drop_without_applying_deltas();
        began.elapsed().as_secs_f64() * 1000.0
    }
}

/// Prints the median of the frames that follow the first few, in which fonts are still being drawn.
fn measure(window: &mut Window, name: &str) {
    window.editor.tab_mut().preview.playback.set_playing(false);
    let mut times: Vec<f64> = (0..WARM_UP + FRAMES).map(|_| window.frame()).skip(WARM_UP).collect();
    times.sort_by(f64::total_cmp);
    println!("{:6.2}  {name}", times[FRAMES / 2]);
}

fn large_effects(folder: &Path) -> std::io::Result<()> {
    let emitter =
        json!({ "modules": [{ "type": "gravity" }, { "type": "size_over_life" }, { "type": "color_over_life" }] });
    let group = json!({ "type": "group", "emitters": vec![&emitter; 10] });
    let overrides: Map<_, _> = (1..=200).map(|id| (format!("emitters/{id}/size"), json!(1))).collect();
    let files = [
        ("200 emitters", json!({ "version": 1, "emitters": vec![&emitter; 200] })),
        ("200 emitters in 20 groups", json!({ "version": 1, "emitters": vec![group; 20] })),
        (
            "a variant that changes 200 emitters",
            json!({ "version": 1, "base": "200 emitters.json", "overrides": overrides }),
        ),
    ];
    for (index, (name, effect)) in files.into_iter().enumerate() {
        let file = folder.join(name).with_extension("json");
        std::fs::write(&file, effect.to_string())?;
        let mut window = Window::open(&folder.join("config"), &file);
        measure(&mut window, name);
        if index == 0 {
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
    measure(
        &mut window,
        &format!("2,000 effects in a project, read in {opened:.0?} and looked over in {rescanned:.0?}"),
    );
    Ok(())
}

fn main() -> std::io::Result<()> {
    let folder = tempfile::tempdir()?;
    println!("Median milliseconds for the panels at 1920x1080, paused:");
    large_effects(folder.path())?;
    large_project(folder.path())?;
    // With the word "large", the presets are left out.
    for (name, _) in motefx_presets::PRESETS.iter().filter(|_| std::env::args().all(|word| word != "large")) {
        measure(&mut Window::open(&folder.path().join(name), Path::new(&format!("preset:{name}"))), name);
    }
    Ok(())
}
