//! The steps of a change, in a file with all that is needed to make them and to take them back.
//!
//! The file holds the old and the new contents, then the steps as JSON, then where those start as eight bytes, and
//! last a CRC-32 of all that. Undo writes the old contents over users' files, so damage to them must not go unseen.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use motefx_effect::limits;
use serde::{Deserialize, Serialize};

use crate::disk::{cannot_write, explain_write, file_number, temporary_files};
use crate::paths::same_file;
use crate::{folder_of, write_file};

/// Where some contents start in the journal, and their length. Nothing stands for no file.
pub(super) type Kept = Option<[u64; 2]>;

/// Paths start from the project's folder where they are in it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Step {
    MakeFolder(OsString),
    Rename { from: OsString, to: OsString },
    Write { path: OsString, old: Kept, new: Kept },
}

#[derive(Serialize, Deserialize)]
struct Index {
    name: String,
    /// The journal's own number on its disk. Its steps can write anywhere, so one that arrives with someone else's
    /// project must not be obeyed.
    number: u64,
    steps: Vec<Step>,
}

pub(super) struct Journal {
    root: PathBuf,
    path: PathBuf,
    file: File,
    index: Index,
    /// Of all that has been written.
    sum: crc32fast::Hasher,
}

/// What a file holds, or nothing if there is no such file.
pub(super) fn contents(path: &Path) -> Result<Option<Vec<u8>>, String> {
    match path.is_file().then(|| fs::read(path)) {
        Some(Err(error)) => Err(format!("cannot read {}: {error}", path.display())),
        read => Ok(read.and_then(Result::ok)),
    }
}

fn put(path: &Path, bytes: Option<Vec<u8>>) -> Result<(), String> {
    match bytes {
        Some(bytes) => write_file(path, &bytes),
        None => fs::remove_file(path).map_err(|error| explain_write(path, &error)),
    }
}

fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Where names have no case, one that differs only in that is taken by the file itself.
fn is_free(name: &Path, file: &Path) -> bool {
    !exists(name) || name.as_os_str().eq_ignore_ascii_case(file) && same_file(name, file)
}

impl Journal {
    pub fn create(root: &Path, path: &Path, name: &str) -> Result<Self, String> {
        // What a killed run left.
        fs::remove_file(path).ok();
        let file = File::create_new(path).and_then(|file| Ok((file_number(&file)?, file)));
        let (number, file) = file.map_err(|error| explain_write(path, &error))?;
        let index = Index { name: name.to_owned(), number, steps: Vec::new() };
        Ok(Self { root: root.to_owned(), path: path.to_owned(), file, index, sum: Default::default() })
    }

    pub fn open(root: &Path, path: &Path) -> Result<Self, String> {
        let read = || {
            let mut file = path.is_file().then(|| File::open(path)).ok_or(ErrorKind::NotFound)??;
            let index = read_index(&mut file)?;
            io::Result::Ok((file_number(&file)? == index.number, file, index))
        };
        match read() {
            Ok((true, file, index)) => {
                Ok(Self { root: root.to_owned(), path: path.to_owned(), file, index, sum: Default::default() })
            }
            Ok(_) => Err(format!("{} is a copy of a journal from another place, so it is not used", path.display())),
            Err(error) => Err(format!("{} is damaged: {error}", path.display())),
        }
    }

    pub fn name(&self) -> &str {
        &self.index.name
    }

    pub fn steps(&self) -> usize {
        self.index.steps.len()
    }

    pub fn push(&mut self, step: Step) {
        self.index.steps.push(step);
    }

    /// How a step names a whole path.
    pub fn spell(&self, path: &Path) -> OsString {
        path.strip_prefix(&self.root).unwrap_or(path).into()
    }

    pub fn keep(&mut self, bytes: Option<&[u8]>) -> Result<Kept, String> {
        let mut append = |bytes: &[u8]| {
            let start = self.file.stream_position()?;
            self.sum.update(bytes);
            self.file.write_all(bytes).map(|()| [start, bytes.len() as u64])
        };
        bytes.map(&mut append).transpose().map_err(|error| explain_write(&self.path, &error))
    }

    /// Adds the steps, and waits until all of it is on the disk.
    pub fn seal(&mut self) -> Result<(), String> {
        let index = serde_json::to_vec(&self.index).map_err(|error| error.to_string())?;
        if index.len() > limits::FILE_BYTES {
            return Err(cannot_write(&self.path, "there are too many files for one change; open a smaller folder"));
        }
        let [start, _] = self.keep(Some(&index))?.unwrap_or_default();
        self.keep(Some(&start.to_le_bytes()))?;
        self.keep(Some(&self.sum.clone().finalize().to_le_bytes()))?;
        self.file.sync_all().map_err(|error| explain_write(&self.path, &error))
    }

    fn read(&mut self, kept: Kept) -> Result<Option<Vec<u8>>, String> {
        let bytes = kept.map(|place| read_at(&mut self.file, place)).transpose();
        bytes.map_err(|error| format!("the change's journal cannot be read: {error}"))
    }

