//! Draws particles into a render pass.

pub(crate) mod draw;
mod geometry;
pub(crate) mod half;
mod host;
pub(crate) mod indirect;
mod materials;
pub(crate) mod pipelines;
mod plan;
mod ready;
#[cfg(test)]
mod tests;
pub(crate) mod uniforms;
pub(crate) mod variant;

use std::ops::Range;
use std::sync::Arc;

use draw::{Draw, Splitter, Uploads, Window};
use geometry::Template;
use half::{HalfPlan, Surfaces};
pub use host::{Light, Target};
use materials::Materials;
use motefx_effect::Asset;
use motefx_shader::{Feature, Output};
use motefx_sim::DrawData;
use pipelines::{Key, Pipelines};
use plan::{Frames, Plan, Step};
pub use ready::{Counts, ShaderJob};
use uniforms::{CALL_BYTES, Call, LAYERED_BYTES, View};
use variant::{Variant, Writes};
use wgpu::{BindingResource, BufferUsages};

use crate::cache::Cache;
use crate::error::guarded;
use crate::gpu::pending::LaterWork;
use crate::gpu::splat::Splatter;
use crate::texture::Pixels;
use crate::{Error, GpuSimulator, PendingWork, ViewMode, Viewpoint, resources};

/// Draws effects into a game's own render pass.
///
/// Each frame, call [`prepare`](Self::prepare) and then [`draw`](Self::draw), and submit the pass before preparing
/// again. Two views in one submission need a renderer each. All that it is given must be of its own device.
///
/// ```
/// use motefx_render::{Error, Renderer, Target, Viewpoint, wgpu};
/// use motefx_sim::{DrawData, Instance};
///
/// fn draw_effects(
///     renderer: &mut Renderer,
///     data: &mut DrawData,
///     instances: &[Instance],
///     viewpoint: &Viewpoint,
///     pass: &mut wgpu::RenderPass,
/// ) -> Result<(), Error> {
///     let mut target = Target::new(wgpu::TextureFormat::Bgra8UnormSrgb);
///     target.depth_format = Some(wgpu::TextureFormat::Depth32Float);
///     data.fill(instances, &viewpoint.sort_view());
///     renderer.prepare(data, viewpoint, &target)?;
///     renderer.draw(pass);
///     Ok(())
/// }
/// ```
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    light: Light,
    materials: Materials,
    pipelines: Arc<Pipelines>,
    splatter: Splatter,
    splitter: Splitter,
    uploads: Uploads,
    record_groups: Cache<[Window; 2], wgpu::BindGroup>,
    frame: wgpu::Buffer,
    calls: Option<wgpu::Buffer>,
    layered_batches: Option<wgpu::Buffer>,
    /// Bound in place of the scene's depth and colour when there are none.
    blank: wgpu::TextureView,
    sampler: wgpu::Sampler,
    half_surfaces: Option<Surfaces>,
    plan: Option<Plan>,
    warnings: Vec<String>,
}

