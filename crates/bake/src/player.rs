//! An effect playing with no window: the one way that `sim`, `render`, `bake` and `bench` reach a simulator.

use std::sync::Arc;

use motefx_render::{AnyDrawData, AnyInstance, Gpu, GpuSimulator, software_warning};
use motefx_sim::{Bounds, CueEvent, EmitterStats, Instance, Options, ParticleState, Program, View};

use crate::{Backdrop, Error, Skin};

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
    /// When the effect is stopped, as a game would stop it.
    pub stop_time: Option<f64>,
    /// The quality that levels of detail go by, from 0 to 1. Without one it is 1.
    pub quality: Option<f32>,
    /// The distance from the camera that they go by, in metres.
    pub distance: f32,
    /// What pictures show the effect in. A [`Player`] takes only its skin, and needs the program that it has staged.
    pub backdrop: Option<Arc<Backdrop>>,
}

impl Playback {
    /// The same on the CPU, where particles can be examined with no wait for a device.
    pub(crate) fn on_cpu(&self) -> Self {
        Self { simulator: Simulator::Cpu, ..self.clone() }
    }

    fn instance(&self, gpu: Option<&GpuSimulator>, program: &Arc<Program>, seed: u32) -> Result<AnyInstance, Error> {
        let mut options = Options::default();
        options.threads = self.threads.max(1);
        let mut instance = match gpu {
            Some(gpu) => gpu.instance(program)?,
            None => Instance::with_options(program, &options)?.into(),
        };
        instance.set_seed(seed);
        instance.set_stop_time(self.stop_time);
        instance.set_quality(self.quality.unwrap_or(1.0));
        instance.set_distance(self.distance);
        for (name, value) in &self.parameters {
            instance.set_parameter(name, value)?;
        }
        Ok(instance)
    }
}

/// One or more copies of an effect, in step.
pub struct Player {
    instances: Vec<AnyInstance>,
    /// If they emit from a backdrop, its skin and the time that they show.
    skin: Option<(Skin, Option<f64>)>,
    data: AnyDrawData,
    /// The device that simulates, if the GPU was asked for, or why there is none.
    device: Option<Result<wgpu::Device, motefx_render::Error>>,
    adapter_warning: Option<String>,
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
    pub fn new(program: &Arc<Program>, playback: &Playback) -> Result<Self, Error> {
        Self::with_copies(program, playback, 1)
    }

    /// Makes at least one copy, each with the next seed.
    pub fn with_copies(program: &Arc<Program>, playback: &Playback, copies: u32) -> Result<Self, Error> {
        let mut adapter_warning = None;
        let player = Self::open(program, playback, copies, || {
            let gpu = Gpu::new()?;
            adapter_warning = software_warning(&gpu.adapter.get_info());
            Ok((gpu.device, gpu.queue))
        })?;
        Ok(Self { adapter_warning, ..player })
    }

    /// Makes one copy that this device can draw.
    pub(crate) fn on_device(
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        program: &Arc<Program>,
        playback: &Playback,
    ) -> Result<Self, Error> {
        Self::open(program, playback, 1, || Ok((device.clone(), queue.clone())))
    }

    fn open(
        program: &Arc<Program>,
        playback: &Playback,
        copies: u32,
        device: impl FnOnce() -> Result<(wgpu::Device, wgpu::Queue), motefx_render::Error>,
    ) -> Result<Self, Error> {
        let opened = (playback.simulator == Simulator::Gpu).then(device);
        let gpu = opened.iter().flatten().next().map(|(device, queue)| GpuSimulator::new(device, queue));
        let first_seed = playback.seed.unwrap_or(program.effect().seed);
        let copy = |index| playback.instance(gpu.as_ref(), program, first_seed.wrapping_add(index));
        Ok(Self {
            instances: (0..copies.max(1)).map(copy).collect::<Result<_, _>>()?,
            skin: playback.backdrop.as_ref().and_then(|backdrop| Some((Skin::new(backdrop, program)?, None))),
            data: AnyDrawData::new(),
            device: opened.map(|opened| opened.map(|(device, _)| device)),
            adapter_warning: None,
        })
    }

    /// Turns every copy about the origin, before it has begun to play.
    pub(crate) fn turn(&mut self, rotation: glam::Quat) -> Result<(), Error> {
        let transform = motefx_sim::Transform { rotation: rotation.into(), ..Default::default() };
        Ok(self.instances.iter_mut().try_for_each(|instance| instance.teleport(transform))?)
    }

