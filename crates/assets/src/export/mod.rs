//! The files that a game is given.

mod earlier;
mod folder;
mod pack;
mod write;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use motefx_effect::model::Item;
use motefx_effect::param::{Kind, Param, walk};
use motefx_effect::{Asset, Effect, Error, UnusedSettings};

pub use write::{stage_exports, write_exports};

use crate::save::readable_text;
use crate::{Loader, Replace, WriteError, sign};

/// A file beside an effect, and its contents.
type SideFile = (PathBuf, Arc<[u8]>);

/// Where an export keeps its images and meshes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Packaging {
    /// In the one file.
    #[default]
    SingleFile,
    /// Its textures are in a folder beside it: `fire.json` has `fire_assets`. The rest is in the file.
    AssetsFolder,
    /// In the folder `assets` beside it, which it shares with the other effects there. Each is named by its contents.
    Pack,
}

impl Packaging {
    /// The command that signs such a file.
    fn command(self) -> &'static str {
        match self {
            Self::SingleFile | Self::AssetsFolder => "export",
            Self::Pack => "pack",
        }
    }
}

/// An export that has been checked, and is ready to write.
#[derive(Clone, Debug)]
pub struct Export {
    /// The source with its assets embedded, hidden emitters and all.
    whole: Effect,
    played: Effect,
    file: PathBuf,
    text: String,
    packaging: Packaging,
    side_files: Vec<SideFile>,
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
        let side_files = match packaging {
            Packaging::SingleFile => Vec::new(),
            Packaging::AssetsFolder => {
                folder::move_images_out(&mut saved, &without_hidden(&self.inline_parts(effect).effect), file)
            }
            Packaging::Pack => pack::move_assets_out(&mut saved, file),
        };
        let contents: Vec<_> = side_files.iter().map(|(_, bytes)| &bytes[..]).collect();
        let text = readable_text(&saved, || sign(saved.to_json(), packaging.command(), &contents))?;
        Ok(Export { whole, played, file: file.to_owned(), text, packaging, side_files, inputs: self.files(effect) })
    }
}

/// The effect without the emitters that take no part in it, and without the modules and textures that do nothing.
fn without_hidden(effect: &Effect) -> Effect {
    let mut played = effect.clone();
    played.remove_backdrop_and_sounds();
    played.remove_bake_settings();
    // Missing ids go by place in the list, and randomness goes by ids.
    played.assign_ids();
    let nodes = played.all_items().zip(played.playing_items());
    let ids: Vec<u32> = nodes.filter(|(_, plays)| *plays).map(|(item, _)| item.id()).collect();
    played.emitters.retain(|item| ids.contains(&item.id()));
    played.for_each_item_mut(|item| match item {
        Item::Emitter(emitter) => {
            emitter.modules.retain(|module| module.enabled && module.child().is_none_or(|child| ids.contains(&child)));
        }
        Item::Group(group) => group.emitters.retain(|item| ids.contains(&item.id())),
        Item::Part(part) => {
            if let Some(effect) = part.effect() {
                part.file = Asset::Effect(Arc::new(without_hidden(effect)));
            }
        }
    });
    let unused: Vec<_> = played.all_emitters().map(|emitter| UnusedSettings::of_emitter(&played, emitter)).collect();
    for (emitter, unused) in played.all_emitters_mut().zip(unused) {
        walk(emitter, &motefx_effect::Path::default(), &mut |path, info, param| {
            if let (Param::Asset(asset), Kind::Texture | Kind::Stencil, Some(_)) =
                (param, info.kind, unused.reason(None, path))
            {
                *asset = Asset::None;
            }
        });
    }
    played
}

impl Export {
    /// The effect as a game will play it.
    pub fn effect(&self) -> &Effect {
        &self.played
    }

    /// The files that it is made of.
    pub fn files(&self) -> Vec<PathBuf> {
        self.side_files.iter().map(|(path, _)| path).chain([&self.file]).cloned().collect()
    }

    /// Writes it, and removes the side files of an earlier export that are no longer used. It never overwrites `source`
    /// or a file that the effect was made from.
    pub fn write(&self, source: Option<&Path>, replace: Replace) -> Result<(), WriteError> {
        write::write_exports(std::slice::from_ref(self), &Vec::from_iter(source.map(Path::to_owned)), replace)
    }
}
