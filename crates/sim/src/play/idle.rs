//! Which emitters can be left out of a tick. In most effects, most have done their part or are waiting for it.

use super::Tick;
use crate::time::Time;

/// When each emitter of an instance next has something to do.
#[derive(Clone, Debug)]
pub struct IdleEmitters {
    /// For each, the end of the last tick that it can be left out of.
    until: Vec<Time>,
    /// What those times hold for: whether the effect is stopped, and its scale at both ends of a tick.
    conditions: (bool, [f32; 2]),
    /// A bit for each of the first 64 that is idle and has no particles.
    unused: u64,
}

impl IdleEmitters {
    pub fn new(emitters: usize) -> Self {
        Self { until: vec![Time::LONG_AGO; emitters], conditions: (false, [1.0; 2]), unused: 0 }
    }

    /// Starts on a tick. Every emitter wakes if the game has stopped or scaled the effect, or has asked for births.
    #[inline]
    pub fn begin(&mut self, tick: &Tick, stopped: bool, has_requests: bool) {
        let conditions = (stopped, tick.poses.map(|pose| pose.scale));
        if std::mem::replace(&mut self.conditions, conditions) != conditions || has_requests {
            self.wake_all();
        }
    }

    pub fn wake_all(&mut self) {
        self.until.fill(Time::LONG_AGO);
        self.unused = 0;
    }

    #[inline]
    pub fn wake(&mut self, emitter: usize) {
        self.set(emitter, Time::LONG_AGO, false);
    }

    #[inline]
    pub fn set(&mut self, emitter: usize, until: Time, is_empty: bool) {
        let bit = 1_u64.unbounded_shl(emitter as u32);
        (self.until[emitter], self.unused) = (until, if is_empty { self.unused | bit } else { self.unused & !bit });
    }

    #[inline]
    pub fn covers(&self, emitter: usize, tick: &Tick) -> bool {
        cfg!(not(web_package)) && tick.end <= self.until[emitter]
    }

    /// Whether the next tick and the next frame are both unlikely to look at an emitter.
    #[inline]
    pub fn is_unused(&self, emitter: usize) -> bool {
        self.unused.unbounded_shr(emitter as u32) & 1 != 0
    }

    pub fn times(&self) -> &[Time] {
        &self.until
    }
}