    /// Says so if the GPU was asked for and the CPU is doing the work.
    pub fn warning(&self) -> Option<String> {
        let unopened = self.device.as_ref().and_then(|device| device.as_ref().err());
        let cause = unopened.or_else(|| self.instances.iter().find_map(AnyInstance::fallback));
        cause.map(|cause| format!("simulating on the CPU, since {cause}")).or_else(|| self.adapter_warning.clone())
    }

    /// The simulator that is really playing the copies, or `None` if only some of them fit on the GPU.
    pub fn simulator(&self) -> Option<Simulator> {
        match self.instances.iter().filter_map(AnyInstance::on_cpu).count() {
            0 => Some(Simulator::Gpu),
            on_cpu => (on_cpu == self.instances.len()).then_some(Simulator::Cpu),
        }
    }

    /// Plays on to `time`, or seeks if that is in the past. It fails if the jump is past the limit on a seek's work.
    pub fn advance_to(&mut self, time: f64) -> Result<(), Error> {
        self.move_each(time, AnyInstance::advance_to)
    }

    /// Goes straight to `time`. It fails if that is past the limit on a seek's work.
    pub fn seek(&mut self, time: f64) -> Result<(), Error> {
        self.move_each(time, AnyInstance::seek)
    }

    fn move_each(&mut self, time: f64, step: impl Fn(&mut AnyInstance, f64)) -> Result<(), Error> {
        if let Some((skin, reached)) = &mut self.skin {
            let from = reached.take();
            self.instances.iter_mut().try_for_each(|instance| skin.clone().play(instance, from, time))?;
            *reached = Some(time);
            return Ok(());
        }
        self.instances.iter_mut().try_for_each(|instance| {
            step(instance, time);
            instance.refusal().map_or(Ok(()), |refusal| Err(refusal.into()))
        })
    }

    /// The cues that the first copy played through in its last step.
    pub fn cues(&self) -> impl Iterator<Item = CueEvent> {
        self.instances[0].cues()
    }

    /// About the most work that the first copy would take to seek to `time`.
    pub(crate) fn seek_cost(&self, time: f64) -> u64 {
        self.instances[0].seek_cost(time)
    }

    /// How many particles are alive, in all copies.
    pub fn live(&mut self) -> Result<usize, Error> {
        let live =
            |instance: &mut AnyInstance| Ok(instance.read_stats()?.iter().map(|stats| stats.live).sum::<usize>());
        self.instances.iter_mut().map(live).sum()
    }

    /// The particles of the first copy.
    pub(crate) fn particles(&mut self) -> Result<Vec<ParticleState>, Error> {
        Ok(self.instances[0].read_particles()?)
    }

    /// A box round all that the first copy has to draw, if it is on the CPU.
    pub(crate) fn bounds(&self) -> Option<Bounds> {
        self.instances[0].on_cpu()?.bounds()
    }

    /// The state of the first copy.
    pub fn state(&mut self, with_particles: bool) -> Result<State, Error> {
        let instance = &mut self.instances[0];
        let emitters = instance.read_stats()?;
        if let Some(instance) = instance.on_cpu() {
            return Ok(State {
                hash: instance.hash(),
                emitters,
                particles: with_particles.then(|| instance.particles()),
            });
        }
        let particles = instance.read_particles()?;
        let program = instance.program();
        let hash = particles
            .iter()
            .map(|particle| particle.hash(program.emitter_identity(particle.emitter)))
            .fold(0, u64::wrapping_add);
        Ok(State { hash, emitters, particles: with_particles.then_some(particles) })
    }

    /// Makes everything that a renderer needs for the present moment.
    pub fn draw_data(&mut self, view: &View) -> &AnyDrawData {
        self.data.fill(&mut self.instances, view);
        &self.data
    }

    /// Waits until the GPU has done the work that it was given.
    pub fn finish(&self) -> Result<(), Error> {
        self.data.submit();
        let wait = |device: &wgpu::Device| device.poll(wgpu::PollType::wait_indefinitely()).map(drop);
        self.device.iter().flatten().try_for_each(wait).map_err(Error::failed)
    }

    /// The memory that the pools and the draw data hold.
    pub fn allocated_bytes(&self) -> u64 {
        self.instances.iter().map(AnyInstance::allocated_bytes).sum::<u64>()
            + self.data.on_cpu().allocated_bytes() as u64
    }
}

/// The start of the first cycle in which a looping effect is as full as it will be.
pub fn steady_time(program: &Program) -> f64 {
    let effect = program.effect();
    if effect.seamless {
        return 0.0;
    }
    let delay = program.emitters().iter().map(|flat| f64::from(flat.emitter.timing.delay)).fold(0.0, f64::max);
    ((delay + program.linger()) / program.duration()).ceil() * program.duration()
}
