//! Presents an effect in a setting of its own, for the editor, single pictures and baking.

mod bloom;
mod canvas;
pub(crate) mod passes;
pub(crate) mod props;
pub(crate) mod read;
pub(crate) mod samples;
mod scene;
pub(crate) mod setting;
mod sky;

use std::sync::Arc;

pub use canvas::Canvas;
use canvas::{DEPTH, HDR, NO_HDR, OUTPUT, Picture, Role};
use glam::{Vec2, Vec3};
use motefx_effect::model::ToneMapping;
use motefx_sim::{DrawData, Light, Program};
use passes::{Pass, Passes};
pub use props::Prop;
use props::Props;
use samples::Edges;
pub use scene::{Background, Scene, ViewMode};
use setting::{Setting, Switches};
use wgpu::{LoadOp, TextureView};

use crate::error::guarded;
use crate::particles::draw::Draw;
use crate::texture::{self, Content, Form, Pixels};
use crate::viewpoint::corners;
use crate::{Error, GpuSimulator, PendingWork, Renderer, ShaderJob, Target, Viewpoint, resources};

/// An image on the device, for [`Background::Image`].
#[derive(Clone, Debug)]
pub struct BackgroundImage(TextureView);

/// Draws effects on canvases. One stage serves any number of them, and they share its shaders and textures.
pub struct Stage {
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    passes: Passes,
    image: Option<TextureView>,
    /// Bound when there is no image.
    no_image: TextureView,
    props: Vec<Prop>,
    /// It is made when a prop is first drawn.
    prop_renderer: Option<Props>,
}

