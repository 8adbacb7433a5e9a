//! Baking and rendering, through the library.

mod alpha;
mod backdrops;
mod depth;
mod files;
mod formats;
mod framing;
mod loops;
mod maps;
mod pixel_art;
mod saved;
mod sheets;
mod sounds;
mod support;
mod timing;
