//! Simulates effects in compute shaders. `motefx_sim::gpu` writes the kernels and records the work; this runs it.

mod buffers;
mod draw_data;
mod instance;
mod lights;
mod manager;
mod page;
pub(crate) mod pending;
pub(crate) mod splat;
mod submit;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, OnceLock};

pub use draw_data::AnyDrawData;
pub use instance::AnyInstance;
use motefx_sim::gpu::{self, GROUP_THREADS, Task};
use motefx_sim::{Instance, PlayError, Program};
use page::{Member, Pages, lock};
pub use pending::PendingWork;
use wgpu::BufferBindingType::{Storage, Uniform};

use crate::error::guarded;
use crate::particles::draw::LARGEST_BINDING;
use crate::recent::Recent;
use crate::{Error, resources};

/// The storage buffers that a kernel can see, besides its values.
const STORAGE_BINDINGS: u32 = 7;

/// Plays effects on a graphics device, with the same particles as on the CPU.
///
/// Keep one for the device: it holds the compiled shaders, which depend on the modules that an emitter has and never
/// on their values. Its clones share them. The instances that it makes of one program share buffers and dispatches.
///
/// ```
/// use motefx_render::{AnyDrawData, Gpu, GpuSimulator};
/// use motefx_sim::{Program, View};
///
/// let gpu = Gpu::new()?;
/// let simulator = GpuSimulator::new(&gpu.device, &gpu.queue);
/// let program = Program::load(br#"{ "version": 1, "emitters": [{ "emission": { "rate": 100 } }] }"#)?;
/// let mut sparks = simulator.instance(&program)?;
/// if let Some(cause) = sparks.fallback() {
///     eprintln!("playing on the CPU, since {cause}");
/// }
///
/// let mut data = AnyDrawData::new();
/// sparks.advance(0.5);
/// data.fill([&mut sparks], &View::default()); // Then `Renderer::prepare_any` or `Stage::render_any`.
/// assert_eq!(sparks.read_particles()?.len(), 50);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct GpuSimulator {
    device: wgpu::Device,
    queue: wgpu::Queue,
    shared: Arc<Shared>,
    timestamps: Option<wgpu::QuerySet>,
    watcher: Option<Arc<dyn DispatchWatcher>>,
}

#[derive(Debug)]
struct Shared {
    /// For an instance alone, and for those that share a page.
    layouts: [OnceLock<wgpu::BindGroupLayout>; 2],
    /// By their source.
    compiled: Mutex<Recent<String, wgpu::ComputePipeline>>,
    pages: Pages,
    /// The last fill's work, until it is submitted.
    recorded: Mutex<Option<pending::Recorded>>,
    /// The buffer that lights last came back in.
    read_back: Mutex<Option<wgpu::Buffer>>,
}

/// For benchmarks and tests.
#[doc(hidden)]
pub trait DispatchWatcher: std::fmt::Debug + Send + Sync {
    /// Follows each dispatch.
    fn dispatched(&self, pass: &mut wgpu::ComputePass, task: Task);
}

