//! What every module's file needs.

pub use glam::Vec3;
pub use motefx_effect::model::{self, Frame, ModuleKind};
pub use motefx_effect::{Profile, Value};

pub use super::{Motion, Scene, Stage};
pub use crate::compile::fields::{POSITIVE, SHARE, SIGNED};
pub use crate::compile::{Curve, Field, Fields};
pub use crate::lanes::*;
pub use crate::pose::direction;
