//! Baking an effect to frames that any engine can show, for the command line and the editor's dialog alike.

mod animation;
pub mod capture;
pub mod export;
pub mod player;
mod settings;
mod sheet;
mod tighten;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::RgbaImage;
use motefx_assets::{protect_inputs, write_files};
use motefx_effect::Effect;
use motefx_effect::model::{Blend, Sort};
use motefx_sim::Program;

pub use settings::{Format, Settings};
pub use sheet::Grid;

pub use crate::capture::{Alpha, Framing};
use crate::capture::{Capture, Look, camera_over, encode_png, visible_end};
use crate::player::steady_time;

/// Why a bake gave nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BakeError {
    /// The caller asked it to stop.
    Cancelled,
    /// The cause and the remedy.
    Failed(String),
}

impl From<String> for BakeError {
    fn from(message: String) -> Self {
        Self::Failed(message)
    }
}

impl fmt::Display for BakeError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cancelled => out.write_str("the bake was cancelled"),
            Self::Failed(message) => out.write_str(message),
        }
    }
}

/// Counts steps for a callback that takes those done and the total, and returns false to cancel.
struct Progress<'a> {
    report: &'a mut dyn FnMut(u32, u32) -> bool,
    done: u32,
    total: u32,
}

impl Progress<'_> {
    fn step(&mut self) -> Result<(), BakeError> {
        self.done += 1;
        if (self.report)(self.done, self.total) { Ok(()) } else { Err(BakeError::Cancelled) }
    }
}

/// Frames that have been drawn.
#[derive(Clone, Debug)]
pub struct Baked {
    /// In order, each of the size that was asked for.
    pub frames: Vec<RgbaImage>,
    /// The time from one frame to the next.
    pub frame_seconds: f64,
    /// What the frames could not keep.
    pub warnings: Vec<String>,
    repeats: bool,
    settings: Settings,
}

/// Draws the frames of an effect whose assets are embedded. `progress` takes the steps done and the total, and returns
/// false to cancel.
pub fn bake(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    effect: &Effect,
    settings: &Settings,
    progress: &mut dyn FnMut(u32, u32) -> bool,
) -> Result<Baked, BakeError> {
    settings.check()?;
    let mut effect = effect.clone();
    if settings.looped {
        make_seamless(&mut effect);
    }
    let program = Program::compile(&effect).map_err(|error| error.to_string())?;
    let [start, end] = span(&program, settings)?;
    let frame_seconds = (end - start) / f64::from(settings.frames);
    let times: Vec<_> = (0..settings.frames).map(|frame| start + f64::from(frame) * frame_seconds).collect();

    let saved = settings.framing.saved_camera(&program);
    let camera = saved
        .clone()
        .map_or_else(|| camera_over(&program, &settings.playback, [start, end], &times, settings.size), Ok)?;
    let look = Look {
        size: settings.size,
        supersample: settings.supersample,
        background: settings.background,
        hdr: settings.hdr,
    };
    let mut capture = Capture::new((device, queue), &program, &settings.playback, camera, look.clone())?;
    let mut progress = Progress { report: progress, done: 0, total: settings.frames };
    if saved.is_none() {
        tighten::tighten(&mut capture, &look, &times, &mut progress)?;
    }

    let (mut frames, mut adds_light) = (Vec::new(), false);
    for &time in &times {
        let light = capture.light(time)?;
        adds_light = adds_light || light.adds_light();
        frames.push(capture.encode(&light, settings.alpha));
        progress.step()?;
    }
    let mut warnings = capture.warnings();
    warnings.extend(losses(&program, settings, adds_light, frame_seconds).map(String::from));
    if frames.iter().all(|frame| frame.pixels().all(|pixel| *pixel == frames[0][(0, 0)])) {
        warnings.push("nothing shows in any frame; check the camera and the time range".into());
    }
    Ok(Baked { frames, frame_seconds, warnings, repeats: program.looping(), settings: settings.clone() })
}

