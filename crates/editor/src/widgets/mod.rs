//! The controls that every panel is made of.

mod buttons;
mod color;
pub mod curve;
pub mod gradient;
mod layout;
mod nudge;
mod number;
mod text;

pub use buttons::*;
pub use color::*;
pub use layout::*;
pub use nudge::*;
pub use number::*;
pub use text::*;
