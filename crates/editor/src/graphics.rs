//! The graphics device, and what goes wrong with it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use eframe::egui_wgpu::RenderState;
use egui::Context;
use wgpu::wgc::present::ConfigureSurfaceError;

use crate::language::tr;
use crate::requests::Requests;

pub struct Graphics {
    pub gpu: Option<RenderState>,
    /// The adapter and the graphics backend, in words.
    pub adapter: String,
    errors: Arc<Errors>,
    has_reported: bool,
}

#[derive(Default)]
struct Errors {
    /// Whether the window's surface could not be given its new size.
    stale_surface: AtomicBool,
    refused: AtomicBool,
}

impl Graphics {
    /// Sets `lost` to the cause if the device stops working, and catches the errors at which wgpu would panic.
    pub fn new(
        ctx: &Context,
        gpu: Option<&RenderState>,
        lost: &Arc<OnceLock<String>>,
        requests: &mut Requests,
    ) -> Self {
        let errors = Arc::new(Errors::default());
        let Some(gpu) = gpu else {
            return Self { gpu: None, adapter: "No graphics adapter".into(), errors, has_reported: false };
        };
        let (lost, context) = (lost.clone(), ctx.clone());
        gpu.device.set_device_lost_callback(move |reason, message| {
            lost.get_or_init(|| if message.is_empty() { format!("{reason:?}").to_lowercase() } else { message });
            context.request_repaint();
        });
        let (shared, context) = (errors.clone(), ctx.clone());
        gpu.device.on_uncaptured_error(Arc::new(move |error| {
            if shared.record(&error) {
                context.request_repaint();
            }
        }));
        let info = gpu.adapter.get_info();
        if let Some(warning) = motefx_render::software_warning(&info) {
            requests.warning(tr!("The editor's {warning}.", warning));
        }
        let adapter = format!("{} on {}", info.name, motefx_render::backend_name(info.backend));
        Self { gpu: Some(gpu.clone()), adapter, errors, has_reported: false }
    }

    /// Deals with the errors since the last frame.
    pub fn poll(&mut self, frame: &mut eframe::Frame, requests: &mut Requests) {
        if self.errors.stale_surface.swap(false, Relaxed)
            && let Some(mut config) = frame.wgpu_surface_config()
        {
            // Any change makes eframe configure the surface again, and `None` stands for wgpu's default of 2.
            config.desired_maximum_frame_latency = config.desired_maximum_frame_latency.xor(Some(2));
            frame.set_wgpu_surface_config(config);
        }
        if self.errors.refused.load(Relaxed) && !std::mem::replace(&mut self.has_reported, true) {
            requests.error(
                "The graphics driver refused something. If the picture is wrong, save your work and start the editor \
                 again. Help > Show the log file has the details.",
            );
        }
    }
}

impl Errors {
    /// Returns whether the window has something to do about it.
    fn record(&self, error: &wgpu::Error) -> bool {
        // wgpu gives up resizing a surface if another thread, such as the preview's, submits work meanwhile.
        let mut causes = std::iter::successors(Some(error as &dyn std::error::Error), |&error| error.source());
        if causes.any(|cause| matches!(cause.downcast_ref(), Some(ConfigureSurfaceError::GpuWaitTimeout))) {
            log::info!("the window's surface will be configured again, since the device was busy");
            self.stale_surface.store(true, Relaxed);
            return true;
        }
        // Painting on a surface of the wrong size fails too. Errors after the first tend to repeat every frame.
        let is_news = !self.stale_surface.load(Relaxed) && !self.refused.swap(true, Relaxed);
        log::log!(if is_news { log::Level::Error } else { log::Level::Debug }, "graphics error: {error}");
        is_news
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn validation_error(cause: ConfigureSurfaceError) -> wgpu::Error {
        let source = Box::new(cause);
        let context = wgpu::wgc::error::ContextError { fn_ident: "Surface::configure", source, label: String::new() };
        wgpu::Error::Validation { source: Box::new(context), description: String::new() }
    }

    #[test]
    fn a_resize_that_another_thread_spoils_is_tried_again_and_other_errors_are_reported_once() {
        let (mut frame, mut requests) = (eframe::Frame::_new_kittest(), Requests::default());
        let before = Some(eframe::egui_wgpu::SurfaceConfig::HIGH_THROUGHPUT);
        frame.wgpu_surface_config = before;
        let mut graphics = Graphics::new(&Context::default(), None, &Arc::default(), &mut requests);
        graphics.errors.record(&validation_error(ConfigureSurfaceError::GpuWaitTimeout));
        graphics.poll(&mut frame, &mut requests);
        assert!(frame.wgpu_surface_config() != before && requests.is_empty());
        for _ in 0..2 {
            graphics.errors.record(&validation_error(ConfigureSurfaceError::ZeroArea));
            graphics.poll(&mut frame, &mut requests);
        }
        assert_eq!(requests.take().len(), 1);
    }
}
