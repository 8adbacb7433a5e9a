//! Draws an effect at any moment, from any camera.

use std::sync::Arc;

use glam::Quat;
use image::RgbaImage;
use motefx_effect::model::{Blend, BlendSpace, Camera, Material};
use motefx_effect::{Color, limits};
use motefx_render::{AnyDrawData, Background, Canvas, Scene, Stage, ViewMode, Viewpoint};
use motefx_sim::motefx_shader::Feature;
use motefx_sim::{Layer, Program};

use crate::directions::Direction;
use crate::linear_image::{DeepImage, Encoding, LinearImage};
use crate::pixel_art::{PixelRenderer, PixelView, draw_over};
use crate::{Backdrop, Depth, Error, Playback, Player};

const MOST_CHECKED_SAMPLES: f32 = 1024.0 * 1024.0;

/// How frames are drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrameOptions {
    /// The size of a finished frame.
    pub size: [u32; 2],
    /// Samples along each side of a pixel.
    pub supersample: u32,
    /// Without one, the frame is transparent.
    pub background: Option<Color>,
    /// Whether light may be brighter than white, bloom and be tone mapped.
    pub hdr: bool,
    /// How many of its pixels stand for one in points, lines and sprite sizes.
    pub pixel_scale: f32,
    /// Whether edges may be multisampled. A bake smooths them by supersampling instead.
    pub smooth_edges: bool,
    pub look: Look,
}

/// What a frame shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Look {
    /// The effect as it is authored, which may be as pixel art.
    Authored,
    /// The same with no pixel art, for measuring.
    Smooth,
    /// Its normals.
    Normals,
}

impl FrameOptions {
    /// How many samples a frame has.
    fn samples(&self) -> f32 {
        self.canvas_size().iter().map(|&side| side as f32).product()
    }

    /// The very same frame on a transparent background or, if that is large, a smaller one.
    pub fn for_checking(&self) -> Self {
        match self.samples() > MOST_CHECKED_SAMPLES {
            true => self.resampled(1.0, MOST_CHECKED_SAMPLES),
            false => Self { background: None, ..*self },
        }
    }

    /// The same picture on a transparent background, with one sample for each of `least` to `most` pixels. Its sides
    /// are only halved or doubled, which keeps the spread of its bloom.
    pub fn resampled(&self, least: f32, most: f32) -> Self {
        let doublings = |samples: f32| (samples / self.samples()).log2() / 2.0;
        let canvas = self.canvas_size().map(|side| side as f32);
        let room = (limits::IMAGE_SIDE as f32 / canvas[0].max(canvas[1])).log2().floor();
        let scale = doublings(least).ceil().max(0.0).min(doublings(most).floor()).min(room).exp2();
        Self {
            size: canvas.map(|side| ((side * scale).round() as u32).max(1)),
            supersample: 1,
            background: None,
            hdr: self.hdr,
            smooth_edges: false,
            look: Look::Smooth,
            pixel_scale: self.pixel_scale * self.supersample as f32 * scale,
        }
    }

    fn canvas_size(&self) -> [u32; 2] {
        self.size.map(|side| side * self.supersample)
    }
}

/// An effect with everything that it takes to draw it.
pub(crate) struct FrameRenderer {
    pub program: Arc<Program>,
    pub playback: Playback,
    /// The backdrop, once it is to be drawn. Until then, pictures measure the effect alone.
    shown: Option<Arc<Backdrop>>,
    /// What the backdrop could not do.
    unstaged: Vec<String>,
    player: Player,
    stage: Stage,
    /// The last one that was used.
    canvas: Option<Canvas>,
    device: wgpu::Device,
    queue: wgpu::Queue,
    pixels: Option<PixelRenderer>,
    /// How many sides the effect is seen from. Framing holds it from them all.
    pub directions: u32,
    /// The one that is drawn.
    pub direction: Direction,
    /// How the player's effect is turned.
    rotation: Quat,
}

