//! One draw list for instances on either processor.

use std::sync::Arc;

use motefx_sim::gpu::{self, Packed, Store};
use motefx_sim::{DrawData, Layer, Light, Program, View};

use super::backend::WgpuBackend;
use super::instance::{AnyInstance, Location};
use crate::particles::draw::{Draw, Place};
use crate::{Canvas, Error, Renderer, Scene, Stage, Target, ViewMode, Viewpoint};

/// What there is to draw of some [`AnyInstance`]s. Keep one and refill it each frame.
///
/// The records of an instance on the GPU stay in that instance's buffers, so submit the pass that draws them before
/// filling anything from it again.
#[derive(Debug, Default)]
pub struct AnyDrawData {
    cpu: DrawData,
    batches: Vec<Batch>,
    lights: Vec<Light>,
}

#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "a box would be allocated each frame")]
enum Batch {
    /// The place of a batch of the CPU's.
    Cpu(usize),
    /// With its records, its details and the counts, and its instance's depth.
    Gpu(Arc<Program>, Packed, [wgpu::Buffer; 3], f32),
}

impl Batch {
    fn layer<'a>(&'a self, cpu: &'a DrawData) -> &'a Layer {
        match self {
            Self::Cpu(index) => cpu.batches()[*index].layer(),
            Self::Gpu(program, packed, ..) => &program.layers()[packed.layer],
        }
    }

    fn depth(&self, cpu: &DrawData) -> f32 {
        match self {
            Self::Cpu(index) => cpu.batches()[*index].depth,
            Self::Gpu(.., depth) => *depth,
        }
    }
}

impl AnyDrawData {
    /// Empty draw data.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces its contents with these instances as they are now, as [`DrawData::fill`] does. For those on the GPU it
    /// submits their work, and waits only for particles that carry lights. Each has batches of its own, in its place
    /// from far to near.
    pub fn fill<'a>(&mut self, instances: impl IntoIterator<Item = &'a mut AnyInstance>, view: &View) {
        self.batches.clear();
        self.lights.clear();
        let (mut on_cpu, mut gpu_depths) = (Vec::new(), Vec::new());
        for instance in instances {
            if let Location::Gpu(on_gpu) = &mut instance.location {
                let read = |backend: &WgpuBackend, store, words| {
                    backend.read(store, 0..words)?.finish(bytemuck::pod_collect_to_vec)
                };
                match gpu::update_lights(on_gpu, read) {
                    Ok(()) => self.lights.extend_from_slice(gpu::lights(on_gpu)),
                    Err(error) => log::warn!("the lights of an effect on the GPU were left out: {error}"),
                }
                let (layers, backend, depth) = (gpu::pack(on_gpu, view), gpu::backend(on_gpu), on_gpu.depth(view));
                gpu_depths.push(depth);
                self.batches.extend(layers.into_iter().filter(|_| backend.failure.is_none()).map(|packed| {
                    let stores = [Store::Records(packed.layer), Store::Details(packed.layer), Store::Counts];
                    Batch::Gpu(
                        on_gpu.program().clone(),
                        packed,
                        stores.map(|store| backend.store(store).clone()),
                        depth,
                    )
                }));
            }
            instance.recover();
            on_cpu.extend(instance.on_cpu());
        }
        self.cpu.fill_around(on_cpu, view, &gpu_depths);
        self.lights.extend_from_slice(self.cpu.lights());
        Light::sort(&mut self.lights, view);
        // The sort is stable, so each effect's layers stay together, and at one depth the CPU's come first.
        self.batches.splice(..0, (0..self.cpu.batches().len()).map(Batch::Cpu));
        self.batches.sort_by(|a, b| b.depth(&self.cpu).total_cmp(&a.depth(&self.cpu)));
    }

    /// The layer of each batch, in the order that they are drawn and that [`Renderer::draw_calls`] numbers them.
    pub fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.batches.iter().map(|batch| batch.layer(&self.cpu))
    }

    /// As [`DrawData::lights`], of the instances on both processors.
    pub fn lights(&self) -> &[Light] {
        &self.lights
    }

    /// Drops the batches whose layers `keep` refuses.
    pub fn retain(&mut self, mut keep: impl FnMut(&Layer) -> bool) {
        self.batches.retain(|batch| keep(batch.layer(&self.cpu)));
    }

    /// The records of the instances that are on the CPU, whatever has been dropped since.
    pub fn on_cpu(&self) -> &DrawData {
        &self.cpu
    }

    pub(super) fn draws(&self, renderer: &mut Renderer) -> Result<Vec<Draw<'_>>, Error> {
        let uploaded = if self.cpu.batches().is_empty() { Vec::new() } else { renderer.upload(&self.cpu)? };
        let mut uploaded: Vec<_> = uploaded.into_iter().map(Some).collect();
        let place = |buffer: &wgpu::Buffer, first| Place { buffer: buffer.clone(), first };
        let draws = self.batches.iter().filter_map(|batch| match batch {
            Batch::Cpu(index) => uploaded[*index].take(),
            Batch::Gpu(program, packed, [records, details, counts], _) => Some(Draw {
                program,
                layer_index: packed.layer,
                shading: packed.shading,
                extra_rows: &packed.extra_rows,
                records: place(records, 0),
                details: packed.has_details.then(|| place(details, 0)),
                count: packed.most,
                live: Some(place(counts, packed.record_counter)),
            }),
        });
        Ok(draws.collect())
    }
}

impl Renderer {
    /// As [`prepare`](Self::prepare), for instances on either processor.
    pub fn prepare_any(&mut self, data: &AnyDrawData, viewpoint: &Viewpoint, target: &Target) -> Result<(), Error> {
        let draws = data.draws(self)?;
        self.prepare_draws(&draws, viewpoint, target, ViewMode::Shaded)
    }
}

impl Stage {
    /// As [`render`](Self::render), for instances on either processor.
    pub fn render_any(&mut self, canvas: &mut Canvas, data: &AnyDrawData, scene: &Scene) -> Result<(), Error> {
        let draws = data.draws(self.renderer())?;
        self.render_draws(canvas, &draws, data.lights(), scene)
    }
}
