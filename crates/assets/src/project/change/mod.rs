//! A change to many files that is made whole or not at all, even if the program is killed, and that can be undone.
//!
//! Its journal is written in full before any file is touched. While the journal is called `unfinished`, whoever next
//! opens the project takes its steps back. Renaming it to `last` is what makes the change final.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::journal::{Journal, Step, contents};
use crate::disk::{cannot_write, explain_write};
use crate::paths::absolute;
use crate::write_file;

/// The folder in a project that holds what MoteFX remembers of it.
const FOLDER: &str = ".motefx";
const DRAFT: &str = "draft.journal";
const UNFINISHED: &str = "unfinished.journal";
const LAST: &str = "last.journal";

/// A project's folder of records, which is made if it is not there. Git ignores it.
pub fn make_records_folder(root: &Path) -> Result<PathBuf, String> {
    let folder = records_folder(root);
    if !folder.is_dir() {
        fs::create_dir(&folder).map_err(|error| explain_write(&folder, &error))?;
        write_file(&folder.join(".gitignore"), b"*\n")?;
    }
    Ok(folder)
}

/// Where that folder is.
pub fn records_folder(root: &Path) -> PathBuf {
    root.join(FOLDER)
}

/// Keeps other programs from changing the project, or from taking back a change that is still being made. The system
/// lets go of it when the program ends. Nothing is returned if another has it.
fn lock(folder: &Path) -> Result<Option<File>, String> {
    let path = folder.join("lock");
    if path.is_symlink() {
        return Err(cannot_write(&path, "it is a link; delete it"));
    }
    let file = File::options().write(true).create(true).truncate(false).open(&path);
    let file = file.map_err(|error| explain_write(&path, &error))?;
    // Some network disks have no locks, which is no reason to refuse.
    Ok((!matches!(file.try_lock(), Err(TryLockError::WouldBlock))).then_some(file))
}

/// The same, for work that starts from the files as its caller has seen them.
fn lock_for_work(root: &Path, folder: &Path, lock: Option<File>) -> Result<File, String> {
    let lock = lock.ok_or("MoteFX is already moving, packing or baking this project's files; wait for it to finish")?;
    if folder.join(UNFINISHED).exists() {
        take_back_found(root, folder)?;
        return Err("an earlier change to the project was cut short, and has now been taken back; try again".into());
    }
    Ok(lock)
}

fn rename(folder: &Path, from: &str, to: &str) -> Result<(), String> {
    fs::rename(folder.join(from), folder.join(to)).map_err(|error| explain_write(&folder.join(to), &error))?;
    // So that the name outlasts a power cut. Windows cannot open a folder in this way, and has no need to.
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
    Ok(())
}

/// Takes back the change that another run left unfinished.
fn take_back_found(root: &Path, folder: &Path) -> Result<(), String> {
    match Journal::open(root, &folder.join(UNFINISHED)) {
        Ok(mut journal) => take_back(folder, &mut journal),
        Err(why) => {
            rename(folder, UNFINISHED, "unused.journal")?;
            Err(format!("{why}; check the project for files that are half moved or half written"))
        }
    }
}

/// After a failure that may pass, the journal stays for another try.
fn take_back(folder: &Path, journal: &mut Journal) -> Result<(), String> {
    let path = folder.join(UNFINISHED);
    let edited = journal.take_back().map_err(|why| {
        format!("{why}; put that right and open the project again, or delete {} to go on as it is", path.display())
    })?;
    fs::remove_file(&path).map_err(|error| explain_write(&path, &error))?;
    let names: Vec<_> = edited.iter().map(|path| path.display().to_string()).collect();
    match names.is_empty() {
        true => Ok(()),
        false => Err(format!(
            "the rest is taken back, but these have been edited since, and are left as they are: {}",
            names.join(", ")
        )),
    }
}

/// Files to write, remove and rename together. Nothing is touched until it is committed.
pub struct Change {
    folder: PathBuf,
    journal: Journal,
    /// The files that it writes or removes, and the folders that it makes.
    paths: HashSet<PathBuf>,
    _lock: File,
    /// Holds the journal of a project that is read-only, whose pack may still be written somewhere else.
    _elsewhere: Option<TempDir>,
}

