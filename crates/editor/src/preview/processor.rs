//! Which processor the preview simulates on.

use motefx_render::GpuSimulator;
use motefx_sim::Program;
use serde::{Deserialize, Serialize};

use super::Preview;
use motefx_bake::player::fallback_warning;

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
    pub fn choose<'a>(self, gpu: Option<&'a GpuSimulator>, program: &Program) -> Option<&'a GpuSimulator> {
        gpu.filter(|_| self == Self::Gpu || (self == Self::Automatic && program.capacity() >= HEAVY))
    }
}

impl Preview {
    /// Moves the effect to another processor if need be. Returns whether it did.
    pub fn set_processor(&mut self, processor: Processor, gpu: Option<&GpuSimulator>) -> bool {
        let wants_gpu = |preview: &Self| {
            preview
                .program
                .as_ref()
                .is_some_and(|program| preview.processor.choose(preview.gpu.as_ref(), program).is_some())
        };
        let before = wants_gpu(self);
        (self.processor, self.gpu) = (processor, gpu.cloned());
        let moves = wants_gpu(self) != before;
        if moves {
            self.replace_player();
            self.simulate();
        }
        moves
    }

    pub fn is_on_gpu(&self) -> bool {
        self.player.as_ref().is_some_and(|(player, _)| player.is_on_gpu())
    }

    /// Says so if the GPU was wanted and the CPU is doing the work.
    pub fn fallback(&self) -> Option<String> {
        Some(format!("The preview is {}", fallback_warning(self.player.as_ref()?.0.fallback()?)))
    }
}
