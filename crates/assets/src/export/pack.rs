//! The folder of images and meshes that the effects of a pack share.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use motefx_effect::{Asset, Effect};

use super::SideFile;
use crate::paths::Identity;
use crate::{each_asset, folder_of, read_file};

/// Replaces each embedded asset with the path of its file in the pack.
pub(super) fn move_assets_out(effect: &mut Effect, file: &Path) -> Vec<SideFile> {
    let (mut moved, mut files): (Vec<(Asset, String)>, _) = (Vec::new(), Vec::new());
    each_asset(effect, |_, _, asset| {
        let known = moved.iter().find(|(known, _)| known == asset).map(|(_, path)| path.clone());
        let path = known.or_else(|| {
            let (path, bytes) = asset.to_pack_file()?;
            files.push((folder_of(file).join(&path), bytes));
            moved.push((asset.clone(), path.clone()));
            Some(path)
        });
        if let Some(path) = path {
            *asset = Asset::File(path);
        }
    });
    files
}

/// Keeps those of `files` that no file in the pack's folder names. That may be an effect under any name or ending.
/// What the files that are being `replaced` name no longer counts.
pub(super) fn retain_unused(files: &mut Vec<PathBuf>, folder: &Path, replaced: &HashSet<Identity>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if files.is_empty() {
            return;
        } else if replaced.contains(&Identity::of(&entry.path())) {
            continue;
        }
        // The text is searched, since an effect may be from a newer version or in the middle of a merge.
        let Ok(bytes) = read_file(&entry.path()) else { continue };
        let text = String::from_utf8_lossy(&bytes);
        files.retain(|file| !text.contains(&*file.file_name().unwrap_or_default().to_string_lossy()));
    }
}
