//! When a bake's frames are, and where they are seen from.

use motefx_effect::model::Camera;

use crate::frame_renderer::{FrameOptions, FrameRenderer};
use crate::progress::Progress;
use crate::timing::{FrameTimes, Planner};
use crate::{Error, Settings, framing, messages};

/// About how many frames are drawn to find the time span, and to fit the camera besides two passes over all of them.
const SEARCH_FRAMES: usize = 16;
/// The picture in which pixel art is looked for, before the size of its frames is known.
const PIXEL_SEARCH_SIZE: [u32; 2] = [256; 2];

pub(crate) struct Plan {
    pub frames: FrameTimes,
    /// That of the first direction.
    pub camera: Camera,
    pub size: [u32; 2],
    /// The warning, if the frames cannot hold the effect.
    pub cropped: Option<String>,
}

pub(crate) fn plan(
    renderer: &mut FrameRenderer,
    settings: &Settings,
    options: &FrameOptions,
    progress: &mut Progress<'_>,
) -> Result<Plan, Error> {
    let scale = renderer.program.effect().pixel_art.as_ref().map(|art| art.pixels_per_metre);
    let (fixed, size) = match (framing::fixed_camera(renderer, settings.framing)?, scale) {
        (Some(camera), Some(scale)) => {
            let view = framing::fixed_pixels(&camera, settings, scale);
            (Some(view.camera()), view.size())
        }
        (None, Some(_)) => (None, [0, 1].map(|axis| options.size[axis].max(PIXEL_SEARCH_SIZE[axis]))),
        (fixed, None) => (fixed, options.size),
    };
    let options = &FrameOptions { size, ..*options };
    progress.stage(SEARCH_FRAMES, 0.1);
    let frames = Planner { renderer, settings, options, camera: fixed.as_ref(), progress }.frame_times()?;

    renderer.directions = settings.directions;
    let times = &frames.times;
    let share = if settings.motion_vectors { 0.25 } else { 0.6 };
    progress.stage((2 * times.len() + SEARCH_FRAMES) * settings.directions as usize, share);
    let (camera, size, cropped) = match (fixed, scale) {
        (Some(camera), _) => (camera, size, None),
        (None, Some(scale)) => {
            let (view, cropped) = framing::fit_pixels(renderer, (settings, scale), options, times, progress)?;
            (view.camera(), view.size(), cropped)
        }
        (None, None) => match framing::fit(renderer, options, times, progress)? {
            Some(camera) => (camera, size, None),
            None => (framing::enclosing_camera(renderer, times, size, progress)?, size, Some(messages::CROPPED.into())),
        },
    };
    Ok(Plan { frames, camera, size, cropped })
}
