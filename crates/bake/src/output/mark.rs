//! How a later bake knows a sheet or an animation for its own. The mark holds a checksum, since many programs keep a
//! file's comments when they save it.

use std::path::Path;

use motefx_assets::read_file;

use super::still::{self, Label, Still, software};
use crate::Error;

fn label(checksum: u32) -> Label {
    let (keyword, program) = software();
    (keyword, format!("{program} {checksum:08x}"))
}

/// The file of a sheet, marked with the checksum of its pixels.
pub(super) fn sheet(still: Still<'_>) -> Result<Vec<u8>, Error> {
    still.encode(label(still.checksum()))
}

/// A GIF or an APNG, marked with the checksum of all that comes before its trailer.
pub(super) fn animation(mut file: Vec<u8>) -> Vec<u8> {
    let (is_gif, end) = layout(&file);
    file.splice(end..end, comment(is_gif, &file[..end]));
    file
}

/// Whether a bake wrote this picture, and it is still as it was written.
pub(crate) fn is_own_picture(path: &Path) -> bool {
    let is_marked_animation = |file: Vec<u8>| {
        let (is_gif, end) = layout(&file);
        let start = end.saturating_sub(comment(is_gif, &[]).len());
        file[start..end] == comment(is_gif, &file[..start])
    };
    still::read(path, &software().0).is_some_and(|(checksum, text)| text == label(checksum).1)
        || read_file(path).is_ok_and(is_marked_animation)
}

/// Whether it is a GIF and not a PNG, and where its trailer starts.
fn layout(file: &[u8]) -> (bool, usize) {
    let is_gif = file.starts_with(b"GIF");
    (is_gif, file.len().saturating_sub(if is_gif { 1 } else { 12 }))
}

/// The block or the chunk that follows `before`.
fn comment(is_gif: bool, before: &[u8]) -> Vec<u8> {
    let (_, text) = label(crc32fast::hash(before));
    if is_gif {
        return [&[0x21, 0xfe, text.len() as u8], text.as_bytes(), &[0]].concat();
    }
    let chunk = [b"tEXtComment\0", text.as_bytes()].concat();
    [&(chunk.len() as u32 - 4).to_be_bytes()[..], &chunk, &crc32fast::hash(&chunk).to_be_bytes()].concat()
}
