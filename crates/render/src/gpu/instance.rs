//! An instance that is on either processor.

use std::sync::Arc;

use motefx_sim::gpu::{self, INSPECTED_WORDS, Store};
use motefx_sim::{EmitterStats, Instance, ParticleState, PlayError, Program, Transform};

use super::GpuSimulator;
use super::page::Member;
use crate::Error;
use crate::read_back::ReadBack;

/// One playing copy of an effect, on the GPU or on the CPU. It is played just as an [`Instance`] is.
///
/// Get one from [`GpuSimulator::instance`], or from an [`Instance`] with `into`. On the GPU it has no bounds and
/// reports no events, since only lights are read back while it plays.
#[derive(Debug)]
pub struct AnyInstance {
    pub(super) instance: Instance,
    fallback: Option<Error>,
    /// The live counts that are on their way, and the last to arrive.
    counting: Option<ReadBack>,
    counted: Vec<u32>,
    /// The time that a seek is on its way to, and a reading that arrives once the device has done its latest slice.
    slice: Option<(f64, ReadBack)>,
}

impl From<Instance> for AnyInstance {
    fn from(instance: Instance) -> Self {
        Self::new(instance, None)
    }
}

/// Declares methods that do what those of the same names do on an instance.
macro_rules! forward {
    ($($name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)+) => {$(
        #[doc = concat!("As [`Instance::", stringify!($name), "`].")]
        pub fn $name(&mut self, $($argument: $type),*) $(-> $result)? {
            self.instance.$name($($argument),*)
        }
    )+};
}

impl AnyInstance {
    fn new(instance: Instance, fallback: Option<Error>) -> Self {
        Self { instance, fallback, counting: None, counted: Vec::new(), slice: None }
    }

    pub(super) fn open(simulator: &GpuSimulator, program: &Arc<Program>) -> Result<Self, PlayError> {
        Ok(match simulator.open(program) {
            Ok(instance) => Self::new(instance, None),
            Err(cause) => Self::new(Instance::new(program)?, Some(cause)),
        })
    }

    forward! {
        advance(seconds: f64);
        advance_to(time: f64);
        seek(time: f64);
        set_seek_limit(steps: u64);
        restart();
        clear();
        stop();
        set_stop_time(time: Option<f64>);
        set_seed(seed: u32);
        set_density(share: f32);
        set_quality(quality: f32);
        set_distance(metres: f32);
        set_transform(transform: Transform) -> Result<(), PlayError>;
        teleport(transform: Transform) -> Result<(), PlayError>;
        set_matrix(world_from_effect: [f32; 16]) -> Result<(), PlayError>;
        teleport_matrix(world_from_effect: [f32; 16]) -> Result<(), PlayError>;
        shift_origin(offset: [f32; 3]) -> Result<(), PlayError>;
        set_parameter(name: &str, value: &[f32]) -> Result<(), PlayError>;
        emit(emitter: usize, count: u32) -> Result<(), PlayError>;
        emit_from(emitter: usize, count: u32, from: &motefx_sim::EmitFrom) -> Result<(), PlayError>;
        set_points(points: &[motefx_sim::GamePoint]) -> Result<(), PlayError>;
        set_colliders(colliders: &[motefx_sim::GameCollider]) -> Result<(), PlayError>;
    }

    /// As [`Instance::seek_within`]. On the GPU it submits a slice and never waits: while the device is busy with the
    /// slice before, it adds nothing and returns false.
    pub fn seek_within(&mut self, time: f64, work: u64) -> bool {
        if self.slice.as_ref().is_some_and(|(target, reading)| *target == time && !reading.has_arrived()) {
            return false;
        }
        let done = self.instance.seek_within(time, work);
        gpu::submit(&mut self.instance);
        let reading = member(&self.instance).filter(|_| !done).and_then(|own| own.read(Store::Counts, 0..1).ok());
        self.slice = reading.map(|reading| (time, reading));
        done
    }

    /// As [`Instance::seek_cost`].
    pub fn seek_cost(&self, time: f64) -> u64 {
        self.instance.seek_cost(time)
    }

    /// As [`Instance::cues`].
    pub fn cues(&self) -> impl Iterator<Item = motefx_sim::CueEvent> {
        self.instance.cues()
    }

    /// As [`Instance::refusal`].
    pub fn refusal(&self) -> Option<PlayError> {
        self.instance.refusal()
    }