impl Renderer {
    /// Makes a renderer. It needs no optional feature of the device, and compiles shaders as materials need them,
    /// or ahead of that in [`ready`](Self::ready).
    ///
    /// # Errors
    /// If the device's shaders cannot read storage buffers, as on WebGL, or it has no memory.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, Error> {
        if device.limits().max_storage_buffers_per_shader_stage < pipelines::RECORD_BINDINGS as u32 {
            return Err(Error::Unsupported("its shaders cannot read two storage buffers".into()));
        }
        guarded(device, || Ok(Self::unchecked(device, queue)))
    }

    fn unchecked(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let blank_format = wgpu::TextureFormat::Rgba8Unorm;
        Self {
            device: device.clone(),
            queue: queue.clone(),
            light: Light::default(),
            materials: Materials::default(),
            pipelines: Arc::new(Pipelines::new(device)),
            splatter: Splatter::default(),
            splitter: Splitter::new(&device.limits()),
            uploads: Uploads::default(),
            record_groups: Cache::default(),
            frame: resources::buffer(device, "particle frame", size_of::<View>() as u64, BufferUsages::UNIFORM),
            calls: None,
            layered_batches: None,
            blank: resources::texture(device, "blank", [1; 2], blank_format, wgpu::TextureUsages::COPY_DST),
            sampler: resources::sampler(device, true, [false; 2]),
            half_surfaces: None,
            plan: None,
            warnings: Vec::new(),
        }
    }

    /// Sets the light for the frames prepared from now on.
    pub fn set_light(&mut self, light: Light) {
        self.light = light;
    }

    /// Gives the pixels of a texture that effects name without embedding it, as rows of 8-bit RGBA from the top.
    /// Giving them again replaces them.
    pub fn supply_texture(&mut self, asset: &Asset, size: [u32; 2], rgba: &[u8]) -> Result<(), Error> {
        self.materials.supply(asset, Pixels::new(size, rgba.to_vec()).map_err(Error::Image)?);
        Ok(())
    }

    /// Uploads a frame's particles, and any textures and shaders that they need. After an error nothing is drawn.
    pub fn prepare(&mut self, data: &DrawData, viewpoint: &Viewpoint, target: &Target) -> Result<(), Error> {
        let draws = self.upload(data)?;
        self.prepare_draws((&draws, &[]), viewpoint, target, ViewMode::Shaded)?.submit([])
    }

    /// Draws the prepared frame's emitters that are at [half resolution](Target::half_resolution), in passes of its own.
    /// Call it once the scene's depth is ready, and before the pass in which [`draw`](Self::draw) lays them over the scene.
    pub fn draw_half_resolution(&self, encoder: &mut wgpu::CommandEncoder) {
        self.plan.iter().for_each(|plan| plan.record_runs(encoder, |_| true));
    }

    /// The same for only the run of them that starts at this place in the list, if one does.
    pub(crate) fn draw_run_at(&self, encoder: &mut wgpu::CommandEncoder, draw: usize) {
        self.plan.iter().for_each(|plan| plan.record_runs(encoder, |first| first == draw));
    }

    /// Draws the prepared frame in the order of its draw list. Distorting particles go first, since they show the
    /// scene without particles and would otherwise hide those.
    ///
    /// It changes the pass's pipeline, buffers and groups 0 to 2. A pass that is not as the [`Target`] said is a
    /// validation error in the game's own encoder.
    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        if let Some(plan) = &self.plan {
            plan.record(pass, |step| step.shifts_scene);
            plan.record(pass, |step| !step.shifts_scene);
        }
    }

    /// What of the prepared frame's effects is not drawn as authored, and why.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The draw calls that one batch of the prepared frame takes: one, unless it is too large for a storage binding.
    pub fn draw_calls(&self, batch: usize) -> u32 {
        self.plan.iter().flat_map(|plan| &plan.steps).filter(|step| step.draw == batch).count() as u32
    }

    /// Copies the CPU simulator's records to the device.
    pub(crate) fn upload<'a>(&mut self, data: &'a DrawData) -> Result<Vec<Draw<'a>>, Error> {
        self.attempt(|this| this.uploads.upload(&this.device, &this.queue, data))
    }

    /// Prepares a draw list whose records are on the device, or will be once the work in these simulators is run.
    pub(crate) fn prepare_draws(
        &mut self,
        (draws, simulators): (&[Draw], &[GpuSimulator]),
        viewpoint: &Viewpoint,
        target: &Target,
        mode: ViewMode,
    ) -> Result<PendingWork, Error> {
        self.plan = None;
        self.warnings.clear();
        target.check()?;
        let mut work = LaterWork::default();
        self.plan = Some(self.attempt(|this| this.make_plan(draws, viewpoint, target, mode, &mut work))?);
        self.materials.end_frame();
        self.pipelines.end_frame();
        self.record_groups.end_frame();
        self.splatter.end_frame();
        let (device, queue) = (self.device.clone(), self.queue.clone());
        Ok(PendingWork { device, queue, simulators: simulators.to_vec(), work })
    }

    /// Draws a part of the prepared list, in its order.
    pub(crate) fn draw_range(&self, pass: &mut wgpu::RenderPass, draws: Range<usize>) {
        if let Some(plan) = &self.plan {
            plan.record(pass, |step| draws.contains(&step.draw));
        }
    }

    /// A failure can leave broken objects in any cache, where they would later fail in the host's own pass.
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        guarded(&self.device.clone(), || work(self)).inspect_err(|_| {
            self.plan = None;
            (self.calls, self.layered_batches, self.half_surfaces) = (None, None, None);
            self.splatter = Splatter::default();
            self.pipelines.clear();
            self.uploads = Uploads::default();
            self.record_groups = Cache::default();
            self.materials.clear();
        })
    }

    fn make_plan(
        &mut self,
        draws: &[Draw],
        viewpoint: &Viewpoint,
        target: &Target,
        mode: ViewMode,
        work: &mut LaterWork,
    ) -> Result<Plan, Error> {
        let (mut steps, mut calls) = (Vec::<Step>::with_capacity(draws.len()), Vec::with_capacity(draws.len()));
        let mut layered = Vec::new();
        let runs = half::runs(draws, viewpoint.size, target, mode).map_err(|cause| self.warnings.push(cause));
        let (runs, halved) = (runs.unwrap_or_default(), target.halved());
        for (index, draw) in draws.iter().enumerate() {
            if let Some(variant) = Variant::choose(draw.layer(), mode, viewpoint.pixel_scale, target)
                && (target.scene_color.is_some() || !variant.shader.state().reads_scene_color)
            {
                let (first, run) = (steps.len(), runs.iter().position(|run| run.contains(&index)));
                let key = Key::new(variant, if run.is_some() { &halved } else { target });
                self.plan_draw(index, draw, (variant, key), target, &mut steps, &mut calls);
                steps[first..].iter_mut().for_each(|step| step.run = run);
                if let Some((sums, summing)) =
                    self.splatter.sum((&self.pipelines, &self.queue), (draw, variant), viewpoint, target)
                {
                    work.commands.push(summing);
                    steps.truncate(first + 1);
                    calls.truncate(first + 1);
                    steps[first].sums = Some(sums);
                }
                for (step, call) in
                    steps[first..].iter_mut().zip(&calls[first..]).filter(|_| !draw.extra_rows.is_empty())
                {
                    step.layered_batch = Some(call.batch.add_with_rows(draw.extra_rows, &mut layered));
                }
                // Light past white matters only to what then covers it.
                let is_covered =
                    draws.get(index + 1).is_some_and(|next| !next.layer().shader.variant.has(Feature::Additive));
                if let Some(clamping) = variant.clamping(target).filter(|own| own.writes == Writes::Black || is_covered)
                    && let Some(last) = steps[first..].last_mut()
                {
                    last.clamping = Some(self.pipelines.get(Key::new(clamping, target), &draw.layer().shader));
                }
            }
        }

        let (device, queue) = (&self.device, &self.queue);
        queue.write_buffer(&self.frame, 0, bytemuck::bytes_of(&View::new(viewpoint, &self.light)));
        let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::INDIRECT;
        let sources = indirect::Sources::assign(&mut calls, steps.iter().map(|step| draws[step.draw].live.as_ref()));
        let calls = draw::write_growing(device, queue, &mut self.calls, bytemuck::cast_slice(&calls), usage)?;
        work.filling = (!sources.is_empty()).then(|| self.pipelines.arguments().fill(device, &calls, &sources));

        let layered = (!layered.is_empty()).then(|| {
            // The last one is bound at the greatest size too.
            layered.resize(layered.len() + LAYERED_BYTES, 0);
            draw::write_growing(device, queue, &mut self.layered_batches, &layered, BufferUsages::UNIFORM)
        });
        let batches = (&calls, layered.transpose()?);
        let surfaces = (!runs.is_empty())
            .then(|| Surfaces::ready(&mut self.half_surfaces, (device, queue), (viewpoint, &self.light), runs.len()));
        let half = surfaces.map(|surfaces| {
            let frames =
                self.frames(&surfaces.view, &Target { scene_depth: Some(&surfaces.depth_copy), ..halved }, &batches);
            let parts = (runs, surfaces, self.pipelines.half(half::formats(target)));
            (HalfPlan::new(device, parts, target, (&self.frame, &self.blank)), frames)
        });
        Ok(Plan { frames: self.frames(&self.frame, target, &batches), half, calls, steps })
    }

    /// `batches` are the buffers of the calls, and of the layered materials if there are any.
    fn frames(&self, view: &wgpu::Buffer, target: &Target, batches: &(&wgpu::Buffer, Option<wgpu::Buffer>)) -> Frames {
        let start_of = |buffer, bytes| wgpu::BufferBinding { buffer, offset: 0, size: wgpu::BufferSize::new(bytes) };
        let with = |batch| {
            let bound = [
                view.as_entire_binding(),
                BindingResource::Buffer(batch),
                BindingResource::TextureView(target.scene_depth.unwrap_or(&self.blank)),
                BindingResource::TextureView(target.scene_color.unwrap_or(&self.blank)),
                BindingResource::Sampler(&self.sampler),
                BindingResource::Buffer(start_of(batches.0, CALL_BYTES)),
            ];
            resources::group(&self.device, self.pipelines.frame_layout(target), bound)
        };
        let layered = batches.1.as_ref().map(|buffer| with(start_of(buffer, LAYERED_BYTES as u64)));
        Frames { plain: with(start_of(batches.0, CALL_BYTES)), layered }
    }

    fn plan_draw(
        &mut self,
        index: usize,
        draw: &Draw,
        (variant, key): (Variant, Key),
        target: &Target,
        steps: &mut Vec<Step>,
        calls: &mut Vec<Call>,
    ) {
        let device = &self.device;
        let program = self.materials.of(device, &self.queue, draw.program);
        for warning in &program.warnings {
            if !self.warnings.contains(warning) {
                self.warnings.push(warning.clone());
            }
        }
        let (layer, shader) = (&program.layers[draw.layer_index], &draw.layer().shader);
        let template = if variant.bare_points {
            &Template::POINTS
        } else {
            layer.templates.get(device, &self.queue, shader, variant.shader.output == Output::Wire)
        };
        let mut call = Call::new(draw.shading, template.indices_per_record, target.scene_depth.is_some());
        let pipeline = self.pipelines.get(key, shader);

        let stride = variant.shader.details_per_record().max(1) as u32;
        for piece in self.splitter.pieces(draw.count, stride) {
            let (records, first_record) = self.splitter.window(&draw.records, piece.start, 1);
            let (details, first_detail) =
                self.splitter.window(draw.details.as_ref().unwrap_or(&draw.records), piece.start, stride);
            (call.batch.first_record, call.batch.first_detail) = (first_record, first_detail);
            let counts = call.cover(&piece, template.records_per_instance, draw.live.is_some());
            calls.push(call);
            steps.push(Step {
                draw: index,
                shifts_scene: variant.shader.state().reads_scene_color,
                pipeline: pipeline.clone(),
                material: layer.group.clone(),
                records: self.record_groups.get([records, details], |windows| {
                    resources::group(device, &self.pipelines.records_layout, windows.iter().map(Window::binding))
                }),
                template: template.clone(),
                counts,
                sums: None,
                layered_batch: None,
                clamping: None,
                run: None,
            });
        }
    }
}