impl Change {
    /// Starts a change to the project in `root`. `name` says what it is, such as "pack".
    pub fn begin(root: &Path, name: &str) -> Result<Self, String> {
        let locked = |folder: PathBuf| lock(&folder).map(|lock| (folder, lock));
        let ((folder, lock), elsewhere) = match make_records_folder(root).and_then(locked) {
            Ok(own) => (own, None),
            Err(why) => {
                let elsewhere = tempfile::tempdir().map_err(|_| why)?;
                (locked(elsewhere.path().to_owned())?, Some(elsewhere))
            }
        };
        let lock = lock_for_work(root, &folder, lock)?;
        let journal = Journal::create(root, &folder.join(DRAFT), name)?;
        Ok(Self { folder, journal, paths: HashSet::new(), _lock: lock, _elsewhere: elsewhere })
    }

    /// Writes a file, and makes any folders that it needs.
    pub fn write(&mut self, path: &Path, bytes: &[u8]) -> Result<(), String> {
        self.replace(path, contents(path)?.as_deref(), Some(bytes))
    }

    /// Removes a file.
    pub fn remove(&mut self, path: &Path) -> Result<(), String> {
        self.replace(path, contents(path)?.as_deref(), None)
    }

    /// For a file that holds `old` once the steps before this are made. Nothing stands for no file.
    pub(super) fn replace(&mut self, path: &Path, old: Option<&[u8]>, new: Option<&[u8]>) -> Result<(), String> {
        let path = absolute(path);
        if !self.paths.insert(path.clone()) {
            return Err(cannot_write(&path, "two of the files have this name; rename one"));
        } else if old == new {
            return Ok(());
        } else if old.is_none() {
            self.make_folders_for(&path);
        }
        let (old, new) = (self.journal.keep(old)?, self.journal.keep(new)?);
        self.journal.push(Step::Write { path: self.journal.spell(&path), old, new });
        Ok(())
    }

    pub(super) fn rename(&mut self, from: &Path, to: &Path) {
        self.make_folders_for(to);
        self.journal.push(Step::Rename { from: self.journal.spell(from), to: self.journal.spell(to) });
    }

    fn make_folders_for(&mut self, file: &Path) {
        let missing: Vec<_> = file.ancestors().skip(1).take_while(|folder| !folder.is_dir()).collect();
        for folder in missing.into_iter().rev().filter(|folder| self.paths.insert(folder.to_path_buf())) {
            self.journal.push(Step::MakeFolder(self.journal.spell(folder)));
        }
    }

    /// Makes it, and returns whether there was anything to do. If any step fails, those before it are taken back.
    pub fn commit(mut self) -> Result<bool, String> {
        if self.journal.steps() == 0 {
            return Ok(false);
        }
        self.start()?;
        let made = (0..self.journal.steps()).try_for_each(|step| self.journal.make(step));
        let Err(why) = made.and_then(|()| rename(&self.folder, UNFINISHED, LAST)) else { return Ok(true) };
        Err(match take_back(&self.folder, &mut self.journal) {
            Ok(()) => why,
            Err(more) => format!("{why}; and not all of the change could be taken back: {more}"),
        })
    }

    fn start(&mut self) -> Result<(), String> {
        self.journal.seal()?;
        rename(&self.folder, DRAFT, UNFINISHED)
    }

    /// Takes back a change to the project in `root` that was cut short. Returns whether there was one.
    pub fn recover(root: &Path) -> Result<bool, String> {
        let folder = records_folder(root);
        let is_there = || folder.join(UNFINISHED).exists();
        match is_there().then(|| lock(&folder)).transpose()?.flatten() {
            Some(_lock) if is_there() => take_back_found(root, &folder).map(|()| true),
            _ => Ok(false),
        }
    }

    /// The name of the change that [`Self::undo`] would take back, if there is one. It fails if its journal is damaged.
    pub fn last(root: &Path) -> Result<Option<String>, String> {
        let path = records_folder(root).join(LAST);
        path.exists().then(|| Journal::open(root, &path).map(|journal| journal.name().to_owned())).transpose()
    }

    /// Takes back the last change, and returns its name. It does nothing if any of its files has been edited since.
    pub fn undo(root: &Path) -> Result<String, String> {
        let folder = records_folder(root);
        if !folder.join(LAST).exists() {
            return Err("there is no move, pack or bake to undo".into());
        }
        let _lock = lock_for_work(root, &folder, lock(&folder)?)?;
        let mut journal = Journal::open(root, &folder.join(LAST))?;
        journal.check_unchanged()?;
        // If this is cut short in turn, the next opening finishes it.
        rename(&folder, LAST, UNFINISHED)?;
        take_back(&folder, &mut journal).map(|()| journal.name().to_owned())
    }
}

impl Drop for Change {
    fn drop(&mut self) {
        fs::remove_file(self.folder.join(DRAFT)).ok();
    }
}

#[cfg(test)]
mod tests;
