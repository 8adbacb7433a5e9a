//! The editor's window.

use std::path::PathBuf;

/// Opens the editor, and returns when its window is closed.
pub fn run(_file: Option<PathBuf>) -> Result<(), String> {
    Err("this build has no editor".into())
}
