//! A bake, step by step: when the frames are, where they are seen from, and then their pixels.

use std::sync::Arc;

use image::RgbaImage;
use motefx_effect::Effect;
use motefx_effect::model::{BlendSpace, Camera, ParameterKind, Sort};
use motefx_sim::Program;

use crate::frame_renderer::{FrameOptions, FrameRenderer};
use crate::linear_image::{DeepImage, Encoding};
use crate::progress::Progress;
use crate::timing::{self, FrameTimes, Planner};
use crate::{Alpha, Depth, Error, Playback, Settings, framing, messages};

/// About how many frames are drawn to find the time span, and to fit the camera besides two passes over all of them.
const SEARCH_FRAMES: usize = 16;

/// Frames that have been drawn.
#[derive(Clone, Debug)]
pub struct Baked {
    /// In order, each of the size that was asked for. They have 8 bits here, whatever is written.
    pub frames: Vec<RgbaImage>,
    /// The moment of the effect that each frame shows.
    pub times: Vec<f64>,
    /// How long each frame lasts.
    pub frame_seconds: f64,
    /// How many of the effect's durations the frames span, if the frame after the last is the first.
    pub loop_cycles: Option<u32>,
    /// Where they were seen from.
    pub camera: Camera,
    /// What the bake decided that the user needs to know.
    pub notes: Vec<String>,
    /// What the frames could not keep, and the setting that would keep it.
    pub warnings: Vec<String>,
    /// The same at the depth that was asked for, unless that is 8 bits.
    pub(crate) deep_frames: Vec<DeepImage>,
    pub(crate) encoding: Encoding,
    pub(crate) blend_space: BlendSpace,
    pub(crate) settings: Settings,
}

impl Baked {
    /// What the colour of a translucent pixel means.
    pub fn alpha(&self) -> Alpha {
        self.encoding.alpha()
    }
}

/// Draws the frames of an effect whose assets are embedded. `progress` is told the share that is done, and returns false
/// to cancel.
pub fn bake(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    effect: &Effect,
    settings: &Settings,
    progress: &mut dyn FnMut(f32) -> bool,
) -> Result<Baked, Error> {
    settings.check().map_err(Error::Failed)?;
    let progress = &mut Progress::new(progress);
    let (program, playback) = prepare(effect, settings)?;
    let renderer = &mut FrameRenderer::new((device, queue), &program, &playback)?;
    let (&Settings { size, background, hdr, .. }, supersample) = (settings, settings.supersample_for(&program));
    let options = &FrameOptions { size, supersample, background, hdr, pixel_scale: 1.0, smooth_edges: false };

    let fixed = framing::fixed_camera(renderer, settings.framing)?;
    progress.stage(SEARCH_FRAMES, 0.1);
    let FrameTimes { times, frame_seconds, loop_cycles, missed } =
        Planner { renderer, settings, options, camera: fixed.as_ref(), progress }.frame_times()?;
    progress.stage(2 * times.len() + SEARCH_FRAMES, 0.6);
    let fitted = fixed.map_or_else(|| framing::fit(renderer, options, &times, progress), |camera| Ok(Some(camera)))?;
    let is_cropped = fitted.is_none();
    let camera = fitted.map_or_else(|| framing::enclosing_camera(renderer, &times, size, progress), Ok)?;

    let alpha = settings.alpha.or(settings.format.is_animation().then_some(Alpha::Straight));
    let alpha = alpha.or((settings.depth == Depth::Exr).then_some(Alpha::Premultiplied));
    let Frames { images, deep, encoding, adds_light } =
        draw(renderer, &camera, options, &times, (alpha, settings.depth), progress)?;
    let mut baked = Baked {
        frames: images,
        times,
        frame_seconds,
        loop_cycles,
        camera,
        notes: Vec::new(),
        warnings: renderer.warnings(),
        deep_frames: deep,
        encoding,
        blend_space: effect.display.blend_space,
        settings: settings.clone(),
    };
    baked.notes = messages::notes(&baked);
    baked.warnings.extend(messages::left_out_of_loop(&program).filter(|_| settings.looped));
    baked.warnings.extend(messages::losses(&baked, &program, adds_light));
    baked.warnings.extend(missed.into_iter().map(|emitter| messages::missed(&program, emitter)));
    baked.warnings.extend(is_cropped.then(|| messages::CROPPED.to_owned()));
    Ok(baked)
}

/// The effect as it is baked, and how it is played.
fn prepare(effect: &Effect, settings: &Settings) -> Result<(Arc<Program>, Playback), Error> {
    let mut effect = effect.clone();
    effect.seamless |= settings.looped;
    if effect.seamless {
        // Unsorted particles draw in the order of the pool, which differs from loop to loop, and so would the rounding.
        effect.each_emitter(&mut |emitter| {
            let material = emitter.renderer.material_mut();
            if let Some(material) = material.filter(|material| matches!(material.sort, Sort::Automatic | Sort::None)) {
                material.sort = Sort::Depth;
            }
        });
    }
    // The length of a loop follows from the rates, as the parameters' defaults scale them.
    for (name, value) in &settings.playback.parameters {
        let parameter = effect.parameters.iter_mut().find(|parameter| parameter.name == *name);
        if let (Some(ParameterKind::Number(number)), [value]) = (parameter.map(|found| &mut found.kind), &value[..]) {
            number.default = value.max(number.min).min(number.max);
        }
    }
    let program = Program::compile(&effect).map_err(Error::failed)?;
    let has_chosen_times = settings.start.is_some() || settings.end.is_some();
    let own_stop = timing::stop_time(&program).filter(|_| !has_chosen_times);
    Ok((program, Playback { stop_time: settings.playback.stop_time.or(own_stop), ..settings.playback.clone() }))
}

struct Frames {
    images: Vec<RgbaImage>,
    deep: Vec<DeepImage>,
    encoding: Encoding,
    adds_light: bool,
}

/// With no `alpha` chosen it tries straight, and starts again with premultiplied at the first frame that adds light.
fn draw(
    renderer: &mut FrameRenderer,
    camera: &Camera,
    options: &FrameOptions,
    times: &[f64],
    (alpha, depth): (Option<Alpha>, Depth),
    progress: &mut Progress<'_>,
) -> Result<Frames, Error> {
    let encoding = match alpha {
        None => Encoding::Straight,
        Some(Alpha::Straight) => renderer.straight_encoding(options),
        Some(Alpha::Premultiplied) => Encoding::Premultiplied,
    };
    let mut frames = Frames { images: Vec::new(), deep: Vec::new(), encoding, adds_light: false };
    // Rounding in a white texture can look like added light, where no material adds any.
    let can_glow = renderer.straight_encoding(options) == Encoding::StraightWithGlow;
    progress.stage(times.len(), 1.0);
    for &time in times {
        let image = renderer.linear(camera, options, time)?;
        frames.adds_light = frames.adds_light || can_glow && image.adds_light();
        if frames.adds_light && alpha.is_none() {
            return draw(renderer, camera, options, times, (Some(Alpha::Premultiplied), depth), progress);
        }
        frames.deep.extend(renderer.deep(&image, options, depth, encoding)?);
        frames.images.push(image.encode(encoding));
        progress.step()?;
    }
    Ok(frames)
}
