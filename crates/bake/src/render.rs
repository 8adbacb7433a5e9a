//! Chosen moments of an effect, on one picture.

use std::sync::Arc;

use image::RgbaImage;
use motefx_effect::model::Camera;
use motefx_effect::{Color, limits};
use motefx_sim::Program;

use crate::frame_renderer::{FrameOptions, FrameRenderer, Look};
use crate::grid::Grid;
use crate::linear_image::DeepImage;
use crate::progress::Progress;
use crate::{Depth, Error, Playback, framing, messages, timing};

/// Where a picture's camera comes from. Those that are found keep the saved camera's direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum RenderFraming {
    /// The effect's saved camera or, if it has none, as auto
    #[default]
    Saved,
    /// One that just holds the moments that are drawn
    #[value(name = "auto")]
    Moments,
    /// One that holds the effect's whole life, so that separate pictures are seen from one place
    Life,
}

/// Everything that decides a picture.
#[derive(Clone, Debug, PartialEq)]
pub struct RenderSettings {
    /// The moments to draw, which fill the picture row by row.
    pub times: Vec<f64>,
    /// Frames across. Without it there are about as many as down.
    pub columns: Option<u32>,
    /// The width and height of one frame.
    pub size: [u32; 2],
    /// Where the camera comes from.
    pub framing: RenderFraming,
    /// Without one, the picture is transparent and has straight alpha.
    pub background: Option<Color>,
    /// Whether light may be brighter than white, bloom and be tone mapped.
    pub hdr: bool,
    /// How the pixels of its file are stored.
    pub depth: Depth,
    /// The simulator, the seed and the named parameters.
    pub playback: Playback,
}

impl RenderSettings {
    /// Says what is wrong with them, if anything is.
    pub fn check(&self) -> Result<(), String> {
        if self.times.is_empty() {
            Err("a picture needs a time".into())
        } else if !self.size.iter().all(|side| (1..=limits::IMAGE_SIDE).contains(side)) {
            Err(format!("a frame's side must be from 1 to {}", limits::IMAGE_SIDE))
        } else {
            self.grid().check()
        }
    }

    fn grid(&self) -> Grid {
        Grid::new(self.times.len() as u32, self.columns, self.size, 0)
    }
}

/// A picture that has been drawn.
#[derive(Clone, Debug)]
pub struct Rendered {
    /// All of its frames. It has 8 bits here, whatever is written.
    pub image: RgbaImage,
    /// The same at the depth that was asked for, unless that is 8 bits.
    pub(crate) deep: Option<(DeepImage, Depth)>,
    /// What it could not show.
    pub warnings: Vec<String>,
}

/// Draws moments of an effect whose assets are embedded.
pub fn render(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    program: &Arc<Program>,
    settings: &RenderSettings,
) -> Result<Rendered, Error> {
    settings.check().map_err(Error::Failed)?;
    let renderer = &mut FrameRenderer::new((device, queue), program, &settings.playback)?;
    let &RenderSettings { size, background, hdr, depth, ref times, .. } = settings;
    let options = &FrameOptions {
        size,
        supersample: 1,
        background,
        hdr,
        pixel_scale: 1.0,
        smooth_edges: true,
        look: Look::Authored,
    };
    let mut never_cancel = |_| true;
    let progress = &mut Progress::new(&mut never_cancel);

    let found = camera(renderer, settings, options, progress)?;
    let cropped = found.is_none().then(|| messages::CROPPED.to_owned());
    let camera = found.map_or_else(|| framing::enclosing_camera(renderer, times, size, progress), Ok)?;
    let is_saved = settings.framing == RenderFraming::Saved && program.effect().camera.is_some();
    let held = if settings.framing == RenderFraming::Life { &[0.0][..] } else { times };
    let camera = if is_saved { camera } else { renderer.hold_backdrop(camera, held, size) };
    renderer.show_backdrop()?;
    let (mut frames, mut deep, encoding) = (Vec::new(), Vec::new(), renderer.straight_encoding(options));
    for &time in times {
        if depth == Depth::Eight {
            frames.push(renderer.image(&camera, options, time)?);
        } else {
            let frame = renderer.linear(&camera, options, time)?;
            deep.extend(renderer.deep(&frame, options, depth, encoding)?);
            frames.push(frame.encode(encoding));
        }
    }
    let deep = (depth != Depth::Eight).then(|| (settings.grid().arrange(&deep), depth));
    let warnings = renderer.warnings().into_iter().chain(cropped).collect();
    Ok(Rendered { image: settings.grid().arrange(&frames), deep, warnings })
}

/// The camera that was asked for, unless none can hold the effect.
fn camera(
    renderer: &mut FrameRenderer,
    settings: &RenderSettings,
    options: &FrameOptions,
    progress: &mut Progress<'_>,
) -> Result<Option<Camera>, Error> {
    match (settings.framing, renderer.program.effect().camera.clone()) {
        (RenderFraming::Saved, Some(saved)) => Ok(Some(saved)),
        (RenderFraming::Saved | RenderFraming::Moments, _) => {
            framing::fit(renderer, options, &settings.times, progress)
        }
        (RenderFraming::Life, _) => {
            let moments = timing::life_moments(renderer, progress)?;
            let Some(camera) = framing::fit(renderer, options, &moments, progress)? else { return Ok(None) };
            framing::keep_inside(renderer, camera, options, &settings.times, progress)
        }
    }
}
