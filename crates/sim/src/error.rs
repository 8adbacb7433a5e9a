//! What can go wrong while an effect plays.

use std::fmt;

use motefx_effect::quoted;

/// How many calls to [`Instance::emit`](crate::Instance::emit) can wait for one tick.
pub const MOST_REQUESTS: usize = 64;

/// Why an instance could not be made or changed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum PlayError {
    /// There is no memory for pools of this many bytes.
    OutOfMemory(u64),
    /// The effect has no parameter of this name.
    UnknownParameter(String),
    /// The parameter of this name needs another count of numbers, or finite ones.
    BadParameterValue(String),
    /// A transform is out of range or not a number.
    BadTransform,
    /// The game's collider with this id has a place or a size that is out of range or not a number.
    BadCollider(u64),
    /// The game's point at this place in the list has a number that is out of range or not a number.
    BadPoint(usize),
    /// A velocity is over 1e9 or not a number.
    BadVelocity,
    /// There is no emitter at this place in the list.
    UnknownEmitter(usize),
    /// The emitter at this place has no budget, is hidden, or belongs to a sub-emitter.
    CannotEmit(usize),
    /// Too many calls to emit are waiting for the next tick.
    TooManyRequests,
    /// A manager would hold more instances than it may.
    #[non_exhaustive]
    TooManyInstances {
        /// The most that it may.
        limit: usize,
    },
    /// A seek would take too long. See [`Instance::refusal`](crate::Instance::refusal).
    #[non_exhaustive]
    SeekTooLong {
        /// The place in the list of the emitter that takes most of the work.
        emitter: usize,
        /// About how many steps it would take.
        steps: u64,
        /// The most that it may.
        limit: u64,
    },
}

impl fmt::Display for PlayError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfMemory(bytes) => {
                write!(out, "no memory for {} MiB of particles; lower a rate or a lifetime", bytes >> 20)
            }
            Self::UnknownParameter(name) => write!(out, "the effect has no parameter called {}", quoted(name)),
            Self::BadParameterValue(name) => {
                write!(
                    out,
                    "the value for {} does not fit: give 1 finite number for a number, 3 for a vector, 3 or 4 for a colour",
                    quoted(name)
                )
            }
            Self::BadTransform => write!(
                out,
                "a transform needs a position within 1e9, a rotation that is not zero, and a scale from 0.0001 to 10000"
            ),
            Self::BadCollider(id) => write!(
                out,
                "collider {id} needs a position within 1e9, a rotation that is not zero, and sizes from 0 to 1e9"
            ),
            Self::BadPoint(index) => write!(out, "point {index} needs numbers between -1000000 and 1000000"),
            Self::BadVelocity => write!(out, "a velocity needs three numbers within 1e9"),
            Self::UnknownEmitter(index) => write!(out, "the effect has no emitter {index}"),
            Self::CannotEmit(index) => {
                write!(
                    out,
                    "emitter {index} cannot emit at will: it needs an emission budget, and must be neither hidden nor a sub-emitter's"
                )
            }
            Self::TooManyRequests => {
                write!(out, "more than {MOST_REQUESTS} calls to emit are waiting for one tick")
            }
            Self::TooManyInstances { limit } => {
                write!(out, "a manager holds at most {limit} instances; preload fewer, or stop effects that loop")
            }
            Self::SeekTooLong { emitter, steps, limit } => write!(
                out,
                "emitters[{emitter}]: seeking or prewarming to that time takes {:.1e} steps, most of them here, which is \
                 over the limit of {limit} (a step is one module on one particle for one tick); lower a lifetime or a rate",
                *steps as f64
            ),
        }
    }
}

impl std::error::Error for PlayError {}
