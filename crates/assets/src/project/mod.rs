//! A project: a folder of effects and of the files that they use, and which uses which.

mod change;
mod journal;
mod moving;
mod outline;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use motefx_effect::decode_text;

pub use self::change::{Change, make_records_folder, records_folder};
pub use self::moving::Move;
use self::outline::Outline;
pub use self::outline::Role;
use crate::paths::canonical;
use crate::watched::Watched;
use crate::{IMAGE_EXTENSIONS, MESH_EXTENSIONS, Signature, find_file, folder_of, read_file};

/// The most files and folders that a project's folder may hold, of any kind.
pub const MOST_PROJECT_FILES: usize = 200_000;
const SOUND_EXTENSIONS: &[&str] = &["wav", "ogg"];
const OTHER_EXTENSIONS: &[&str] = &["fga", "gpl", "hex"];

/// What a file of a project is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FileKind {
    /// An effect or a variant.
    Effect,
    /// An effect that another uses as a part, or that is in a folder called `parts`.
    Part,
    /// An effect that holds a shared material.
    Material,
    /// An image.
    Texture,
    /// A mesh or a model.
    Mesh,
    /// A sound.
    Sound,
    /// A vector field or a palette.
    Other,
}

impl FileKind {
    /// Whether such a file opens as an effect.
    pub fn is_effect(self) -> bool {
        matches!(self, Self::Effect | Self::Part | Self::Material)
    }
}

/// A file of a project.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProjectFile {
    /// The way to it from the project's folder, with `/` separators.
    pub name: String,
    /// Its whole path.
    pub path: PathBuf,
    /// What it is.
    pub kind: FileKind,
    facts: Arc<Facts>,
}

/// What has been read from a file, which holds until the file changes.
#[derive(Debug)]
struct Facts {
    watched: Watched,
    /// An export has none, nor has another program's JSON.
    kind: Option<FileKind>,
    uses: Vec<(PathBuf, Role)>,
    words: String,
    is_variant: bool,
}

impl ProjectFile {
    /// The files that it names, whether or not they exist or are in the project.
    pub fn uses(&self) -> &[(PathBuf, Role)] {
        &self.facts.uses
    }

    /// An effect's name, category and description, to search.
    pub fn words(&self) -> &str {
        &self.facts.words
    }

    /// Whether it is a variant.
    pub fn is_variant(&self) -> bool {
        self.facts.is_variant
    }

    /// The folder that it is in, as a name in the project. The project's own is empty.
    pub fn folder(&self) -> &str {
        self.name.rsplit_once('/').map_or("", |(folder, _)| folder)
    }
}

/// A folder's effects and their files, as they were when it was last scanned.
///
/// Symbolic links, names that begin with a dot, exports and the files beside those are left out.
#[derive(Clone, Debug, Default)]
pub struct Project {
    root: PathBuf,
    files: Vec<ProjectFile>,
    folders: Vec<String>,
    facts: HashMap<PathBuf, Arc<Facts>>,
    indices: HashMap<PathBuf, usize>,
    users: HashMap<PathBuf, Vec<(usize, Role)>>,
    files_read: usize,
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// What a file is, going by its ending alone.
fn kind_by_name(path: &Path) -> Option<FileKind> {
    let kinds = [
        (&["json"][..], FileKind::Effect),
        (IMAGE_EXTENSIONS, FileKind::Texture),
        (MESH_EXTENSIONS, FileKind::Mesh),
        (SOUND_EXTENSIONS, FileKind::Sound),
        (OTHER_EXTENSIONS, FileKind::Other),
    ];
    kinds.into_iter().find(|(extensions, _)| has_extension(path, extensions)).map(|(_, kind)| kind)
}

impl Facts {
    fn read(watched: Watched, kind: FileKind) -> Self {
        let mut facts = Self { watched, kind: Some(kind), uses: Vec::new(), words: String::new(), is_variant: false };
        let (path, is_model) = (&facts.watched.path, kind == FileKind::Mesh);
        if kind != FileKind::Effect && !has_extension(path, &["gltf"]) {
            return facts;
        }
        // One that cannot be read may well be an effect, so it is listed, and a check says what is wrong.
        let Ok(bytes) = read_file(path) else { return facts };
        let Ok(outline) = decode_text(&bytes).map(|text| Outline::of(&text)) else { return facts };
        let (folder, mut seen) = (folder_of(path), HashSet::new());
        for mention in outline.mentions.iter().filter(|mention| seen.insert((&mention.path, mention.role as u8))) {
            let decoded = percent_encoding::percent_decode_str(&mention.path).decode_utf8_lossy();
            let written = if is_model { &*decoded } else { &mention.path };
            facts.uses.push((canonical(&find_file(&folder, written)), mention.role));
        }
        if !is_model {
            let is_export = ["export", "pack"].iter().any(|command| Signature::read(&bytes, command).is_some());
            facts.uses.retain(|_| outline.is_effect());
            facts.is_variant = outline.is_variant;
            let kind = if outline.items == ["Material"] { FileKind::Material } else { kind };
            facts.kind = (outline.is_effect() && !is_export).then_some(kind);
            facts.words = outline.words;
        }
        facts
    }
}

impl Project {
    /// Finds the files in `folder` and below it.
    pub fn open(folder: &Path) -> Result<Self, String> {
        let root = fs::canonicalize(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
        Self { root, ..Self::default() }.rescanned()
    }

    /// The project as it is now. Only the files that have changed are read again.
    pub fn rescanned(&self) -> Result<Self, String> {
        let mut new = Self { root: self.root.clone(), ..Self::default() };
        let (mut pending, mut count) = (vec![(self.root.clone(), String::new())], 0);
        while let Some((folder, prefix)) = pending.pop() {
            let entries = match fs::read_dir(&folder) {
                Err(error) if prefix.is_empty() => return Err(format!("{}: {error}", folder.display())),
                entries => entries.into_iter().flatten().flatten(),
            };
            for entry in entries {
                count += 1;
                if count > MOST_PROJECT_FILES {
                    let root = self.root.display();
                    return Err(format!("{root} is over the limit of {MOST_PROJECT_FILES} files; open a folder in it"));
                }
                let (path, own) = (entry.path(), entry.file_name());
                let (Some(own), Ok(kind)) = (own.to_str().filter(|own| !own.starts_with('.')), entry.file_type())
                else {
                    continue;
                };
                let name = format!("{prefix}{own}");
                if kind.is_dir() {
                    pending.push((path, format!("{name}/")));
                    new.folders.push(name);
                } else if let Some(kind) = kind_by_name(&path).filter(|_| kind.is_file()) {
                    let watched = Watched::now(&path);
                    let known = self.facts.get(&path).filter(|facts| facts.watched == watched).cloned();
                    new.files_read += usize::from(known.is_none());
                    let facts = known.unwrap_or_else(|| Arc::new(Facts::read(watched, kind)));
                    new.facts.insert(path.clone(), facts.clone());
                    new.files.extend(facts.kind.map(|kind| ProjectFile { name, path, kind, facts }));
                }
            }
        }
        new.link();
        Ok(new)
    }

    fn link(&mut self) {
        fn named<'a>(facts: impl Iterator<Item = &'a Arc<Facts>>) -> HashSet<PathBuf> {
            facts.flat_map(|facts| &facts.uses).map(|(path, _)| path.clone()).collect()
        }
        let exported = named(self.facts.values().filter(|facts| facts.kind.is_none()));
        if !exported.is_empty() {
            let used = named(self.files.iter().map(|file| &file.facts));
            self.files.retain(|file| !exported.contains(&file.path) || used.contains(&file.path));
        }
        self.files.sort_by_cached_key(|file| file.name.to_lowercase());
        self.folders.sort_by_cached_key(|name| name.to_lowercase());
        for (index, file) in self.files.iter().enumerate() {
            self.indices.insert(file.path.clone(), index);
            file.uses()
                .iter()
                .for_each(|(path, role)| self.users.entry(path.clone()).or_default().push((index, *role)));
        }
        for file in self.files.iter_mut().filter(|file| file.kind == FileKind::Effect) {
            let is_used_as = |role| self.users.get(&file.path).is_some_and(|all| all.iter().any(|it| it.1 == role));
            if is_used_as(Role::Part) || file.folder().split('/').any(|name| name.eq_ignore_ascii_case("parts")) {
                file.kind = FileKind::Part;
            }
        }
    }

