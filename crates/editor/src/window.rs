//! Opens the window, and explains why when it cannot.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use eframe::egui_wgpu::{WgpuConfiguration, WgpuError, WgpuSetupCreateNew};
use egui::ViewportBuilder;

use crate::app::Editor;
use crate::chooser;
use crate::host::Host;
use crate::logging;
use crate::settings::Settings;

/// Tells an editor that it was started by one whose graphics device was lost.
const RESTARTED: &str = "MOTEFX_RESTARTED";
/// A restarted editor that fails again within this time is not restarted once more.
const SETTLING_TIME: Duration = Duration::from_secs(60);

/// How long a device is given to say that it is lost.
const LOSS_REPORT_TIME: Duration = Duration::from_secs(2);

/// Opens the editor, and returns when its window is closed.
pub fn run(file: Option<PathBuf>) -> Result<(), String> {
    #[cfg(windows)]
    if super::console::leave_if_unshared(file.as_deref()) {
        return Ok(());
    }
    let host = Host::system();
    logging::start(&logging::folder(&host.folder));
    let restarted = std::env::var_os(RESTARTED).is_some();
    let started = Instant::now();
    let device = OnceLock::new();
    let outcome = catch_unwind(AssertUnwindSafe(|| open_window(&host, file.as_deref(), restarted, &device)));
    if let (Err(_), Some((device, _))) = (&outcome, device.get()) {
        // egui panics as it paints on a lost device, which may not have reported its loss yet. It can while its
        // queue lives.
        catch_unwind(AssertUnwindSafe(|| {
            device.poll(wgpu::PollType::Wait { submission_index: None, timeout: Some(LOSS_REPORT_TIME) })
        }))
        .ok();
    }
    let kept = format!("Unsaved work is in {}, and is offered at the next start", host.recovery_folder().display());
    let outcome = match (host.device_lost.get(), outcome) {
        (Some(cause), _) => {
            let lost = format!("the graphics device was lost ({cause})");
            if (!restarted || started.elapsed() > SETTLING_TIME) && restart(file.as_deref()).is_ok() {
                log::warn!("{lost}");
                return Err(format!("{lost}; the editor is starting again, with your unsaved work"));
            }
            Err(format!("{lost}; update the graphics driver, or set WGPU_BACKEND to try another. {kept}"))
        }
        (None, Ok(outcome)) => outcome.map_err(explain),
        (None, Err(_)) => {
            let logs = logging::folder(&host.folder);
            Err(format!("the editor stopped on a fault, which is described in {}. {kept}", logs.display()))
        }
    };
    outcome.inspect_err(|message| {
        // The caller prints it, and at this level the log does not.
        log::warn!("{message}");
        show_without_console(message);
    })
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
        native_adapter_selector: Some(Arc::new(|adapters, surface| {
            motefx_render::choose_adapter(adapters, surface).map_err(|error| error.to_string())
        })),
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
        let host = Host { chooser: chooser::system(creation), ..host.clone() };
        let mut editor = Editor::new(ctx, creation.wgpu_render_state.as_ref(), host, file);
        if restarted {
            editor.requests.warning("The graphics device was lost, so the editor started again.");
        }
        Ok(Box::new(editor) as Box<dyn eframe::App>)
    };
    eframe::run_native("MoteFX", window_options(host), Box::new(create))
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
        eframe::Error::Wgpu(WgpuError::CustomNativeAdapterSelectionError(cause)) => cause,
        eframe::Error::Wgpu(cause) => format!(
            "the graphics adapter cannot draw the editor ({cause}); update its driver, or choose another with \
             WGPU_BACKEND or WGPU_ADAPTER_NAME"
        ),
        other => format!(
            "no display can be opened; run the editor in a desktop session, with DISPLAY or WAYLAND_DISPLAY set on \
             Linux. `motefx render` and the other commands need none. The cause: {other}"
        ),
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
