//! The presets, built-in parts and built-in textures of MoteFX, compiled in.

use std::path::Path;

use motefx_assets::{Loader, folder_of};

/// The name and PNG of each built-in texture, sorted by name.
pub static TEXTURES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/textures.rs"));

/// The name and effect file of each preset, sorted by name.
pub static PRESETS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/presets.rs"));

/// The name and effect file of each built-in part, sorted by name. An effect uses one as `builtin:NAME`.
pub static PARTS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/parts.rs"));

/// The effect file of the preset called `name`. It may be a variant, which [`Loader::open`] reads.
pub fn preset(name: &str) -> Option<&'static [u8]> {
    PRESETS.iter().find(|(known, _)| *known == name).map(|(_, file)| *file)
}

/// The name in a path that is written `preset:NAME`.
pub fn preset_in(path: &Path) -> Option<&str> {
    path.to_str()?.strip_prefix("preset:")
}

/// A loader for the effect in `file`. Without one, paths start from the current folder.
pub fn loader(file: Option<&Path>) -> Loader {
    Loader::new(TEXTURES, file.map(folder_of).unwrap_or_default())
        .with_builtin_parts(PARTS)
        .with_builtin_presets(PRESETS)
}
