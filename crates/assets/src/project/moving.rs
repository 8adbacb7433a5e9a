//! Moving or renaming files, and mending every path that this would break. All of it is done, or none.

use std::fs;
use std::path::{Component, Path, PathBuf};

use motefx_effect::decode_text;
use serde_json::Value as Json;

use super::outline::Outline;
use super::{Change, FileKind, Project, has_extension, kind_by_name};
use crate::disk::check_new_name;
use crate::paths::{absolute, canonical, same_file, shared_output, way_to, way_to_folder};
use crate::{find_file, folder_of, read_file};

/// A move that has been worked out. Nothing has changed until it is applied.
#[derive(Clone, Debug)]
pub struct Move {
    root: PathBuf,
    /// The first is the one that was asked for. The rest are a model's own files, which go with it.
    renames: Vec<(PathBuf, PathBuf)>,
    rewrites: Vec<Rewrite>,
    /// The folders that it makes, from the outermost.
    new_folders: Vec<PathBuf>,
    /// Those that it removes if they are then empty, because the move that it undoes made them.
    old_folders: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
struct Rewrite {
    /// Where the file is before the move.
    path: PathBuf,
    old: Vec<u8>,
    new: Vec<u8>,
}

/// The path with its links followed as far as it exists, but with its last name as it is written.
fn settled(path: &Path) -> PathBuf {
    let path = absolute(path);
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => fs::canonicalize(folder).unwrap_or_else(|_| settled(folder)).join(name),
        _ => canonical(&path),
    }
}

impl Project {
    /// Works out how to give the file or the folder `from` the path `to`. Both are in the project.
    pub fn plan_move(&self, from: &Path, to: &Path) -> Result<Move, String> {
        let (project, from, to) = (self.rescanned()?, settled(from), settled(to));
        let name = |path: &Path| path.strip_prefix(&self.root).unwrap_or(path).display().to_string();
        for path in [&from, &to] {
            let steps = path.strip_prefix(&self.root).ok().filter(|way| !way.as_os_str().is_empty());
            let steps = steps.filter(|way| way.components().all(|step| matches!(step, Component::Normal(_))));
            steps.ok_or_else(|| format!("{} is not inside the project's folder", path.display()))?;
        }
        if project.file(&from).is_none_or(|file| file.path != from) && (!from.is_dir() || from.is_symlink()) {
            return Err(format!("{} is not one of the project's files or folders", name(&from)));
        } else if to.starts_with(&from) {
            return Err(format!(
                "{} {}",
                name(&from),
                if to == from { "is there already" } else { "cannot go inside itself" }
            ));
        } else if from.is_file()
            && !from.extension().zip(to.extension()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
        {
            return Err(format!("{} must keep its ending", name(&from)));
        }
        let mut renames = vec![(from.clone(), to.clone())];
        let model = project.file(&from).filter(|_| has_extension(&from, &["gltf"]) && from.parent() != to.parent());
        for (own, _) in model.into_iter().flat_map(|model| model.uses()).filter(|(own, _)| own.is_file()) {
            let others = project.users.get(own).into_iter().flatten().map(|&(index, _)| &project.files[index]);
            let is_shared = others.filter(|user| user.kind == FileKind::Mesh).any(|user| user.path != from);
            let way = own.strip_prefix(folder_of(&from)).ok().filter(|_| !is_shared);
            let way = way.ok_or_else(|| format!("{} needs {} beside it; move their folder", name(&from), name(own)))?;
            renames.push((own.clone(), folder_of(&to).join(way)));
        }
        let mut plan = Move {
            root: self.root.clone(),
            renames,
            rewrites: Vec::new(),
            new_folders: Vec::new(),
            old_folders: Vec::new(),
        };
        for (from, to) in &plan.renames {
            // Where names have no case, one that changes only that is taken by the file itself.
            let is_recased = to.as_os_str().eq_ignore_ascii_case(from) && same_file(from, to);
            if to.symlink_metadata().is_ok() && !is_recased {
                return Err(format!("{} already exists; choose another name", name(to)));
            }
            let new = to.ancestors().skip(1).take_while(|folder| !folder.exists()).map(Path::to_owned);
            plan.new_folders.extend(new.collect::<Vec<_>>().into_iter().rev());
        }
        plan.new_folders.iter().chain([&to]).try_for_each(|path| check_new_name(path))?;
        let is_moved = |path: &Path| plan.destination(path) != path;
        let touched =
            project.files.iter().filter(|it| is_moved(&it.path) || it.uses().iter().any(|it| is_moved(&it.0)));
        let mut rewrites = Vec::new();
        for file in touched.filter(|file| file.kind.is_effect() || !file.uses().is_empty()) {
            rewrites.extend(plan.rewrite(&file.path).map_err(|why| format!("{}: {why}", file.name))?);
        }
        plan.rewrites = rewrites;
        Ok(plan)
    }

    /// Works out how to undo a move that was applied. Edits that have been made since are kept.
    pub fn plan_undo(&self, done: &Move) -> Result<Move, String> {
        let mut plan = self.plan_move(done.to(), done.from())?;
        for rewrite in &mut plan.rewrites {
            // A file that is as the move left it gets back its own spelling of each path.
            let earlier =
                done.rewrites.iter().find(|it| it.new == rewrite.old && done.destination(&it.path) == rewrite.path);
            earlier.into_iter().for_each(|earlier| rewrite.new.clone_from(&earlier.old));
        }
        plan.old_folders.clone_from(&done.new_folders);
        Ok(plan)
    }
}

impl Move {
    /// The file or the folder that moves.
    pub fn from(&self) -> &Path {
        &self.renames[0].0
    }

