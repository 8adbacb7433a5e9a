//! Bounded reads, and writes that either finish or change nothing.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use motefx_effect::{Asset, Effect, Error, limits};
use tempfile::TempPath;

use crate::each_asset;
use crate::paths::{folder_of, same_file};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Reads a regular file that is within the size limit. The error gives the cause, and leaves the path to the caller.
pub fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    let explain = |error: io::Error| match error.kind() {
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
    check_size(bytes.len() as u64).map(|()| bytes)
}

fn check_size(bytes: u64) -> Result<(), String> {
    if bytes <= limits::FILE_BYTES as u64 {
        return Ok(());
    }
    Err(format!("at {} MiB, the file is over the limit of {} MiB", bytes.div_ceil(1 << 20), limits::FILE_BYTES >> 20))
}

/// The bytes of the images and meshes that the effect holds, counting each once.
fn embedded_bytes(effect: &Effect) -> u64 {
    let (mut counted, mut total) = (Vec::new(), 0);
    each_asset(&mut effect.clone(), |_, _, asset| {
        let bytes = match &*asset {
            Asset::Image(bytes) => bytes.len(),
            Asset::Mesh(mesh) => {
                2 * size_of_val(mesh.positions()) + size_of_val(mesh.uvs()) + size_of_val(mesh.indices())
            }
            _ => return,
        };
        if !counted.contains(asset) {
            counted.push(asset.clone());
            total += bytes as u64;
        }
    });
    total
}

/// The text of an effect, unless it could not be opened again.
pub(crate) fn readable_json(effect: &Effect) -> Result<String, String> {
    let fits = |bytes| check_size(bytes).map_err(|cause| cause + "; keep its images beside it, or make them smaller");
    // Asked first, since the text takes several times its own size to make.
    fits(embedded_bytes(effect) / 3 * 4)?;
    let text = effect.to_json();
    fits(text.len() as u64)?;
    Effect::parse(text.as_bytes()).map_err(|error| format!("the file would not open again: {error}"))?;
    Ok(text)
}

/// Saves an effect in one step, unless the file could not be opened again. On failure the old file is whole.
pub fn save_effect(effect: &Effect, path: &Path) -> Result<(), Error> {
    Ok(write_file(path, readable_json(effect).map_err(|cause| cannot_write(path, &cause))?.as_bytes())?)
}

/// Replaces a file in one step, keeping its permissions and writing through links. On failure the old file is whole.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), String> {
    write_files([(path, bytes)])
}

/// Writes several files as [`write_file`] does. None is replaced until all are safely on the disk.
pub fn write_files<'a>(files: impl IntoIterator<Item = (&'a Path, &'a [u8])>) -> Result<(), String> {
    let mut staged = Vec::new();
    for (path, bytes) in files {
        let target = follow_links(path).map_err(|error| explain_write(path, &error))?;
        staged.push((stage(&target, bytes).map_err(|error| explain_write(path, &error))?, target, path));
    }
    staged.into_iter().try_for_each(|(temporary, target, path)| {
        temporary.persist(target).map_err(|failure| explain_write(path, &failure.error))
    })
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

/// Writes the bytes to a temporary file beside `target`, where a rename cannot cross disks.
fn stage(target: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let old = fs::metadata(target).ok();
    match &old {
        Some(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        Some(old) if !old.is_file() => return Err(io::Error::other("it is a device or a pipe; name an ordinary file")),
        Some(old) if old.permissions().readonly() => {
            return Err(io::Error::other("the file is read-only; make it writable, or use another name"));
        }
        _ => {}
    }
    // Made by `File`, so that a new file has the user's usual permissions rather than a temporary file's.
    let mut temporary = tempfile::Builder::new()
        .prefix(".motefx-")
        .suffix(".tmp")
        .make_in(folder_of(target), |path| File::create_new(path))?;
    if let Some(old) = old {
        // Some file systems have no permissions to set, which is no reason to lose the save.
        temporary.as_file().set_permissions(old.permissions()).ok();
    }
    temporary.as_file_mut().write_all(bytes)?;
    temporary.as_file().sync_all()?;
    Ok(temporary.into_temp_path())
}

pub(crate) fn explain_write(path: &Path, error: &io::Error) -> String {
    let cause = match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => "its folder does not exist; create it, or choose another",
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
            "the folder is read-only or the file is in use; choose another place"
        }
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            "there is no room on the disk; free some space, or choose another disk"
        }
        ErrorKind::IsADirectory => "it is a folder; add a file name",
        _ => &error.to_string(),
    };
    cannot_write(path, cause)
}

fn cannot_write(path: &Path, cause: &str) -> String {
    format!("cannot write {}: {cause}", path.display())
}

/// Fails if one of `outputs` is one of `inputs`, however either is spelt or linked.
pub fn protect_inputs(outputs: &[PathBuf], inputs: &[PathBuf]) -> Result<(), String> {
    for output in outputs.iter().filter(|output| output.exists()) {
        if let Some(input) = inputs.iter().find(|input| same_file(input, output)) {
            let cause = format!("that would overwrite the input {}; choose another name", input.display());
            return Err(cannot_write(output, &cause));
        }
    }
    Ok(())
}
