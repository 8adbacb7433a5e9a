//! New contents that are safely on the disk, and how they take the old ones' place.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

use super::is_in_use;
use crate::folder_of;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// A scanner or an indexer holds a file on Windows for a moment after it changes. These add up to about a second.
const RETRY_WAITS_MS: [u64; 7] = [10, 20, 40, 80, 160, 320, 400];

const PREFIX: &str = ".motefx-";
const SUFFIX: &str = ".tmp";

/// The temporary files in a folder, such as one that a write left when it was killed.
pub(crate) fn temporary_files(folder: &Path) -> Vec<PathBuf> {
    let is_ours = |name: &str| name.starts_with(PREFIX) && name.ends_with(SUFFIX);
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_name().to_str().is_some_and(is_ours)).map(|entry| entry.path()).collect()
}

pub(super) struct Staged<'a> {
    bytes: &'a [u8],
    temporary: TempPath,
    target: PathBuf,
    /// Whether a new file under the old name would lose the old one's hard links, owner or group.
    in_place: bool,
}

impl<'a> Staged<'a> {
    /// Writes the bytes to a temporary file beside the target, where a rename cannot cross disks.
    pub fn new(path: &Path, bytes: &'a [u8]) -> io::Result<Self> {
        let target = follow_links(path)?;
        let old = fs::metadata(&target).ok();
        match &old {
            Some(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Some(old) if !old.is_file() => {
                return Err(io::Error::other("it is a device or a pipe; name an ordinary file"));
            }
            Some(old) if old.permissions().readonly() => {
                return Err(io::Error::other("the file is read-only; make it writable, or use another name"));
            }
            _ => {}
        }
        // Made by `File`, so that a new file has the user's usual permissions rather than a temporary file's.
        let mut temporary = tempfile::Builder::new()
            .prefix(PREFIX)
            .suffix(SUFFIX)
            .make_in(folder_of(&target), |path| File::create_new(path))?;
        let mut in_place = false;
        if let Some(old) = old {
            in_place = !copy_identity(&target, &old, temporary.as_file());
            // Some file systems have no permissions to set, which is no reason to lose the save.
            temporary.as_file().set_permissions(old.permissions()).ok();
        }
        temporary.as_file_mut().write_all(bytes)?;
        temporary.as_file().sync_all()?;
        Ok(Self { bytes, temporary: temporary.into_temp_path(), target, in_place })
    }

    pub fn commit(mut self) -> io::Result<()> {
        for wait in RETRY_WAITS_MS {
            match self.try_commit() {
                Err(error) if may_be_held(&error) => std::thread::sleep(Duration::from_millis(wait)),
                outcome => return outcome,
            }
        }
        // An engine that keeps the file open often allows writing, though not replacing.
        match self.try_commit() {
            Err(error) if may_be_held(&error) && self.target.exists() => self.overwrite(),
            outcome => outcome,
        }
    }

    fn try_commit(&mut self) -> io::Result<()> {
        if self.in_place {
            match self.overwrite() {
                // The folder may allow what the file does not.
                Err(error) if error.kind() == ErrorKind::PermissionDenied => {}
                outcome => return outcome,
            }
        }
        // Unlike `TempPath::persist`, this takes long paths on Windows, and replaces a file that a scanner has open.
        fs::rename(&self.temporary, &self.target)?;
        self.temporary.disable_cleanup(true);
        Ok(())
    }

    /// Writes into the old file. The temporary one stays if that stops part of the way.
    fn overwrite(&mut self) -> io::Result<()> {
        let mut file = File::options().write(true).open(&self.target)?;
        // Setting the length first fails, with nothing changed, where another program has the file mapped.
        file.set_len(self.bytes.len() as u64)?;
        file.write_all(self.bytes).and_then(|()| file.sync_all()).map_err(|error| {
            self.temporary.disable_cleanup(true);
            io::Error::other(format!("{error}; the whole of the new file is in {}", self.temporary.display()))
        })
    }
}

/// Windows also says that access is denied when it is asked to replace an open file.
fn may_be_held(error: &io::Error) -> bool {
    is_in_use(error) || (cfg!(windows) && error.kind() == ErrorKind::PermissionDenied)
}

/// Gives `new` the old file's owner and group. Returns whether it can then stand in for the old file under every name.
#[cfg(unix)]
fn copy_identity(_path: &Path, old: &Metadata, new: &File) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    // Apart, since anyone may choose among their own groups, and only the administrator may choose an owner.
    fchown(new, None, Some(old.gid())).ok();
    fchown(new, Some(old.uid()), None).ok();
    old.nlink() <= 1 && new.metadata().is_ok_and(|new| (new.uid(), new.gid()) == (old.uid(), old.gid()))
}

/// Returns whether a new file can stand in for the old one under every name.
#[cfg(windows)]
fn copy_identity(path: &Path, _old: &Metadata, _new: &File) -> bool {
    !File::open(path).and_then(winapi_util::file::information).is_ok_and(|file| file.number_of_links() > 1)
}

fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = folder_of(&path).join(fs::read_link(&path)?);
    }
    Err(io::Error::other("its links go round in a circle"))
}
