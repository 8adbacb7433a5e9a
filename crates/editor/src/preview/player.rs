//! Takes an instance to any time, in slices that can be interrupted.

use std::ops::RangeInclusive;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use motefx_bake::Skin;
use motefx_render::{AnyDrawData, AnyInstance, GpuSimulator};
use motefx_sim::{DrawData, EmitterStats, Instance, Options, PlayError, View};

use super::inputs::Inputs;
use super::staged::Staged;
use super::test_path::TestPath;
use crate::language::tr;

/// A step forward no longer than this is played, and a longer one is sought.
const LONGEST_STRIDE: f64 = 0.11;
/// The steps of a seek that are done before it can be interrupted, so that a light effect is drawn all through a drag.
pub const FIRST_SLICE: u64 = 8_000_000;
/// The steps of each slice after that.
const SLICE: u64 = 1_000_000;
/// The window's frames queue behind the GPU's slices, so those are sized to take about this long.
const GPU_SLICE_TIME: Duration = Duration::from_millis(25);
/// The time of a slice includes waiting for those frames, so without a floor a busy window would stall the seek.
const GPU_SLICES: RangeInclusive<u64> = 250_000..=64_000_000;
/// How long a seek on the GPU goes on before it can be interrupted.
const FIRST_GPU_SLICES: Duration = Duration::from_millis(30);
/// How often an effect on a test path is told where it is.
const PATH_STEP: f64 = 1.0 / 60.0;

/// One program, played with one set of inputs.
pub struct Player {
    instance: AnyInstance,
    path: TestPath,
    /// If it emits from a skin that moves.
    skin: Option<Skin>,
    /// The time that the instance shows, unless it is in the middle of a seek.
    reached: Option<f64>,
    seeking: bool,
    /// The steps of the next slice on the GPU.
    gpu_slice: u64,
}

fn nanoseconds() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64
}

pub fn all_threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Player {
    pub fn on_cpu(staged: &Staged, inputs: &Inputs, threads: usize) -> Result<Self, PlayError> {
        let mut options = Options::default();
        options.threads = threads;
        options.clock = Some(nanoseconds);
        Self::with(Instance::with_options(&staged.program, &options)?.into(), staged, inputs)
    }

    pub fn on_gpu(staged: &Staged, inputs: &Inputs, gpu: &GpuSimulator) -> Result<Self, PlayError> {
        Self::with(gpu.instance(&staged.program)?, staged, inputs)
    }

    fn with(mut instance: AnyInstance, staged: &Staged, inputs: &Inputs) -> Result<Self, PlayError> {
        let program = instance.program().clone();
        for parameter in &program.effect().parameters {
            if let Some(value) = inputs.parameters.get(&parameter.name) {
                instance.set_parameter(&parameter.name, &value[..parameter.kind.kind().components()])?;
            }
        }
        instance.set_quality(inputs.detail.quality);
        instance.set_distance(inputs.detail.distance);
        instance.set_stop_time(inputs.stop_time.map(f64::from));
        instance.set_seed(inputs.seed.unwrap_or(program.effect().seed));
        let mut skin = Skin::new(&staged.backdrop, &program);
        skin.take_if(|skin| !skin.moves()).map_or(Ok(()), |mut still| still.give(&mut instance, 0.0))?;
        Ok(Self { instance, path: inputs.path, skin, reached: None, seeking: false, gpu_slice: SLICE / 4 })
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
        if self.path.moves() || self.skin.is_some() {
            return self.replay(time, keep_going);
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
        let (began, is_new) = (Instant::now(), !std::mem::replace(&mut self.seeking, true));
        let mut cpu_slice = if is_new { FIRST_SLICE } else { SLICE };
        self.reached = None;
        while !if self.is_on_gpu() { self.seek_on_gpu(time) } else { self.instance.seek_within(time, cpu_slice) } {
            cpu_slice = SLICE;
            if is_new && self.is_on_gpu() && began.elapsed() < FIRST_GPU_SLICES {
                continue;
            }
            log::trace!("still seeking to {time} s");
            if !keep_going() {
                return Ok(false);
            }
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

    /// Does one slice and waits for it. Returns whether it was the last.
    fn seek_on_gpu(&mut self, time: f64) -> bool {
        let began = Instant::now();
        let done = self.instance.seek_within(time, self.gpu_slice);
        if !done {
            self.wait_for_gpu();
            let fitting = self.gpu_slice as f64 * GPU_SLICE_TIME.div_duration_f64(began.elapsed()).clamp(0.25, 4.0);
            self.gpu_slice = (fitting as u64).clamp(*GPU_SLICES.start(), *GPU_SLICES.end());
        }
        done
    }

    /// Keeps the GPU's queue from filling ahead of the window's frames.
    fn wait_for_gpu(&mut self) {
        // A device that fails is reported once the instance has fallen back.
        self.instance.read_stats().ok();
    }

    /// A seek holds the effect still, so a path or a skin is replayed from before the oldest particle was born.
    fn replay(&mut self, time: f64, keep_going: &dyn Fn() -> bool) -> Result<bool, PlayError> {
        let from = (time - self.instance.program().linger() - LONGEST_STRIDE).max(0.0);
        let from = self.skin.as_ref().map_or(from, |skin| skin.start_for(time));
        if !self.reached.is_some_and(|reached| (from..=time).contains(&reached)) {
            if !self.seeking || (self.instance.time() - from).abs() > 1e-6 {
                self.instance.teleport(self.path.place(from))?;
                self.give_skin(from)?;
            }
            if !self.seek(from, keep_going)? {
                return Ok(false);
            }
        }
        let mut work = 0;
        while let Some(reached) = self.reached.filter(|&reached| reached < time) {
            let next = time.min(self.skin.as_ref().map_or(reached + PATH_STEP, |skin| skin.next_after(reached)));
            self.give_skin(next)?;
            self.instance.set_transform(self.path.place(next))?;
            self.play_to(next);
            work += self.instance.program().capacity() as u64 + 1000;
            if next < time && work >= SLICE {
                self.wait_for_gpu();
                if !keep_going() {
                    return Ok(false);
                }
                work = 0;
            }
        }
        Ok(true)
    }

    fn give_skin(&mut self, time: f64) -> Result<(), PlayError> {
        self.skin.as_mut().map_or(Ok(()), |skin| skin.give(&mut self.instance, time))
    }

    /// An error of [`Self::go_to`] in the editor's terms.
    pub fn explain(&self, error: &PlayError) -> String {
        let PlayError::SeekTooLong { emitter, steps, limit, .. } = *error else { return error.to_string() };
        tr!(
            "Getting there takes up to {max} times the work that a seek may, most of it for {emitter}. Go to an earlier time, or \
             lower that emitter's lifetime or rate.",
            max = steps.div_ceil(limit.max(1)).max(2),
            emitter = self.instance.program().emitter_name(emitter)
        )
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
