//! What the scheduler asks of the place where particles live.

use std::ops::Range;

use glam::Vec3;

use super::births::Run;
use super::{CurrentValues, EmitterState, Tick};
use crate::compile::{Plan, Program};
use crate::pose::Pose;

/// Where particles live. The CPU's pools do the work at once; the GPU's record it.
pub trait Pools: Send {
    /// Drops every particle.
    fn clear(&mut self);
    /// Drops the particles of one emitter, which is not a child.
    fn clear_emitter(&mut self, plan: &Plan);
    /// Adds `offset` to every place that an emitter's particles store.
    fn shift(&mut self, plan: &Plan, state: &EmitterState, offset: Vec3);
    /// Frees the slots of an emitter's particles that were gone when the tick began.
    fn sweep(&mut self, plan: &Plan, state: &EmitterState, tick: &Tick);
    /// Adds the particles of a run. `current` holds the values at its last birth.
    fn spawn(&mut self, plan: &Plan, current: &CurrentValues, birth: &Birth, tick: &Tick);
    /// Moves every particle to the end of the tick, parents first, and adds their children. Returns the work in steps.
    fn step(&mut self, program: &Program, emitters: &[EmitterState], tick: &Tick) -> u64;
    /// Moves the particles of an emitter that was cleared and spawned anew after its tick. They cause no events.
    fn step_again(&mut self, plan: &Plan, state: &EmitterState, tick: &Tick);
    /// Forgets the events of the last advance.
    fn forget_events(&mut self) {}
}

/// A run, with where it happens.
#[derive(Clone, Debug)]
pub struct Birth {
    pub run: Run,
    /// Which of its particles to make.
    pub part: Range<u32>,
    /// What the keys of its particles are hashed with.
    pub seed: u32,
    /// The emitter's place in pool space at the first birth and at the last.
    pub poses: [Pose; 2],
    /// The emitter's velocity there.
    pub velocity: Vec3,
    /// What a game adds to each particle's velocity.
    pub added_velocity: Vec3,
}
