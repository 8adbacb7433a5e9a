//! A bake, step by step: when the frames are, where they are seen from, and then their pixels.

use std::sync::Arc;

use image::RgbaImage;
use motefx_effect::Effect;
use motefx_effect::model::{BlendSpace, Camera, ParameterKind, Sort};
use motefx_render::Viewpoint;
use motefx_sim::Program;

use crate::directions::Direction;
use crate::frame_renderer::{FrameOptions, FrameRenderer, Look};
use crate::layout::Layout;
use crate::linear_image::{DeepImage, Encoding};
use crate::maps::{self, Motion};
use crate::plan::{Plan, plan};
use crate::progress::Progress;
use crate::timing::{self, FrameTimes};
use crate::{Alpha, Depth, Error, Pivot, Playback, Settings, messages};

/// About how many frames take as long to draw as the motion of one takes to measure.
const MOTION_COST: usize = 8;

/// Frames that have been drawn.
#[derive(Clone, Debug)]
pub struct Baked {
    /// In order, one direction after another, and not trimmed. They have 8 bits here, whatever is written.
    pub frames: Vec<RgbaImage>,
    /// The normals of each frame, if they were asked for.
    pub normals: Vec<RgbaImage>,
    /// The motion vectors of each frame, if they were asked for.
    pub motion_vectors: Vec<RgbaImage>,
    /// The move that full red or green stands for in those, in widths and heights of a frame.
    pub motion_strength: f32,
    /// The moment of the effect that each frame of a direction shows.
    pub times: Vec<f64>,
    /// How long each frame lasts.
    pub frame_seconds: f64,
    /// How many of the effect's durations the frames span, if the frame after the last is the first.
    pub loop_cycles: Option<u32>,
    /// Where the first direction was seen from.
    pub camera: Camera,
    /// What the bake decided that the user needs to know.
    pub notes: Vec<String>,
    /// What the frames could not keep, and the setting that would keep it.
    pub warnings: Vec<String>,
    /// The same at the depth that was asked for, unless that is 8 bits.
    pub(crate) deep_frames: Vec<DeepImage>,
    pub(crate) encoding: Encoding,
    pub(crate) blend_space: BlendSpace,
    /// With the number of frames and their size as they turned out.
    pub(crate) settings: Settings,
    pub(crate) layout: Layout,
}

impl Baked {
    /// What the colour of a translucent pixel means.
    pub fn alpha(&self) -> Alpha {
        self.encoding.alpha()
    }

    /// The width and height of the sheet that the frames make.
    pub fn sheet_size(&self) -> [u32; 2] {
        self.layout.size
    }

    /// Where the pivot is, in shares of a frame from its top left, if there is one.
    pub fn pivot(&self) -> Option<[f32; 2]> {
        let size = self.settings.size;
        match self.settings.pivot? {
            Pivot::At(place) => Some(place),
            Pivot::Origin => {
                let origin = Viewpoint::orbit(&self.camera, size).project([0.0; 3])?;
                Some([0, 1].map(|axis| (origin[axis] * 100.0).round() / 100.0 / size[axis] as f32))
            }
        }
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
    let options = FrameOptions {
        size,
        supersample,
        background,
        hdr,
        pixel_scale: 1.0,
        smooth_edges: false,
        look: Look::Authored,
    };
    let Plan { frames: FrameTimes { times, frame_seconds, loop_cycles, missed }, camera, size, cropped } =
        plan(renderer, settings, &options, progress)?;
    let (asked_rate, options) = (settings.frame_rate, &FrameOptions { size, ..options });
    let settings = &Settings {
        frames: times.len() as u32,
        frame_rate: None,
        size,
        supersample: Some(supersample),
        ..settings.clone()
    };
    settings.check().map_err(Error::Failed)?;

    let alpha = settings.alpha.or(settings.format.is_animation().then_some(Alpha::Straight));
    let alpha = alpha.or((settings.depth == Depth::Exr).then_some(Alpha::Premultiplied));
    let passes = 1 + usize::from(settings.normals) + MOTION_COST * usize::from(settings.motion_vectors);
    progress.stage(times.len() * settings.directions as usize * passes, 1.0);
    let is_fitted = effect.pixel_art.is_none() && effect.camera.as_ref() != Some(&camera);
    let camera = if is_fitted { renderer.hold_backdrop(camera, &times, size) } else { camera };
    renderer.show_backdrop()?;
    let Frames { images, deep, encoding, adds_light } =
        draw(renderer, &camera, options, &times, (alpha, settings.depth), progress)?;
    renderer.hide_backdrop();
    let warnings = renderer.warnings();
    let (mut normals, mut motion) = (Vec::new(), Vec::new());
    let shown = |time: f64| effect.pixel_art.as_ref().map_or(time, |art| art.stepped(time));
    for direction in Direction::all(settings.directions) {
        renderer.direction = direction;
        for (index, &time) in times.iter().enumerate() {
            if settings.normals {
                normals.push(maps::normals(renderer, &camera, options, shown(time))?);
                progress.step()?;
            }
            if settings.motion_vectors {
                let span = [time, times.get(index + 1).map_or(time + frame_seconds, |&next| next)].map(shown);
                motion.push(Motion::measure(renderer, &camera, options, span, progress)?);
                (0..MOTION_COST).try_for_each(|_| progress.step())?;
            }
        }
    }
    let (motion_vectors, motion_strength) = Motion::encode(motion, size);
    let mut baked = Baked {
        layout: layout(settings, &images, &deep, encoding.alpha()).map_err(Error::Failed)?,
        frames: images,
        normals,
        motion_vectors,
        motion_strength,
        times,
        frame_seconds,
        loop_cycles,
        camera,
        notes: Vec::new(),
        warnings,
        deep_frames: deep,
        encoding,
        blend_space: effect.display.blend_space,
        settings: settings.clone(),
    };
    baked.notes = messages::notes(&baked, asked_rate);
    baked.warnings.extend(messages::left_out_of_loop(&program).filter(|_| settings.looped));
    baked.warnings.extend(messages::losses(&baked, &program, adds_light));
    baked.warnings.extend(missed.into_iter().map(|emitter| messages::missed(&program, emitter)));
    baked.warnings.extend(cropped);
    Ok(baked)
}

/// Where the frames go on a sheet.
fn layout(settings: &Settings, images: &[RgbaImage], deep: &[DeepImage], alpha: Alpha) -> Result<Layout, String> {
    // Premultiplied light shows with no alpha.
    let (first, padding) = (if alpha == Alpha::Straight { 3 } else { 0 }, settings.padding.unwrap_or(0));
    match (settings.trim, deep) {
        (false, _) => Ok(settings.grid().layout(images.len() as u32)),
        (true, []) => Layout::trimmed(images, padding, |pixel| pixel[first..].iter().any(|&channel| channel > 0)),
        (true, _) => Layout::trimmed(deep, padding, |pixel| pixel[first..].iter().any(|&channel| channel > 0)),
    }
}

/// The effect as it is baked, and how it is played.
fn prepare(effect: &Effect, settings: &Settings) -> Result<(Arc<Program>, Playback), Error> {
    let mut effect = effect.clone();
    effect.seamless |= settings.looped;
    effect.camera = settings.camera.clone().or(effect.camera);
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
    for (direction, &time) in
        Direction::all(renderer.directions).flat_map(|one| times.iter().map(move |time| (one, time)))
    {
        renderer.direction = direction;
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
