//! The files that a game is given.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use motefx_effect::{Asset, Effect, Error};

use crate::disk::{explain_write, readable_json};
use crate::paths::relative_path;
use crate::{Loader, each_asset, folder_of, image_extension, protect_inputs, write_files};

/// Where an export keeps its images. Meshes and stencils always stay inside, so that runtimes need no parser for them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Packaging {
    /// In the one file.
    #[default]
    SingleFile,
    /// In a folder beside it: `fire.json` has `fire_assets`.
    AssetsFolder,
}

/// An export that has been checked, and is ready to write.
#[derive(Clone, Debug)]
pub struct Export {
    embedded: Effect,
    file: PathBuf,
    json: String,
    images: Vec<(PathBuf, Arc<[u8]>)>,
    inputs: Vec<PathBuf>,
}

impl Loader {
    /// Validates and embeds an effect, for exporting to `file`.
    pub fn export(&mut self, effect: &Effect, file: &Path, packaging: Packaging) -> Result<Export, Error> {
        Error::check(effect.validate())?;
        let embedded = self.embed(effect)?;
        let mut saved = embedded.clone();
        let images = match packaging {
            Packaging::SingleFile => Vec::new(),
            Packaging::AssetsFolder => move_images_out(&mut saved, effect, file),
        };
        let json = readable_json(&saved)?;
        Ok(Export { embedded, file: file.to_owned(), json, images, inputs: self.files(effect) })
    }
}

impl Export {
    /// The effect as a game will play it.
    pub fn effect(&self) -> &Effect {
        &self.embedded
    }

    /// Writes it, unless that would overwrite `source` or a file that the effect was made from.
    pub fn write(&self, source: Option<&Path>) -> Result<(), Error> {
        let files = || {
            let images = self.images.iter().map(|(path, bytes)| (path.as_path(), &bytes[..]));
            images.chain([(self.file.as_path(), self.json.as_bytes())])
        };
        let outputs: Vec<_> = files().map(|(path, _)| path.to_owned()).collect();
        let inputs: Vec<_> = source.map(Path::to_owned).into_iter().chain(self.inputs.iter().cloned()).collect();
        protect_inputs(&outputs, &inputs)?;
        let new_folder = self.images.first().map(|(path, _)| folder_of(path)).filter(|folder| !folder.is_dir());
        if let Some(folder) = &new_folder {
            std::fs::create_dir(folder).map_err(|error| explain_write(folder, &error))?;
        }
        Ok(write_files(files()).inspect_err(|_| drop(new_folder.map(std::fs::remove_dir)))?)
    }
}

/// Replaces each image in `embedded` with a path, named after what `original` has in its place.
fn move_images_out(embedded: &mut Effect, original: &Effect, file: &Path) -> Vec<(PathBuf, Arc<[u8]>)> {
    let mut stems = Vec::new();
    each_asset(&mut original.clone(), |_, _, asset| stems.push(stem_of(asset)));
    let mut stems = stems.into_iter();
    let beside = folder_of(file);
    let folder = beside.join(file.file_stem().unwrap_or_default().to_string_lossy().replace('\\', "_") + "_assets");
    // Searched rather than hashed, since most images differ in length and a shared one is known by its address.
    let mut images: Vec<(PathBuf, Arc<[u8]>)> = Vec::new();
    let mut taken = HashSet::new();
    each_asset(embedded, |_, _, asset| {
        let (Some(stem), Asset::Image(bytes)) = (stems.next(), &*asset) else { return };
        let known = images.iter().position(|(_, known)| Arc::ptr_eq(known, bytes) || known == bytes);
        let index = known.unwrap_or_else(|| {
            let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
            let name = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
            images.push((folder.join(name).with_extension(image_extension(bytes)), bytes.clone()));
            images.len() - 1
        });
        if let Some(relative) = relative_path(&beside, &images[index].0) {
            *asset = Asset::File(relative);
        }
    });
    images
}

/// A file name, without an ending, that is safe on any system and in a URL.
fn stem_of(asset: &Asset) -> String {
    let name = match asset {
        Asset::Builtin(name) | Asset::File(name) => name.rsplit(['/', '\\']).next().unwrap_or_default(),
        _ => "",
    };
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let safe = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
    if stem.is_empty() { "image".into() } else { stem.chars().take(48).map(safe).collect() }
}
