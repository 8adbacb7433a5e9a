//! Which processor the preview simulates on.

use motefx_render::GpuSimulator;
use motefx_sim::Program;
use serde::{Deserialize, Serialize};

/// From this capacity on, simulating and uploading take a good part of a frame on the CPU.
const HEAVY: usize = 200_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Processor {
    #[default]
    Automatic,
    Cpu,
    Gpu,
}

impl Processor {
    /// Each with its name and what it does.
    pub const ALL: [(Self, &str, &str); 3] = [
        (Self::Automatic, "Automatic", "The GPU for effects with room for 200,000 particles or more."),
        (Self::Cpu, "CPU", "The same to the bit on every machine."),
        (Self::Gpu, "GPU", "The same particles, simulated in compute shaders."),
    ];

    /// The GPU's simulator, if there is one and `program` is to play on it.
    pub(super) fn choose<'a>(self, gpu: Option<&'a GpuSimulator>, program: &Program) -> Option<&'a GpuSimulator> {
        gpu.filter(|_| self == Self::Gpu || (self == Self::Automatic && program.capacity() >= HEAVY))
    }
}
