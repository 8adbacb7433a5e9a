//! What every emitter is told of the tick that is being run.

use crate::pose::Pose;
use crate::time::{TickNumber, Time};

/// One tick, which covers the times after its start, up to and including its end.
#[derive(Clone, Copy, Debug)]
pub struct Tick {
    pub number: TickNumber,
    pub end: Time,
    /// In units, as kernels hold ages.
    pub length: i32,
    /// The time that noise goes by, at the middle of the tick.
    pub phase_time: u32,
    pub density: f32,
    /// Whether another follows before anything is drawn.
    pub unseen: bool,
    /// Whether it is part of a seek, whose events a game must not hear of.
    pub seeking: bool,
    /// Whether the game made the effect jump just before it.
    pub teleported: bool,
    /// The effect's place about the instance's origin when it begins and ends.
    pub poses: [Pose; 2],
}

impl Tick {
    /// Times wrap in a pool, so the dead cannot be left there for ever. They are swept at least this often.
    const SWEEP_EVERY: i64 = 1024;

    #[inline]
    pub fn start(&self) -> Time {
        self.end - Time::from(self.length)
    }

    #[inline]
    pub fn middle(&self) -> Time {
        self.end - Time::from(self.length / 2)
    }

    /// Whether the dead must be swept in this tick, even where nothing looks at them.
    #[inline]
    pub fn must_sweep(&self) -> bool {
        (self.number + 1).among_every(Self::SWEEP_EVERY).is_some()
    }
}