fn make_seamless(effect: &mut Effect) {
    effect.seamless = true;
    // Unsorted particles draw in the order of the pool, which differs from cycle to cycle, and so would the rounding.
    let materials = effect.emitters.iter_mut().filter_map(|emitter| emitter.renderer.material_mut());
    materials
        .filter(|material| matches!(material.sort, Sort::Automatic | Sort::None))
        .for_each(|material| material.sort = Sort::Depth);
}

/// The time of the first frame, and of the one after the last.
fn span(program: &Arc<Program>, settings: &Settings) -> Result<[f64; 2], String> {
    let chosen_end = settings.end.filter(|_| !settings.looped);
    let [start, end] = match (settings.start, chosen_end, program.end_time()) {
        (start, Some(end), _) => [start.unwrap_or(0.0), end],
        (start, None, None) => {
            let start = start.unwrap_or_else(|| steady_time(program));
            [start, start + program.duration()]
        }
        (Some(start), None, Some(sure_end)) => [start, visible_end(program, &settings.playback, sure_end)?],
        (None, None, Some(sure_end)) => {
            // Each frame shows the middle of its stretch of time, so that none is spent on the empty start.
            let end = visible_end(program, &settings.playback, sure_end)?;
            let half_frame = end / f64::from(settings.frames) / 2.0;
            [half_frame, end + half_frame]
        }
    };
    if end > start { Ok([start, end]) } else { Err(format!("the effect is over at {end:.3} s; start before that")) }
}

fn losses(
    program: &Program,
    settings: &Settings,
    adds_light: bool,
    frame_seconds: f64,
) -> impl Iterator<Item = &'static str> {
    let (transparent, is_gif) = (settings.background.is_none(), settings.format == Format::Gif);
    let multiplies = program.layers().iter().any(|layer| layer.material.blend == Blend::Multiply);
    let distorts = program.layers().iter().any(|layer| layer.distorts);
    let cases = [
        (
            adds_light && settings.alpha == Alpha::Straight && !is_gif,
            "straight alpha can only approximate added light, which will look paler over a bright background; \
             premultiplied alpha keeps it exactly",
        ),
        (transparent && is_gif, "a GIF has no translucency, so soft edges are cut; give it a background, or use APNG"),
        (transparent && multiplies, "multiply blending needs something behind it; give the bake a background"),
        (
            transparent && distorts,
            "distortion needs something behind it, and does not show on a transparent background",
        ),
        (
            is_gif && frame_seconds < animation::SHORTEST_GIF_FRAME,
            "a GIF plays at most 50 frames a second, so this one runs slow; bake fewer frames",
        ),
    ];
    cases.into_iter().filter_map(|(applies, warning)| applies.then_some(warning))
}

impl Baked {
    /// Writes the files, unless one of them is among `inputs`, and returns their paths. `progress` is as for [`bake`].
    /// Nothing is written if it cancels.
    pub fn write(
        &self,
        out: &Path,
        inputs: &[PathBuf],
        progress: &mut dyn FnMut(u32, u32) -> bool,
    ) -> Result<Vec<PathBuf>, BakeError> {
        let paths = self.settings.outputs(out);
        protect_inputs(&paths, inputs)?;
        let total = if self.settings.format == Format::Sheet { 1 } else { self.frames.len() as u32 };
        let progress = &mut Progress { report: progress, done: 0, total };
        let mut png = |image: &RgbaImage| {
            let bytes = encode_png(image)?;
            progress.step().map(|()| bytes)
        };
        let contents = match self.settings.format {
            Format::Sheet => {
                vec![png(&self.settings.grid().arrange(&self.frames))?, sheet::atlas(self, out).into_bytes()]
            }
            Format::Sequence => self.frames.iter().map(png).collect::<Result<_, _>>()?,
            Format::Gif => vec![animation::gif(self, progress)?],
            Format::Apng => vec![animation::apng(self, progress)?],
        };
        write_files(paths.iter().map(PathBuf::as_path).zip(contents.iter().map(Vec::as_slice)))?;
        Ok(paths)
    }
}
