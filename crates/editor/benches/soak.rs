//! Whether the editor's memory holds steady: half an hour in a real window, playing, with two random edits a second.
//! It needs Linux and a display. Give `gpu` to simulate there, and a number for other than 30 minutes.

#[path = "../tests/editor/random.rs"]
mod random;

use std::error::Error;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::App;
use egui::{Context, Ui, ViewportCommand};
use motefx_editor::commands::Command;
use motefx_editor::{Editor, Host, window_options};

const EDITS_PER_SECOND: f64 = 2.0;
/// Leaves the machine usable when a software driver draws.
const REST_BETWEEN_FRAMES: Duration = Duration::from_millis(200);
/// What an artist does between edits.
const HABITS: [Command; 5] = [Command::Undo, Command::Redo, Command::Restart, Command::GoToEnd, Command::FrameAll];

struct Soak {
    editor: Editor,
    random: fastrand::Rng,
    began: Instant,
    minutes: u64,
    next_report: u64,
    edits: u64,
    frames: u64,
    frames_on_gpu: u64,
}

impl App for Soak {
    fn logic(&mut self, ctx: &Context, frame: &mut eframe::Frame) {
        let elapsed = self.began.elapsed();
        if elapsed.as_secs() / 60 >= self.next_report {
            let Self { next_report, edits, frames, frames_on_gpu, .. } = self;
            let resident = resident_memory();
            println!("{next_report:3} min  {resident}  edits={edits} frames={frames} on_gpu={frames_on_gpu}");
            *next_report += 1;
        }
        if self.next_report > self.minutes {
            // The editor is not asked, since it would offer to save.
            return ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        if (self.edits as f64) < elapsed.as_secs_f64() * EDITS_PER_SECOND {
            self.edits += 1;
            random::edit(&mut self.editor, &mut self.random);
        } else if self.random.u8(..20) == 0 {
            self.editor.run(HABITS[self.random.usize(..HABITS.len())]);
        }
        self.editor.tab_mut().preview.playback.set_playing(true);
        self.editor.logic(ctx, frame);
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        self.editor.ui(ui, frame);
        self.frames += 1;
        self.frames_on_gpu += u64::from(self.editor.tab().preview.stats.on_gpu);
        std::thread::sleep(REST_BETWEEN_FRAMES);
        ui.ctx().request_repaint();
    }
}

fn resident_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or("known on Linux only").trim().to_owned()
}

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let minutes = words.iter().find_map(|word| word.parse().ok()).unwrap_or(30);
    let processor = if words.iter().any(|word| word == "gpu") { "Gpu" } else { "Cpu" };
    let folder = tempfile::tempdir()?;
    let settings = serde_json::json!({ "window": [960, 600], "view": { "processor": processor } });
    std::fs::write(folder.path().join("settings.json"), settings.to_string())?;

    let host = Host::new(folder.path().into(), Arc::new(|_| None));
    let options = window_options(&host);
    let create = |creation: &eframe::CreationContext| {
        let (ctx, gpu) = (&creation.egui_ctx, creation.wgpu_render_state.as_ref());
        Ok(Box::new(Soak {
            editor: Editor::new(ctx, gpu, host, Some(Path::new("preset:fire"))),
            random: fastrand::Rng::with_seed(1),
            began: Instant::now(),
            minutes,
            next_report: 0,
            edits: 0,
            frames: 0,
            frames_on_gpu: 0,
        }) as Box<dyn App>)
    };
    Ok(eframe::run_native("MoteFX", options, Box::new(create))?)
}
