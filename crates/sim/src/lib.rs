//! The MoteFX particle simulator. It plays an effect and produces draw data, with no GPU, UI or file access.
//!
//! An effect is a pure function of its file, its seed and the time: playing at any frame rate and seeking give the
//! same particles, bit for bit, on every platform. A playing [`Instance`] allocates nothing.
//!
//! Types that may grow are `#[non_exhaustive]`. [`Transform`], [`Bounds`], [`Particle`], [`Detail`], [`StripPoint`],
//! [`Light`] and [`Vertex`] never will, and the last five keep their layouts in memory.
//!
//! ```
//! use motefx_sim::{DrawData, Instance, Program, View};
//!
//! let program = Program::load(br#"{ "version": 1, "emitters": [{ "emission": { "rate": 100 } }] }"#)?;
//! let mut sparks = Instance::new(&program)?;
//! let mut draw = DrawData::new();
//!
//! sparks.advance(0.5);
//! draw.fill([&sparks], &View::default());
//! assert_eq!(draw.particles().len(), 50);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The web package is compiled for size, but for the functions that ask for speed.
#![cfg_attr(web_package, feature(optimize_attribute))]

#[macro_use]
mod lanes;

mod compile;
mod cpu;
mod draw;
mod error;
#[cfg(test)]
mod formulas;
#[cfg(feature = "gpu")]
#[doc(hidden)]
pub mod gpu;
mod instance;
mod loading;
mod manager;
mod modules;
mod play;
mod pose;
mod random;
mod time;
mod values;
mod workers;

pub use compile::{CueEvent, Geometry, Layer, Program, Start};
pub use cpu::{Event, EventKind};
#[cfg(not(web_package))]
pub use draw::PixelCounter;
pub use draw::{
    Batch, Detail, DrawCall, DrawData, DrawShape, Lens, Light, Particle, Shading, StripPoint, Triangles, Vertex, View,
};
pub use error::PlayError;
pub use instance::{Bounds, EmitterStats, Instance, Options, ParticleState, SEEK_LIMIT};
pub use loading::{Loading, Pack};
pub use manager::{Handle, MOST_CUES, Manager, ManagerEvent, Play, Playing, Viewer};
pub use modules::{GamePoint, MOST_GAME_POINTS};
pub use motefx_effect;
pub use motefx_shader;
pub use play::{ColliderShape, EmitFrom, GameCollider, MOST_GAME_COLLIDERS};
pub use pose::Transform;
pub use time::MAX_TIME;
