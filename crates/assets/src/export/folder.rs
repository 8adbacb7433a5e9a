//! The folder that an export can keep its images in.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use motefx_effect::{Asset, Effect};

use crate::disk::is_device_name;
use crate::paths::relative_path;
use crate::{each_asset, folder_of, image_extension};

pub(super) fn assets_folder(file: &Path) -> PathBuf {
    folder_of(file).join(file.file_stem().unwrap_or_default().to_string_lossy().replace('\\', "_") + "_assets")
}

/// Replaces each image in `embedded` with a path, named after what `original` has in its place.
pub(super) fn move_images_out(embedded: &mut Effect, original: &Effect, file: &Path) -> Vec<(PathBuf, Arc<[u8]>)> {
    let mut stems = Vec::new();
    each_asset(&mut original.clone(), |_, _, asset| stems.push(stem_of(asset)));
    let mut stems = stems.into_iter();
    let (beside, folder) = (folder_of(file), assets_folder(file));
    // Searched rather than hashed, since most images differ in length and a shared one is known by its address.
    let mut images: Vec<(PathBuf, Arc<[u8]>)> = Vec::new();
    let mut taken = HashSet::new();
    each_asset(embedded, |_, _, asset| {
        let (Some(stem), Asset::Image(bytes)) = (stems.next(), &*asset) else { return };
        let known = images.iter().position(|(_, known)| Arc::ptr_eq(known, bytes) || known == bytes);
        let index = known.unwrap_or_else(|| {
            let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
            let name =
                names.find(|name| !is_device_name(name) && taken.insert(name.to_lowercase())).unwrap_or_default();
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
