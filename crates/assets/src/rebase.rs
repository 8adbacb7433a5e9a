//! Keeping an effect's paths relative to wherever it is saved.

use std::path::Path;

use motefx_effect::param::Kind;
use motefx_effect::{Asset, Effect, Error};

use crate::paths::{relative_path, shared_output, way_to, way_to_folder};
use crate::prepare::Recipes;
use crate::{Loader, each_asset, find_file, folder_of};

impl Loader {
    /// Checks a file that the user chose, and names it by its relative path. Where there is none, it is embedded.
    pub fn link(&mut self, file: &Path, kind: Kind) -> Result<Asset, Error> {
        match relative_path(self.folder(), file).map(Asset::File) {
            Some(relative) => self.load(&relative, kind).map(|_| relative),
            // What is only for the preview is never embedded.
            None if kind.is_preview() => Ok(self.name_of(file)),
            None => {
                let mut beside = self.clone();
                beside.set_folder(folder_of(file));
                beside.load(&bare_name(file), kind)
            }
        }
    }

    /// How an effect in this loader's folder names `file`, whether or not that can be read.
    pub fn name_of(&self, file: &Path) -> Asset {
        Asset::File(way_to(self.folder(), file))
    }

    /// The effect as it should be saved in `folder`: each path leads from there to the same file, spelt as it is on
    /// the disk. A file that no relative path reaches is embedded or, if it is missing too, left as a bare name.
    pub fn rebased(&mut self, effect: &Effect, folder: &Path) -> Effect {
        let mut rebased = effect.clone();
        let recipes = Recipes::of(&mut rebased);
        each_asset(&mut rebased, |place, kind, asset| {
            let Asset::File(written) = asset else { return };
            let file = find_file(self.folder(), written);
            *asset = match relative_path(folder, &file) {
                Some(relative) => Asset::File(relative),
                None if kind.is_preview() => Asset::File(way_to(folder, &file)),
                None => self.load_with(asset, kind, recipes.at(place)).unwrap_or_else(|_| bare_name(&file)),
            };
        });
        rebase_bakes(&mut rebased, self.folder(), folder);
        rebased
    }
}

/// Has each saved bake's folder that leads out of `from` lead to the same place out of `to`.
pub(crate) fn rebase_bakes(effect: &mut Effect, from: &Path, to: &Path) {
    for bake in effect.bakes.iter_mut().filter(|_| from != to) {
        if let Some(shared) = shared_output(&bake.folder, from) {
            bake.folder = way_to_folder(to, &shared);
        }
    }
}

fn bare_name(file: &Path) -> Asset {
    Asset::File(file.file_name().unwrap_or_default().to_string_lossy().into_owned())
}
