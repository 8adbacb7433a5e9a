//! Making an instance on the CPU.

use std::sync::Arc;

use super::Instance;
use crate::compile::{Plan, Program};
use crate::cpu::CpuPools;
use crate::error::PlayError;
use crate::lanes::Width;

/// Waking a thread and waiting for it costs about as much as moving or drawing this many particles.
const PARTICLES_PER_THREAD: usize = 32_768;

/// Choices for an instance that most games leave alone.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Spreads the particles over up to this many threads, with the same result. Other threads are used only while
    /// there is enough work to gain by them. It needs the `threads` feature, and is ignored for an instance that reports
    /// events or has a cap on a sub-emitter's child. A [`Manager`](crate::Manager) also shares its effects out among them.
    pub threads: usize,
    /// The fewest particles that are worth a thread. Without it that is 32,768.
    pub particles_per_thread: Option<usize>,
    /// The most events that one advance reports. At 0 none are looked for.
    pub event_capacity: usize,
    /// A clock in nanoseconds, to fill in [`EmitterStats::nanoseconds`](crate::EmitterStats::nanoseconds).
    pub clock: Option<fn() -> u64>,
    /// Uses no vector instructions wider than this many bits. The result is the same with any.
    pub vector_bits: Option<u32>,
    #[cfg(feature = "gpu")]
    pub(crate) device_maker: Option<Arc<dyn DeviceMaker>>,
}

/// Decides which of a manager's effects play on the GPU, and makes their instances.
#[cfg(feature = "gpu")]
pub trait DeviceMaker: std::fmt::Debug + Send + Sync {
    /// An instance on the GPU, or `None` for one on the CPU.
    fn make(&self, program: &Arc<Program>, options: &Options) -> Option<Instance>;
}

impl Instance {
    /// An instance at the origin, before its beginning. This is where its memory is allocated.
    pub fn new(program: &Arc<Program>) -> Result<Self, PlayError> {
        Self::with_options(program, &Options::default())
    }

    /// An instance that uses threads, reports events or times itself.
    pub fn with_options(program: &Arc<Program>, options: &Options) -> Result<Self, PlayError> {
        #[cfg(feature = "gpu")]
        if let Some(instance) = options.device_maker.as_ref().and_then(|maker| maker.make(program, options)) {
            return Ok(instance);
        }
        let threaded = cfg!(feature = "threads")
            && options.event_capacity == 0
            && !program.plans.iter().any(Plan::is_capped_child);
        let per_thread = options.particles_per_thread.unwrap_or(PARTICLES_PER_THREAD).max(1);
        let shards = if threaded { options.threads.min(program.capacity() / per_thread).clamp(1, 64) } else { 1 };
        let capacities = program.shard_capacities(shards);
        let width = Width::detect(options.vector_bits.unwrap_or(u32::MAX));
        let pools = (0..shards).map(|shard| {
            CpuPools::new(
                program,
                &capacities,
                [shard as u32, shards as u32],
                width,
                options.event_capacity,
                options.clock,
            )
        });
        let mut instance = Self::from_pools(program, pools.collect::<Result<Vec<_>, _>>()?);
        instance.steps_per_thread = per_thread as u64;
        Ok(instance)
    }

    /// An instance whose particles are in `device`.
    #[cfg(feature = "gpu")]
    pub(crate) fn on_device(
        program: &Arc<Program>,
        device: Box<dyn crate::play::DevicePools>,
    ) -> Result<Self, PlayError> {
        let mut pools =
            CpuPools::new(program, &vec![0; program.plans.len()], [0, 1], Width::detect(u32::MAX), 0, None)?;
        pools.device = Some(device);
        Ok(Self::from_pools(program, [pools]))
    }

    /// Whether its particles are on a graphics device, where only `motefx-render` can reach them.
    #[doc(hidden)]
    #[inline]
    pub fn is_on_gpu(&self) -> bool {
        self.shards[0].pools.is_on_device()
    }

    /// How many bits wide the vector instructions are that it uses: 128, 256 or 512.
    pub fn vector_bits(&self) -> u32 {
        self.shards[0].pools.width.bits()
    }
}
