//! Noticing that a file has changed.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A file, with its length and time of change just before it was read.
#[derive(Clone, Debug, PartialEq, Hash)]
pub(crate) struct Watched {
    pub path: PathBuf,
    stamp: Option<(u64, Option<SystemTime>)>,
}

impl Watched {
    pub fn now(path: &Path) -> Self {
        let stamp = path.metadata().ok().map(|metadata| (metadata.len(), metadata.modified().ok()));
        Self { path: path.to_owned(), stamp }
    }

    pub fn is_unchanged(&self) -> bool {
        *self == Self::now(&self.path)
    }
}
