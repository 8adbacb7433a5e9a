//! The forms that an emitter's values take for kernels: slots, curves, columns and spaces.

mod bursts;
mod child_clock;
pub mod columns;
mod curve;
#[cfg(feature = "gpu")]
mod declarations;
pub mod fields;
pub mod frames;
mod ramps;
mod ranges;
mod spaces;
#[cfg(feature = "gpu")]
pub mod writer;

pub use bursts::{Bursts, RandomDelays, TimedBurst};
pub use child_clock::{ChildClock, FiringDetail, WHOLE_RATE, Wake};
pub use columns::{Columns, ContactColumns, History, Kept};
pub use curve::{Curve, Duration, Lines, integral};
pub use fields::{Field, Fields, Slot};
pub use frames::{ChildSpaces, FrameColumns, Role};
pub use ranges::Ranges;
pub use spaces::Spaces;
