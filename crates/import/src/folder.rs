//! Every effect in a project's folder or in a package.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use motefx_effect::decode_text;

use crate::{EXTENSIONS, Error, Import, Options, godot, import_from, recognise, unity};

/// The most files and folders that are looked through.
const MOST_ENTRIES: usize = 1_000_000;

/// A file that holds an effect, or that should.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FolderEntry {
    /// Where it is. For an effect in a package, this leads through the package.
    pub path: PathBuf,
    /// Its path within the folder, with `/` separators.
    pub name: String,
    /// A relative path for its effect file. No two are the same, even where letter case does not count.
    pub output: PathBuf,
}

/// The effects in a folder and in all that it holds.
#[derive(Clone)]
pub struct Folder {
    /// In order of name.
    pub entries: Vec<FolderEntry>,
    /// The folders and packages inside that could not be looked through, each with the cause.
    pub faults: Vec<String>,
    projects: unity::Projects,
}

impl Folder {
    /// Whether `path` is something that [`Folder::open`] takes: a folder or a Unity package.
    pub fn is_at(path: &Path) -> bool {
        path.is_dir() || unity::is_package(path)
    }

    /// Finds the effects. Hidden folders, engines' caches and links to folders are passed over.
    pub fn open(root: &Path) -> Result<Self, Error> {
        let mut folder = Self { entries: Vec::new(), faults: Vec::new(), projects: unity::Projects::default() };
        let paths =
            if root.is_dir() { folder.search(root)? } else { unity::effects_in_package(root, &folder.projects)? };
        let name = |path: &Path| {
            let steps = path.strip_prefix(root).unwrap_or(path).iter().map(|step| step.to_string_lossy());
            steps.collect::<Vec<_>>().join("/").replace(char::is_control, " ")
        };
        let entries = paths.into_iter().map(|path| FolderEntry { name: name(&path), path, output: PathBuf::new() });
        folder.entries = entries.collect();
        folder.entries.sort_by(|a, b| (&a.name, &a.path).cmp(&(&b.name, &b.path)));
        name_outputs(&mut folder.entries);
        Ok(folder)
    }

    /// Converts one of its effects. A project is indexed once for all of them.
    pub fn import(&self, entry: &FolderEntry, options: &Options) -> Result<Import, Error> {
        import_from(&entry.path, options, &self.projects)
    }

    fn search(&mut self, root: &Path) -> Result<Vec<PathBuf>, Error> {
        let (mut found, mut waiting, mut seen) = (Vec::new(), vec![root.to_owned()], 0);
        while let Some(folder) = waiting.pop() {
            let listed = match folder.read_dir() {
                Ok(listed) => listed,
                Err(error) if folder == root => return Err(Error::new(format!("cannot read the folder: {error}"))),
                Err(error) => {
                    self.faults.push(format!("{}: cannot read the folder: {error}", folder.display()));
                    continue;
                }
            };
            for entry in listed.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
                seen += 1;
                let path = entry.path();
                if seen > MOST_ENTRIES {
                    return Err(Error::new(format!("it holds over {MOST_ENTRIES} files; choose a folder inside it")));
                } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    waiting.extend((!is_cache(&path)).then_some(path));
                } else if unity::is_package(&path) {
                    match unity::effects_in_package(&path, &self.projects) {
                        Ok(effects) => found.extend(effects),
                        Err(error) => self.faults.push(format!("{}: {error}", path.display())),
                    }
                } else if self.should_hold_effect(&path) {
                    found.push(path);
                }
            }
        }
        self.faults.sort();
        Ok(found)
    }

    /// A damaged file counts, so that it is reported, unless its extension is also that of other things.
    fn should_hold_effect(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        if !EXTENSIONS.contains(&&*extension) || path.is_dir() {
            return false;
        }
        let read = || motefx_assets::read_file(path);
        match &*extension {
            "prefab" | "unity" => unity::holds_effect(path, &self.projects),
            "json" | "plist" => read().is_ok_and(|file| recognise(&file).is_some()),
            // A process material alone is only a part of the scenes that use it.
            "tres" => false,
            "tscn" => read()
                .ok()
                .is_none_or(|file| decode_text(&file).ok().is_none_or(|text| godot::should_hold_effect(&text, path))),
            _ => true,
        }
    }
}

/// Whether a tool filled the folder with other people's files, or with copies.
fn is_cache(folder: &Path) -> bool {
    let is_unitys = ["Library", "Temp"].iter().any(|name| folder.ends_with(name));
    folder.ends_with("node_modules") || (is_unitys && folder.with_file_name("Assets").is_dir())
}

/// Each output has its source's place and name. Where those would be the same, each keeps its source's extension too.
fn name_outputs(entries: &mut [FolderEntry]) {
    let plain = |entry: &FolderEntry| {
        // A package may lie just where a folder of its name would be made.
        let name = entry.name.replace(".unitypackage/", "/").replace(['\\', ':', '*', '?', '"', '<', '>', '|'], "_");
        name.rsplit_once('.').map(|(stem, extension)| (stem.to_owned(), extension.to_owned())).unwrap_or_default()
    };
    let mut uses: HashMap<String, usize> = HashMap::new();
    entries.iter().for_each(|entry| *uses.entry(plain(entry).0.to_lowercase()).or_default() += 1);
    let mut taken: HashSet<String> = uses.keys().cloned().collect();
    for entry in entries {
        let (mut stem, extension) = plain(entry);
        if uses[&stem.to_lowercase()] > 1 {
            let numbered = (2..).map(|number| format!("{stem}-{extension}-{number}"));
            let mut names = [format!("{stem}-{extension}")].into_iter().chain(numbered);
            stem = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
        }
        entry.output = format!("{stem}.json").split('/').collect();
    }
}