    /// Makes the step with this index, unless someone has changed its file since it was planned.
    pub fn make(&mut self, index: usize) -> Result<(), String> {
        match self.index.steps[index].clone() {
            Step::MakeFolder(folder) => match self.root.join(folder) {
                folder if folder.is_dir() => Ok(()),
                folder if exists(&folder) => Err(cannot_write(&folder, "it is a file, where a folder is needed")),
                folder => fs::create_dir(&folder).map_err(|error| explain_write(&folder, &error)),
            },
            Step::Rename { from, to } => match [from, to].map(|path| self.root.join(path)) {
                [from, to] if !is_free(&to, &from) => Err(cannot_write(&to, "it already exists; choose another name")),
                [from, to] => fs::rename(from, &to).map_err(|error| explain_write(&to, &error)),
            },
            Step::Write { path, old, new } => match self.root.join(path) {
                path if contents(&path)? == self.read(old)? => put(&path, self.read(new)?),
                path => {
                    // It is as its author wants it, so there is nothing to take back there.
                    self.index.steps.truncate(index);
                    Err(format!("{} has just changed; try again", path.display()))
                }
            },
        }
    }

    /// Fails unless every step could be taken back with no loss.
    pub fn check_unchanged(&mut self) -> Result<(), String> {
        for step in self.index.steps.clone() {
            let changed = match step {
                Step::MakeFolder(_) => None,
                Step::Rename { from, to } => match [from, to].map(|path| self.root.join(path)) {
                    [_, to] if !exists(&to) => Some(to),
                    [from, to] => (!is_free(&from, &to)).then_some(from),
                },
                Step::Write { path, old, new } => {
                    let path = self.root.join(path);
                    let now = contents(&path)?;
                    (now != self.read(new)? && now != self.read(old)?).then_some(path)
                }
            };
            if let Some(path) = changed {
                return Err(format!("{} has changed since the {}, so nothing was undone", path.display(), self.name()));
            }
        }
        Ok(())
    }

    /// Takes back whichever steps were made, so it can be run again if it is stopped. Returns the files that it left
    /// alone because they hold neither their old contents nor their new.
    pub fn take_back(&mut self) -> Result<Vec<PathBuf>, String> {
        let make_room = |path: &Path| fs::create_dir_all(folder_of(path)).map_err(|error| explain_write(path, &error));
        let (mut edited, mut left) = (Vec::new(), HashMap::new());
        for step in self.index.steps.clone().into_iter().rev() {
            match step {
                // This succeeds only if it is empty.
                Step::MakeFolder(folder) => drop(fs::remove_dir(self.root.join(folder))),
                Step::Rename { from, to } => {
                    let [from, to] = [from, to].map(|path| self.root.join(path));
                    if exists(&to) && is_free(&from, &to) {
                        make_room(&from)?;
                        fs::rename(&to, &from).map_err(|error| explain_write(&from, &error))?;
                    }
                }
                Step::Write { path, old, new } => {
                    let path = self.root.join(path);
                    let (now, old, new) = (contents(&path)?, self.read(old)?, self.read(new)?);
                    // A write that was killed leaves the start of its contents beside the file.
                    let is_ours = |temporary: &mut PathBuf| {
                        let start = contents(temporary).ok().flatten();
                        start.is_some_and(|start| old.iter().chain(&new).any(|whole| whole.starts_with(&start)))
                    };
                    let left = left.entry(folder_of(&path)).or_insert_with_key(|folder| temporary_files(folder));
                    left.extract_if(.., is_ours).for_each(|temporary| drop(fs::remove_file(temporary)));
                    if now == new {
                        make_room(&path).and_then(|()| put(&path, old))?;
                    } else if now.is_some() && now != old {
                        edited.push(path);
                    }
                }
            }
        }
        Ok(edited)
    }
}

fn read_index(file: &mut File) -> io::Result<Index> {
    let altered = || io::Error::other("it has been cut short or altered");
    let end = file.metadata()?.len().checked_sub(12).ok_or_else(altered)?;
    let (mut sum, mut buffer, mut summed) = (crc32fast::Hasher::new(), vec![0; 1 << 16], (&*file).take(end + 8));
    while let count @ 1.. = summed.read(&mut buffer)? {
        sum.update(&buffer[..count]);
    }
    let (mut start, mut written) = ([0; 8], [0; 4]);
    file.seek(SeekFrom::Start(end))?;
    file.read_exact(&mut start).and_then(|()| file.read_exact(&mut written))?;
    let start = u64::from_le_bytes(start);
    match end.checked_sub(start).filter(|&length| length <= limits::FILE_BYTES as u64) {
        Some(length) if sum.finalize().to_le_bytes() == written => {
            Ok(serde_json::from_slice(&read_at(file, [start, length])?)?)
        }
        _ => Err(altered()),
    }
}

fn read_at(file: &mut File, [start, length]: [u64; 2]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(length).read_to_end(&mut bytes)?;
    if bytes.len() as u64 == length { Ok(bytes) } else { Err(ErrorKind::UnexpectedEof.into()) }
}
