//! Thumbnails of effects and meshes. One thread draws them all, a frame at a time, so one that plays never slows the
//! window. It draws only those that are still in view, so a long list can be scrolled through at any speed.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Instant;

use eframe::egui_wgpu::RenderState;
use egui::{ColorImage, Context, Id, IdMap, IdSet, TextureHandle, TextureOptions};
use motefx_assets::{Loader, folder_of, read_file};
use motefx_bake::{THUMBNAIL_SIZE, Thumbnail, ThumbnailRenderer};
use motefx_effect::param::Kind;
use motefx_effect::{Asset, Effect, Value};
use motefx_sim::Program;

use crate::presets::Preset;

/// Each takes 200 kB. Past this many, the half that was seen longest ago is forgotten.
const MOST_KEPT: usize = 400;

type Picture = Result<TextureHandle, String>;
type Failure = Box<dyn std::error::Error>;

/// What a thumbnail shows.
pub enum Subject {
    /// With the folder that its paths start from.
    Effect(Arc<Effect>, Option<PathBuf>),
    /// An effect's file.
    File(PathBuf),
    Mesh(PathBuf),
}

struct Request {
    id: Id,
    subject: Subject,
    /// For a frame of one that plays, how long it has been playing.
    played: Option<f64>,
}

/// The stills that were waited for in the last pass that asked for any, and in the one before it.
#[derive(Default)]
struct Wanted {
    pass: u64,
    ids: [IdSet; 2],
}

struct Worker {
    requests: Sender<Request>,
    /// With no picture for a still that had gone out of view.
    pictures: Receiver<(Request, Option<Picture>)>,
    wanted: Arc<Mutex<Wanted>>,
    thread: JoinHandle<()>,
}

#[derive(Default)]
pub struct EffectThumbnails {
    worker: Option<Worker>,
    /// Whether a frame of the one that plays is being drawn.
    busy: bool,
    /// Each with the pass in which it was last seen. Those that are asked for and not yet drawn hold nothing.
    stills: IdMap<(Option<Picture>, u64)>,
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
        self.get_with(ctx, gpu, preset.id, play, || Subject::Effect(preset.effect.clone(), preset.folder.clone()))
    }

    /// The picture of a subject that has this `id` for as long as it looks the same.
    pub fn get_with(
        &mut self,
        ctx: &Context,
        gpu: &RenderState,
        id: Id,
        play: bool,
        subject: impl Fn() -> Subject,
    ) -> Option<Picture> {
        let Worker { requests, pictures, wanted, .. } = self.worker.get_or_insert_with(|| start(ctx, gpu));
        let pass = ctx.cumulative_pass_nr();
        self.playing.take_if(|playing| playing.pass + 1 < pass || (play && playing.id != id));
        for (drawn, picture) in pictures.try_iter() {
            self.busy &= drawn.played.is_none();
            match (drawn.played, &mut self.playing) {
                (None, _) if picture.is_none() => _ = self.stills.remove(&drawn.id),
                (None, _) => _ = self.stills.insert(drawn.id, (picture, pass)),
                (Some(_), Some(playing)) if playing.id == drawn.id => playing.frame = picture,
                _ => {}
            }
        }
        if self.stills.len() > MOST_KEPT {
            let mut passes: Vec<_> = self.stills.values().map(|(_, seen)| *seen).collect();
            let oldest_kept = *passes.select_nth_unstable(MOST_KEPT / 2).1;
            self.stills.retain(|_, (_, seen)| *seen >= oldest_kept.min(pass.saturating_sub(1)));
        }
        if let Ok(mut wanted) = wanted.lock() {
            if std::mem::replace(&mut wanted.pass, pass) != pass {
                wanted.ids = [IdSet::default(), std::mem::take(&mut wanted.ids[0])];
            }
            wanted.ids[0].insert(id);
        }
        let (still, seen) = self.stills.entry(id).or_insert_with(|| {
            requests.send(Request { id, subject: subject(), played: None }).ok();
            (None, pass)
        });
        *seen = pass;
        if !play || !matches!(still, Some(Ok(_))) {
            return still.clone();
        }
        let playing = self.playing.get_or_insert(Playing { id, since: ctx.time(), pass, frame: None });
        playing.pass = pass;
        let played = Some(ctx.time() - playing.since);
        self.busy = self.busy || requests.send(Request { id, subject: subject(), played }).is_ok();
        playing.frame.clone().or(still.clone())
    }
}

impl Drop for EffectThumbnails {
    /// A thread that is inside the graphics driver as the process exits can crash it.
    fn drop(&mut self) {
        if let Some(Worker { requests, pictures, thread, .. }) = self.worker.take() {
            drop((requests, pictures));
            thread.join().ok();
        }
    }
}

