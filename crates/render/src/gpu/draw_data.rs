//! One draw list for instances on either processor.

use std::sync::Arc;

use motefx_sim::gpu::{self, Packed};
use motefx_sim::{DrawData, Instance, Layer, Light, Manager, View};

use super::buffers::Outputs;
use super::instance::{AnyInstance, member, recover};
use super::lights::Carriers;
use super::submit::record_all;
use super::{GpuSimulator, PendingWork};
use crate::particles::draw::Draw;
use crate::{Canvas, Error, Renderer, Scene, Stage, Target, ViewMode, Viewpoint};

/// What there is to draw of some [`AnyInstance`]s. Keep one and refill it each frame.
///
/// The records of an instance on the GPU stay in that instance's buffers, so submit the pass that draws them before
/// filling anything from it again.
#[derive(Debug, Default)]
pub struct AnyDrawData {
    cpu: DrawData,
    /// The layers of the instances on the GPU.
    packed: Vec<Packed>,
    extra_rows: Vec<[f32; 4]>,
    batches: Vec<Batch>,
    lights: Vec<Light>,
    carriers: Carriers,
    /// Those in which the last fill's work may still be waiting.
    simulators: Vec<GpuSimulator>,
}

#[derive(Debug)]
struct Batch {
    /// Its place among the CPU's batches, or else among the packed layers.
    index: usize,
    /// If it is on the GPU, its page's buffers and its instance's number there.
    on_gpu: Option<(Arc<Outputs>, u32)>,
    depth: f32,
}

impl Batch {
    fn layer<'a>(&'a self, cpu: &'a DrawData, packed: &[Packed]) -> &'a Layer {
        match &self.on_gpu {
            None => cpu.batches()[self.index].layer(),
            Some((outputs, _)) => &outputs.program.layers()[packed[self.index].layer],
        }
    }
}

impl AnyDrawData {
    /// Empty draw data.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces its contents with these instances as they are now, as [`DrawData::fill`] does. Each that is on the GPU
    /// has batches of its own, in its place from far to near.
    ///
    /// Their work is submitted when it is prepared for drawing, or by [`Self::submit`]. Only if particles carry lights
    /// is it submitted now, and waited for.
    pub fn fill<'a>(&mut self, instances: impl IntoIterator<Item = &'a mut AnyInstance>, view: &View) {
        let mut all: Vec<_> = instances.into_iter().collect();
        let depths = self.start_with_gpu(&mut Vec::from_iter(all.iter_mut().map(|own| &mut own.instance)), view);
        all.iter_mut().for_each(|instance| instance.recover());
        self.cpu.fill_around(all.iter().filter_map(|instance| instance.on_cpu()), view, &depths);
        self.add_cpu(view);
    }

    /// As [`Manager::fill`], for a manager that has a simulator [attached](super::GpuSimulator::attach).
    pub fn fill_manager(&mut self, manager: &mut Manager, view: &View, layers: u32) {
        let mut all: Vec<_> = manager.all_shown(layers).collect();
        let depths = self.start_with_gpu(&mut all, view);
        for cause in all.iter_mut().filter_map(|instance| recover(instance)) {
            log::warn!("an effect has moved to the CPU, since {cause}");
        }
        manager.fill_around(&mut self.cpu, view, layers, &depths);
        self.add_cpu(view);
    }

    /// Has the device start on the last fill's work now, for a program that does much else before it draws, or that
    /// times the work.
    pub fn submit(&self) {
        self.simulators.iter().for_each(|simulator| drop(simulator.lock_queue()));
    }

    /// Replaces its contents with those of the instances that are on the GPU. Returns their depths.
    fn start_with_gpu(&mut self, instances: &mut [&mut Instance], view: &View) -> Vec<f32> {
        self.packed.clear();
        self.extra_rows.clear();
        self.batches.clear();
        self.lights.clear();
        let pack = |instance: &mut &mut Instance| {
            let first = self.packed.len();
            gpu::pack(instance, view, &mut self.packed, &mut self.extra_rows);
            first..self.packed.len()
        };
        let layers: Vec<_> = instances.iter_mut().map(pack).collect();
        self.simulators = record_all(instances);
        self.carriers.read(instances);

        let mut depths = Vec::new();
        for (place, (instance, layers)) in instances.iter().zip(layers).enumerate() {
            let Some(member) = member(instance).filter(|own| own.failure().is_none()) else { continue };
            let (outputs, depth) = (&member.page.buffers().outputs, instance.depth(view));
            let batch = |index| Batch { index, on_gpu: Some((outputs.clone(), member.number)), depth };
            self.batches.extend(layers.clone().map(batch));
            let layers = (&self.packed[layers], &mut self.extra_rows[..]);
            gpu::add_lights(instance, self.carriers.of(place), layers, &mut self.lights);
            depths.push(depth);
        }
        depths
    }

    /// Adds the CPU's batches and lights, and puts all in order.
    fn add_cpu(&mut self, view: &View) {
        self.lights.extend_from_slice(self.cpu.lights());
        Light::sort(&mut self.lights, view);
        // The sort is stable, so each effect's layers stay together, and at one depth the CPU's come first.
        let on_cpu = self.cpu.batches().iter().enumerate();
        self.batches.splice(..0, on_cpu.map(|(index, batch)| Batch { index, on_gpu: None, depth: batch.depth }));
        self.batches.sort_by(|a, b| b.depth.total_cmp(&a.depth));
    }

    /// The layer of each batch, in the order that they are drawn and that [`Renderer::draw_calls`] numbers them.
    pub fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.batches.iter().map(|batch| batch.layer(&self.cpu, &self.packed))
    }

    /// As [`DrawData::lights`], of the instances on both processors.
    pub fn lights(&self) -> &[Light] {
        &self.lights
    }

    /// Drops the batches whose layers `keep` refuses.
    pub fn retain(&mut self, mut keep: impl FnMut(&Layer) -> bool) {
        self.batches.retain(|batch| keep(batch.layer(&self.cpu, &self.packed)));
    }

    /// The records of the instances that are on the CPU, whatever has been dropped since.
    pub fn on_cpu(&self) -> &DrawData {
        &self.cpu
    }

    pub(super) fn draws(&self, renderer: &mut Renderer) -> Result<Vec<Draw<'_>>, Error> {
        let uploaded = if self.cpu.batches().is_empty() { Vec::new() } else { renderer.upload(&self.cpu)? };
        let mut uploaded: Vec<_> = uploaded.into_iter().map(Some).collect();
        let draws = self.batches.iter().filter_map(|batch| {
            let Some((outputs, member)) = &batch.on_gpu else { return uploaded[batch.index].take() };
            let packed = &self.packed[batch.index];
            let [records, details, live] = outputs.places(*member, packed.layer, packed.record_counter);
            Some(Draw {
                program: &outputs.program,
                layer_index: packed.layer,
                shading: packed.shading,
                extra_rows: &self.extra_rows[packed.extra_rows.clone()],
                records,
                details: packed.has_details.then_some(details),
                count: packed.most,
                live: Some(live),
            })
        });
        Ok(draws.collect())
    }
}