    /// Where it goes.
    pub fn to(&self) -> &Path {
        &self.renames[0].1
    }

    /// Each file whose paths are mended: where it is before the move, what it holds then, and what it holds after.
    pub fn mended(&self) -> impl ExactSizeIterator<Item = (&Path, &[u8], &[u8])> {
        self.rewrites.iter().map(|Rewrite { path, old, new }| (&**path, &**old, &**new))
    }

    /// Where the file at `path`, which has no links in it, is after the move.
    pub fn destination(&self, path: &Path) -> PathBuf {
        let moved = self.renames.iter().find_map(|(from, to)| Some((to, path.strip_prefix(from).ok()?)));
        moved.map_or_else(|| path.to_owned(), |(to, rest)| to.components().chain(rest.components()).collect())
    }

    /// What a path that starts from `folder` must become to start from `new_folder` after the move, if it must change.
    /// Ask before the move is applied.
    pub fn mend(&self, written: &str, folder: &Path, new_folder: &Path) -> Option<String> {
        let found = find_file(folder, written);
        // A file that is missing for now keeps its place too. Without a known ending, it may be a node's link.
        let is_missing =
            !found.exists() && kind_by_name(&found).is_some() && !written.starts_with('/') && !written.contains(':');
        let file = if is_missing { settled(&found) } else { fs::canonicalize(found).ok().filter(|it| it.is_file())? };
        let (folder, new_file) = (canonical(folder), self.destination(&file));
        let way = way_to(new_folder, &new_file);
        (way != way_to(&folder, &file) || Path::new(written).is_absolute() && new_file != file).then_some(way)
    }

    /// The same for a saved bake's folder. One within the effect's own goes along with it.
    pub fn mend_output(&self, written: &str, folder: &Path, new_folder: &Path) -> Option<String> {
        let (folder, shared) = (canonical(folder), shared_output(written, folder)?);
        let way = way_to_folder(new_folder, &self.destination(&shared));
        (way != way_to_folder(&folder, &shared)).then_some(way)
    }

    /// Only the paths change, so the file keeps its layout, its comments and its encoding.
    fn rewrite(&self, path: &Path) -> Result<Option<Rewrite>, String> {
        let old = read_file(path)?;
        let text = decode_text(&old).map_err(|error| error.to_string())?;
        let (folder, new_folder) = (folder_of(path), folder_of(&self.destination(path)));
        let (is_model, mut mended, mut done) = (has_extension(path, &["gltf"]), String::new(), 0);
        let Outline { mentions, bake_folders, .. } = Outline::of(&text);
        let files = mentions.into_iter().map(|mention| {
            let decoded = percent_encoding::percent_decode_str(&mention.path).decode_utf8_lossy().into_owned();
            (self.mend(if is_model { &decoded } else { &mention.path }, &folder, &new_folder), mention)
        });
        let folders = bake_folders.into_iter().map(|own| (self.mend_output(&own.path, &folder, &new_folder), own));
        let mut changes: Vec<_> = files.chain(folders).filter_map(|(way, mention)| Some((way?, mention))).collect();
        changes.sort_by_key(|(_, mention)| mention.range.start);
        for (mut way, mention) in changes {
            if is_model && way.starts_with("../") {
                return Err(format!("this model needs {} in or below its own folder", mention.path));
            } else if is_model {
                way = way.replace('%', "%25").replace(' ', "%20").replace('#', "%23");
            }
            mended.extend([&text[done..mention.range.start], &Json::from(way).to_string()]);
            done = mention.range.end;
        }
        if done == 0 {
            return Ok(None);
        }
        mended.push_str(&text[done..]);
        let with_mark = || "\u{feff}".encode_utf16().chain(mended.encode_utf16());
        let new = match old[..] {
            [0xff, 0xfe, ..] => with_mark().flat_map(u16::to_le_bytes).collect(),
            [0xfe, 0xff, ..] => with_mark().flat_map(u16::to_be_bytes).collect(),
            [0xef, 0xbb, 0xbf, ..] => format!("\u{feff}{mended}").into_bytes(),
            _ => mended.into_bytes(),
        };
        Ok(Some(Rewrite { path: path.to_owned(), old, new }))
    }

    /// Moves the files and mends the paths, as one [`Change`].
    pub fn apply(&self) -> Result<(), String> {
        let mut change = Change::begin(&self.root, "move")?;
        self.renames.iter().for_each(|(from, to)| change.rename(from, to));
        for Rewrite { path, old, new } in &self.rewrites {
            change.replace(&self.destination(path), Some(old), Some(new))?;
        }
        change.commit()?;
        self.old_folders.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
        Ok(())
    }
}
