//! Small pictures, made off the interface's thread.

mod effects;
mod renderer;
mod textures;

pub use effects::EffectThumbnails;
pub use renderer::THUMBNAIL_SIZE;
pub use textures::TextureThumbnails;
