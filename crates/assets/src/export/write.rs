//! Putting exports on the disk, all or none.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::{Export, Packaging, earlier, pack};
use crate::disk::{cannot_write, explain_write};
use crate::paths::Identity;
use crate::{Change, Replace, WriteError, check_replaceable, folder_of, protect_inputs, read_file, write_files};

struct Output<'a> {
    path: &'a Path,
    bytes: &'a [u8],
    command: &'static str,
}

/// Writes several exports, as for a pack, or none if any is refused. `sources` are the files that they were read from.
///
/// Side files go first, so a game that is watching an effect's file never finds one missing.
pub fn write_exports(exports: &[Export], sources: &[PathBuf], replace: Replace) -> Result<(), WriteError> {
    let (changed, unused) = plan(exports, sources, replace)?;
    let mut new_folders = Vec::new();
    let written = create_folders(exports, &mut new_folders)
        .and_then(|()| write_files(changed.iter().map(|output| (output.path, output.bytes))));
    written.inspect_err(|_| new_folders.iter().rev().for_each(|folder| drop(fs::remove_dir(folder))))?;
    for path in unused {
        fs::remove_file(&path).map_err(|error| format!("cannot remove the unused {}: {error}", path.display()))?;
        // This succeeds only once the folder is empty.
        fs::remove_dir(folder_of(&path)).ok();
    }
    Ok(())
}

/// Adds to `change` what [`write_exports`] would do.
pub fn stage_exports(
    exports: &[Export],
    sources: &[PathBuf],
    replace: Replace,
    change: &mut Change,
) -> Result<(), WriteError> {
    let (changed, unused) = plan(exports, sources, replace)?;
    changed.iter().try_for_each(|output| change.write(output.path, output.bytes))?;
    Ok(unused.iter().try_for_each(|path| change.remove(path))?)
}

/// The files to write, and those of earlier exports that nothing will then use.
fn plan<'a>(
    exports: &'a [Export],
    sources: &[PathBuf],
    replace: Replace,
) -> Result<(Vec<Output<'a>>, Vec<PathBuf>), WriteError> {
    let mut outputs = outputs_of(exports)?;
    let paths: Vec<_> = outputs.iter().map(|output| output.path.to_owned()).collect();
    let mut inputs: Vec<_> = exports.iter().flat_map(|export| &export.inputs).chain(sources).cloned().collect();
    inputs.sort();
    inputs.dedup();
    protect_inputs(&paths, &inputs)?;

    let earlier: Vec<_> = exports.iter().map(earlier::unedited_files).collect();
    // Rewriting a file that is right already would make engines import it again.
    outputs.retain(|new| !read_file(new.path).is_ok_and(|old| old == new.bytes));
    if replace == Replace::OwnOutput {
        let own: HashSet<_> = earlier.iter().flatten().map(|path| Identity::of(path)).collect();
        let mut others = outputs.iter().rev().filter(|new| !own.contains(&Identity::of(new.path)));
        others.try_for_each(|new| check_replaceable(new.path, new.bytes, new.command))?;
    }

    let [written, read] = [&paths, &inputs].map(|all| HashSet::<_>::from_iter(all.iter().map(|it| Identity::of(it))));
    let is_needed = |path: &Path| [&written, &read].iter().any(|all| all.contains(&Identity::of(path)));
    // Gathered by the pack that they are in, if any, so that its effects are searched once.
    let mut unused = BTreeMap::<Option<PathBuf>, BTreeSet<PathBuf>>::new();
    for (export, files) in exports.iter().zip(earlier) {
        let stale = files.into_iter().filter(|path| path.exists() && !is_needed(path));
        unused.entry((export.packaging == Packaging::Pack).then(|| folder_of(&export.file))).or_default().extend(stale);
    }
    let unused = unused.into_iter().flat_map(|(pack, stale)| {
        let mut stale = Vec::from_iter(stale);
        pack.into_iter().for_each(|folder| pack::retain_unused(&mut stale, &folder, &written));
        stale
    });
    Ok((outputs, unused.collect()))
}

/// Each file once, with the effects last.
fn outputs_of(exports: &[Export]) -> Result<Vec<Output<'_>>, String> {
    let side_files = exports.iter().flat_map(|export| {
        export.side_files.iter().map(|(path, bytes)| Output { path, bytes, command: export.packaging.command() })
    });
    let effects = exports.iter().map(|export| Output {
        path: &export.file,
        bytes: export.text.as_bytes(),
        command: export.packaging.command(),
    });
    let (mut outputs, mut seen) = (Vec::new(), HashMap::new());
    for output in side_files.chain(effects) {
        // Windows and macOS take names that differ only in case for one.
        match seen.insert(output.path.to_string_lossy().to_lowercase(), output.bytes) {
            None => outputs.push(output),
            Some(bytes) if bytes == output.bytes => {}
            Some(_) => return Err(cannot_write(output.path, "two of the files have this name; rename one")),
        }
    }
    Ok(outputs)
}

/// Makes a pack's folder and the folders of side files, and lists those that are new in `made`.
fn create_folders(exports: &[Export], made: &mut Vec<PathBuf>) -> Result<(), String> {
    for export in exports {
        let own = (export.packaging == Packaging::Pack).then(|| folder_of(&export.file));
        let mut folders: Vec<_> = own.iter().flat_map(|folder| folder.ancestors()).map(Path::to_owned).collect();
        folders.reverse();
        folders.extend(export.side_files.first().map(|(path, _)| folder_of(path)));
        for folder in folders.into_iter().filter(|folder| !folder.is_dir()) {
            if folder.exists() {
                return Err(cannot_write(&folder, "it is a file, where a folder is needed"));
            }
            fs::create_dir(&folder).map_err(|error| explain_write(&folder, &error))?;
            made.push(folder);
        }
    }
    Ok(())
}
