//! Running ticks: who is born, when, and with what values. It is the same wherever the particles live.

mod births;
mod calm;
mod colliders;
mod cost;
mod cue_window;
mod current;
mod emission;
mod game_colliders;
mod group_time;
mod idle;
mod input;
mod key_times;
mod launch;
mod living;
mod pool_motion;
mod pools;
mod scales;
mod scheduler;
mod state;
mod tick;
mod tick_births;

#[cfg(feature = "gpu")]
pub use births::Run;
pub use births::{AGE_BITS, Birth};
pub use cost::{Bound, Cost, Ticks};
pub use cue_window::CueWindow;
pub use current::CurrentValues;
pub use game_colliders::{CheckedCollider, ColliderShape, GameCollider, MOST_GAME_COLLIDERS};
pub use input::{EmitFrom, Input, Request};
#[cfg(feature = "gpu")]
pub use pools::DevicePools;
pub use pools::Pools;
#[cfg(feature = "gpu")]
pub use scales::MOST_SCALE_KEYS;
pub use scales::SizeScale;
pub use scheduler::Scheduler;
pub use state::EmitterState;
pub use tick::Tick;
