//! The editor.
//!
//! Each frame, the panels change the active [`document::Document`] directly and send [`commands::Command`]s. The
//! [`Editor`] then carries out the commands, and closes an undo step if no gesture is still going on.

#![doc(hidden)]

mod actions;
mod app;
mod autosave;
pub mod chooser;
pub mod commands;
#[cfg(windows)]
mod console;
mod dialogs;
pub mod document;
pub mod edits;
mod files;
mod gesture;
pub mod icons;
mod input_queue;
mod inspector;
mod job;
mod layout;
pub mod notices;
mod panels;
mod presets;
pub mod preview;
mod settings;
mod tab;
pub mod theme;
mod thumbnails;
pub mod timeline;
pub mod viewport;
mod watch;
pub mod widgets;
mod window;

pub use app::{Editor, Host};
pub use tab::Tab;
pub use window::{run, window_options};
