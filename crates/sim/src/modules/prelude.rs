//! What every module's file needs.

pub use glam::Vec3;
pub use motefx_effect::Value;
pub use motefx_effect::model::{self, Frame};

pub use super::motion::{Context, Motion, Move, Scene, Stage};
pub use super::shared::{Axes, Direction, Length, Number, Point, Vector};
#[cfg(feature = "gpu")]
pub use super::uniform::Uniform;
pub use crate::compile::fields::{Limit, POSITIVE, SHARE, SIGNED};
pub use crate::compile::{Columns, Curve, Field, Fields, Kept, Lines, Slot};
#[cfg(feature = "gpu")]
pub use crate::gpu::values::{Writer, row};
pub use crate::lanes::*;
pub use crate::play::Latched;
pub use crate::pose::direction;
