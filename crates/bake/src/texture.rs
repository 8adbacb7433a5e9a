//! A material graph, or one of its nodes, as a texture or a flipbook.

use motefx_assets::graph::{Swatch, showing};
use motefx_effect::model::{Material, Parameter};
use motefx_effect::{limits, suggest};
use motefx_sim::Program;

use crate::frame_renderer::{FrameOptions, FrameRenderer, Look};
use crate::grid::Grid;
use crate::linear_image::Encoding;
use crate::{Error, Playback, Rendered};

/// The most cells along a side of a flipbook.
const MOST_CELLS: u32 = 64;

/// Everything that decides a texture.
#[derive(Clone, Debug, PartialEq)]
pub struct TextureSettings {
    /// The name of the node to draw. Without one, the output is drawn.
    pub node: Option<String>,
    /// The width and height of one frame.
    pub size: [u32; 2],
    /// How many frames there are. Over them a particle's age runs from 0 to 1, and every speed comes round.
    pub frames: u32,
    /// Frames across. Without it there are about as many as down.
    pub columns: Option<u32>,
    /// The time that the frames cover.
    pub seconds: f32,
    /// Stores three or four numbers as they are, and not as sRGB colour. One or two always are.
    pub as_data: bool,
}

impl Default for TextureSettings {
    fn default() -> Self {
        Self { node: None, size: [256; 2], frames: 1, columns: None, seconds: 1.0, as_data: false }
    }
}

impl TextureSettings {
    /// The frames across and down.
    pub fn grid(&self) -> [u32; 2] {
        let columns = self.columns.unwrap_or(f64::from(self.frames).sqrt().ceil() as u32).clamp(1, self.frames.max(1));
        [columns, self.frames.div_ceil(columns)]
    }

    /// Says what is wrong with them, if anything is.
    pub fn check(&self) -> Result<(), String> {
        let [width, height] = [0, 1].map(|axis| self.grid()[axis].saturating_mul(self.size[axis]));
        if self.frames == 0 || self.grid().iter().any(|&cells| cells > MOST_CELLS) {
            Err(format!("a flipbook has from 1 to {MOST_CELLS} frames across and down"))
        } else if width.min(height) == 0 || width.max(height) > limits::IMAGE_SIDE {
            Err(format!("the texture would be {width}x{height}, and a side must be from 1 to {}", limits::IMAGE_SIDE))
        } else if !(0.01..=limits::SECONDS).contains(&self.seconds) {
            Err(format!("the frames must cover from 0.01 to {} seconds", limits::SECONDS))
        } else {
            Ok(())
        }
    }
}

/// Draws the graph of a material whose assets are embedded. `parameters` are those of its effect.
pub fn render_texture(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    material: &Material,
    parameters: &[Parameter],
    settings: &TextureSettings,
) -> Result<Rendered, Error> {
    settings.check().map_err(Error::Failed)?;
    let graph = material.graph.as_ref().ok_or_else(|| Error::failed("the material has no graph"))?;
    let index = match &settings.node {
        None => graph.output().ok_or_else(|| Error::failed("the graph has no output; add one, or name a node"))?,
        Some(name) => graph.find(name).ok_or_else(|| {
            let names = graph.nodes.iter().map(|node| node.name.as_str()).filter(|name| !name.is_empty());
            Error::Failed(format!("no node is called {name:?}; {}", suggest(name, names)))
        })?,
    };
    let shown = showing(material, index, settings.as_data).ok_or_else(|| {
        let label = graph.nodes[index].label();
        Error::Failed(format!("node \"{label}\", or one that leads to it, has a problem or is past a graph's limits"))
    })?;

    let TextureSettings { size, frames, seconds, .. } = *settings;
    let swatch = Swatch { grid: [1; 2], aspect: size[0] as f32 / size[1] as f32, seconds };
    let mut effect = swatch.effect([Some(shown)], parameters);
    // That rounds every speed to whole turns, so the last frame leads into the first.
    effect.seamless = true;
    let (program, camera) = (Program::compile(&effect).map_err(Error::failed)?, effect.camera.unwrap_or_default());
    let mut renderer = FrameRenderer::new((device, queue), &program, &Playback::default())?;
    // Colour is stored times alpha while it is drawn, so only floats keep it where alpha is low.
    let options = FrameOptions {
        size,
        supersample: 1,
        background: None,
        hdr: true,
        pixel_scale: 1.0,
        smooth_edges: false,
        look: Look::Smooth,
    };
    let mut images = Vec::new();
    for frame in 0..frames {
        let time = f64::from(seconds) * f64::from(frame) / f64::from(frames);
        // A picture's alpha may be raised to carry a glow, but a texture's must be the graph's own.
        images.push(renderer.linear(&camera, &options, time)?.encode(Encoding::Straight));
    }
    let image = Grid::new(frames, Some(settings.grid()[0]), size, 0).arrange(&images);
    Ok(Rendered { image, deep: None, warnings: renderer.warnings() })
}
