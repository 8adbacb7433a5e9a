//! What every module's file needs.

pub use glam::Vec3;
pub use motefx_effect::Value;
pub use motefx_effect::model::{self, Frame};

pub use super::envelope::{Envelope, Setting};
pub use super::motion::{Context, Motion, Move, Scene, Stage};
pub use super::shared::{Axes, Direction, Length, Number, Point, Vector};
#[cfg(feature = "gpu")]
pub use super::uniform::Uniform;
pub use crate::lanes::*;
pub use crate::pose::direction;
pub use crate::values::fields::{POSITIVE, SHARE, SIGNED};
#[cfg(feature = "gpu")]
pub use crate::values::writer::{Writer, row};
pub use crate::values::{Columns, Curve, Duration, Field, Fields, Kept, Lines, Ranges, Slot};
