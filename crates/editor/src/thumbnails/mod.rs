//! Small pictures, made off the interface's thread.

mod effects;
mod textures;

pub use effects::{EffectThumbnails, Subject};
pub use textures::TextureThumbnails;
