//! Effects on their way in and out. Whatever fails leaves the open documents as they were.

mod assets;
mod close;
mod open;
mod recover;
mod reload;
mod save;

use std::path::Path;

use motefx_assets::Loader;
use motefx_effect::{Effect, Parsed};

/// The last part of a path, for a message.
fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

fn parse(file: &[u8]) -> Result<Parsed, String> {
    Effect::parse(file).map_err(|error| error.to_string())
}

pub fn read(path: &Path) -> Result<Parsed, String> {
    parse(&motefx_assets::read_file(path)?)
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// An effect whose paths start from `from`, as seen from `to`.
pub fn rebased(effect: &Effect, from: Option<&Path>, to: &Path) -> Effect {
    match from.filter(|from| *from != to) {
        Some(from) => Loader::new(motefx_presets::TEXTURES, from).rebased(effect, to),
        None => effect.clone(),
    }
}
