//! Thumbnails of presets. One thread draws them all, a frame at a time, so one that plays never slows the window.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::Instant;

use eframe::egui_wgpu::RenderState;
use egui::{ColorImage, Context, Id, IdMap, TextureHandle, TextureOptions};
use motefx_assets::Loader;
use motefx_bake::{THUMBNAIL_SIZE, Thumbnail, ThumbnailRenderer};
use motefx_sim::Program;

use crate::presets::Preset;

type Picture = Result<TextureHandle, String>;

/// A preset, and for a frame of one that plays, how long it has been playing.
type Request = (Preset, Option<f64>);

struct Worker {
    requests: Sender<Request>,
    pictures: Receiver<(Request, Picture)>,
    thread: JoinHandle<()>,
}

#[derive(Default)]
pub struct EffectThumbnails {
    worker: Option<Worker>,
    /// Whether a frame of the one that plays is being drawn.
    busy: bool,
    /// Those that are asked for and not yet drawn hold nothing.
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
        let Worker { requests, pictures, .. } = self.worker.get_or_insert_with(|| start(ctx, gpu));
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
            requests.send((preset.clone(), None)).ok();
            None
        });
        if !play || !matches!(still, Some(Ok(_))) {
            return still.clone();
        }
        let playing = self.playing.get_or_insert(Playing { id: preset.id, since: ctx.time(), pass, frame: None });
        playing.pass = pass;
        self.busy = self.busy || requests.send((preset.clone(), Some(ctx.time() - playing.since))).is_ok();
        playing.frame.clone().or(still.clone())
    }
}

impl Drop for EffectThumbnails {
    /// A thread that is inside the graphics driver as the process exits can crash it.
    fn drop(&mut self) {
        if let Some(Worker { requests, pictures, thread }) = self.worker.take() {
            drop((requests, pictures));
            thread.join().ok();
        }
    }
}

/// Keeps the last preset that it drew, so that one which plays is compiled once.
struct PresetRenderer {
    renderer: ThumbnailRenderer,
    loader: Loader,
    loaded: Option<(Id, Thumbnail)>,
}

impl PresetRenderer {
    fn draw(&mut self, preset: &Preset, played: Option<f64>) -> Result<ColorImage, Box<dyn std::error::Error>> {
        let loaded = match self.loaded.take().filter(|(id, _)| *id == preset.id) {
            Some(loaded) => loaded,
            None => {
                log::debug!("drawing the thumbnail of {}", preset.title);
                preset.folder.iter().for_each(|folder| self.loader.set_folder(folder));
                self.loader.refresh();
                (preset.id, self.renderer.load(&Program::compile(&self.loader.embed_lenient(&preset.effect).0)?)?)
            }
        };
        let picture = self.renderer.draw(&mut self.loaded.insert(loaded).1, played.unwrap_or(0.0))?;
        Ok(ColorImage::from_rgba_unmultiplied(THUMBNAIL_SIZE.map(|side| side as usize), &picture))
    }
}

fn start(ctx: &Context, gpu: &RenderState) -> Worker {
    let (requests, inbox) = channel::<Request>();
    let (outbox, pictures) = channel();
    let (ctx, device, queue) = (ctx.clone(), gpu.device.clone(), gpu.queue.clone());
    let thread = std::thread::spawn(move || {
        let renderer = ThumbnailRenderer::new(&device, &queue).map_err(|why| why.to_string());
        let mut renderer =
            renderer.map(|renderer| PresetRenderer { renderer, loader: motefx_presets::loader(None), loaded: None });
        for request in inbox {
            let (plays, began) = (request.1.is_some(), Instant::now());
            let renderer = renderer.as_mut().map_err(|why| why.clone());
            let image =
                renderer.and_then(|renderer| renderer.draw(&request.0, request.1).map_err(|why| why.to_string()));
            let picture = image.map(|image| ctx.load_texture("preset", image, TextureOptions::LINEAR));
            if outbox.send((request, picture)).is_err() {
                return;
            }
            // Several stills share a repaint, which on a slow adapter would otherwise hold each of them up.
            ctx.request_repaint_after_secs(if plays { 0.0 } else { (5.0 * began.elapsed().as_secs_f32()).min(2.0) });
        }
    });
    Worker { requests, pictures, thread }
}
