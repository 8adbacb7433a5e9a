//! What a task has already done in a project, so that it can leave alone what has not changed since.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use motefx_assets::{make_records_folder, read_file, records_folder, write_file};
use serde::{Deserialize, Serialize};

#[derive(Default, PartialEq, Clone, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Record {
    /// Where the pack was written.
    pub folder: Option<PathBuf>,
    pub effects: BTreeMap<String, Done>,
}

/// What was done with one effect.
#[derive(Default, PartialEq, Clone, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Done {
    /// The files that it was made from and those that were written, from the project's folder where they are in it.
    pub files: Vec<PathBuf>,
    /// Stands for what they all held afterwards.
    pub digest: u64,
    /// The outputs that no other effect may have.
    pub claims: Vec<String>,
    pub warnings: Vec<String>,
}

fn file_of(root: &Path, task: &str) -> PathBuf {
    records_folder(root).join(task).with_extension("json")
}

impl Record {
    /// One that is missing or damaged says that nothing has been done.
    pub fn read(root: &Path, task: &str) -> Self {
        read_file(&file_of(root, task)).ok().and_then(|file| serde_json::from_slice(&file).ok()).unwrap_or_default()
    }

    pub fn write(&self, root: &Path, task: &str) -> Result<(), String> {
        make_records_folder(root)?;
        write_file(&file_of(root, task), &serde_json::to_vec(self).map_err(|error| error.to_string())?)
    }
}

/// The contents of files as numbers. They go by contents, since a checkout changes the times of files that are the same.
#[derive(Default)]
pub(super) struct Digests(HashMap<PathBuf, u64>);

impl Digests {
    /// Each file is read once, so what it stands for is what the file held when it was first asked about.
    pub fn of(&mut self, root: &Path, files: &[PathBuf]) -> u64 {
        let mut hasher = DefaultHasher::new();
        // Another version may have other built-in assets, or draw differently.
        env!("CARGO_PKG_VERSION").hash(&mut hasher);
        for file in files {
            let digest = self.0.entry(root.join(file)).or_insert_with_key(|path| {
                let mut hasher = DefaultHasher::new();
                read_file(path).ok().hash(&mut hasher);
                hasher.finish()
            });
            digest.hash(&mut hasher);
        }
        hasher.finish()
    }

    /// For files that have just been written.
    pub fn forget(&mut self, files: &[PathBuf]) {
        for file in files {
            self.0.remove(file);
        }
    }
}
