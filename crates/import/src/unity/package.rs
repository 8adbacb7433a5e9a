//! A `.unitypackage`: a gzipped tar with a folder for each GUID. It is read into memory, and nothing is written.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use flate2::bufread::MultiGzDecoder;
use motefx_effect::limits;

use super::project::{Project, is_usable, meta_of};
use crate::error::Found;

/// What a package may inflate to, and what may be kept of that.
const MOST_BYTES: u64 = 4 << 30;
const MOST_KEPT: u64 = 1 << 30;
const MOST_ENTRIES: usize = 500_000;
const LONGEST_NAME: u64 = 4096;

fn over(limit: u64, what: &str) -> io::Error {
    io::Error::other(format!("{what} over the limit of {} GiB", limit >> 30))
}

/// Calls `visit` with the GUID, the name, the size and the contents of each file.
fn each_file(path: &Path, mut visit: impl FnMut(&str, &str, u64, &mut dyn Read) -> io::Result<()>) -> io::Result<()> {
    let mut archive = tar::Archive::new(MultiGzDecoder::new(BufReader::new(File::open(path)?)));
    let mut total = 0_u64;
    // Raw, since the reader would otherwise hold a long name of any size. Unity's own names are short.
    for (index, entry) in archive.entries()?.raw(true).enumerate() {
        let mut entry = entry?;
        total = total.saturating_add(entry.size());
        if total > MOST_BYTES {
            return Err(over(MOST_BYTES, "it inflates to"));
        } else if index >= MOST_ENTRIES {
            return Err(io::Error::other(format!("it is over the limit of {MOST_ENTRIES} files")));
        }
        let name = String::from_utf8_lossy(&entry.path_bytes()).to_ascii_lowercase();
        if let Some((guid, name)) = name.trim_start_matches("./").split_once(['/', '\\'])
            && entry.header().entry_type().is_file()
        {
            visit(guid, name, entry.size(), &mut entry)?;
        }
    }
    Ok(())
}

/// The place that an asset asks for, less whatever could lead out of a folder that it is joined to.
fn inner_path(written: &str) -> PathBuf {
    let steps = written.lines().next().unwrap_or_default().split(['/', '\\']);
    let steps = steps.map(|step| step.replace(|character: char| character.is_control() || character == ':', "_"));
    steps.filter(|step| !step.trim_matches(['.', ' ']).is_empty()).collect()
}

pub fn open(path: &Path) -> Found<Project> {
    let (mut project, mut files, mut kept) = (Project::default(), HashMap::new(), 0);
    // An asset comes before its name, so the names are read first and sounds and videos are never held.
    let named = each_file(path, |guid, name, _, contents| {
        if name == "pathname" {
            let mut written = Vec::new();
            contents.take(LONGEST_NAME).read_to_end(&mut written)?;
            project.paths.insert(guid.to_owned(), path.join(inner_path(&String::from_utf8_lossy(&written))));
        }
        Ok(())
    });
    let read = named.and_then(|()| {
        each_file(path, |guid, name, size, contents| {
            let place = match (project.paths.get(guid).filter(|asset| is_usable(asset)), name) {
                (Some(asset), "asset") => asset.clone(),
                (Some(asset), "asset.meta") => meta_of(asset),
                _ => return Ok(()),
            };
            let mut file = Err(format!("the file is over the limit of {} MiB", limits::FILE_BYTES >> 20));
            if size <= limits::FILE_BYTES as u64 {
                kept += size;
                if kept > MOST_KEPT {
                    return Err(over(MOST_KEPT, "its prefabs, images and models are"));
                }
                let mut bytes = Vec::new();
                contents.read_to_end(&mut bytes)?;
                file = Ok(bytes);
            }
            files.insert(place, file);
            Ok(())
        })
    });
    if let Err(error) = read {
        let pointer = motefx_assets::read_file(path).err().filter(|cause| cause.contains("LFS"));
        let remedy = "download it again, or export only the effects from Unity";
        return Err(pointer.unwrap_or_else(|| format!("the package cannot be read ({error}); {remedy}")));
    }
    project.packed = Some(files);
    Ok(project)
}