impl Stage {
    /// Makes a stage. It needs no optional feature of the device.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, Error> {
        let renderer = Renderer::new(device, queue)?;
        guarded(device, || {
            Ok(Self {
                device: device.clone(),
                queue: queue.clone(),
                renderer,
                passes: Passes::new(device),
                image: None,
                props: Vec::new(),
                prop_renderer: None,
                no_image: texture::upload(device, queue, &Pixels::stand_in(), Form::whole(Content::Data)).0,
            })
        })
    }

    /// What draws the particles: for its warnings, its light, and textures that are not embedded.
    pub fn renderer(&mut self) -> &mut Renderer {
        &mut self.renderer
    }

    /// Sets the PNG, JPEG or TGA file that [`Background::Image`] shows. After an error the last one stays.
    pub fn set_background_image(&mut self, file: Option<&[u8]>) -> Result<(), Error> {
        let image = file.map(|file| self.load_background_image(file)).transpose()?;
        self.show_background_image(image);
        Ok(())
    }

    /// Decodes and uploads a PNG, JPEG or TGA file, to show later.
    pub fn load_background_image(&self, file: &[u8]) -> Result<BackgroundImage, Error> {
        let pixels = Pixels::decode(file).map_err(Error::Image)?;
        let upload = || texture::upload(&self.device, &self.queue, &pixels, Form::whole(Content::Straight)).0;
        guarded(&self.device, || Ok(BackgroundImage(upload())))
    }

    /// Sets what [`Background::Image`] shows, at no cost.
    pub fn show_background_image(&mut self, image: Option<BackgroundImage>) {
        self.image = image.map(|image| image.0);
    }

    /// Sets the solid meshes that stand in each picture from now on. Those that it has drawn before are not uploaded again.
    pub fn set_props(&mut self, props: Vec<Prop>) {
        self.props = props;
        self.prop_renderer.iter_mut().for_each(Props::forget_unused);
    }

    /// Does `work` as if there were no props, and keeps them for the pictures after it.
    pub fn without_props<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let props = std::mem::take(&mut self.props);
        let result = work(self);
        self.props = props;
        result
    }

    /// What the props ask of a picture's edges.
    fn prop_edges(&self) -> Edges {
        if self.props.is_empty() { Edges::Hidden } else { Edges::Shown }
    }

    /// Uploads an effect's textures and meshes, and compiles its shaders for `scene`, as [`Renderer::ready`] does.
    pub fn ready(&mut self, program: &Arc<Program>, scene: &Scene) -> Result<(), Error> {
        self.renderer.load(program)?;
        self.shader_job(program, scene).run()
    }

    /// Does the uploading of [`ready`](Self::ready), and returns the compiling, to run on another thread.
    pub fn shader_job(&mut self, program: &Arc<Program>, scene: &Scene) -> ShaderJob {
        // If the upload fails, drawing tries it again and returns the error.
        let samples = self.renderer.load(program).unwrap_or_default().max(self.prop_edges()).samples(scene, [1; 2]);
        self.renderer.shader_job_in(program, &target_for(scene, samples), scene.mode, &[scene.pixel_scale])
    }

    /// Draws `data` in `scene`. The work is submitted, and not waited for.
    pub fn render(&mut self, canvas: &mut Canvas, data: &DrawData, scene: &Scene) -> Result<(), Error> {
        let draws = self.renderer.upload(data)?;
        self.render_draws(canvas, (&draws, &[]), data.lights(), scene)
    }

    /// The last picture on `canvas` as rows of 8-bit sRGB with straight alpha, from the top.
    ///
    /// Straight alpha cannot add light, so on a transparent background alpha is raised to the brightest channel.
    /// That is exact over black, blended in the display's blend space.
    pub fn read_srgb(&mut self, canvas: &Canvas) -> Result<Vec<u8>, Error> {
        let mut bytes = read::room(canvas.size(), 4)?;
        if let Some(picture) = canvas.last.as_ref().filter(|picture| picture.setting.background[3] == 0.0) {
            let straight = if picture.switches.srgb { read::straight_from_srgb_blend } else { read::straight_srgb };
            self.linear_rows(canvas, Pass::FinishLinear, |row| bytes.extend(read::floats(row).flat_map(straight)))?;
            return Ok(bytes);
        }
        let keep = |row: &[u8]| bytes.extend_from_slice(row);
        guarded(&self.device, || read::rows(&self.device, &self.queue, canvas.texture(), keep))?;
        Ok(bytes)
    }

    /// The last picture on `canvas` as rows of premultiplied linear light from 0 to 1, from the top.
    /// Alpha is the true coverage, so added light exceeds it. In a picture that was blended in sRGB, it is the light's
    /// sRGB values that are multiplied by alpha.
    pub fn read_linear(&mut self, canvas: &Canvas) -> Result<Vec<[f32; 4]>, Error> {
        let mut pixels = read::room(canvas.size(), 1)?;
        self.linear_rows(canvas, Pass::FinishLinear, |row| pixels.extend(read::floats(row)))?;
        Ok(pixels)
    }

    /// As [`read_linear`](Self::read_linear), but with no tone mapping, and with light that is brighter than white.
    pub fn read_hdr(&mut self, canvas: &Canvas) -> Result<Vec<[f32; 4]>, Error> {
        let mut pixels = read::room(canvas.size(), 1)?;
        self.linear_rows(canvas, Pass::FinishHdr, |row| pixels.extend(read::floats(row)))?;
        Ok(pixels)
    }

    /// Finishes the last picture again in `Rgba16Float`, and calls `row` with each of its rows.
    fn linear_rows(&mut self, canvas: &Canvas, pass: Pass, row: impl FnMut(&[u8])) -> Result<(), Error> {
        let device = &self.device.clone();
        guarded(device, || {
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
            let linear = resources::texture(device, "linear picture", canvas.size(), HDR, usage);
            if let Some(picture) = &canvas.last {
                self.passes.set(&self.queue, &picture.setting, picture.switches, &picture.image);
                let commands = self.finish(device.create_command_encoder(&Default::default()), picture, pass, &linear);
                self.queue.submit([commands]);
            }
            read::rows(device, &self.queue, linear.texture(), row)
        })
    }

    /// Draws a list whose records are on the device, or will be once the work in these simulators is run.
    pub(crate) fn render_draws(
        &mut self,
        canvas: &mut Canvas,
        draws: (&[Draw], &[GpuSimulator]),
        lights: &[Light],
        scene: &Scene,
    ) -> Result<(), Error> {
        let picture = guarded(&self.device.clone(), || self.compose(canvas, draws, lights, scene));
        canvas.last = picture.as_ref().ok().cloned();
        picture.map(drop).inspect_err(|_| canvas.work.clear())
    }

    fn compose(
        &mut self,
        canvas: &mut Canvas,
        (draws, simulators): (&[Draw], &[GpuSimulator]),
        lights: &[Light],
        scene: &Scene,
    ) -> Result<Picture, Error> {
        let mut viewpoint = Viewpoint::orbit(&scene.camera, canvas.size());
        viewpoint.pixel_scale = scene.pixel_scale;
        let image_size = self.image.as_ref().map(|image| [image.texture().width(), image.texture().height()]);
        let setting = Setting::new(scene, &viewpoint, image_size).lit_by(lights);
        let image = self.image.as_ref().unwrap_or(&self.no_image).clone();
        let switches = Switches::new(scene, &setting);
        self.passes.set(&self.queue, &setting, switches, &image);

        let device = self.device.clone();
        let mut encoder = device.create_command_encoder(&Default::default());
        let least = self.prop_edges();
        let edges = draws.iter().map(|draw| self.renderer.edges(draw.program)).fold(least, Edges::max);
        let Target { color_format, samples, .. } = target_for(scene, edges.samples(scene, canvas.size()));
        let attachments = [color_format, DEPTH].map(|format| canvas.work.get(Role::Attachment(samples), format));
        self.draw_scenery(&mut encoder, &attachments, scene, &setting, &viewpoint);
        let pending =
            self.draw_particles(&mut encoder, canvas, &attachments, (draws, simulators), scene, &viewpoint)?;

        let color = canvas.work.get(Role::Attachment(1), color_format);
        if samples > 1 {
            passes::copy(&mut encoder, &attachments[0], &color);
        }
        let glow = switches.bloom.then(|| bloom::glow(&mut self.passes, &mut encoder, canvas, &color));
        let picture = Picture { setting, switches, image, scene: color, glow };
        // A picture that cannot be drawn must not take the simulation down with it.
        let finish = || Ok(self.finish(encoder, &picture, Pass::FinishSrgb, canvas.view()));
        pending.submit([guarded(&device, finish)?])?;
        Ok(picture)
    }

    /// Alpha starts at 0 even over a background, and so records how much of that is hidden.
    fn draw_scenery(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        [color, depth]: &[TextureView; 2],
        scene: &Scene,
        setting: &Setting,
        viewpoint: &Viewpoint,
    ) {
        let [r, g, b, _] = setting.background.map(f64::from);
        let mut pass = passes::begin(encoder, color, LoadOp::Clear(wgpu::Color { r, g, b, a: 0.0 }), Some(depth));
        let Switches { image, sky, grid, floor, .. } = Switches::new(scene, setting);
        if image || sky || grid || floor {
            self.passes.draw(&mut pass, Pass::Surroundings, color);
        }
        if !self.props.is_empty() {
            let renderer = self.prop_renderer.get_or_insert_with(|| Props::new(&self.device, &self.queue));
            renderer.draw(&mut pass, color, &self.props, (scene, setting, viewpoint));
        }
        if scene.figure && scene.mode != ViewMode::Overdraw {
            let [x, y, width, height] = figure_rectangle(viewpoint, scene.figure_position.into());
            pass.set_scissor_rect(x, y, width, height);
            self.passes.draw(&mut pass, Pass::Figure, color);
        }
    }

    /// Draws in the list's order, stopping to copy the scene wherever a draw reads what earlier ones wrote.
    fn draw_particles(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        canvas: &mut Canvas,
        [color, depth]: &[TextureView; 2],
        (draws, simulators): (&[Draw], &[GpuSimulator]),
        scene: &Scene,
        viewpoint: &Viewpoint,
    ) -> Result<PendingWork, Error> {
        let (format, samples) = (color.texture().format(), color.texture().sample_count());
        let shaded = matches!(scene.mode, ViewMode::Shaded | ViewMode::NoHdr);
        let has_solids =
            scene.display.floor || scene.figure || !self.props.is_empty() || draws.iter().any(Draw::is_solid);
        let reads_color = |draw: &Draw| shaded && scene.background != Background::Transparent && draw.layer().distorts;
        let is_halved = |draw: &Draw| scene.half_resolution && draw.layer().is_half_resolution();
        let reads_depth = |draw: &Draw| shaded && has_solids && (draw.reads_depth() || is_halved(draw));
        let color_copy = draws.iter().any(reads_color).then(|| canvas.work.get(Role::Snapshot(1), format));
        let depth_copy = draws.iter().any(reads_depth).then(|| canvas.work.get(Role::Snapshot(samples), DEPTH));
        let target = Target {
            depth_is_empty: !has_solids,
            scene_depth: depth_copy.as_ref(),
            scene_color: color_copy.as_ref(),
            ..target_for(scene, samples)
        };
        let pending = self.renderer.prepare_draws((draws, simulators), viewpoint, &target, scene.mode)?;

        let mut drawn = 0;
        let mut draw_up_to = |encoder: &mut wgpu::CommandEncoder, end: usize| {
            if drawn < end {
                self.renderer.draw_range(&mut passes::begin(encoder, color, LoadOp::Load, Some(depth)), drawn..end);
            }
            drawn = end;
        };
        let (mut color_changed, mut depth_changed) = (true, true);
        for (index, draw) in draws.iter().enumerate() {
            let needs = [
                (color, color_copy.as_ref().filter(|_| color_changed && reads_color(draw))),
                (depth, depth_copy.as_ref().filter(|_| depth_changed && reads_depth(draw))),
            ];
            for (original, copy) in needs {
                if let Some(copy) = copy {
                    draw_up_to(encoder, index);
                    passes::copy(encoder, original, copy);
                }
            }
            self.renderer.draw_run_at(encoder, index);
            color_changed = !reads_color(draw);
            depth_changed = depth_changed && !reads_depth(draw) || draw.is_solid();
        }
        draw_up_to(encoder, draws.len());
        Ok(pending)
    }

    fn finish(
        &mut self,
        mut encoder: wgpu::CommandEncoder,
        picture: &Picture,
        pass: Pass,
        target: &TextureView,
    ) -> wgpu::CommandBuffer {
        let sources = [&picture.scene, picture.glow.as_ref().unwrap_or(&picture.scene)];
        self.passes.filter(&mut encoder, pass, sources, target, 0.0);
        encoder.finish()
    }
}

