//! Draws the viewport's pictures, on the preview's thread.

use std::sync::Arc;

use motefx_render::{AnyDrawData, Background, BackgroundImage, Canvas, Error, GpuSimulator, Stage};
use wgpu::{TextureUsages, TextureView};

use super::messages::PictureSettings;
use super::pixel_art::PixelLayer;
use super::staged::Staged;

pub struct PictureRenderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pub simulator: GpuSimulator,
    pub pixel_art: PixelLayer,
    stage: Stage,
    canvas: Option<Canvas>,
    /// Copies of the canvas for the window, which shows one while the next is drawn.
    copies: Vec<Arc<TextureView>>,
    background: Background,
    /// The background images of the open documents, so that each is decoded once.
    images: Vec<(Arc<[u8]>, BackgroundImage)>,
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
            background: Background::Color,
            images: Vec::new(),
        })
    }

    /// Sets the backdrop of the next pictures, as it is at `time`.
    pub fn set_backdrop(&mut self, staged: Option<&Staged>, time: f64) -> Result<(), Error> {
        self.stage.set_props(staged.map(|own| own.backdrop.props(&own.program, time)).unwrap_or_default());
        self.background = staged.map_or(Background::Color, |own| own.backdrop.background());
        self.images.retain(|(file, _)| Arc::strong_count(file) > 1);
        let file = staged.and_then(|own| own.backdrop.image());
        let known = |images: &[(Arc<[u8]>, BackgroundImage)]| {
            images.iter().find(|(own, _)| file.is_some_and(|file| Arc::ptr_eq(own, file))).map(|own| own.1.clone())
        };
        if let (Some(file), None) = (file, known(&self.images)) {
            self.images.push((file.clone(), self.stage.load_background_image(file)?));
        }
        self.stage.show_background_image(known(&self.images));
        Ok(())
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
        (scene.background, scene.half_resolution) = (self.background, true);
        self.pixel_art.render(&mut self.stage, canvas, data, &scene)?;

        let original = canvas.texture();
        // A spare for each that is on show is enough, or two. More come free when tabs close.
        let (mut spare, held) = (0, self.copies.iter().filter(|copy| Arc::strong_count(copy) > 1).count());
        self.copies.retain(|copy| {
            spare += usize::from(Arc::strong_count(copy) == 1);
            Arc::strong_count(copy) > 1 || spare <= held.max(2)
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
