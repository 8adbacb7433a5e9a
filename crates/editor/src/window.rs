//! Opens the window, and explains why when it cannot.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use eframe::egui_wgpu::{WgpuConfiguration, WgpuSetupCreateNew};
use egui::{Context, ViewportBuilder};

use super::settings::Settings;
use super::{Editor, Host, notices};

/// Tells an editor that it was started by one whose graphics device was lost.
const RESTARTED: &str = "MOTEFX_RESTARTED";
/// A restarted editor that fails again within this time is not restarted once more.
const SETTLING_TIME: Duration = Duration::from_secs(60);

/// How long a device is given to say that it is lost.
const LAST_WORDS: Duration = Duration::from_secs(2);

/// Opens the editor, and returns when its window is closed.
pub fn run(file: Option<PathBuf>) -> Result<(), String> {
    #[cfg(windows)]
    if super::console::leave_if_unshared(file.as_deref()) {
        return Ok(());
    }
    let host = Host::system();
    let restarted = std::env::var_os(RESTARTED).is_some();
    let started = Instant::now();
    let device = OnceLock::new();
    let outcome = catch_unwind(AssertUnwindSafe(|| open_window(&host, file.as_deref(), restarted, &device)));
    if let (Err(_), Some((device, _))) = (&outcome, device.get()) {
        // egui panics as it paints on a lost device, which may not have reported its loss yet. It can while its
        // queue lives.
        catch_unwind(AssertUnwindSafe(|| {
            device.poll(wgpu::PollType::Wait { submission_index: None, timeout: Some(LAST_WORDS) })
        }))
        .ok();
    }
    let kept = format!("Unsaved work is in {}, and is offered at the next start", host.recovery_folder().display());
    let outcome = match (host.device_lost.get(), outcome) {
        (Some(cause), _) => {
            let lost = format!("the graphics device was lost ({cause})");
            if (!restarted || started.elapsed() > SETTLING_TIME) && restart(file.as_deref()).is_ok() {
                return Err(format!("{lost}; the editor is starting again, with your unsaved work"));
            }
            Err(format!("{lost}; update the graphics driver, or set WGPU_BACKEND to try another. {kept}"))
        }
        (None, Ok(outcome)) => outcome.map_err(explain),
        (None, Err(_)) => Err(format!("the editor stopped on a fault. {kept}")),
    };
    outcome.inspect_err(|message| show_without_console(message))
}

/// The window as it was last left, and the graphics device that the editor needs.
pub fn window_options(host: &Host) -> eframe::NativeOptions {
    let settings = Settings::read(&host.folder).unwrap_or_default();
    let viewport = ViewportBuilder::default()
        .with_app_id("motefx")
        .with_inner_size(settings.window)
        .with_maximized(settings.maximised)
        .with_min_inner_size([320.0, 240.0])
        .with_icon(eframe::icon_data::from_png_bytes(include_bytes!("../assets/icon.png")).unwrap_or_default());
    let setup = WgpuSetupCreateNew {
        instance_descriptor: motefx_render::instance_descriptor(),
        device_descriptor: Arc::new(motefx_render::device_descriptor),
        ..WgpuSetupCreateNew::without_display_handle()
    };
    let wgpu_options = WgpuConfiguration { wgpu_setup: setup.into(), ..Default::default() };
    eframe::NativeOptions { viewport, wgpu_options, ..Default::default() }
}

fn open_window(
    host: &Host,
    file: Option<&Path>,
    restarted: bool,
    device: &OnceLock<(wgpu::Device, wgpu::Queue)>,
) -> eframe::Result {
    let create = |creation: &eframe::CreationContext| {
        let ctx = &creation.egui_ctx;
        creation.wgpu_render_state.iter().for_each(|gpu| _ = device.set((gpu.device.clone(), gpu.queue.clone())));
        if restarted {
            notices::warning(ctx, "The graphics device was lost, so the editor started again.");
        }
        Ok(Box::new(Editor::new(ctx, creation.wgpu_render_state.as_ref(), host.clone(), file)) as Box<dyn eframe::App>)
    };
    eframe::run_native("MoteFX", window_options(host), Box::new(create))
}

/// Records the loss of the device, and reports other graphics errors where wgpu would panic.
pub(super) fn watch_device(ctx: &Context, device: &wgpu::Device, host: &Host) {
    let (lost, context) = (host.device_lost.clone(), ctx.clone());
    device.set_device_lost_callback(move |reason, message| {
        lost.get_or_init(|| if message.is_empty() { format!("{reason:?}").to_lowercase() } else { message });
        context.request_repaint();
    });
    let (context, reported) = (ctx.clone(), std::sync::Once::new());
    device.on_uncaptured_error(Arc::new(move |error| {
        reported.call_once(|| {
            eprintln!("graphics error: {error}");
            let advice = "If the picture is wrong, save your work and start the editor again.";
            notices::error(&context, format!("The graphics driver refused something. {advice}"));
        });
    }));
}

/// A new process gets a new driver state, which a new device in this one might not.
fn restart(file: Option<&Path>) -> std::io::Result<()> {
    let mut editor = std::process::Command::new(std::env::current_exe()?);
    #[cfg(windows)]
    if super::console::is_absent() {
        super::console::detach(&mut editor);
    }
    editor.args(file).env(RESTARTED, "1").spawn().map(drop)
}

fn explain(error: eframe::Error) -> String {
    match error {
        eframe::Error::Wgpu(cause) => format!(
            "no graphics adapter can draw the editor ({cause}); install or update the graphics driver (on Debian and \
             Ubuntu, mesa-vulkan-drivers), and check WGPU_BACKEND if it is set"
        ),
        other => {
            // winit puts its own source file before the cause.
            let text = other.to_string();
            let cause =
                text.rsplit_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(&*text, |split| split.1);
            format!(
                "no display can be opened ({}); run the editor in a desktop session, with DISPLAY or WAYLAND_DISPLAY \
                 set on Linux. `motefx render` and the other commands need none",
                cause.trim_end_matches('.')
            )
        }
    }
}

/// On Windows, an editor that was started by its icon has nowhere to print.
fn show_without_console(message: &str) {
    #[cfg(windows)]
    let has_console = !super::console::is_absent();
    #[cfg(not(windows))]
    let has_console = true;
    if !has_console {
        rfd::MessageDialog::new()
            .set_title("MoteFX")
            .set_level(rfd::MessageLevel::Error)
            .set_description(message)
            .show();
    }
}
