//! What a game gives a manager to play an effect, and what it gets back.

use crate::cpu::Event;
use crate::error::PlayError;
use crate::pose::Transform;

/// The most cues that one update reports of one effect. Only a step of many cycles comes near it.
pub const MOST_CUES: usize = 4096;

/// How to play an effect. Start from [`Play::at`] or the default, and change what you need.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Play {
    /// Where it starts.
    pub transform: Transform,
    /// Its seed. Without one, each play gets another; a new manager gives the same series again.
    pub seed: Option<u32>,
    /// How fast its time runs, from 0 to 1,000.
    pub speed: f32,
    /// Whether its time stands still. It is still drawn.
    pub paused: bool,
    /// A bit for each layer of the game's that it is on. The default is the first.
    pub layers: u32,
    /// Over the particle budget, the effects of the lowest priority are thinned first.
    pub priority: i32,
    /// It is culled while its origin is further than this from every viewer. The default is infinite.
    pub max_distance: f32,
    /// Whether it stays once it has finished, so that it can be restarted or scrubbed. The game must then remove it.
    pub keep: bool,
}

impl Default for Play {
    fn default() -> Self {
        Self::at(Transform::default())
    }
}

impl Play {
    /// The usual way to play, at a place.
    pub fn at(transform: Transform) -> Self {
        let max_distance = f32::INFINITY;
        Self { transform, seed: None, speed: 1.0, paused: false, layers: 1, priority: 0, max_distance, keep: false }
    }
}

/// Names one play of an effect. Once that has ended the handle names nothing, and using it is harmless.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Handle {
    pub(super) slot: u32,
    /// From 1, so that the default handle names nothing.
    pub(super) generation: u32,
}

impl Handle {
    /// The handle as a number, for another language to hold. That of a play is never 0.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.slot)
    }

    /// The handle that [`Self::to_bits`] gave this number for. Any number is safe.
    pub fn from_bits(bits: u64) -> Self {
        Self { slot: bits as u32, generation: (bits >> 32) as u32 }
    }
}

/// Something that happened in the last update of a [`Manager`](crate::Manager).
#[derive(Clone, Debug, PartialEq)]
pub enum ManagerEvent {
    /// The effect is over. Unless it is kept, its handle now names nothing.
    Finished(Handle),
    /// One of its particles died or collided. A culled effect has no such events.
    Particle(Handle, Event),
    /// Its prewarm or its seek was refused: see [`Instance::refusal`](crate::Instance::refusal).
    Refused(Handle, PlayError),
}
