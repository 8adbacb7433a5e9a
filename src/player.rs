//! An effect playing with no window: the one way that `sim`, `render`, `bake` and `bench` reach a simulator.

use std::sync::Arc;

use motefx_sim::{DrawData, EmitterStats, Instance, Options, ParticleState, Program, View};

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
    pub fn instance(&self, program: &Arc<Program>) -> Result<Instance, String> {
        let mut options = Options::default();
        options.threads = self.threads.max(1);
        let mut instance = Instance::with_options(program, &options).map_err(|error| error.to_string())?;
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
    instances: Vec<Instance>,
    data: DrawData,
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
    /// Makes one copy, before time 0.
    pub fn new(program: &Arc<Program>, playback: &Playback) -> Result<Self, String> {
        Self::with_copies(program, playback, 1)
    }

    /// Makes at least one copy, each with the next seed.
    pub fn with_copies(program: &Arc<Program>, playback: &Playback, copies: u32) -> Result<Self, String> {
        if playback.simulator == Simulator::Gpu {
            return Err("this build has no GPU simulator; use --simulator cpu".into());
        }
        let first_seed = playback.seed.unwrap_or(program.effect().seed);
        let copy =
            |index| Playback { seed: Some(first_seed.wrapping_add(index)), ..playback.clone() }.instance(program);
        Ok(Self { instances: (0..copies.max(1)).map(copy).collect::<Result<_, _>>()?, data: DrawData::new() })
    }

    /// Plays on to `time`, or seeks if that is in the past.
    pub fn advance_to(&mut self, time: f64) -> Result<(), String> {
        self.instances.iter_mut().for_each(|instance| instance.advance_to(time));
        Ok(())
    }

    /// Goes straight to `time`.
    pub fn seek(&mut self, time: f64) -> Result<(), String> {
        self.instances.iter_mut().for_each(|instance| instance.seek(time));
        Ok(())
    }

    /// How many particles are alive, in all copies.
    pub fn live(&mut self) -> Result<usize, String> {
        Ok(self.instances.iter().map(Instance::live).sum())
    }

    /// The state of the first copy.
    pub fn state(&mut self, with_particles: bool) -> Result<State, String> {
        let instance = &self.instances[0];
        let emitters = (0..instance.program().effect().emitters.len()).map(|index| instance.stats(index)).collect();
        Ok(State { hash: instance.hash(), emitters, particles: with_particles.then(|| instance.particles()) })
    }

    /// Makes everything that a renderer needs for the present moment.
    pub fn draw_data(&mut self, view: &View) -> Result<&DrawData, String> {
        self.data.fill(&self.instances, view);
        Ok(&self.data)
    }

    /// The memory that the pools and the draw data hold.
    pub fn allocated_bytes(&self) -> usize {
        self.instances.iter().map(Instance::allocated_bytes).sum::<usize>() + self.data.allocated_bytes()
    }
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
