//! Draws the viewport's pictures, on the preview's thread.

use std::path::PathBuf;
use std::sync::Arc;

use motefx_render::{AnyDrawData, Background, Canvas, Error, GpuSimulator, Stage};
use wgpu::{TextureUsages, TextureView};

use super::messages::{PictureSettings, RefusedBackground};
use super::pixel_art::PixelLayer;

pub struct PictureRenderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pub simulator: GpuSimulator,
    pub pixel_art: PixelLayer,
    stage: Stage,
    canvas: Option<Canvas>,
    /// Copies of the canvas for the window, which shows one while the next is drawn.
    copies: Vec<Arc<TextureView>>,
    background: Option<PathBuf>,
}

impl PictureRenderer {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, Error> {
        Ok(Self {
            device: device.clone(),
            queue: queue.clone(),
            simulator: GpuSimulator::new(device, queue),
            pixel_art: PixelLayer::new(device, queue),
            stage: Stage::new(device, queue)?,
            canvas: None,
            copies: Vec::new(),
            background: None,
        })
    }

    /// Shows an image file behind the effect, or with `None` the effect's own colour.
    pub fn set_background(&mut self, path: &Option<PathBuf>) -> Result<(), RefusedBackground> {
        if self.background == *path {
            return Ok(());
        }
        let file = path.as_deref().map(motefx_assets::read_file).transpose().map_err(|cause| cause.to_string());
        let set = file.and_then(|file| self.stage.set_background_image(file.as_deref()).map_err(|why| why.to_string()));
        set.map(|()| self.background.clone_from(path)).map_err(|cause| RefusedBackground {
            path: path.clone().unwrap_or_default(),
            cause,
            kept: self.background.clone(),
        })
    }

    pub fn draw(&mut self, data: &AnyDrawData, settings: &PictureSettings) -> Result<Arc<TextureView>, Error> {
        let canvas = match self.canvas.take().filter(|canvas| canvas.size() == settings.size) {
            Some(canvas) => canvas,
            None => {
                self.copies.clear();
                Canvas::new(&self.device, settings.size)?
            }
        };
        let canvas = self.canvas.insert(canvas);
        let mut scene = settings.scene.clone();
        scene.background = if self.background.is_some() { Background::Image } else { Background::Color };
        self.pixel_art.render(&mut self.stage, canvas, data, &scene)?;

        let original = canvas.texture();
        // Two spares are enough. More come free when tabs close.
        let mut spare = 0;
        self.copies.retain(|copy| {
            spare += usize::from(Arc::strong_count(copy) == 1);
            Arc::strong_count(copy) > 1 || spare <= 2
        });
        let copy = self.copies.iter().find(|copy| Arc::strong_count(copy) == 1).cloned();
        let copy = copy.unwrap_or_else(|| self.copies.push_mut(texture_like(&self.device, original).into()).clone());
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_texture(original.as_image_copy(), copy.texture().as_image_copy(), original.size());
        self.queue.submit([encoder.finish()]);
        Ok(copy)
    }

    /// The draw calls that a batch of the last picture took.
    pub fn draw_calls(&mut self, batch: usize) -> usize {
        self.stage.renderer().draw_calls(batch) as usize
    }

    /// Why a texture of the last picture is drawn as a stand-in, if one is.
    pub fn warning(&mut self) -> Option<String> {
        self.stage.renderer().warnings().first().cloned()
    }
}

fn texture_like(device: &wgpu::Device, original: &wgpu::Texture) -> TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("viewport"),
        size: original.size(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: original.format(),
        usage: TextureUsages::COPY_DST | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    device.create_texture(&descriptor).create_view(&Default::default())
}
