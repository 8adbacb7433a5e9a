//! Thumbnails of presets. One thread draws them all, a frame at a time, so one that plays never slows the window.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;

use eframe::egui_wgpu::RenderState;
use egui::{ColorImage, Context, Id, IdMap, TextureHandle, TextureOptions};
use motefx_assets::Loader;
use motefx_effect::model::Camera;
use motefx_render::{Canvas, Scene, Stage, Viewpoint};
use motefx_sim::{DrawData, Instance, Program};

use crate::editor::dialogs::presets::Preset;
use crate::library;

pub const THUMBNAIL_SIZE: [u32; 2] = [256, 192];
/// The moments that a still is chosen from.
const MOMENTS: [f64; 8] = [0.15, 0.3, 0.6, 1.0, 1.5, 2.2, 3.0, 4.5];
/// A heavier effect gets no thumbnail, since the others would wait for it.
const MOST_PARTICLES: usize = 2_000_000;

type Picture = Result<TextureHandle, String>;
type Failure = Box<dyn std::error::Error>;

/// A preset, and for a frame of one that plays, how long it has been playing.
type Order = (Preset, Option<f64>);
type Worker = (Sender<Order>, Receiver<(Order, Picture)>);

#[derive(Default)]
pub struct EffectThumbnails {
    worker: Option<Worker>,
    /// Whether a frame of the one that plays is being drawn.
    busy: bool,
    /// Those that are ordered and not yet drawn hold nothing.
    stills: IdMap<Option<Picture>>,
    playing: Option<Playing>,
}

struct Playing {
    id: Id,
    since: f64,
    /// The pass in which it was last pointed at.
    pass: u64,
    frame: Option<Picture>,
}

impl EffectThumbnails {
    /// The preset's picture, or nothing until it is drawn.
    pub fn get(&mut self, ctx: &Context, gpu: &RenderState, preset: &Preset, play: bool) -> Option<Picture> {
        let (orders, pictures) = self.worker.get_or_insert_with(|| start(ctx, gpu));
        let pass = ctx.cumulative_pass_nr();
        self.playing.take_if(|playing| playing.pass + 1 < pass || (play && playing.id != preset.id));
        for ((drawn, time), picture) in pictures.try_iter() {
            self.busy &= time.is_none();
            match (time, &mut self.playing) {
                (None, _) => _ = self.stills.insert(drawn.id, Some(picture)),
                (Some(_), Some(playing)) if playing.id == drawn.id => playing.frame = Some(picture),
                _ => {}
            }
        }
        let still = self.stills.entry(preset.id).or_insert_with(|| {
            orders.send((preset.clone(), None)).ok();
            None
        });
        if !play || !matches!(still, Some(Ok(_))) {
            return still.clone();
        }
        let playing = self.playing.get_or_insert(Playing { id: preset.id, since: ctx.time(), pass, frame: None });
        playing.pass = pass;
        self.busy = self.busy || orders.send((preset.clone(), Some(ctx.time() - playing.since))).is_ok();
        playing.frame.clone().or(still.clone())
    }
}

fn start(ctx: &Context, gpu: &RenderState) -> Worker {
    let (orders, inbox) = channel::<Order>();
    let (outbox, pictures) = channel();
    let (ctx, device, queue) = (ctx.clone(), gpu.device.clone(), gpu.queue.clone());
    std::thread::spawn(move || {
        let mut studio = Studio::new(&device, &queue).map_err(|why| why.to_string());
        for order in inbox {
            let (plays, began) = (order.1.is_some(), Instant::now());
            let studio = studio.as_mut().map_err(|why| why.clone());
            let image = studio.and_then(|studio| studio.draw(&order.0, order.1).map_err(|why| why.to_string()));
            outbox.send((order, image.map(|image| ctx.load_texture("preset", image, TextureOptions::LINEAR)))).ok();
            // Several stills share a repaint, which on a slow adapter would otherwise hold each of them up.
            ctx.request_repaint_after_secs(if plays { 0.0 } else { (5.0 * began.elapsed().as_secs_f32()).min(2.0) });
        }
    });
    (orders, pictures)
}

struct Studio {
    stage: Stage,
    canvas: Canvas,
    data: DrawData,
    loader: Loader,
    subject: Option<Subject>,
}

struct Subject {
    id: Id,
    instance: Instance,
    scene: Scene,
    /// The moment of its still.
    best: f64,
}

impl Studio {
    fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, Failure> {
        let (stage, canvas) = (Stage::new(device, queue)?, Canvas::new(device, THUMBNAIL_SIZE)?);
        Ok(Self { stage, canvas, data: DrawData::new(), loader: library::loader(None), subject: None })
    }

    fn draw(&mut self, preset: &Preset, played: Option<f64>) -> Result<ColorImage, Failure> {
        let subject = match self.subject.take().filter(|subject| subject.id == preset.id) {
            Some(subject) => subject,
            None => {
                preset.folder.iter().for_each(|folder| self.loader.set_folder(folder));
                self.loader.refresh();
                Subject::new(preset.id, &Program::compile(&self.loader.embed_lenient(&preset.effect).0)?)?
            }
        };
        let Subject { instance, scene, best, .. } = self.subject.insert(subject);
        let time = *best + played.unwrap_or(0.0);
        instance.advance_to(instance.program().end_time().map_or(time, |end| time % end.max(0.1)));
        self.data.fill([&*instance], &Viewpoint::orbit(&scene.camera, THUMBNAIL_SIZE).sort_view());
        self.stage.render(&mut self.canvas, &self.data, scene)?;
        Ok(ColorImage::from_rgba_unmultiplied(
            THUMBNAIL_SIZE.map(|side| side as usize),
            &self.stage.read_srgb(&self.canvas)?,
        ))
    }
}

impl Subject {
    /// Finds the first moment at which nearly as much is showing as ever does.
    fn new(id: Id, program: &Arc<Program>) -> Result<Self, Failure> {
        if program.capacity() > MOST_PARTICLES {
            return Err("This effect has too many particles for a thumbnail.".into());
        }
        let mut instance = Instance::new(program)?;
        let samples = MOMENTS.map(|time| {
            instance.advance_to(time);
            (time, instance.live(), instance.bounds())
        });
        let most = samples.iter().map(|sample| sample.1).max().unwrap_or(0);
        let full =
            samples.iter().skip(1).chain(&samples).find(|sample| sample.1 * 10 >= most * 8).unwrap_or(&samples[0]);
        let effect = program.effect();
        let aspect = THUMBNAIL_SIZE[0] as f32 / THUMBNAIL_SIZE[1] as f32;
        let framed = full
            .2
            .as_ref()
            .map(|bounds| motefx_render::frame_bounds(&Camera::default(), bounds.min, bounds.max, aspect));
        let scene = Scene::new(effect.camera.clone().or(framed).unwrap_or_default(), effect.display.clone());
        Ok(Self { id, instance, scene, best: full.0 })
    }
}