impl GpuSimulator {
    /// Makes a simulator. It needs no optional feature of the device, and compiles shaders as effects need them.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let compiled = Mutex::new(Recent::shaders_of(device));
        let shared = Arc::new(Shared {
            layouts: Default::default(),
            compiled,
            pages: Pages::default(),
            recorded: Mutex::default(),
            read_back: Mutex::default(),
        });
        Self { device: device.clone(), queue: queue.clone(), shared, timestamps: None, watcher: None }
    }

    /// An instance on the device, at the origin and before its beginning. Where the device lacks compute shaders or
    /// memory, or a shader fails, it is on the CPU instead, and [`AnyInstance::fallback`] says why.
    pub fn instance(&self, program: &Arc<Program>) -> Result<AnyInstance, PlayError> {
        AnyInstance::open(self, program)
    }

    /// How many shaders it holds.
    pub fn shader_count(&self) -> usize {
        lock(&self.shared.compiled).len()
    }

    /// For benchmarks: each compute pass writes its beginning and its end to the first two queries. A renderer adds a
    /// little work to the pass, unless [`AnyDrawData::submit`] has been called.
    pub fn with_timestamps(self, queries: &wgpu::QuerySet) -> Self {
        Self { timestamps: Some(queries.clone()), ..self }
    }

    /// For benchmarks and tests: tells `watcher` of each dispatch.
    #[doc(hidden)]
    pub fn with_watcher(self, watcher: Arc<dyn DispatchWatcher>) -> Self {
        Self { watcher: Some(watcher), ..self }
    }

    fn open(&self, program: &Arc<Program>) -> Result<Instance, Error> {
        let member = Member::new(self, program)?;
        gpu::instance(&member.page.layout.clone(), Box::new(member)).map_err(|error| Error::Limit(error.to_string()))
    }

    fn check_compute(&self) -> Result<(), Error> {
        let limits = self.device.limits();
        let needs = [
            ("threads in a workgroup", limits.max_compute_invocations_per_workgroup, GROUP_THREADS),
            ("threads along a workgroup", limits.max_compute_workgroup_size_x, GROUP_THREADS),
            ("storage buffers in a shader", limits.max_storage_buffers_per_shader_stage, STORAGE_BINDINGS),
        ];
        match needs.into_iter().find(|(_, has, needed)| has < needed) {
            Some((what, has, needed)) => {
                Err(Error::Limit(format!("its compute shaders allow {has} {what}, where {needed} are needed")))
            }
            None => Ok(()),
        }
    }

    fn largest_buffer(&self) -> u64 {
        let limits = self.device.limits();
        let by_backend =
            if self.device.adapter_info().backend == wgpu::Backend::Dx12 { LARGEST_BINDING } else { u64::MAX };
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(by_backend)
    }

    fn check_size(&self, bytes: u64) -> Result<(), Error> {
        let limit = self.largest_buffer();
        if bytes > limit {
            let (needed, limit) = (bytes.div_ceil(1 << 20), limit >> 20);
            return Err(Error::Limit(format!(
                "an emitter needs a buffer of {needed} MiB, and the limit is {limit} MiB; \
                 lower its rate or its lifetime, or split it in two"
            )));
        }
        Ok(())
    }

    fn layout(&self, is_shared: bool) -> &wgpu::BindGroupLayout {
        self.shared.layouts[usize::from(is_shared)].get_or_init(|| {
            let storage = |binding| resources::buffer_binding(Storage { read_only: binding == 1 }, false);
            let values = resources::buffer_binding(if is_shared { Storage { read_only: true } } else { Uniform }, true);
            let types: Vec<_> = [values]
                .into_iter()
                .chain((1..=STORAGE_BINDINGS).map(storage))
                .chain([resources::buffer_binding(Uniform, false)])
                .collect();
            resources::group_layout(&self.device, wgpu::ShaderStages::COMPUTE, &types)
        })
    }

    /// One that fails is not kept.
    fn pipeline(&self, source: String, is_shared: bool) -> Result<Arc<wgpu::ComputePipeline>, Error> {
        let mut known = lock(&self.shared.compiled);
        if let Some(pipeline) = known.get(&source) {
            return Ok(pipeline);
        }
        let pipeline = self.compile(&source, is_shared)?;
        Ok(known.insert(source, pipeline))
    }

    fn compile(&self, source: &str, is_shared: bool) -> Result<wgpu::ComputePipeline, Error> {
        let device = &self.device;
        guarded(device, || {
            let module = resources::shader(device, "simulation", source);
            let layout = resources::pipeline_layout(device, &[self.layout(is_shared)]);
            Ok(resources::compute_pipeline(device, "simulation", &module, Some(&layout)))
        })
    }
}
