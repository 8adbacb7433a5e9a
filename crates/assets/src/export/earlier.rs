//! What an earlier export left in the place of a new one.

use std::path::PathBuf;

use motefx_effect::{Asset, Effect, is_pack_path};

use super::folder::assets_folder;
use super::{Export, Packaging};
use crate::{Loader, Signature, each_asset, folder_of, read_file};

/// The files of an earlier export to the same place that nobody has changed since.
pub(super) fn unedited_files(export: &Export) -> Vec<PathBuf> {
    let Ok(bytes) = read_file(&export.file) else { return Vec::new() };
    let Ok(mut old) = Effect::parse(&bytes).map(|parsed| parsed.effect) else { return Vec::new() };
    let (beside, folder) = (folder_of(&export.file), assets_folder(&export.file));
    let (mut files, mut self_contained) = (Vec::new(), true);
    let is_side_file = |path: &str| match export.packaging {
        Packaging::SingleFile | Packaging::AssetsFolder => beside.join(path).parent() == Some(&folder),
        Packaging::Pack => is_pack_path(path),
    };
    each_asset(&mut old, |_, _, asset| match asset {
        Asset::File(path) if is_side_file(path) => files.push(beside.join(path)),
        other => self_contained &= !matches!(other, Asset::File(_) | Asset::Builtin(_)),
    });
    files.sort();
    files.dedup();
    match Signature::read(&bytes, export.packaging.command()) {
        Some(signature) => files.retain(|file| read_file(file).is_ok_and(|image| signature.covers(&image))),
        None if self_contained && is_same_export(&bytes, &old, export) => {}
        None => return Vec::new(),
    }
    files.push(export.file.clone());
    files
}

/// Whether a file with no signature, as version 0.1 wrote them, holds nothing that the source does not.
fn is_same_export(bytes: &[u8], old: &Effect, export: &Export) -> bool {
    let is_canonical = str::from_utf8(bytes).is_ok_and(|text| text.trim_end().lines().eq(old.to_json().lines()));
    is_canonical
        && Loader::new(&[], folder_of(&export.file)).embed(old).is_ok_and(|mut old| {
            old.min_prewarm = export.played.min_prewarm;
            [&export.whole, &export.played].into_iter().any(|new| without_outlines(new) == without_outlines(&old))
        })
}

fn without_outlines(effect: &Effect) -> Effect {
    let mut effect = effect.clone();
    crate::outlines::set_outlines(&mut effect, false);
    effect
}
