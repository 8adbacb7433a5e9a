//! Draws an effect small, from the moment that shows it best.

use std::path::Path;
use std::sync::Arc;

use image::RgbaImage;
use motefx_effect::model::Camera;
use motefx_render::{Canvas, Scene, Stage, Viewpoint};
use motefx_sim::{DrawData, Instance, Program};

use crate::{Backdrop, BackdropLoader, Skin};

use crate::pixel_art::{PixelRenderer, PixelView, draw_over};

/// The width and height of a thumbnail.
pub const THUMBNAIL_SIZE: [u32; 2] = [256, 192];
/// The size that moments are compared at, in blocks of this many pixels a side.
const TRIAL_SIZE: [u32; 2] = [96, 72];
const BLOCK: usize = 6;
/// The moments that a still is chosen from, besides those after bursts.
const MOMENTS: [f64; 8] = [0.15, 0.3, 0.6, 1.0, 1.5, 2.2, 3.0, 4.5];
/// A flash is over long before the next of those.
const AFTER_A_BURST: [f64; 2] = [0.04, 0.12];
const MOST_BURSTS: usize = 3;
/// A heavier effect gets no thumbnail, since the others would wait for it.
const MOST_PARTICLES: usize = 2_000_000;
const MOST_SEEK_STEPS: u64 = 200_000_000;

type Failure = Box<dyn std::error::Error>;

/// Draws small pictures of effects, for lists and contact sheets.
pub struct ThumbnailRenderer {
    stage: Stage,
    canvas: Canvas,
    trial: Canvas,
    device: wgpu::Device,
}

/// An effect that is ready to be drawn small.
pub struct Thumbnail {
    instance: Instance,
    data: DrawData,
    scene: Scene,
    backdrop: Arc<Backdrop>,
    pixels: Option<PixelRenderer>,
    /// The moment of its still.
    best: f64,
}

impl ThumbnailRenderer {
    /// Makes one that draws on this device.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, Failure> {
        let (canvas, trial) = (Canvas::new(device, THUMBNAIL_SIZE)?, Canvas::new(device, TRIAL_SIZE)?);
        Ok(Self { stage: Stage::new(device, queue)?, canvas, trial, device: device.clone() })
    }

    /// The effect's still, or the picture `played` seconds after that.
    pub fn draw(&mut self, loaded: &mut Thumbnail, played: f64) -> Result<RgbaImage, Failure> {
        let time = loaded.best + played;
        let time = loaded.instance.program().end_time().map_or(time, |end| time % end.max(0.1));
        let pixels = loaded.draw(&mut self.stage, &mut self.canvas, time)?;
        Ok(RgbaImage::from_raw(THUMBNAIL_SIZE[0], THUMBNAIL_SIZE[1], pixels).ok_or("the picture is cut short")?)
    }

    /// Finds the moment that shows the effect best.
    pub fn load(&mut self, program: &Arc<Program>) -> Result<Thumbnail, Failure> {
        self.load_with(program, Arc::default())
    }

    /// The same, in the effect's backdrop, whose paths start from `folder`. A background image is left out.
    pub fn load_in(&mut self, program: &Arc<Program>, folder: &Path) -> Result<Thumbnail, Failure> {
        self.load_with(program, BackdropLoader::default().load(program.effect(), folder).0)
    }

    fn load_with(&mut self, program: &Arc<Program>, backdrop: Arc<Backdrop>) -> Result<Thumbnail, Failure> {
        let (program, _) = &backdrop.stage(program);
        if program.capacity() > MOST_PARTICLES {
            return Err("This effect has too many particles for a thumbnail.".into());
        }
        let (effect, mut instance) = (program.effect(), Instance::new(program)?);
        instance.set_seek_limit(MOST_SEEK_STEPS);
        let moments = moments(program);
        let camera = effect.camera.clone().or_else(|| framing(&mut instance, &moments)).unwrap_or_default();
        let camera = effect.camera.clone().unwrap_or_else(|| backdrop.widen(&camera, program, &[0.0], THUMBNAIL_SIZE));
        let mut scene = Scene::new(camera, effect.display.clone());
        scene.background = backdrop.background();
        let mut loaded = Thumbnail { instance, data: DrawData::new(), scene, backdrop, pixels: None, best: 0.0 };
        let mut most = 0;
        for time in moments.into_iter().filter(|&time| program.end_time().is_none_or(|end| time < end)) {
            let found = contrast(&loaded.draw(&mut self.stage, &mut self.trial, time)?);
            if found > most {
                (most, loaded.best) = (found, time);
            }
        }
        loaded.pixels = PixelRenderer::of(&self.device, effect)?;
        Ok(loaded)
    }
}

