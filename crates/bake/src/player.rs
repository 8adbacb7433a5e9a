//! An effect playing with no window: the one way that `sim`, `render`, `bake` and `bench` reach a simulator.

use std::sync::Arc;

use motefx_render::{AnyDrawData, AnyInstance, Gpu, GpuSimulator};
use motefx_sim::{EmitterStats, Instance, Options, ParticleState, Program, View};

/// Where particles are simulated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Simulator {
    /// On the processor
    #[default]
    Cpu,
    /// In compute shaders
    Gpu,
}

/// How an effect is played.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Playback {
    /// Where it is simulated.
    pub simulator: Simulator,
    /// Takes the place of the effect's seed.
    pub seed: Option<u32>,
    /// Values for named parameters.
    pub parameters: Vec<(String, Vec<f32>)>,
    /// The cores that the CPU simulator may use. At 0 it uses one.
    pub threads: usize,
}

impl Playback {
    /// A CPU instance with this seed and these parameters.
    pub fn instance(&self, program: &Arc<Program>) -> Result<AnyInstance, String> {
        self.instance_on(None, program)
    }

    fn instance_on(&self, gpu: Option<&GpuSimulator>, program: &Arc<Program>) -> Result<AnyInstance, String> {
        let mut options = Options::default();
        options.threads = self.threads.max(1);
        let made = match gpu {
            Some(gpu) => gpu.instance(program),
            None => Instance::with_options(program, &options).map(AnyInstance::from),
        };
        let mut instance = made.map_err(|error| error.to_string())?;
        if let Some(seed) = self.seed {
            instance.set_seed(seed);
        }
        for (name, value) in &self.parameters {
            instance.set_parameter(name, value).map_err(|error| error.to_string())?;
        }
        Ok(instance)
    }
}

/// One or more copies of an effect, in step.
pub struct Player {
    instances: Vec<AnyInstance>,
    data: AnyDrawData,
    /// The device that simulates, if the GPU was asked for, or why there is none.
    device: Option<Result<wgpu::Device, motefx_render::Error>>,
}

/// What is alive at one moment.
pub struct State {
    /// Covers every particle, whatever their order in memory.
    pub hash: u64,
    /// The counts of each emitter.
    pub emitters: Vec<EmitterStats>,
    /// Each particle as it is drawn, if they were asked for.
    pub particles: Option<Vec<ParticleState>>,
}

impl Player {
    /// Makes one copy, before time 0. It opens a graphics device if it needs one.
    pub fn new(program: &Arc<Program>, playback: &Playback) -> Result<Self, String> {
        Self::with_copies(program, playback, 1)
    }

    /// Makes at least one copy, each with the next seed.
    pub fn with_copies(program: &Arc<Program>, playback: &Playback, copies: u32) -> Result<Self, String> {
        Self::open(program, playback, copies, || Gpu::new().map(|gpu| (gpu.device, gpu.queue)))
    }

    /// Makes one copy that this device can draw.
    pub fn on_device(
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        program: &Arc<Program>,
        playback: &Playback,
    ) -> Result<Self, String> {
        Self::open(program, playback, 1, || Ok((device.clone(), queue.clone())))
    }

    fn open(
        program: &Arc<Program>,
        playback: &Playback,
        copies: u32,
        device: impl FnOnce() -> Result<(wgpu::Device, wgpu::Queue), motefx_render::Error>,
    ) -> Result<Self, String> {
        let opened = (playback.simulator == Simulator::Gpu).then(device);
        let gpu = opened.iter().flatten().next().map(|(device, queue)| GpuSimulator::new(device, queue));
        let first_seed = playback.seed.unwrap_or(program.effect().seed);
        let copy = |index| {
            Playback { seed: Some(first_seed.wrapping_add(index)), ..playback.clone() }
                .instance_on(gpu.as_ref(), program)
        };
        Ok(Self {
            instances: (0..copies.max(1)).map(copy).collect::<Result<_, _>>()?,
            data: AnyDrawData::new(),
            device: opened.map(|opened| opened.map(|(device, _)| device)),
        })
    }

    /// Says so if the GPU was asked for and the CPU is doing the work.
    pub fn warning(&self) -> Option<String> {
        let unopened = self.device.as_ref().and_then(|device| device.as_ref().err());
        unopened.or_else(|| self.instances.iter().find_map(AnyInstance::fallback)).map(fallback_warning)
    }

    /// Plays on to `time`, or seeks if that is in the past.
    pub fn advance_to(&mut self, time: f64) {
        self.instances.iter_mut().for_each(|instance| instance.advance_to(time));
    }

    /// Goes straight to `time`.
    pub fn seek(&mut self, time: f64) {
        self.instances.iter_mut().for_each(|instance| instance.seek(time));
    }

    /// How many particles are alive, in all copies.
    pub fn live(&mut self) -> Result<usize, String> {
        let live =
            |instance: &mut AnyInstance| Ok(instance.read_stats()?.iter().map(|stats| stats.live).sum::<usize>());
        self.instances.iter_mut().map(live).sum::<Result<_, motefx_render::Error>>().map_err(|error| error.to_string())
    }

    /// The state of the first copy.
    pub fn state(&mut self, with_particles: bool) -> Result<State, String> {
        let instance = &mut self.instances[0];
        let emitters = instance.read_stats().map_err(|error| error.to_string())?;
        if let Some(instance) = instance.on_cpu() {
            return Ok(State {
                hash: instance.hash(),
                emitters,
                particles: with_particles.then(|| instance.particles()),
            });
        }
        let particles = instance.read_particles().map_err(|error| error.to_string())?;
        let saved = &instance.program().effect().emitters;
        let hash =
            particles.iter().map(|particle| particle.hash(saved[particle.emitter].id)).fold(0, u64::wrapping_add);
        Ok(State { hash, emitters, particles: with_particles.then_some(particles) })
    }

    /// Makes everything that a renderer needs for the present moment.
    pub fn draw_data(&mut self, view: &View) -> &AnyDrawData {
        self.data.fill(&mut self.instances, view);
        &self.data
    }

    /// Waits until the GPU has done the work that it was given.
    pub fn finish(&self) -> Result<(), String> {
        let wait = |device: &wgpu::Device| device.poll(wgpu::PollType::wait_indefinitely()).map(drop);
        self.device.iter().flatten().try_for_each(wait).map_err(|error| error.to_string())
    }

    /// The memory that the pools and the draw data hold.
    pub fn allocated_bytes(&self) -> u64 {
        self.instances.iter().map(AnyInstance::allocated_bytes).sum::<u64>()
            + self.data.on_cpu().allocated_bytes() as u64
    }
}

/// What to tell someone who asked for the GPU and got the CPU.
pub fn fallback_warning(cause: &motefx_render::Error) -> String {
    format!("simulating on the CPU, since {cause}")
}

/// The start of the first cycle in which a looping effect is as full as it will be.
pub fn steady_time(program: &Program) -> f64 {
    let effect = program.effect();
    if effect.seamless {
        return 0.0;
    }
    let delay = effect.emitters.iter().map(|emitter| f64::from(emitter.timing.delay)).fold(0.0, f64::max);
    ((delay + program.linger()) / program.duration()).ceil() * program.duration()
}
