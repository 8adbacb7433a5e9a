//! Writing only effects that will open again.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use motefx_effect::{Asset, Effect, Error};

use crate::disk::{cannot_write, check_size};
use crate::variant::Contents;
use crate::{Comments, Replace, WriteError, check_replaceable, each_asset, sign, write_files};

/// Saves an effect with no comments, unless the file could not be opened again. On failure the old file is whole.
pub fn save_effect(effect: &Effect, path: &Path) -> Result<(), Error> {
    Comments::default().save(effect, path).map(drop)
}

/// Saves a newly imported effect and the image files that it names, or none of them. A later import may replace it
/// until someone edits or saves it.
pub fn save_import(
    effect: &Effect,
    path: &Path,
    images: &[(PathBuf, Arc<[u8]>)],
    replace: Replace,
) -> Result<(), WriteError> {
    const COMMAND: &str = "import";
    let text = readable_text(effect, || sign(effect.to_json(), COMMAND, &[]));
    let text = text.map_err(|cause| cannot_write(path, &cause))?;
    let images = images.iter().map(|(path, bytes)| (path.as_path(), &bytes[..]));
    let files = images.chain([(path, text.as_bytes())]);
    if replace == Replace::OwnOutput {
        files.clone().try_for_each(|(path, bytes)| check_replaceable(path, bytes, COMMAND))?;
    }
    Ok(write_files(files)?)
}

/// The text that `print` makes of an effect, unless it could not be opened again.
pub(crate) fn readable_text(effect: &Effect, print: impl FnOnce() -> String) -> Result<String, String> {
    let fits = |bytes| check_size(bytes).map_err(|cause| cause + "; keep its images beside it, or make them smaller");
    // Asked first, since the text takes several times its own size to make.
    fits(embedded_bytes(effect) / 3 * 4)?;
    let text = print();
    fits(text.len() as u64)?;
    Contents::parse(text.as_bytes()).map_err(|error| format!("the file would not open again: {error}"))?;
    Ok(text)
}

/// The bytes of the images and meshes that the effect holds, counting each once.
fn embedded_bytes(effect: &Effect) -> u64 {
    let (mut counted, mut total) = (Vec::new(), 0);
    each_asset(&mut effect.clone(), |_, _, asset| {
        let bytes = match &*asset {
            Asset::Image(bytes) => bytes.len(),
            Asset::Grid(grid) => size_of_val(grid.values()),
            Asset::Mesh(mesh) => {
                let vertices = 2 * size_of_val(mesh.positions()) + size_of_val(mesh.uvs());
                vertices + size_of_val(mesh.colors()) + size_of_val(mesh.indices())
            }
            _ => return,
        };
        if !counted.contains(asset) {
            counted.push(asset.clone());
            total += bytes as u64;
        }
    });
    total
}
