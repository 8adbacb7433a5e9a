//! Turns MoteFX effects into pictures with no window, for the command line and the editor alike.
//!
//! - [`bake`] finds when and where an effect shows and draws its frames. [`Baked::write`] saves them as a sprite sheet,
//!   a sequence or an animation.
//! - [`bake_saved`] does the bakes that are saved in an effect.
//! - A [`PixelRenderer`] draws an effect as pixel art.
//! - [`render`] draws chosen moments on one picture.
//! - [`video`] encodes an MP4 or a WebM, in the effect's [`Backdrop`] and with its [`Sounds`].
//! - [`render_texture`] draws a material's graph as a texture or a flipbook.
//! - A [`ThumbnailRenderer`] draws an effect small, at the moment that shows it best.
//! - [`budget::count`] counts what an effect costs a phone or a desktop.
//! - A [`Player`] simulates an effect without drawing it.
//!
//! ```no_run
//! use motefx_bake::{Destination, Settings, bake};
//!
//! let effect = motefx_effect::Effect::parse(&std::fs::read("exported.json")?)?.effect;
//! let gpu = motefx_render::Gpu::new()?;
//! let settings = Settings { frames: 32, ..Settings::default() };
//! let baked = bake(&gpu.device, &gpu.queue, &effect, &settings, &mut |_| true)?;
//! baked.write(&Destination::new("sheet.png"), &mut |_| true)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backdrop;
mod bake;
pub mod budget;
mod directions;
mod error;
pub mod export;
mod format;
mod frame_renderer;
mod framing;
mod grid;
mod layout;
mod linear_image;
mod maps;
mod messages;
mod output;
mod pixel_art;
mod plan;
mod player;
mod progress;
pub mod project;
mod render;
mod saved;
mod settings;
mod soundtrack;
mod texture;
mod thumbnail;
mod timing;
mod video;

pub use backdrop::{Backdrop, BackdropLoader, Skin, can_attach};
pub use bake::{Baked, bake};
pub use error::Error;
pub use format::{Depth, Format};
pub use framing::Framing;
pub use linear_image::Alpha;
pub use output::Destination;
pub use pixel_art::{PixelRenderer, PixelView};
pub use player::{Playback, Player, Simulator, State, steady_time};
pub use render::{RenderFraming, RenderSettings, Rendered, render};
pub use saved::{SavedBakes, bake_all, bake_saved, saved_path};
pub use settings::{Pivot, Settings};
pub use soundtrack::{SoundLoader, Sounds};
pub use texture::{TextureSettings, render_texture};
pub use thumbnail::{THUMBNAIL_SIZE, Thumbnail, ThumbnailRenderer};
pub use timing::is_continuous;
pub use video::{Container, Ffmpeg, Video, VideoSettings, video};
