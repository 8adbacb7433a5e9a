//! Opens a project's files for one import, each once and within its limits.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::node::Node;
use super::project::{Project, has_extension, meta_of};
use super::scene::{OTHER_COMPONENTS, Object, Scene, class, unsigned};
use super::yaml::{self, Reader};
use crate::error::{Error, Found, Result};
use crate::report::plain;

/// Prefabs, one inside another.
const MOST_DEPTH: usize = 32;

const CLASSES: [u32; 10] = [
    class::GAME_OBJECT,
    class::TRANSFORM,
    class::RECT_TRANSFORM,
    class::SYSTEM,
    class::SYSTEM_RENDERER,
    class::MATERIAL,
    class::MESH,
    class::MESH_FILTER,
    class::BOX_COLLIDER,
    class::SPHERE_COLLIDER,
];

pub struct Files {
    pub project: Arc<Project>,
    pub reader: Reader,
    /// The files on disk that were read.
    pub inputs: BTreeSet<PathBuf>,
    scenes: HashMap<PathBuf, Found<Rc<Scene>>>,
    metas: HashMap<PathBuf, Rc<Node>>,
    /// The files that are being read, outermost first.
    open: Vec<PathBuf>,
}

pub fn name_of(path: &Path) -> String {
    plain(&path.file_name().unwrap_or_default().to_string_lossy())
}

/// Unity's own line ends, and those of Windows, need no copy.
fn text_of(file: &[u8]) -> Result<std::borrow::Cow<'_, str>> {
    if yaml::is_binary(file) {
        return Err(Error::new(yaml::BINARY));
    }
    let text = motefx_effect::decode_text(file).map_err(|problem| Error::first_of(problem.into()))?;
    Ok(if text.contains("\r--- ") { text.replace('\r', "\n").into() } else { text })
}

impl Files {
    pub fn new(project: Arc<Project>, outermost: Option<&Path>) -> Self {
        let open =
            outermost.map(|path| std::path::absolute(path).unwrap_or_else(|_| path.into())).into_iter().collect();
        let (scenes, metas) = Default::default();
        Self { project, reader: Reader::default(), inputs: BTreeSet::new(), scenes, metas, open }
    }

    /// Where an asset is, or else what to do about it. `what` is the kind of asset.
    pub fn find(&self, guid: &str, what: &str) -> Found<PathBuf> {
        self.project.paths.get(&guid.to_ascii_lowercase()).cloned().ok_or_else(|| {
            let extensions = match what {
                "material" => &["mat"],
                "prefab" => &["prefab"],
                "mesh" => motefx_assets::MESH_EXTENSIONS,
                _ => motefx_assets::IMAGE_EXTENSIONS,
            };
            let unnamed = self.project.without_meta.iter().find(|path| has_extension(path, extensions));
            let remedy = match unnamed {
                Some(path) => format!("{} has no .meta file, so copy that from the project too", name_of(path)),
                None => "import the file from inside its Unity project, with its .meta files and packages".into(),
            };
            format!("no .meta file has the GUID {} of a {what} ({remedy})", plain(guid))
        })
    }

    pub fn read(&mut self, path: &Path) -> Found<Vec<u8>> {
        if self.project.packed.is_none() {
            self.inputs.insert(path.to_owned());
        }
        self.project.read(path)
    }

    /// An asset's import settings. It is empty if they cannot be read.
    pub fn meta(&mut self, asset: &Path) -> Rc<Node> {
        if let Some(known) = self.metas.get(asset) {
            return known.clone();
        }
        let file = self.read(&meta_of(asset)).unwrap_or_default();
        let whole = text_of(&file).and_then(|text| self.reader.parse(&text, 0)).unwrap_or_else(|_| Node::text(""));
        let settings = whole.field().entries().find(|(key, _)| key.ends_with("Importer")).and_then(|(_, it)| it.0);
        let settings = Rc::new(settings.cloned().unwrap_or_else(|| Node::text("")));
        self.metas.insert(asset.to_owned(), settings.clone());
        settings
    }

    /// The first object of a file in `ProjectSettings`.
    pub fn settings(&mut self, name: &str) -> Option<Rc<Node>> {
        let file = self.read(&self.project.settings(name)?).ok()?;
        self.reader.object(yaml::sections(&text_of(&file).ok()?).ok()?.first()?).ok()
    }

    /// The objects of another file.
    pub fn scene(&mut self, path: &Path) -> Found<Rc<Scene>> {
        if let Some(known) = self.scenes.get(path) {
            return known.clone();
        }
        let name = name_of(path);
        if self.open.iter().any(|outer| outer == path) {
            return Err(format!("{name} holds itself"));
        } else if self.open.len() > MOST_DEPTH {
            return Err(format!("{name} is nested past the limit of {MOST_DEPTH} prefabs"));
        }
        self.open.push(path.to_owned());
        let scene = self.read(path).and_then(|file| {
            self.parse(&file, Some(name.as_str().into())).map(Rc::new).map_err(|error| error.to_string())
        });
        self.open.pop();
        let scene = scene.map_err(|cause| format!("{name} cannot be used: {cause}"));
        self.scenes.insert(path.to_owned(), scene.clone());
        scene
    }

    pub fn parse(&mut self, file: &[u8], name: Option<Rc<str>>) -> Result<Scene> {
        let text = text_of(file)?;
        let (mut scene, mut instances, mut aliases) = (Scene::default(), Vec::new(), Vec::new());
        for section in yaml::sections(&text)? {
            let class = section.class;
            scene.has_scripts |= class == class::SCRIPT;
            if CLASSES.contains(&class) || class == class::INSTANCE || OTHER_COMPONENTS.iter().any(|it| it.0 == class) {
                let body = self.reader.object(&section)?;
                let object = Object { class, id: unsigned(section.id), body, mask: 0, file: name.clone() };
                match (section.is_stripped, class) {
                    (true, _) => aliases.push(object),
                    (false, class::INSTANCE) => instances.push(object),
                    (false, _) => scene.add(object),
                }
            }
        }
        self.expand(&mut scene, &instances, &aliases)?;
        Ok(scene)
    }
}
