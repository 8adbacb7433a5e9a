//! Keeping an effect's paths relative to wherever it is saved.

use std::path::Path;

use motefx_effect::param::Kind;
use motefx_effect::{Asset, Effect};

use crate::paths::{absolute, relative_path};
use crate::{Loader, each_asset, find_file};

impl Loader {
    /// Checks a file that the user chose, and names it by its relative path. Where there is none, it is embedded.
    pub fn link(&mut self, file: &Path, kind: Kind) -> Result<Asset, String> {
        let relative = relative_path(self.folder(), file).map(Asset::File);
        let direct = || Asset::File(absolute(file).to_string_lossy().into_owned());
        let embedded = self.load(&relative.clone().unwrap_or_else(direct), kind)?;
        Ok(relative.unwrap_or(embedded))
    }

    /// The effect as it should be saved in `folder`: each path leads from there to the same file, spelt as it is on
    /// the disk. A file that no relative path reaches is embedded or, if it is missing too, left as a bare name.
    pub fn rebased(&mut self, effect: &Effect, folder: &Path) -> Effect {
        let mut rebased = effect.clone();
        each_asset(&mut rebased, |_, kind, asset| {
            let Asset::File(written) = asset else { return };
            let file = find_file(self.folder(), written);
            let bare_name = || Asset::File(file.file_name().unwrap_or_default().to_string_lossy().into_owned());
            *asset = match relative_path(folder, &file) {
                Some(relative) => Asset::File(relative),
                None => self.load(asset, kind).unwrap_or_else(|_| bare_name()),
            };
        });
        rebased
    }
}