impl Thumbnail {
    fn draw(&mut self, stage: &mut Stage, canvas: &mut Canvas, time: f64) -> Result<Vec<u8>, Failure> {
        let program = self.instance.program().clone();
        // A picture this small does without playing the skin's past.
        Skin::new(&self.backdrop, &program).map_or(Ok(()), |skin| self.instance.set_points(&skin.points(time)))?;
        stage.set_props(self.backdrop.props(&program, time));
        self.instance.advance_to(self.pixels.as_ref().map_or(time, |pixels| pixels.art().stepped(time)));
        if self.instance.refusal().is_some() {
            return Err("This effect takes too long to simulate for a thumbnail.".into());
        }
        let mut render = |stage: &mut Stage, canvas: &mut Canvas, scene: &Scene| {
            self.data.fill([&self.instance], &Viewpoint::orbit(&scene.camera, canvas.size()).sort_view());
            stage.render(canvas, &self.data, scene)
        };
        let Some(pixels) = &mut self.pixels else {
            render(stage, canvas, &self.scene)?;
            return Ok(stage.read_srgb(canvas)?);
        };
        let view = PixelView::near(&self.scene.camera, canvas.size(), pixels.art().pixels_per_metre);
        let (image, mut scene) = (pixels.draw(stage, &view, &self.scene, render)?, self.scene.clone());
        scene.camera = view.camera();
        stage.render(canvas, &DrawData::new(), &scene)?;
        let mut picture = stage.read_srgb(canvas)?;
        draw_over(&mut picture, &image);
        Ok(picture)
    }
}

/// The times worth trying, in order.
fn moments(program: &Program) -> Vec<f64> {
    let first_bursts = (program.emitters().iter().map(|flat| &flat.emitter))
        .filter_map(|emitter| Some(f64::from(emitter.timing.delay + emitter.emission.bursts.first()?.time)));
    let in_order = |mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        times.dedup_by(|later, earlier| *later - *earlier < 0.04);
        times
    };
    let bursts = in_order(first_bursts.collect()).into_iter().take(MOST_BURSTS);
    in_order(bursts.flat_map(|burst| AFTER_A_BURST.map(|after| burst + after)).chain(MOMENTS).collect())
}

/// A camera that holds the effect when it has the most particles.
fn framing(instance: &mut Instance, moments: &[f64]) -> Option<Camera> {
    let samples = moments.iter().filter_map(|&time| {
        instance.advance_to(time);
        Some((instance.live(), instance.bounds()?))
    });
    let (_, bounds) = samples.max_by_key(|(live, _)| *live)?;
    let aspect = THUMBNAIL_SIZE[0] as f32 / THUMBNAIL_SIZE[1] as f32;
    Some(motefx_render::frame_bounds(&Camera::default(), bounds.min, bounds.max, aspect))
}

/// How much neighbouring blocks of the picture differ. Bold shapes count for most, and a haze or a scatter of dots
/// for little, however many particles they hold.
fn contrast(pixels: &[u8]) -> u64 {
    let (width, across) = (TRIAL_SIZE[0] as usize, TRIAL_SIZE[0] as usize / BLOCK);
    let mut blocks = vec![0_u64; pixels.len() / (BLOCK * BLOCK)];
    for (index, &level) in pixels.iter().enumerate() {
        let (x, y) = (index / 4 % width, index / 4 / width);
        blocks[(y / BLOCK * across + x / BLOCK) * 4 + index % 4] += u64::from(level);
    }
    let differences = |apart: usize| blocks.iter().zip(&blocks[4 * apart..]).map(|(a, b)| a.abs_diff(*b).pow(2));
    differences(1).chain(differences(across)).sum()
}
