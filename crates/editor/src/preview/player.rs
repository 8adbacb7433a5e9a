//! The editor's only use of the simulator's `Instance`.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use motefx_effect::Components;
use motefx_render::{AnyDrawData, AnyInstance, GpuSimulator};
use motefx_sim::{DrawData, EmitterStats, Instance, Options, PlayError, Program, View};

use super::Swing;

/// A step forward no longer than this is played, and a longer one is sought.
const LONGEST_STRIDE: f64 = 0.11;
/// The particle-steps of a seek that are done however long they take, so that on any machine a light effect shows in
/// the next frame.
pub const SURE_WORK: u64 = 4_000_000;
/// The particle-steps done after that, between two looks at the clock.
const WORK: u64 = 200_000;
/// How often a swinging effect is told where it is.
const SWING_STEP: f64 = 1.0 / 60.0;

/// What a game would feed the effect.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inputs {
    pub parameters: BTreeMap<String, Components>,
    pub stop_time: Option<f32>,
    pub swing: Swing,
}

/// One program, played with one set of inputs.
pub struct Player {
    instance: AnyInstance,
    swing: Swing,
    /// The time that the instance shows, unless it is in the middle of a seek.
    reached: Option<f64>,
    seeking: bool,
    /// Whether the last counts were a frame or two old.
    pub counts_lag: bool,
}

fn nanoseconds() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64
}

impl Player {
    pub fn new(program: &Arc<Program>, inputs: &Inputs, threads: usize) -> Result<Self, PlayError> {
        let mut options = Options::default();
        options.threads = threads;
        options.clock = Some(nanoseconds);
        Self::with(Instance::with_options(program, &options)?.into(), inputs)
    }

    pub fn on_gpu(program: &Arc<Program>, inputs: &Inputs, gpu: &GpuSimulator) -> Result<Self, PlayError> {
        Self::with(gpu.instance(program)?, inputs)
    }

    fn with(mut instance: AnyInstance, inputs: &Inputs) -> Result<Self, PlayError> {
        let program = instance.program().clone();
        for parameter in &program.effect().parameters {
            if let Some(value) = inputs.parameters.get(&parameter.name) {
                instance.set_parameter(&parameter.name, &value[..parameter.kind.kind().components()])?;
            }
        }
        instance.set_stop_time(inputs.stop_time.map(f64::from));
        Ok(Self { instance, swing: inputs.swing, reached: None, seeking: false, counts_lag: false })
    }

    pub fn shows(&self, time: f64) -> bool {
        self.reached == Some(time)
    }

    /// Whether getting to `time` takes no more than playing a frame.
    pub fn is_just_before(&self, time: f64) -> bool {
        self.reached.is_some_and(|reached| (0.0..=LONGEST_STRIDE).contains(&(time - reached)))
    }

    /// Works towards `time` for as long as `keep_going` allows. Returns whether it got there.
    pub fn go_to(&mut self, time: f64, keep_going: &dyn Fn() -> bool) -> bool {
        if self.swing.moves() {
            return self.swing_to(time, keep_going);
        }
        if !self.is_just_before(time) {
            return self.seek(time, keep_going);
        }
        self.play_to(time);
        true
    }

    fn play_to(&mut self, time: f64) {
        self.instance.advance_to(time);
        self.reached = Some(time);
    }

    fn seek(&mut self, time: f64, keep_going: &dyn Fn() -> bool) -> bool {
        let mut work = if self.seeking { WORK } else { SURE_WORK };
        (self.reached, self.seeking) = (None, true);
        while !self.instance.seek_within(time, work) {
            if !keep_going() {
                return false;
            }
            work = WORK;
        }
        (self.reached, self.seeking) = (Some(time), false);
        true
    }

    /// A seek holds the effect still, so the path is replayed from before the oldest particle was born.
    fn swing_to(&mut self, time: f64, keep_going: &dyn Fn() -> bool) -> bool {
        let from = (time - self.instance.program().linger() - LONGEST_STRIDE).max(0.0);
        if !self.reached.is_some_and(|reached| (from..=time).contains(&reached)) {
            // The paths are finite and their scale is 1, so no place on them is refused.
            self.instance.teleport(self.swing.place(from)).ok();
            if !self.seek(from, keep_going) {
                return false;
            }
        }
        while let Some(reached) = self.reached.filter(|&reached| reached < time) {
            let next = time.min(reached + SWING_STEP);
            self.instance.set_transform(self.swing.place(next)).ok();
            self.play_to(next);
            if next < time && !keep_going() {
                return false;
            }
        }
        true
    }

    /// On the GPU this leaves it empty.
    pub fn fill(&self, data: &mut DrawData, view: &View) {
        data.fill(self.instance.on_cpu(), view);
    }

    pub fn fill_any(&mut self, data: &mut AnyDrawData, view: &View) {
        data.fill([&mut self.instance], view);
    }

    pub fn is_on_gpu(&self) -> bool {
        self.instance.on_cpu().is_none()
    }

    pub fn fallback(&self) -> Option<&motefx_render::Error> {
        self.instance.fallback()
    }

    /// What each emitter costs. Playback does not wait for the GPU's counts, so they are a frame or two old then.
    pub fn stats(&mut self, playing: bool) -> Vec<EmitterStats> {
        self.counts_lag = playing && self.is_on_gpu();
        // A device that fails is reported once the instance has fallen back.
        if playing { self.instance.recent_stats() } else { self.instance.read_stats() }.unwrap_or_default()
    }

    /// The time spent on each emitter so far, which only the CPU measures.
    pub fn nanoseconds(&self, emitter: usize) -> u64 {
        self.instance.on_cpu().map_or(0, |instance| instance.stats(emitter).nanoseconds)
    }

    pub fn live(&self) -> usize {
        self.instance.on_cpu().map_or(0, Instance::live)
    }

    pub fn hash(&self) -> Option<u64> {
        self.instance.on_cpu().map(Instance::hash)
    }
}