impl FrameRenderer {
    pub fn new(
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        program: &Arc<Program>,
        playback: &Playback,
    ) -> Result<Self, Error> {
        let staged = playback.backdrop.as_ref().map(|backdrop| backdrop.stage(program));
        let (program, problems) = &staged.unwrap_or_else(|| (program.clone(), Vec::new()));
        Ok(Self {
            shown: None,
            unstaged: problems.iter().map(ToString::to_string).collect(),
            program: program.clone(),
            playback: playback.clone(),
            player: Player::on_device((device, queue), program, playback)?,
            stage: Stage::new(device, queue)?,
            canvas: None,
            device: device.clone(),
            queue: queue.clone(),
            pixels: PixelRenderer::of(device, program.effect())?,
            directions: 1,
            direction: Direction::FIRST,
            rotation: Quat::IDENTITY,
        })
    }

    /// Draws the backdrop in every frame from now on, if there is one.
    pub fn show_backdrop(&mut self) -> Result<(), Error> {
        self.shown.clone_from(&self.playback.backdrop);
        let image = self.shown.as_ref().and_then(|backdrop| backdrop.image());
        Ok(self.stage.set_background_image(image.map(|file| &file[..]))?)
    }

    pub fn hide_backdrop(&mut self) {
        self.shown = None;
    }

    /// A camera that was fitted to the effect, moved so as to hold the backdrop's characters and props too.
    pub fn hold_backdrop(&self, camera: Camera, times: &[f64], size: [u32; 2]) -> Camera {
        let backdrop = self.playback.backdrop.as_ref();
        backdrop.map(|backdrop| backdrop.widen(&camera, &self.program, times, size)).unwrap_or(camera)
    }

    /// The frame at `time`, as linear light.
    pub fn linear(&mut self, camera: &Camera, options: &FrameOptions, time: f64) -> Result<LinearImage, Error> {
        let space = self.program.effect().display.blend_space;
        if let Some(pixels) = self.pixel_art(camera, options, time)? {
            return Ok(LinearImage::of_pixel_art(&pixels, space));
        }
        let space = if options.look == Look::Normals { BlendSpace::Linear } else { space };
        let (stage, canvas) = self.draw(camera, options, time)?;
        Ok(LinearImage::averaged(stage.read_linear(canvas)?, options.size, options.supersample, space))
    }

    /// The frame that [`linear`](Self::linear) has just returned, at a depth of more than 8 bits.
    pub fn deep(
        &mut self,
        frame: &LinearImage,
        options: &FrameOptions,
        depth: Depth,
        encoding: Encoding,
    ) -> Result<Option<DeepImage>, Error> {
        let space = self.program.effect().display.blend_space;
        Ok(match (depth, &self.canvas) {
            (Depth::Sixteen, _) => Some(frame.encode_deep(encoding)),
            (Depth::Exr, _) if self.pixels.is_some() => Some(frame.encode_floats()),
            (Depth::Exr, Some(canvas)) => {
                let light = self.stage.read_hdr(canvas)?;
                Some(LinearImage::averaged(light, options.size, options.supersample, space).encode_floats())
            }
            (Depth::Eight | Depth::Exr, _) => None,
        })
    }

    /// The frame at `time`, as sRGB with straight alpha.
    pub fn image(&mut self, camera: &Camera, options: &FrameOptions, time: f64) -> Result<RgbaImage, Error> {
        if let Some(pixels) = self.pixel_art(camera, options, time)? {
            return Ok(pixels);
        }
        if options.background.is_none() || options.supersample > 1 {
            return Ok(self.linear(camera, options, time)?.encode(self.straight_encoding(options)));
        }
        let (stage, canvas) = self.draw(camera, options, time)?;
        let [width, height] = options.size;
        RgbaImage::from_raw(width, height, stage.read_srgb(canvas)?)
            .ok_or_else(|| Error::failed("the GPU returned too few pixels"))
    }

    /// The straight encoding that suits every moment of the effect.
    pub fn straight_encoding(&self, options: &FrameOptions) -> Encoding {
        let glows = |material: &Material| {
            let over_white = material.intensity.channels().any(|channel| channel.extent().1[0] > 1.0);
            matches!(material.blend, Blend::Additive | Blend::Premultiplied | Blend::Screen)
                || over_white
                || material.intensity.parameter.is_some()
        };
        let display = &self.program.effect().display;
        let brightened = display.exposure > 1.0 || (options.hdr && display.bloom > 0.0);
        // Layers, edges, rims and lights can each be brighter than white.
        let is_layered = |layer: &Layer| layer.shader.variant.has(Feature::Layered);
        let can_glow =
            brightened || self.program.layers().iter().any(|layer| glows(&layer.material) || is_layered(layer));
        match can_glow && self.pixels.is_none() {
            true => Encoding::StraightWithGlow,
            false => Encoding::Straight,
        }
    }