impl Renderer {
    /// As [`prepare`](Self::prepare), for instances on either processor.
    pub fn prepare_any(&mut self, data: &AnyDrawData, viewpoint: &Viewpoint, target: &Target) -> Result<(), Error> {
        // If the simulation is refused, the rest is still drawn, and its instances move to the CPU in the next fill.
        self.prepare_any_pending(data, viewpoint, target).map(drop)
    }

    /// The same, but it leaves the compute work for the game to submit together with its frame, which saves the device a
    /// pause.
    ///
    /// ```
    /// # use motefx_render::{AnyDrawData, Error, Renderer, Target, Viewpoint, wgpu};
    /// # fn frame(renderer: &mut Renderer, data: &AnyDrawData, viewpoint: &Viewpoint, target: &Target,
    /// #     mut encoder: wgpu::CommandEncoder, pass: &wgpu::RenderPassDescriptor) -> Result<(), Error> {
    /// let pending = renderer.prepare_any_pending(data, viewpoint, target)?;
    /// renderer.draw(&mut encoder.begin_render_pass(pass));
    /// pending.submit([encoder.finish()]) // In place of `queue.submit`.
    /// # }
    /// ```
    pub fn prepare_any_pending(
        &mut self,
        data: &AnyDrawData,
        viewpoint: &Viewpoint,
        target: &Target,
    ) -> Result<PendingWork, Error> {
        let draws = data.draws(self)?;
        self.prepare_draws((&draws, &data.simulators), viewpoint, target, ViewMode::Shaded)
    }
}

impl Stage {
    /// As [`render`](Self::render), for instances on either processor.
    pub fn render_any(&mut self, canvas: &mut Canvas, data: &AnyDrawData, scene: &Scene) -> Result<(), Error> {
        let draws = data.draws(self.renderer())?;
        self.render_draws(canvas, (&draws, &data.simulators), data.lights(), scene)
    }
}
