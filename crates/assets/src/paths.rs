//! Paths as people write them, and as effect files keep them.

use std::fs;
use std::path::{Component, Path, PathBuf};

/// The folder that holds `file`, as an absolute path.
pub fn folder_of(file: &Path) -> PathBuf {
    absolute(file.parent().unwrap_or(file))
}

pub(crate) fn absolute(path: &Path) -> PathBuf {
    let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// The file that `written` means in `folder`, allowing for backslashes and the wrong letter case. An absolute path
/// that leads nowhere, as one from another computer does, means the file of that name in `folder`.
pub fn find_file(folder: &Path, written: &str) -> PathBuf {
    let written = written.replace('\\', "/");
    let found = follow(folder, &written);
    let is_absolute = written.starts_with('/') || written.get(1..3) == Some(":/");
    match written.rsplit_once('/') {
        Some((_, name)) if is_absolute && !found.exists() => follow(folder, name),
        _ => found,
    }
}

fn follow(folder: &Path, written: &str) -> PathBuf {
    let exact = folder.join(written);
    if exact.exists() {
        return exact;
    }
    Path::new(written).components().fold(folder.to_owned(), |path, step| {
        let next = path.join(step);
        if next.exists() { next } else { in_any_case(&path, step).unwrap_or(next) }
    })
}

fn in_any_case(folder: &Path, name: Component<'_>) -> Option<PathBuf> {
    let wanted = name.as_os_str().to_str()?.to_lowercase();
    let entries = fs::read_dir(folder).ok()?.flatten();
    let matches = entries.filter(|entry| entry.file_name().to_str().is_some_and(|name| name.to_lowercase() == wanted));
    matches.map(|entry| entry.path()).min()
}

/// The one spelling that all of a file's paths share, if it exists.
pub(crate) fn canonical(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// What tells a file from every other, however it is spelt or linked.
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    #[cfg(unix)]
    Inode(u64, u64),
    Path(PathBuf),
}

impl Identity {
    pub fn of(path: &Path) -> Self {
        #[cfg(unix)]
        if let Ok(metadata) = fs::metadata(path) {
            use std::os::unix::fs::MetadataExt;
            return Self::Inode(metadata.dev(), metadata.ino());
        }
        Self::Path(canonical(path))
    }
}

pub(crate) fn same_file(first: &Path, second: &Path) -> bool {
    Identity::of(first) == Identity::of(second)
}

/// The way from `folder` to `file` with `/` separators, unless they are on different drives or it cannot be spelt.
pub(crate) fn relative_path(folder: &Path, file: &Path) -> Option<String> {
    let (folder, file) = (absolute(folder), absolute(file));
    // The way as written keeps linked folders by name, but `..` out of a linked folder leads somewhere else.
    let written = steps_between(&folder, &file).filter(|way| !file.exists() || same_file(&folder.join(way), &file));
    written.or_else(|| steps_between(&canonical(&folder), &canonical(&file)))
}

/// [`relative_path`], or the whole path where there is none.
pub(crate) fn way_to(folder: &Path, file: &Path) -> String {
    relative_path(folder, file).unwrap_or_else(|| absolute(file).to_string_lossy().replace('\\', "/"))
}

fn steps_between(folder: &Path, file: &Path) -> Option<String> {
    let (from, to) = (without_dots(folder), without_dots(file));
    let shared = from.iter().zip(&to).take_while(|(from, to)| from == to).count();
    let up = from[shared..].iter().map(|_| Some(".."));
    let down = to[shared..].iter().map(|step| step.as_os_str().to_str().filter(|name| !name.contains('\\')));
    let way = up.chain(down).collect::<Option<Vec<_>>>().filter(|_| shared > 0)?.join("/");
    // A colon in the first name would read as `builtin:` or as a drive.
    Some(if way.split('/').next()?.contains(':') { format!("./{way}") } else { way })
}

fn without_dots(path: &Path) -> Vec<Component<'_>> {
    let mut steps = Vec::new();
    for step in path.components() {
        match step {
            Component::CurDir => {}
            Component::ParentDir => drop(steps.pop_if(|last| matches!(last, Component::Normal(_)))),
            _ => steps.push(step),
        }
    }
    steps
}

/// Where a saved bake's folder is, if it is written as a way out of the effect's own `folder`.
pub(crate) fn shared_output(written: &str, folder: &Path) -> Option<PathBuf> {
    let (mut place, mut leaves) = (canonical(folder), false);
    let own = place.clone();
    for step in written.trim().split(['/', '\\']).filter(|step| !["", "."].contains(step)) {
        if step == ".." {
            place.pop();
            leaves |= !place.starts_with(&own);
        } else {
            place.push(step);
        }
    }
    leaves.then_some(place)
}

/// As [`way_to`], for a folder, which may be `folder` itself or one above it.
pub(crate) fn way_to_folder(folder: &Path, target: &Path) -> String {
    way_to(folder, &target.join("file")).trim_end_matches("file").trim_end_matches('/').to_owned()
}