    /// Its folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Its files, in order of name.
    pub fn files(&self) -> &[ProjectFile] {
        &self.files
    }

    /// The names of the folders in it, at any depth, in order.
    pub fn folders(&self) -> &[String] {
        &self.folders
    }

    /// How many files were new or had changed when it was last scanned.
    pub fn files_read(&self) -> usize {
        self.files_read
    }

    /// Whether it differs from the `earlier` project that it was scanned again from.
    pub fn differs_from(&self, earlier: &Self) -> bool {
        self.files_read > 0 || self.facts.len() != earlier.facts.len() || self.folders != earlier.folders
    }

    /// The file at this path, however that is spelt.
    pub fn file(&self, path: &Path) -> Option<&ProjectFile> {
        self.indices.get(path).or_else(|| self.indices.get(&canonical(path))).map(|&index| &self.files[index])
    }

    /// The files that name this one, each with what it is to them.
    pub fn users(&self, file: &ProjectFile) -> impl Iterator<Item = (&ProjectFile, Role)> {
        self.users.get(&file.path).into_iter().flatten().map(|&(index, role)| (&self.files[index], role))
    }

    /// Every file that a change to this one reaches, nearest first, each with the file that it names on the way.
    pub fn all_users<'a>(&'a self, file: &'a ProjectFile) -> Vec<(&'a ProjectFile, Role, &'a ProjectFile)> {
        let (mut found, mut seen, mut next) = (Vec::new(), HashSet::from([&file.path]), Some(file));
        for done in 0.. {
            let Some(named) = next else { break };
            let new = self.users(named).filter(|(user, _)| seen.insert(&user.path));
            found.extend(new.map(|(user, role)| (user, role, named)));
            next = found.get(done).map(|(user, ..)| *user);
        }
        found
    }

    /// The file, and all in the project that it is made from, with what those name outside it.
    pub fn sources<'a>(&'a self, file: &'a ProjectFile) -> Vec<&'a Path> {
        let (mut found, mut seen, mut done) = (vec![file.path.as_path()], HashSet::from([&file.path]), 0);
        while let Some(path) = found.get(done) {
            let uses = self.facts.get(*path).into_iter().flat_map(|facts| &facts.uses);
            found.extend(uses.filter(|(path, _)| seen.insert(path)).map(|(path, _)| path.as_path()));
            done += 1;
        }
        found
    }

    /// A number that changes when the file does, or any in the project that it is made from.
    pub fn version_of(&self, file: &ProjectFile) -> u64 {
        use std::hash::{Hash, Hasher};
        let mut hasher = std::hash::DefaultHasher::new();
        self.sources(file).iter().for_each(|path| self.facts.get(*path).map(|it| &it.watched).hash(&mut hasher));
        hasher.finish()
    }
}
