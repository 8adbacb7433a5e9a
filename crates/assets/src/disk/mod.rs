//! Bounded reads, and writes that either finish or lose nothing.

mod names;
mod stage;

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use motefx_effect::{check_lfs_pointer, limits};

pub(crate) use names::{check_new_name, is_device_name};
use stage::Staged;
pub(crate) use stage::temporary_files;

use crate::paths::Identity;

/// Reads a regular file that is within the size limit. The error gives the cause, and leaves the path to the caller.
pub fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    let explain = |error: io::Error| match error.kind() {
        _ if is_in_use(&error) => IN_USE.to_owned(),
        ErrorKind::NotFound | ErrorKind::NotADirectory => "no such file; check its name and folder".to_owned(),
        ErrorKind::PermissionDenied => "permission to read it is denied; change the file's permissions".to_owned(),
        _ => format!("it cannot be read: {error}"),
    };
    // Asked before opening, since opening a pipe waits for a writer.
    let metadata = fs::metadata(path).map_err(explain)?;
    if !metadata.is_file() {
        let what = if metadata.is_dir() { "a folder" } else { "a device or a pipe" };
        return Err(format!("it is {what}; name an ordinary file"));
    }
    check_size(metadata.len())?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path)
        .and_then(|file| file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(explain)?;
    check_lfs_pointer(&bytes)?;
    check_size(bytes.len() as u64).map(|()| bytes)
}

pub(crate) fn check_size(bytes: u64) -> Result<(), String> {
    if bytes <= limits::FILE_BYTES as u64 {
        return Ok(());
    }
    Err(format!("at {} MiB, the file is over the limit of {} MiB", bytes.div_ceil(1 << 20), limits::FILE_BYTES >> 20))
}

/// Replaces a file, keeping its links, owner, group and mode. A failure loses nothing.
///
/// The bytes go to a temporary file first, which then takes the file's name in one step. Where that would part the file
/// from its hard links or its owner, they are then written into the file itself.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), String> {
    write_files([(path, bytes)])
}

/// Writes several files as [`write_file`] does. None is replaced until all are safely on the disk.
pub fn write_files<'a>(files: impl IntoIterator<Item = (&'a Path, &'a [u8])>) -> Result<(), String> {
    let mut staged = Vec::new();
    for (path, bytes) in files {
        if cfg!(windows) {
            names::check_for_windows(path).map_err(|cause| cannot_write(path, &cause))?;
        }
        staged.push((path, Staged::new(path, bytes).map_err(|error| explain_write(path, &error))?));
    }
    staged.into_iter().try_for_each(|(path, staged)| staged.commit().map_err(|error| explain_write(path, &error)))
}

/// A number that the disk gives a file, which no copy of it has.
pub(crate) fn file_number(file: &File) -> io::Result<u64> {
    #[cfg(unix)]
    return file.metadata().map(|metadata| {
        // On a new disk an inode's number can be guessed, but not the nanosecond at which it was made.
        let made = metadata.created().ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
        std::os::unix::fs::MetadataExt::ino(&metadata) ^ made.map_or(0, |time| time.as_nanos() as u64)
    });
    #[cfg(windows)]
    return winapi_util::file::information(file).map(|information| information.file_index());
}

const IN_USE: &str = "another program has it open; close it there, and try again";

/// Windows's `ERROR_SHARING_VIOLATION`, `ERROR_LOCK_VIOLATION` and `ERROR_USER_MAPPED_FILE` have no [`ErrorKind`].
fn is_in_use(error: &io::Error) -> bool {
    cfg!(windows) && matches!(error.raw_os_error(), Some(32 | 33 | 1224))
}

pub(crate) fn explain_write(path: &Path, error: &io::Error) -> String {
    let cause = match error.kind() {
        _ if is_in_use(error) => IN_USE,
        ErrorKind::NotFound | ErrorKind::NotADirectory => "its folder does not exist; create it, or choose another",
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
            "the folder or the file is read-only for you; choose another place"
        }
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            "there is no room on the disk; free some space, or choose another disk"
        }
        ErrorKind::InvalidFilename => "its name is too long, or has a character that the disk does not allow",
        ErrorKind::IsADirectory => "it is a folder; add a file name",
        _ => &error.to_string(),
    };
    cannot_write(path, cause)
}

pub(crate) fn cannot_write(path: &Path, cause: &str) -> String {
    format!("cannot write {}: {cause}", path.display())
}

/// Fails if one of `outputs` is one of `inputs`, however either is spelt or linked.
pub fn protect_inputs(outputs: &[PathBuf], inputs: &[PathBuf]) -> Result<(), String> {
    let inputs: HashMap<_, _> = inputs.iter().rev().map(|input| (Identity::of(input), input)).collect();
    for output in outputs.iter().filter(|output| output.exists()) {
        if let Some(input) = inputs.get(&Identity::of(output)) {
            let cause = format!("that would overwrite the input {}; choose another name", input.display());
            return Err(cannot_write(output, &cause));
        }
    }
    Ok(())
}
