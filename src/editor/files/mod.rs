//! Effects on their way in and out. Whatever fails leaves the open documents as they were.

mod close;
mod open;
mod save;

use std::path::Path;

pub(super) use open::rebased;

/// The last part of a path, for a message.
fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
