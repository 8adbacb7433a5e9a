//! The numbered frames of a sequence, and how a later bake knows them for its own.

use std::fs::{self, File};
use std::io::{BufReader, Cursor};
use std::path::{Path, PathBuf};

use image::{ImageFormat, RgbaImage};
use motefx_assets::{folder_of, read_file};
use motefx_effect::limits;

use super::still::{self, Still};
use crate::progress::Progress;
use crate::{Baked, Depth, Error};

const KEYWORD: &str = "MoteFX frame";

/// What follows the name of a frame, padded so that names sort in order.
pub(crate) fn frame_suffix(frame: u32, frames: u32, depth: Depth) -> String {
    format!("_{frame:0digits$}.{}", depth.ending(), digits = if frames > 1000 { 4 } else { 3 })
}

/// What a frame says of itself. A frame that was renumbered or painted over no longer matches it, and so is kept.
fn label(number: u32, checksum: u32) -> String {
    format!("{number} {checksum:08x}")
}

pub(super) fn encode(baked: &Baked, progress: &mut Progress<'_>) -> Result<Vec<Vec<u8>>, Error> {
    let colors = baked.frames.iter().enumerate().map(|(number, image)| {
        let deep = baked.deep_frames.get(number);
        (number, deep.map_or(Still::Bytes(image), |deep| Still::Deep(deep, baked.settings.depth)))
    });
    let maps =
        [&baked.normals, &baked.motion_vectors].into_iter().flat_map(|map| map.iter().map(Still::Bytes).enumerate());
    let encode = |(number, still)| labelled(still, number as u32).and_then(|bytes| progress.step().map(|()| bytes));
    colors.chain(maps).map(encode).collect()
}

/// The file of an image that [`is_labelled`] will know.
pub(super) fn labelled(still: Still<'_>, number: u32) -> Result<Vec<u8>, Error> {
    still.encode((KEYWORD.into(), label(number, still.checksum())))
}

/// The frames that earlier bakes to `out` wrote, and that are still as they were written.
pub(super) fn earlier_frames(out: &Path, depth: Depth) -> Vec<PathBuf> {
    let prefix = format!("{}_", out.file_stem().unwrap_or_default().to_string_lossy());
    let numbered = |entry: fs::DirEntry| {
        let name = entry.file_name();
        let digits =
            name.to_string_lossy().strip_prefix(&prefix)?.strip_suffix(depth.ending())?.strip_suffix('.')?.to_owned();
        let is_number = (3..=4).contains(&digits.len()) && digits.bytes().all(|digit| digit.is_ascii_digit());
        Some((digits.len(), digits.parse::<u32>().ok().filter(|_| is_number)?, out.with_file_name(name)))
    };
    let mut found: Vec<_> = fs::read_dir(folder_of(out)).into_iter().flatten().flatten().filter_map(numbered).collect();
    found.sort();
    let mut ours = Vec::new();
    for series in found.chunk_by(|a, b| a.0 == b.0) {
        let from_zero = series.iter().zip(0..).take_while(|((_, number, _), place)| number == place);
        let unlabelled = unlabelled_run(from_zero.map(|((_, _, path), _)| path.as_path()));
        let own = series
            .iter()
            .enumerate()
            .filter(|(place, (_, number, path))| *place < unlabelled || is_labelled(path, *number));
        ours.extend(own.map(|(_, (_, _, path))| path.clone()));
    }
    ours
}

pub(super) fn is_labelled(path: &Path, number: u32) -> bool {
    still::read(path, KEYWORD).is_some_and(|(checksum, text)| text == label(number, checksum))
}

/// How many of these frames, from the first, are a sequence from version 0.1, which wrote no labels. Such frames have
/// one size, are not all one flat colour, and are byte for byte what that version's encoder makes of their pixels.
fn unlabelled_run<'a>(paths: impl Iterator<Item = &'a Path>) -> usize {
    let (mut size, mut has_picture) = (None, false);
    let matches = |path: &&Path| {
        let Some(image) = decode(path) else { return false };
        let mut encoded = Cursor::new(Vec::new());
        let is_same = *size.get_or_insert(image.dimensions()) == image.dimensions()
            && image.write_to(&mut encoded, ImageFormat::Png).is_ok()
            && read_file(path).is_ok_and(|bytes| bytes == *encoded.get_ref());
        has_picture |= is_same && image.pixels().any(|pixel| *pixel != image[(0, 0)]);
        is_same
    };
    let count = paths.take_while(matches).count();
    if has_picture { count } else { 0 }
}

/// The pixels of a file that could be a frame from version 0.1.
fn decode(path: &Path) -> Option<RgbaImage> {
    // Opening a pipe would wait for a writer.
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    let mut reader = png::Decoder::new(BufReader::new(file)).read_info().ok()?;
    let info = reader.info();
    let is_rgba = (info.color_type, info.bit_depth) == (png::ColorType::Rgba, png::BitDepth::Eight);
    let could_be_frame =
        is_rgba && info.uncompressed_latin1_text.is_empty() && info.width.max(info.height) <= limits::IMAGE_SIDE;
    let mut image = could_be_frame.then(|| RgbaImage::new(info.width, info.height))?;
    reader.next_frame(&mut image).ok()?;
    Some(image)
}
