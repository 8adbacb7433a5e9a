//! The stage's picture as an egui texture. It is drawn again only when something in it changes.

use eframe::egui_wgpu::RenderState;
use egui::TextureId;
use motefx_effect::model::{Camera, Display};
use motefx_render::{Background, Canvas, Error, GpuSimulator, Scene, Stage, ViewMode};

use super::lens::Lens;
use crate::preview::Preview;

/// Everything that the picture depends on.
#[derive(Clone, PartialEq)]
pub struct Request {
    pub revision: u64,
    pub size: [u32; 2],
    pub camera: Camera,
    pub display: Display,
    pub mode: ViewMode,
    pub grid: bool,
    pub figure: bool,
}

pub struct Picture {
    gpu: RenderState,
    pub simulator: GpuSimulator,
    stage: Stage,
    canvas: Option<(Canvas, TextureId)>,
    background: Background,
    shown: Option<Request>,
    /// How many times it has been drawn.
    pub renders: u64,
}

impl Picture {
    pub fn new(gpu: &RenderState) -> Result<Self, Error> {
        let stage = Stage::new(&gpu.device, &gpu.queue)?;
        let simulator = GpuSimulator::new(&gpu.device, &gpu.queue);
        Ok(Self {
            gpu: gpu.clone(),
            simulator,
            stage,
            canvas: None,
            background: Background::Color,
            shown: None,
            renders: 0,
        })
    }

    /// Shows an image file behind the effect, or with `None` the effect's own colour.
    pub fn set_background(&mut self, file: Option<&[u8]>) -> Result<(), Error> {
        self.stage.set_background_image(file)?;
        (self.background, self.shown) = (if file.is_some() { Background::Image } else { Background::Color }, None);
        Ok(())
    }

    pub fn texture(&mut self, request: Request, lens: &Lens, preview: &mut Preview) -> Result<TextureId, Error> {
        let fitting = self.canvas.take().filter(|(canvas, id)| {
            let fits = canvas.size() == request.size;
            if !fits {
                self.gpu.renderer.write().free_texture(id);
            }
            fits
        });
        let (canvas, id) = self.canvas.insert(match fitting {
            Some(canvas) => canvas,
            None => {
                self.shown = None;
                let canvas = Canvas::new(&self.gpu.device, request.size)?;
                let id = self.gpu.renderer.write().register_native_texture(
                    &self.gpu.device,
                    canvas.view(),
                    wgpu::FilterMode::Nearest,
                );
                (canvas, id)
            }
        });
        if self.shown.as_ref() != Some(&request) {
            let mut scene = Scene::new(request.camera.clone(), request.display.clone());
            (scene.background, scene.mode, scene.grid, scene.figure) =
                (self.background, request.mode, request.grid, request.figure);
            self.stage.render_any(canvas, preview.draw_data(&lens.viewpoint.sort_view()), &scene)?;
            let renderer = &*self.stage.renderer();
            preview.count_draw_calls(|batch| renderer.draw_calls(batch) as usize);
            self.shown = Some(request);
            self.renders += 1;
        }
        Ok(*id)
    }

    /// Why a texture is drawn as a stand-in, if one is.
    pub fn warning(&mut self) -> Option<String> {
        self.stage.renderer().warnings().first().cloned()
    }
}
