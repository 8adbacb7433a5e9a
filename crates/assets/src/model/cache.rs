//! Finding the files of a backdrop, and reading each once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use motefx_effect::{Asset, suggest};

use super::Model;
use crate::watched::Watched;
use crate::{BUILTIN_MESHES, find_file, mesh, portable_image, read_file};

/// The names that follow `builtin:` for a model, besides those of [`BUILTIN_MESHES`].
pub const BUILTIN_MODELS: &[&str] = &["mannequin"];

/// `scripts/mannequin` writes it.
const MANNEQUIN: &[u8] = include_bytes!("../../models/mannequin.glb");

/// The model in the contents of a file whose name has this ending. No other file is opened.
pub fn read_model(extension: &str, file: &[u8]) -> Result<Model, String> {
    let mut files = [file].into_iter();
    let mut read = |_: &Path| files.next().map(<[u8]>::to_vec).ok_or_else(|| "it needs another file".to_owned());
    mesh::load_model(Path::new(&format!("model.{extension}")), &mut read)
}

type Loaded<T> = (Vec<Watched>, Result<Arc<T>, String>);

/// The models and images of backdrops. The same asset gives the same shared data until its file changes.
#[derive(Clone, Default)]
pub struct ModelCache {
    builtin: HashMap<String, Result<Arc<Model>, String>>,
    models: HashMap<PathBuf, Loaded<Model>>,
    images: HashMap<PathBuf, Loaded<[u8]>>,
}

impl ModelCache {
    /// The model that `asset` names from `folder`.
    pub fn model(&mut self, folder: &Path, asset: &Asset) -> Result<Arc<Model>, String> {
        match asset {
            Asset::Builtin(name) => self.builtin.entry(name.clone()).or_insert_with(|| builtin(name)).clone(),
            Asset::File(written) => {
                let load = |path: &PathBuf| {
                    let mut files = Vec::new();
                    let model = mesh::load_model(path, &mut |path| {
                        files.push(Watched::now(path));
                        read_file(path)
                    });
                    (files, model.map(Arc::new))
                };
                self.models.entry(find_file(folder, written)).or_insert_with_key(load).1.clone()
            }
            _ => Err("choose a model's file".into()),
        }
    }

    /// The image that `asset` names from `folder`, as a PNG or a JPEG.
    pub fn image(&mut self, folder: &Path, asset: &Asset) -> Result<Arc<[u8]>, String> {
        let Asset::File(written) = asset else { return Err("choose an image's file".into()) };
        let load =
            |path: &PathBuf| (vec![Watched::now(path)], read_file(path).and_then(|file| portable_image(&file.into())));
        self.images.entry(find_file(folder, written)).or_insert_with_key(load).1.clone()
    }

    /// Forgets the files that have changed, appeared or gone since they were read.
    pub fn refresh(&mut self) {
        self.models.retain(|_, (files, _)| files.iter().all(Watched::is_unchanged));
        self.images.retain(|_, (files, _)| files.iter().all(Watched::is_unchanged));
    }

    /// Forgets the models and images that nothing else holds.
    pub fn trim(&mut self) {
        self.models.retain(|_, (_, model)| !matches!(model, Ok(model) if Arc::strong_count(model) == 1));
        self.images.retain(|_, (_, image)| !matches!(image, Ok(image) if Arc::strong_count(image) == 1));
    }

    /// Every file that it has read, with the buffers and images that glTF files name.
    pub fn files(&self) -> Vec<PathBuf> {
        let watched = self.models.values().flat_map(|own| &own.0).chain(self.images.values().flat_map(|own| &own.0));
        watched.map(|file| file.path.clone()).collect()
    }
}

fn builtin(name: &str) -> Result<Arc<Model>, String> {
    let model = match mesh::builtin(name) {
        Some(mesh) => mesh.map(Model::of_mesh),
        None if BUILTIN_MODELS.contains(&name) => read_model("glb", MANNEQUIN),
        None => {
            let known = BUILTIN_MODELS.iter().chain(BUILTIN_MESHES).copied();
            Err(format!("there is no such built-in model; {}", suggest(name, known)))
        }
    };
    model.map(Arc::new)
}
