//! Takes an instance to any time, in slices that can be interrupted.

use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use motefx_render::{AnyDrawData, AnyInstance, GpuSimulator};
use motefx_sim::{DrawData, EmitterStats, Instance, Options, PlayError, Program, View};

use super::inputs::Inputs;
use super::test_path::TestPath;

/// A step forward no longer than this is played, and a longer one is sought.
const LONGEST_STRIDE: f64 = 0.11;
/// The steps of a seek that are done before it can be interrupted, so that a light effect is drawn all through a drag.
pub const FIRST_SLICE: u64 = 8_000_000;
/// The steps of each slice after that.
const SLICE: u64 = 1_000_000;
/// The GPU takes no slice while it is busy with the last, so this much time is left between two offers.
const GPU_REST: Duration = Duration::from_micros(250);
/// How often an effect on a test path is told where it is.
const PATH_STEP: f64 = 1.0 / 60.0;

/// One program, played with one set of inputs.
pub struct Player {
    instance: AnyInstance,
    path: TestPath,
    /// The time that the instance shows, unless it is in the middle of a seek.
    reached: Option<f64>,
    seeking: bool,
}

fn nanoseconds() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64
}

pub fn all_threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Player {
    pub fn on_cpu(program: &Arc<Program>, inputs: &Inputs, threads: usize) -> Result<Self, PlayError> {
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
        Ok(Self { instance, path: inputs.path, reached: None, seeking: false })
    }

    pub fn shows(&self, time: f64) -> bool {
        self.reached == Some(time)
    }

    /// Whether getting to `time` takes no more than playing a frame.
    pub fn is_just_before(&self, time: f64) -> bool {
        self.reached.is_some_and(|reached| (0.0..=LONGEST_STRIDE).contains(&(time - reached)))
    }

    /// Works towards `time`, and asks `keep_going` between slices. Returns whether it got there, or the refusal of a
    /// seek that is past the simulator's limit.
    pub fn go_to(&mut self, time: f64, keep_going: &dyn Fn() -> bool) -> Result<bool, PlayError> {
        if self.path.moves() {
            return self.follow_path(time, keep_going);
        }
        if !self.is_just_before(time) {
            return self.seek(time, keep_going);
        }
        self.play_to(time);
        Ok(true)
    }

    fn play_to(&mut self, time: f64) {
        self.instance.advance_to(time);
        self.reached = Some(time);
    }

    fn seek(&mut self, time: f64, keep_going: &dyn Fn() -> bool) -> Result<bool, PlayError> {
        let mut work = if self.seeking { SLICE } else { FIRST_SLICE };
        (self.reached, self.seeking) = (None, true);
        while !self.instance.seek_within(time, work) {
            log::trace!("still seeking to {time} s");
            if !keep_going() {
                return Ok(false);
            }
            if self.is_on_gpu() {
                std::thread::sleep(GPU_REST);
            }
            work = SLICE;
        }
        self.seeking = false;
        if let Some(refusal) = self.instance.refusal() {
            // It would play on from empty, which is not what the effect looks like then.
            self.instance.clear();
            return Err(refusal);
        }
        self.reached = Some(time);
        Ok(true)
    }

    /// A seek holds the effect still, so the path is replayed from before the oldest particle was born.
    fn follow_path(&mut self, time: f64, keep_going: &dyn Fn() -> bool) -> Result<bool, PlayError> {
        let from = (time - self.instance.program().linger() - LONGEST_STRIDE).max(0.0);
        if !self.reached.is_some_and(|reached| (from..=time).contains(&reached)) {
            if !self.seeking || (self.instance.time() - from).abs() > 1e-6 {
                self.instance.teleport(self.path.place(from))?;
            }
            if !self.seek(from, keep_going)? {
                return Ok(false);
            }
        }
        let mut work = 0;
        while let Some(reached) = self.reached.filter(|&reached| reached < time) {
            let next = time.min(reached + PATH_STEP);
            self.instance.set_transform(self.path.place(next))?;
            self.play_to(next);
            work += self.instance.program().capacity() as u64 + 1000;
            if next < time && work >= SLICE {
                // Reading back waits for the GPU, whose queue would otherwise fill ahead of the window's frames.
                self.instance.read_stats().ok();
                if !keep_going() {
                    return Ok(false);
                }
                work = 0;
            }
        }
        Ok(true)
    }

    /// On the GPU this leaves it empty.
    pub fn fill_from_cpu(&self, data: &mut DrawData, view: &View) {
        data.fill(self.instance.on_cpu(), view);
    }

    pub fn fill(&mut self, data: &mut AnyDrawData, view: &View) {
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