/// The pass that a scene's particles are drawn in.
fn target_for<'a>(scene: &Scene, samples: u32) -> Target<'a> {
    let (display, blends_srgb) = (&scene.display, scene.blends_srgb());
    let format = match (scene.mode == ViewMode::NoHdr, blends_srgb) {
        (false, _) => HDR,
        (true, false) => NO_HDR,
        (true, true) => OUTPUT,
    };
    // An sRGB engine's target stops at white, unless it has a use for more.
    let saturates =
        blends_srgb && display.bloom == 0.0 && display.exposure >= 1.0 && display.tone_mapping == ToneMapping::None;
    let plain = Target {
        snaps: scene.snap,
        half_resolution: scene.half_resolution,
        recopies_depth: true,
        ..Target::new(format)
    };
    Target { depth_format: Some(DEPTH), reversed_z: true, samples, blends_srgb, saturates, ..plain }
}

/// The left, top, width and height of the pixels that the figure may cover.
fn figure_rectangle(viewpoint: &Viewpoint, feet: Vec3) -> [u32; 4] {
    let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
    for corner in corners(feet + Vec3::new(-0.34, -0.01, -0.14), feet + Vec3::new(0.34, 1.81, 0.18)) {
        (low, high) = match viewpoint.project(corner.into()) {
            Some(pixel) => (low.min(pixel.into()), high.max(pixel.into())),
            None => (Vec2::NEG_INFINITY, Vec2::INFINITY),
        };
    }
    let [low, high] = [low - 2.0, high + 2.0].map(|pixel| pixel.as_uvec2().min(viewpoint.size.into()));
    let size = high.saturating_sub(low);
    [low.x, low.y, size.x, size.y]
}
