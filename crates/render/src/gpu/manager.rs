//! Letting a manager play some of its effects on the GPU.

use std::fmt;
use std::sync::Arc;

use motefx_sim::gpu::{self, DeviceMaker};
use motefx_sim::{Instance, Manager, Options, Program};

use super::GpuSimulator;

/// With fewer, a whole frame takes no less time on the GPU. See docs/performance.md.
const LEAST_CAPACITY: usize = 10_000;

impl GpuSimulator {
    /// Lets a manager play each effect that [`suits`](Self::suits) the GPU on it. A manager that reports deaths and
    /// collisions keeps them all on the CPU, since the GPU reports none.
    ///
    /// Call it before preloading, since the instances that the manager has already stay where they are. From then on
    /// fill the draw data with [`AnyDrawData::fill_manager`](super::AnyDrawData::fill_manager), since
    /// [`Manager::fill`] has only what is on the CPU.
    ///
    /// ```
    /// use motefx_render::{AnyDrawData, Gpu, GpuSimulator};
    /// use motefx_sim::{Manager, Play, Program, View};
    ///
    /// let gpu = Gpu::new()?;
    /// let (mut manager, mut data) = (Manager::new(), AnyDrawData::new());
    /// GpuSimulator::new(&gpu.device, &gpu.queue).attach(&mut manager);
    ///
    /// let rain = Program::load(br#"{ "version": 1, "emitters": [{ "emission": { "rate": 50000 } }] }"#)?;
    /// manager.play(&rain, &Play::default())?;
    /// manager.update(1.0 / 60.0, &[]);
    /// data.fill_manager(&mut manager, &View::default(), u32::MAX); // Then `Renderer::prepare_any`.
    /// assert_eq!(data.layers().count(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn attach(&self, manager: &mut Manager) {
        let device = self.device.adapter_info().device_type;
        self.attach_rule(manager, move |program, options| options.event_capacity == 0 && suits(program, device));
    }

    /// As [`attach`](Self::attach), with the game's own choice of the effects that play on the GPU. One that the
    /// device cannot play is on the CPU all the same, and the cause is logged.
    pub fn attach_with(&self, manager: &mut Manager, on_gpu: impl Fn(&Arc<Program>) -> bool + Send + Sync + 'static) {
        self.attach_rule(manager, move |program, _| on_gpu(program));
    }

    /// Whether an effect gains by playing on this device, and loses nothing. It must have room for 10,000 particles or
    /// more, none of which carries a light or starts a cue, and the device must not be drawn by the processor.
    pub fn suits(&self, program: &Program) -> bool {
        suits(program, self.device.adapter_info().device_type)
    }

    fn attach_rule(
        &self,
        manager: &mut Manager,
        rule: impl Fn(&Arc<Program>, &Options) -> bool + Send + Sync + 'static,
    ) {
        manager.set_device_maker(Arc::new(Maker { simulator: self.clone(), rule }));
    }
}

pub(super) fn suits(program: &Program, device: wgpu::DeviceType) -> bool {
    device != wgpu::DeviceType::Cpu
        && program.capacity() >= LEAST_CAPACITY
        && !gpu::waits_for_lights(program)
        && gpu::reports_all_cues(program)
}

struct Maker<R> {
    simulator: GpuSimulator,
    rule: R,
}

impl<R> fmt::Debug for Maker<R> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Maker").finish_non_exhaustive()
    }
}

impl<R: Fn(&Arc<Program>, &Options) -> bool + Send + Sync> DeviceMaker for Maker<R> {
    fn make(&self, program: &Arc<Program>, options: &Options) -> Option<Instance> {
        let made = (self.rule)(program, options).then(|| self.simulator.open(program))?;
        made.inspect_err(|cause| log::warn!("an effect plays on the CPU, since {cause}")).ok()
    }
}
