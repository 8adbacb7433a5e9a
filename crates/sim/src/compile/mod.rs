//! From a document to a flat program, which any number of instances share.

mod capacity;
mod cost;
mod cues;
mod extras;
mod flatten;
mod flipbook;
mod layer;
mod layers;
mod lights;
mod looping;
mod nesting;
mod path;
mod pauses;
mod plan;
mod program;
mod reach;
mod schedule;
mod shading;
mod strip;
mod warnings;

pub use cost::BIRTH_STEPS;
pub use cues::{CueEvent, Cues};
pub use extras::Extras;
pub use flipbook::{FlipbookPlan, Sequence};
pub use layer::{Geometry, Layer, billboard_reach};
pub use layers::{Form, LayerPlan};
pub use lights::LightPlan;
pub use nesting::Nesting;
pub use plan::Plan;
pub use program::Program;
pub use schedule::{BIRTH_BITS, Gain, ONE_BIRTH, Schedule};
pub use shading::Change;
pub use strip::{BeamPlan, StripPlan};
