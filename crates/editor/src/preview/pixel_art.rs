//! Shows pixel art in the viewport, through the same code that bakes it.

use motefx_bake::{PixelRenderer, PixelView};
use motefx_effect::Asset;
use motefx_effect::model::PixelArt;
use motefx_render::{AnyDrawData, Canvas, Error, Scene, Stage, ViewMode};
use wgpu::util::{DeviceExt, TextureBlitter, TextureBlitterBuilder};

use super::messages::PictureSettings;

/// The same picture, through the nearest camera in which the art's pixels are all of one size.
pub fn aligned(settings: &PictureSettings, art: Option<&PixelArt>) -> PictureSettings {
    let mut settings = settings.clone();
    if let Some(art) = art {
        settings.scene.camera = PixelView::near(&settings.scene.camera, settings.size, art.pixels_per_metre).camera();
    }
    settings
}

/// Draws the particles at their true resolution, enlarged over scenery that stays sharp.
pub struct PixelLayer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// With the settings that it was asked for.
    renderer: Option<(PixelArt, PixelRenderer)>,
    blitter: Option<TextureBlitter>,
}

impl PixelLayer {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self { device: device.clone(), queue: queue.clone(), renderer: None, blitter: None }
    }

    /// Sets how the next pictures are drawn. A palette that cannot be read is left out, and has a warning of its own.
    pub fn follow(&mut self, art: Option<&PixelArt>) {
        if self.renderer.as_ref().map(|(own, _)| own) != art {
            self.renderer = art.and_then(|art| {
                let mut plain = art.clone();
                plain.palette = Asset::None;
                let made = PixelRenderer::new(&self.device, art).or_else(|_| PixelRenderer::new(&self.device, &plain));
                Some((art.clone(), made.ok()?))
            });
        }
    }

    /// As [`Stage::render_any`], which is all that it does for other effects and for the modes that show geometry.
    pub fn render(
        &mut self,
        stage: &mut Stage,
        canvas: &mut Canvas,
        data: &AnyDrawData,
        scene: &Scene,
    ) -> Result<(), Error> {
        let (Some((art, renderer)), ViewMode::Shaded | ViewMode::NoHdr) = (&mut self.renderer, scene.mode) else {
            return stage.render_any(canvas, data, scene);
        };
        stage.render_any(canvas, &AnyDrawData::new(), scene)?;
        let view = PixelView::near(&scene.camera, canvas.size(), art.pixels_per_metre);
        let pixels = renderer.draw(stage, &view, scene, |stage, canvas, scene| stage.render_any(canvas, data, scene));
        let pixels = pixels.map_err(|error| Error::Gpu(error.to_string()))?;

        let format = canvas.texture().format();
        let descriptor = wgpu::TextureDescriptor {
            label: Some("pixel art"),
            size: canvas.texture().size(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let texture = self.device.create_texture_with_data(&self.queue, &descriptor, Default::default(), &pixels);
        let blitter = self.blitter.get_or_insert_with(|| {
            TextureBlitterBuilder::new(&self.device, format).blend_state(wgpu::BlendState::ALPHA_BLENDING).build()
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        blitter.copy(&self.device, &mut encoder, &texture.create_view(&Default::default()), canvas.view());
        self.queue.submit([encoder.finish()]);
        Ok(())
    }
}
