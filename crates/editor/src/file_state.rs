//! What a tab knows of its file, so that a save keeps the file's comments and replaces nobody's changes.

use std::hash::{DefaultHasher, Hasher as _};
use std::path::{Path, PathBuf};

use motefx_assets::{Comments, folder_of};
use serde::{Deserialize, Serialize};

use crate::document::Version;
use crate::stamp::Stamp;

/// Stands for a file's contents. Another build may hash differently, which costs a recovered effect one question.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Digest(u64);

impl Digest {
    pub fn of(contents: &[u8]) -> Self {
        let mut hasher = DefaultHasher::new();
        hasher.write(contents);
        Self(hasher.finish())
    }
}

#[derive(Default)]
pub struct FileState {
    /// The file as it was when it was last looked at.
    pub stamp: Stamp,
    /// The contents that the open effect was read from or last saved as. A save may replace only these unasked.
    pub base: Option<Digest>,
    /// What those contents hold.
    pub read: Option<Version>,
    /// Those of the file as it was last read. Saving leaves them alone, so that undo can bring a comment back.
    pub comments: Comments,
    /// The files that an import was made from, until it is first saved.
    pub imported_from: Vec<PathBuf>,
}

impl FileState {
    /// Takes `contents`, which were read from `path` and hold `version`, as what the open effect descends from.
    pub fn adopt(&mut self, path: &Path, contents: &[u8], version: Version) {
        (self.base, self.read) = (Some(Digest::of(contents)), Some(version));
        self.comments = Comments::read(contents, &folder_of(path));
    }
}
