//! What the scheduler asks of the place where particles live.

use glam::Vec3;

use super::{Birth, CurrentValues, EmitterState, Tick};
use crate::compile::{Plan, Program};
use crate::time::Time;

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
    /// Whether it is known to hold none of an emitter's particles.
    fn is_empty(&self, _plan: &Plan) -> bool {
        false
    }
    /// Whether [`Self::step`] may look at an emitter's particles in this tick.
    fn steps(&self, _plan: &Plan, _tick: &Tick) -> bool {
        true
    }
    /// For a pool that is not stepped in this tick, the end of the last that has nothing to do to it, if none is born.
    fn idle_until(&self, _plan: &Plan, _tick: &Tick) -> Time {
        Time::LONG_AGO
    }

    /// Gives the wrapped time of birth of each of an emitter's particles, if that is known without waiting for a device.
    fn each_birth(&self, _plan: &Plan, _visit: &mut dyn FnMut(i32)) {}
    /// Forgets the events of the last advance.
    fn forget_events(&mut self) {}
}

/// Pools on a graphics device, which an instance has in place of the CPU's.
#[cfg(feature = "gpu")]
pub trait DevicePools: Pools + std::any::Any + std::fmt::Debug + Sync {
    /// Whether the longest that any particle could last is over.
    fn is_surely_empty(&self) -> bool;
}
