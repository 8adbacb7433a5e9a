//! From a document to a flat program, which any number of instances share.

mod capacity;
mod cost;
mod cues;
mod flatten;
mod layer;
mod layers;
mod looping;
mod nesting;
mod path;
mod pauses;
mod plan;
mod program;
mod reach;
mod schedule;
mod shading;
mod warnings;

pub use cost::BIRTH_STEPS;
pub use cues::{CueEvent, Cues};
pub use layer::{Geometry, Layer};
pub use layers::{BeamPlan, FlipbookPlan, Form, LayerPlan, StripPlan};
pub use nesting::Nesting;
pub use plan::Plan;
pub use program::Program;
pub use schedule::{BIRTH_BITS, Gain, ONE_BIRTH, Schedule};
pub use shading::Change;
