//! The editor. Call [`run`] to open it. The rest of what is public is there for its tests and benchmarks, and may change.
//!
//! Each frame, the panels change the active [`document::Document`] directly and ask for [`commands::Command`]s. The
//! [`Editor`] then carries those out, and closes an undo step if no gesture is still going on.

mod app;
pub mod chooser;
pub mod commands;
#[cfg(windows)]
mod console;
mod dialogs;
pub mod document;
pub mod edits;
mod file_state;
mod gesture;
mod graph;
mod graphics;
mod host;
mod icons;
mod input_queue;
mod inspector;
mod job;
mod language;
mod live_link;
mod logging;
mod menus;
mod notices;
mod outline;
mod panels;
mod presets;
pub mod preview;
mod requests;
mod session;
mod settings;
mod snapshots;
mod sound;
mod stamp;
mod tab;
mod theme;
mod thumbnails;
mod timeline;
mod viewport;
mod watch;
mod widgets;
mod window;
mod window_state;
mod working_copy;
mod workspace;

pub use app::Editor;
pub use host::Host;
pub use language::Language;
pub use tab::Tab;
pub use widgets::{parse_number, sentence_case};
pub use window::{run, window_options};
