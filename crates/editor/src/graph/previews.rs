//! The picture on each node. They are drawn side by side on another thread, and the last ones stay meanwhile.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use eframe::egui_wgpu::RenderState;
use egui::{Color32, ColorImage, Context, Painter, Rect, TextureHandle, TextureOptions, pos2, vec2};
use motefx_assets::Loader;
use motefx_assets::graph::{Swatch, showing};
use motefx_effect::model::{Material, Parameter};
use motefx_render::{Canvas, Scene, Stage, Viewpoint};
use motefx_sim::{DrawData, Instance, Program};

use super::Site;
use super::card::PREVIEW;
use crate::tab::Tab;

const COLUMNS: u32 = 8;
const MOST_PICTURES: usize = 64;
/// The least time between two drawings that differ only in their moment.
const INTERVAL: f64 = 1.0 / 15.0;

type Failure = Box<dyn std::error::Error>;

/// All that the pictures depend on, but the moment.
#[derive(Clone, PartialEq)]
struct Subject {
    material: Material,
    parameters: Vec<Parameter>,
    nodes: Vec<usize>,
    seconds: f32,
    folder: PathBuf,
}

/// What the thread keeps from one drawing to the next.
struct Drawer {
    stage: Stage,
    loader: Loader,
    canvas: Option<Canvas>,
    playing: Option<(Arc<Subject>, Instance)>,
}

type Drawing = JoinHandle<(Option<Drawer>, Option<ColorImage>)>;

#[derive(Default)]
pub struct Previews {
    drawer: Option<Drawer>,
    drawing: Option<Drawing>,
    /// What was last asked for, at what moment of the effect, and when.
    asked: Option<(Arc<Subject>, f32, f64)>,
    /// The pictures, with the name and the place of the node in each cell.
    shown: Option<(TextureHandle, Vec<(String, usize)>)>,
}

impl Previews {
    pub fn clear(&mut self) {
        (self.asked, self.shown) = (None, None);
    }

    pub fn count(&self) -> usize {
        self.shown.as_ref().map_or(0, |(_, cells)| cells.len())
    }

    pub fn paint(&self, painter: &Painter, rect: Rect, name: &str, index: usize) {
        let Some((texture, cells)) = &self.shown else { return };
        // Deleting a node changes the places of others, and nodes without a name share one.
        let by_name = || cells.iter().position(|cell| cell.0 == name);
        let Some(cell) = cells.iter().position(|cell| cell.0 == name && cell.1 == index).or_else(by_name) else {
            return;
        };
        let corner = pos2((cell as u32 % COLUMNS) as f32, (cell as u32 / COLUMNS) as f32) * PREVIEW;
        let part = Rect::from_min_size(corner, vec2(PREVIEW, PREVIEW)).shrink(1.0);
        let [min, max] = [part.min, part.max].map(|place| (place.to_vec2() / texture.resolution_vec2()).to_pos2());
        painter.image(texture.id(), rect, Rect::from_min_max(min, max), Color32::WHITE);
    }

    /// Takes in pictures that are finished, and asks for those of `nodes` if they would differ.
    pub fn follow(
        &mut self,
        ctx: &Context,
        gpu: &RenderState,
        tab: &Tab,
        site: Site,
        mut nodes: Vec<usize>,
        time: f32,
    ) {
        if let Some(done) = self.drawing.take_if(|drawing| drawing.is_finished()) {
            let picture;
            (self.drawer, picture) = done.join().unwrap_or_default();
            if let (Some(picture), Some((subject, ..))) = (picture, &self.asked) {
                let named = |&index: &usize| Some((subject.material.graph.as_ref()?.nodes.get(index)?.label(), index));
                let cells = subject.nodes.iter().filter_map(named).collect();
                self.shown = Some((ctx.load_texture("node previews", picture, TextureOptions::LINEAR), cells));
                ctx.request_repaint();
            }
        }
        let (effect, now) = (&tab.document.effect, ctx.input(|input| input.time));
        let Some(mut material) = site.material(effect).cloned() else { return };
        let wait = || ctx.request_repaint_after(Duration::from_secs_f64(INTERVAL));
        if self.drawing.is_some() {
            return wait();
        }
        // Moving a node changes no picture.
        material.graph.iter_mut().flat_map(|graph| &mut graph.nodes).for_each(|node| node.at = [0.0; 2]);
        nodes.truncate(MOST_PICTURES);
        let (parameters, folder) = (effect.parameters.clone(), tab.preview.loader.folder().to_owned());
        let subject = match (Subject { material, parameters, nodes, seconds: effect.duration, folder }, &self.asked) {
            (subject, _) if subject.nodes.is_empty() => return,
            (subject, Some((known, moment, _))) if subject == **known && *moment == time => return,
            (subject, Some((known, _, when))) if subject == **known && now - when < INTERVAL => return wait(),
            (subject, Some((known, ..))) if subject == **known => known.clone(),
            (subject, _) => Arc::new(subject),
        };
        self.asked = Some((subject.clone(), time, now));
        let (drawer, device, queue) = (self.drawer.take(), gpu.device.clone(), gpu.queue.clone());
        let draw = move || {
            let mut drawer = drawer.or_else(|| Drawer::new(&device, &queue));
            let picture = drawer.as_mut().map(|drawer| drawer.draw(&device, subject, time));
            (
                drawer,
                picture.and_then(|picture| picture.inspect_err(|cause| log::info!("no node previews: {cause}")).ok()),
            )
        };
        self.drawing = std::thread::Builder::new().name("node previews".into()).spawn(draw).ok();
        wait();
    }
}

impl Drop for Previews {
    /// A thread that is inside the graphics driver as the process exits can crash it.
    fn drop(&mut self) {
        self.drawing.take().and_then(|drawing| drawing.join().ok());
    }
}

impl Drawer {
    fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Option<Self> {
        Some(Self {
            stage: Stage::new(device, queue).ok()?,
            loader: motefx_presets::loader(None),
            canvas: None,
            playing: None,
        })
    }

    fn draw(&mut self, device: &wgpu::Device, subject: Arc<Subject>, time: f32) -> Result<ColorImage, Failure> {
        let grid = [COLUMNS, (subject.nodes.len() as u32).div_ceil(COLUMNS)];
        let instance = match self.playing.take().filter(|(known, _)| Arc::ptr_eq(known, &subject)) {
            Some((_, instance)) => instance,
            None => {
                let materials = subject.nodes.iter().map(|&node| showing(&subject.material, node, false));
                let effect =
                    Swatch { grid, aspect: 1.0, seconds: subject.seconds }.effect(materials, &subject.parameters);
                self.loader.set_folder(&subject.folder);
                self.loader.refresh();
                Instance::new(&Program::compile(&self.loader.embed_lenient(&effect).0)?)?
            }
        };
        let (subject, instance) = self.playing.insert((subject, instance));
        instance.seek(f64::from(time.rem_euclid(subject.seconds)));

        let (size, effect) = (grid.map(|cells| cells * PREVIEW as u32), instance.program().effect());
        let kept = self.canvas.take().filter(|canvas| canvas.size() == size);
        let canvas = self.canvas.insert(kept.map_or_else(|| Canvas::new(device, size), Ok)?);
        let (scene, mut data) =
            (Scene::new(effect.camera.clone().unwrap_or_default(), effect.display.clone()), DrawData::new());
        data.fill([&*instance], &Viewpoint::orbit(&scene.camera, size).sort_view());
        self.stage.render(canvas, &data, &scene)?;
        Ok(ColorImage::from_rgba_unmultiplied(size.map(|side| side as usize), &self.stage.read_srgb(canvas)?))
    }
}
