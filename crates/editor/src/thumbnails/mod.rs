//! Small pictures, made off the interface's thread.

mod effects;
mod studio;
mod textures;

pub use effects::EffectThumbnails;
pub use studio::THUMBNAIL_SIZE;
pub use textures::TextureThumbnails;
