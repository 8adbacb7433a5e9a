//! What the editor's panels cost in a frame. It needs no window or adapter.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use eframe::App;
use egui::{Context, Event, RawInput, Rect, pos2};
use motefx_editor::{Editor, Host};
use serde_json::json;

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

fn main() -> std::io::Result<()> {
    let folder = tempfile::tempdir()?;
    println!("Median milliseconds for the panels at 1920x1080, paused:");
    let tree = folder.path().join("200 emitters in 20 groups.json");
    let group = json!({ "type": "group", "emitters": vec![json!({ "modules": [{ "type": "gravity" }] }); 10] });
    std::fs::write(&tree, json!({ "version": 1, "emitters": vec![group; 20] }).to_string())?;
    let presets = motefx_presets::PRESETS.iter().map(|(name, _)| PathBuf::from(format!("preset:{name}")));
    for file in std::iter::once(tree).chain(presets) {
        let mut window = Window::open(folder.path(), &file);
        window.editor.tab_mut().preview.playback.set_playing(false);
        let mut times: Vec<f64> = (0..FRAMES).map(|_| window.frame()).collect();
        times.sort_by(f64::total_cmp);
        println!("{:6.2}  {}", times[FRAMES / 2], file.file_stem().unwrap_or_default().display());
    }
    Ok(())
}
