//! Tells cheaply whether a file has changed.

use std::path::Path;
use std::time::SystemTime;

/// A file's length and time of change, or nothing if it is not there.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Stamp(Option<(u64, Option<SystemTime>)>);

impl Stamp {
    pub fn of(path: &Path) -> Self {
        Self(path.metadata().ok().map(|metadata| (metadata.len(), metadata.modified().ok())))
    }
}
