//! The files that a game is given.

mod earlier;
mod folder;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use motefx_effect::{Effect, Error};

use crate::disk::explain_write;
use crate::paths::same_file;
use crate::save::readable_text;
use crate::{Loader, Replace, WriteError, check_replaceable, folder_of, protect_inputs, sign, write_files};

const COMMAND: &str = "export";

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
    /// The source with its assets embedded, hidden emitters and all.
    whole: Effect,
    played: Effect,
    file: PathBuf,
    text: String,
    images: Vec<(PathBuf, Arc<[u8]>)>,
    inputs: Vec<PathBuf>,
}

impl Loader {
    /// Validates and embeds the part of an effect that plays, for exporting to `file`.
    ///
    /// Only the simulator knows whether a hidden emitter lengthened the prewarm. `motefx_bake::export` asks it, and
    /// sets `min_prewarm` first.
    pub fn export(&mut self, effect: &Effect, file: &Path, packaging: Packaging) -> Result<Export, Error> {
        Error::check(effect.validate())?;
        let whole = self.embed(effect)?;
        let played = without_hidden(&whole);
        let mut saved = played.clone();
        let images = match packaging {
            Packaging::SingleFile => Vec::new(),
            Packaging::AssetsFolder => folder::move_images_out(&mut saved, &without_hidden(effect), file),
        };
        let side_files: Vec<_> = images.iter().map(|(_, bytes)| &bytes[..]).collect();
        let text = readable_text(&saved, || sign(saved.to_json(), COMMAND, &side_files))?;
        Ok(Export { whole, played, file: file.to_owned(), text, images, inputs: self.files(effect) })
    }
}

/// The effect without the emitters that take no part in it, and without the modules that do nothing.
fn without_hidden(effect: &Effect) -> Effect {
    let mut played = effect.clone();
    // Missing ids go by place in the list, and randomness goes by ids.
    played.assign_ids();
    let mut playing = played.playing_emitters().into_iter();
    played.emitters.retain(|_| playing.next() == Some(true));
    let ids: Vec<_> = played.emitters.iter().map(|emitter| emitter.id).collect();
    for emitter in &mut played.emitters {
        emitter.modules.retain(|module| module.enabled && module.child().is_none_or(|child| ids.contains(&child)));
    }
    played
}

impl Export {
    /// The effect as a game will play it.
    pub fn effect(&self) -> &Effect {
        &self.played
    }

    /// Writes it, and removes the images of an earlier export that it no longer uses. It never overwrites `source` or a
    /// file that the effect was made from.
    pub fn write(&self, source: Option<&Path>, replace: Replace) -> Result<(), WriteError> {
        let files = || {
            let images = self.images.iter().map(|(path, bytes)| (path.as_path(), &bytes[..]));
            images.chain([(self.file.as_path(), self.text.as_bytes())])
        };
        let outputs: Vec<_> = files().map(|(path, _)| path.to_owned()).collect();
        let inputs: Vec<_> = source.map(Path::to_owned).into_iter().chain(self.inputs.iter().cloned()).collect();
        protect_inputs(&outputs, &inputs)?;
        let earlier = earlier::unedited_files(self);
        if replace == Replace::OwnOutput {
            let mut others = files().rev().filter(|(path, _)| !is_among(path, &earlier));
            others.try_for_each(|(path, bytes)| check_replaceable(path, bytes, COMMAND))?;
        }
        let new_folder = self.images.first().map(|(path, _)| folder_of(path)).filter(|folder| !folder.is_dir());
        if let Some(folder) = &new_folder {
            fs::create_dir(folder).map_err(|error| explain_write(folder, &error))?;
        }
        write_files(files()).inspect_err(|_| drop(new_folder.map(fs::remove_dir)))?;
        for stale in earlier.iter().filter(|path| !is_among(path, &outputs) && !is_among(path, &inputs)) {
            fs::remove_file(stale).map_err(|error| format!("cannot remove the unused {}: {error}", stale.display()))?;
            // This succeeds only once the folder is empty.
            fs::remove_dir(folder_of(stale)).ok();
        }
        Ok(())
    }
}

fn is_among(path: &Path, files: &[PathBuf]) -> bool {
    files.iter().any(|file| same_file(file, path))
}
