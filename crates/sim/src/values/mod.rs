//! The forms that an emitter's values take for kernels: slots, curves, columns and spaces.

pub mod columns;
mod curve;
pub mod fields;
mod ramps;
mod ranges;
mod spaces;
#[cfg(feature = "gpu")]
pub mod writer;

pub use columns::{Columns, ContactColumns, History, Kept};
pub use curve::{Curve, Duration, Lines, integral};
pub use fields::{Field, Fields, Slot};
pub use ranges::Ranges;
pub use spaces::Spaces;