    /// The program that it plays.
    pub fn program(&self) -> &Arc<Program> {
        self.instance.program()
    }

    /// Seconds since the effect began.
    pub fn time(&self) -> f64 {
        self.instance.time()
    }

    /// As [`Instance::is_finished`]. On the GPU it waits out the longest that a particle could have lived.
    pub fn is_finished(&self) -> bool {
        self.instance.is_finished()
    }

    /// The memory that it holds, in bytes. On the GPU that includes its draw data, and is its share of buffers that it
    /// has together with other instances.
    pub fn allocated_bytes(&self) -> u64 {
        member(&self.instance).map_or_else(|| self.instance.allocated_bytes() as u64, Member::allocated_bytes)
    }

    /// The instance itself, if it is on the CPU.
    pub fn on_cpu(&self) -> Option<&Instance> {
        Some(&self.instance).filter(|instance| !instance.is_on_gpu())
    }

    /// Why it is on the CPU although the GPU was asked for. One whose device fails later moves in the next fill.
    pub fn fallback(&self) -> Option<&Error> {
        self.fallback.as_ref()
    }

    /// What each emitter costs now. It waits for the device, so it is for tests and tools.
    pub fn read_stats(&mut self) -> Result<Vec<EmitterStats>, Error> {
        self.counting = None;
        if let Some(reading) = count(&mut self.instance)? {
            self.counted = reading.finish(words)?;
        }
        Ok(self.known_stats())
    }

    /// What each emitter cost a frame or two ago, for a display. It never waits for the device.
    pub fn recent_stats(&mut self) -> Result<Vec<EmitterStats>, Error> {
        if let Some(reading) = self.counting.take_if(|reading| reading.has_arrived()) {
            self.counted = reading.finish(words)?;
        }
        if self.counting.is_none() {
            self.counting = count(&mut self.instance)?;
        }
        Ok(self.known_stats())
    }

    /// As [`Instance::particles`]. It waits for the device, so it is for tests and tools.
    pub fn read_particles(&mut self) -> Result<Vec<ParticleState>, Error> {
        let instance = &mut self.instance;
        let Some(reading) = count(instance)? else { return Ok(instance.particles()) };
        let mut particles = Vec::new();
        for (emitter, live) in reading.finish(words)?.into_iter().enumerate().filter(|&(_, live)| live > 0) {
            gpu::list_particles(instance, emitter);
            let wanted = 0..u64::from(live) * INSPECTED_WORDS as u64;
            let Some(member) = member(instance) else { break };
            let listed = member.read(Store::Inspected(emitter), wanted)?.finish(words)?;
            particles.extend(listed.as_chunks().0.iter().map(|&words| gpu::inspected(instance, emitter, words)));
        }
        particles.sort_unstable_by_key(|particle| (particle.emitter, particle.id));
        Ok(particles)
    }

    fn known_stats(&self) -> Vec<EmitterStats> {
        let of = |emitter| match self.on_cpu() {
            Some(instance) => instance.stats(emitter),
            None => gpu::stats(&self.instance, emitter, self.counted.get(emitter).copied().unwrap_or(0)),
        };
        (0..self.program().emitters().len()).map(of).collect()
    }

    pub(super) fn recover(&mut self) {
        if let Some(cause) = recover(&mut self.instance) {
            (self.fallback, self.counting, self.slice) = (Some(cause), None, None);
        }
    }
}

/// An instance's place on a card, if it has one.
pub(super) fn member(instance: &Instance) -> Option<&Member> {
    gpu::backend(instance)
}

/// Moves an instance to the CPU if its device has failed, and returns the cause. With no memory there either, it stays
/// and shows nothing.
pub(super) fn recover(instance: &mut Instance) -> Option<Error> {
    let cause = member(instance)?.failure()?.clone();
    if let Ok(moved) = gpu::moved_to_cpu(instance) {
        *instance = moved;
    }
    Some(cause)
}

/// Starts to count each emitter's live particles, if they are on a card.
fn count(instance: &mut Instance) -> Result<Option<ReadBack>, Error> {
    let counters = gpu::count(instance);
    member(instance).map(|own| own.read(Store::Counts, counters.start.into()..counters.end.into())).transpose()
}

pub(super) fn words(bytes: &[u8]) -> Vec<u32> {
    bytemuck::pod_collect_to_vec(bytes)
}