    /// What the simulator and the renderer had to say about the last frame.
    pub fn warnings(&mut self) -> Vec<String> {
        self.stage
            .renderer()
            .warnings()
            .iter()
            .cloned()
            .chain(self.player.warning())
            .chain(self.unstaged.clone())
            .collect()
    }

    /// The frame at `time` as sRGB with straight alpha, if it is pixel art.
    fn pixel_art(&mut self, camera: &Camera, options: &FrameOptions, time: f64) -> Result<Option<RgbaImage>, Error> {
        let Some(art) = self.pixels.as_ref().filter(|_| options.look == Look::Authored).map(PixelRenderer::art) else {
            return Ok(None);
        };
        let (view, time) =
            (PixelView::near(&self.direction.camera(camera), options.size, art.pixels_per_metre), art.stepped(time));
        self.advance_to(camera, time)?;
        let scene = self.scene(view.camera(), options);
        let Self { pixels: Some(pixels), stage, player, .. } = self else { return Ok(None) };
        let mut image = pixels.draw(stage, &view, &scene, |stage, canvas, scene| {
            stage.render_any(
                canvas,
                player.draw_data(&Viewpoint::orbit(&scene.camera, canvas.size()).sort_view()),
                scene,
            )
        })?;
        if options.background.is_some() {
            let kept = self.canvas.take().filter(|canvas| canvas.size() == options.size);
            let canvas = self.canvas.insert(kept.map_or_else(|| Canvas::new(&self.device, options.size), Ok)?);
            self.stage.render_any(canvas, &AnyDrawData::new(), &scene)?;
            let mut behind = self.stage.read_srgb(canvas)?;
            draw_over(&mut behind, &image);
            image.copy_from_slice(&behind);
        }
        Ok(Some(image))
    }

    /// `camera` is that of the first direction.
    fn advance_to(&mut self, camera: &Camera, time: f64) -> Result<(), Error> {
        let rotation = self.direction.effect_rotation(camera);
        if rotation != self.rotation {
            self.player = Player::on_device((&self.device, &self.queue), &self.program, &self.playback)?;
            self.player.turn(rotation)?;
            self.rotation = rotation;
        }
        self.stage.set_props(self.shown.as_ref().map(|own| own.props(&self.program, time)).unwrap_or_default());
        self.player.advance_to(time)
    }

    fn scene(&self, camera: Camera, options: &FrameOptions) -> Scene {
        let mut scene = Scene::new(camera, self.program.effect().display.clone());
        match options.background {
            Some(color) => {
                scene.display.background = color;
                scene.background = self.shown.as_ref().map_or(Background::Color, |backdrop| backdrop.background());
            }
            None => scene.background = Background::Transparent,
        }
        scene.display.smooth_edges &= options.smooth_edges;
        scene.mode = if options.hdr { ViewMode::Shaded } else { ViewMode::NoHdr };
        scene.pixel_scale = options.pixel_scale * options.supersample as f32;
        if options.look == Look::Normals {
            (scene.mode, scene.snap) =
                (ViewMode::Normals, self.pixels.as_ref().is_some_and(|pixels| pixels.art().snap));
        }
        scene
    }

    fn draw(&mut self, camera: &Camera, options: &FrameOptions, time: f64) -> Result<(&mut Stage, &Canvas), Error> {
        self.advance_to(camera, time)?;
        let camera = &self.direction.camera(camera);
        let scene = self.scene(camera.clone(), options);
        let size = options.canvas_size();
        let kept = self.canvas.take().filter(|canvas| canvas.size() == size);
        let canvas = self.canvas.insert(kept.map_or_else(|| Canvas::new(&self.device, size), Ok)?);
        let data = self.player.draw_data(&Viewpoint::orbit(camera, size).sort_view());
        self.stage.render_any(canvas, data, &scene)?;
        Ok((&mut self.stage, canvas))
    }
}
