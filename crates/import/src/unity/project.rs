//! Finds assets by their GUIDs, in a project's folders or in a package.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::package;
use crate::error::Found;

/// The files and folders that are looked at to index one project.
const MOST_FILES: usize = 2_000_000;
/// A `.meta` gives its GUID on its second line.
const META_START: u64 = 512;

/// The assets that one effect can name.
#[derive(Default)]
pub struct Project {
    /// The folder that holds `Assets`, or else the nearest thing to it.
    root: Option<PathBuf>,
    pub paths: HashMap<String, PathBuf>,
    /// A package's files. Their paths go through the package as if it were a folder.
    pub packed: Option<HashMap<PathBuf, Found<Vec<u8>>>>,
    /// The assets that have no `.meta`, and so cannot be named.
    pub without_meta: Vec<PathBuf>,
}

/// The projects and packages that have been indexed. Clones share them.
#[derive(Clone, Default)]
pub struct Projects(Arc<Mutex<HashMap<PathBuf, Found<Arc<Project>>>>>);

impl Projects {
    /// The project or the package that `file` is in, or is.
    pub fn around(&self, file: &Path) -> Found<Arc<Project>> {
        let package = package_of(file);
        let root = package.map_or_else(|| root_of(file), Path::to_owned);
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let open = |root: &PathBuf| if package.is_some() { package::open(root) } else { Project::index(root) };
        known.entry(root).or_insert_with_key(|root| open(root).map(Arc::new)).clone()
    }
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// The package that `path` is, or leads into.
pub fn package_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|outer| has_extension(outer, &["unitypackage"]) && outer.is_file())
}

pub fn meta_of(asset: &Path) -> PathBuf {
    asset.with_added_extension("meta")
}

/// Assets that were copied out of their project are looked for as far up as folders have `.meta` files.
fn root_of(file: &Path) -> PathBuf {
    let folder = motefx_assets::folder_of(file);
    let folder = if folder.iter().any(|name| name == "..") { folder.canonicalize().unwrap_or(folder) } else { folder };
    let is_top = |outer: &&Path| {
        let beside = |name: &str| outer.with_file_name(name).is_dir();
        (outer.ends_with("Assets") && !meta_of(outer).exists()) || (outer.ends_with("Packages") && beside("Assets"))
    };
    let top = folder.ancestors().find(is_top).and_then(Path::parent);
    top.or_else(|| folder.ancestors().find(|outer| !meta_of(outer).exists())).unwrap_or(&folder).to_owned()
}

/// Whether an asset with this name can be part of an effect.
pub fn is_usable(path: &Path) -> bool {
    has_extension(path, &["prefab", "unity", "mat", "asset", "mesh", "shader", "shadergraph"])
        || has_extension(path, motefx_assets::IMAGE_EXTENSIONS)
        || has_extension(path, motefx_assets::MESH_EXTENSIONS)
}

fn guid_in(meta: &Path) -> Option<String> {
    let mut start = Vec::new();
    File::open(meta).ok()?.take(META_START).read_to_end(&mut start).ok()?;
    let (text, ..) = encoding_rs::UTF_8.decode(&start);
    Some(text.split_once("guid:")?.1.split_whitespace().next()?.to_ascii_lowercase())
}

impl Project {
    /// Links are not followed, so that nothing outside the project is read.
    fn index(root: &Path) -> Found<Self> {
        let mut project = Self { root: Some(root.to_owned()), ..Self::default() };
        let is_whole = root.join("Assets").is_dir();
        let mut folders = if is_whole { vec![root.join("Packages"), root.join("Assets")] } else { vec![root.into()] };
        let mut seen = 0;
        while let Some(folder) = folders.pop() {
            let mut entries: Vec<_> = fs::read_dir(&folder).into_iter().flatten().flatten().collect();
            seen += entries.len();
            if seen > MOST_FILES {
                return Err(format!("the project is over the limit of {MOST_FILES} files; export a package from it"));
            }
            entries.sort_by_cached_key(fs::DirEntry::file_name);
            for entry in entries {
                let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
                let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
                let meta = meta_of(&path);
                let has_meta = || meta.symlink_metadata().is_ok_and(|found| found.is_file());
                if kind.is_dir() && !is_hidden && (is_whole || has_meta()) {
                    folders.push(path);
                } else if kind.is_file() && !is_hidden && !has_extension(&path, &["meta", "cs"]) {
                    match has_meta().then(|| guid_in(&meta)).flatten() {
                        Some(guid) => drop(project.paths.entry(guid).or_insert(path)),
                        None if is_usable(&path) => project.without_meta.push(path),
                        None => {}
                    }
                }
            }
        }
        Ok(project)
    }

    pub fn read(&self, path: &Path) -> Found<Vec<u8>> {
        match &self.packed {
            Some(files) => files.get(path).cloned().unwrap_or_else(|| Err("the package holds no such file".into())),
            None => motefx_assets::read_file(path),
        }
    }

    /// The file of this name in `ProjectSettings`, if there is one.
    pub fn settings(&self, name: &str) -> Option<PathBuf> {
        self.root.as_ref().map(|root| root.join("ProjectSettings").join(name)).filter(|path| path.is_file())
    }
}
