//! Baking and rendering, through the library.

mod alpha;
mod depth;
mod files;
mod formats;
mod framing;
mod loops;
mod support;
mod timing;
