//! The controls that every panel is made of.

mod buttons;
mod color;
pub mod curve;
mod eyedropper;
pub mod gradient;
mod layout;
mod nudge;
mod number;
mod swatches;
mod text;

pub use buttons::*;
pub use color::*;
pub use eyedropper::*;
pub use layout::*;
pub use nudge::*;
pub use number::*;
pub use swatches::*;
pub use text::*;
