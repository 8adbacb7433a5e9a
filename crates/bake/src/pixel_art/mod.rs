//! Pixel art: an effect drawn at its true resolution, in the colours of a palette.
//!
//! The viewport, thumbnails, renders and bakes all draw through [`PixelRenderer`], on one grid that starts at the
//! effect's origin. So a pixel has the same colour wherever it is shown.

mod palette;
mod style;
mod view;

use image::RgbaImage;
use motefx_effect::Effect;
use motefx_effect::model::PixelArt;
use motefx_render::{Background, Canvas, Scene, Stage, ViewMode};

use palette::Palette;
pub use view::PixelView;

use crate::Error;

/// Draws an effect as its pixel art settings say.
pub struct PixelRenderer {
    art: PixelArt,
    palette: Palette,
    device: wgpu::Device,
    /// The last one that was used.
    canvas: Option<Canvas>,
}

impl PixelRenderer {
    /// Makes one for settings whose palette is embedded.
    pub fn new(device: &wgpu::Device, art: &PixelArt) -> Result<Self, Error> {
        let colors = motefx_assets::palette_colors(&art.palette).map_err(Error::Failed)?;
        Ok(Self { art: art.clone(), palette: Palette::new(colors), device: device.clone(), canvas: None })
    }

    /// Makes one if the effect is pixel art.
    pub fn of(device: &wgpu::Device, effect: &Effect) -> Result<Option<Self>, Error> {
        effect.pixel_art.as_ref().map(|art| Self::new(device, art)).transpose()
    }

    /// The settings that it was made from.
    pub fn art(&self) -> &PixelArt {
        &self.art
    }

    /// The particles alone, enlarged to fill `view`, as sRGB with straight alpha. `render` draws them on the canvas and
    /// in the scene that it is given, which take their display and their mode from `like`.
    pub fn draw(
        &mut self,
        stage: &mut Stage,
        view: &PixelView,
        like: &Scene,
        render: impl FnOnce(&mut Stage, &mut Canvas, &Scene) -> Result<(), motefx_render::Error>,
    ) -> Result<RgbaImage, Error> {
        let cells = view.cells();
        let mut scene = Scene::new(cells.camera(), like.display.clone());
        (scene.background, scene.snap) = (Background::Transparent, self.art.snap);
        scene.mode = if like.mode == ViewMode::NoHdr { ViewMode::NoHdr } else { ViewMode::Shaded };
        // The spread of bloom goes by the size of the picture, and smoothing makes colours of its own.
        (scene.display.bloom, scene.display.smooth_edges) = (0.0, false);

        let kept = self.canvas.take().filter(|canvas| canvas.size() == cells.size());
        let canvas = self.canvas.insert(kept.map_or_else(|| Canvas::new(&self.device, cells.size()), Ok)?);
        stage.without_props(|stage| render(stage, canvas, &scene))?;
        let light = stage.read_linear(canvas)?;
        let styled = style::apply(&light, &cells, scene.display.blend_space, &self.art, &mut self.palette);
        Ok(view.enlarged(&styled))
    }
}

/// Draws `pixels`, whose alpha is straight, over the opaque sRGB bytes of a picture of the same size.
pub(crate) fn draw_over(background: &mut [u8], pixels: &RgbaImage) {
    let pairs = background.as_chunks_mut::<4>().0.iter_mut().zip(pixels.as_chunks::<4>().0);
    for (under, over) in pairs.filter(|(_, over)| over[3] > 0) {
        let alpha = u32::from(over[3]);
        for channel in 0..3 {
            let sum = u32::from(over[channel]) * alpha + u32::from(under[channel]) * (255 - alpha);
            under[channel] = ((sum + 127) / 255) as u8;
        }
    }
}
