//! The editor's window.

pub mod commands;
pub mod document;
pub mod icons;
pub mod notices;
pub mod theme;
pub mod widgets;

use std::path::PathBuf;

/// Opens the editor, and returns when its window is closed.
pub fn run(_file: Option<PathBuf>) -> Result<(), String> {
    Err("this build has no editor".into())
}