/// Keeps the last effect that it drew, so that one which plays is compiled once.
struct Renderer {
    renderer: ThumbnailRenderer,
    loader: Loader,
    loaded: Option<(Id, Thumbnail)>,
}

impl Renderer {
    fn draw(&mut self, Request { id, subject, played }: &Request) -> Result<ColorImage, Failure> {
        let loaded = match self.loaded.take().filter(|(own, _)| own == id) {
            Some(loaded) => loaded,
            None => {
                self.loader.refresh();
                let effect = self.effect(subject)?;
                log::debug!("drawing the thumbnail of {}", effect.name);
                let program = Program::compile(&self.loader.embed_lenient(&effect).0)?;
                (*id, self.renderer.load_in(&program, self.loader.folder())?)
            }
        };
        let picture = self.renderer.draw(&mut self.loaded.insert(loaded).1, played.unwrap_or(0.0))?;
        Ok(ColorImage::from_rgba_unmultiplied(THUMBNAIL_SIZE.map(|side| side as usize), &picture))
    }

    fn effect(&mut self, subject: &Subject) -> Result<Arc<Effect>, Failure> {
        match subject {
            Subject::Effect(effect, folder) => {
                folder.iter().for_each(|folder| self.loader.set_folder(folder));
                Ok(effect.clone())
            }
            Subject::File(path) => {
                self.loader.set_folder(folder_of(path));
                Ok(self.loader.open(&read_file(path)?, Some(path))?.whole()?.into())
            }
            Subject::Mesh(path) => self.turntable(path).map(Arc::new),
        }
    }

    /// An effect that shows a mesh, lit and slowly turning.
    fn turntable(&mut self, path: &Path) -> Result<Effect, Failure> {
        const EFFECT: &[u8] = br##"{ "version": 1, "duration": 8, "camera": { "target": [0, 0, 0], "yaw": 30, "pitch": 20, "distance": 3 },
            "emitters": [{ "emission": { "bursts": [{ "count": 1 }] }, "shape": { "type": "point" }, "lifetime": 8, "speed": 0,
                "tumble": [0, 45, 0], "color": "#c5c9d1",
                "renderer": { "type": "mesh", "texture": null, "lighting": 1, "solid": true } }] }"##;
        let Asset::Mesh(mesh) = self.loader.load(&self.loader.name_of(path), Kind::Mesh)? else {
            return Err("it is not a mesh".into());
        };
        let points = || mesh.positions().iter().map(|&point| glam::Vec3::from(point));
        let height =
            (points().map(|it| it.y).fold(f32::MAX, f32::min) + points().map(|it| it.y).fold(f32::MIN, f32::max)) / 2.0;
        let reach = points().map(|point| point.distance(glam::Vec3::Y * height)).fold(1e-3, f32::max);
        let mut effect = Effect::parse(EFFECT)?.effect;
        effect.camera.iter_mut().for_each(|camera| camera.target[1] = height / reach);
        for emitter in effect.all_emitters_mut() {
            emitter.size = Value::constant(1.0 / reach);
            if let motefx_effect::model::Renderer::Mesh(drawn) = &mut emitter.renderer {
                drawn.mesh = Asset::Mesh(mesh.clone());
            }
        }
        Ok(effect)
    }
}

fn start(ctx: &Context, gpu: &RenderState) -> Worker {
    let (requests, inbox) = channel::<Request>();
    let ((outbox, pictures), wanted) = (channel(), Arc::<Mutex<Wanted>>::default());
    let (ctx, device, queue, in_view) = (ctx.clone(), gpu.device.clone(), gpu.queue.clone(), wanted.clone());
    let thread = std::thread::spawn(move || {
        let renderer = ThumbnailRenderer::new(&device, &queue).map_err(|why| why.to_string());
        let mut renderer =
            renderer.map(|renderer| Renderer { renderer, loader: motefx_presets::loader(None), loaded: None });
        for request in inbox {
            let (plays, began) = (request.played.is_some(), Instant::now());
            let is_wanted = plays || in_view.lock().is_ok_and(|it| it.ids.iter().any(|ids| ids.contains(&request.id)));
            let picture = is_wanted.then(|| {
                let image =
                    renderer.as_mut().map_err(|why| why.clone())?.draw(&request).map_err(|why| why.to_string())?;
                Ok(ctx.load_texture("thumbnail", image, TextureOptions::LINEAR))
            });
            if outbox.send((request, picture)).is_err() {
                return;
            }
            // Several stills share a repaint, which on a slow adapter would otherwise hold each of them up.
            ctx.request_repaint_after_secs(if plays { 0.0 } else { (5.0 * began.elapsed().as_secs_f32()).min(2.0) });
        }
    });
    Worker { requests, pictures, wanted, thread }
}
