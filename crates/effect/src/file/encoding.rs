//! From bytes to text, and from an offset in it to a line.

use std::borrow::Cow;
use std::ops::Range;

use crate::{Path, Problem, limits};

/// Fails, with the remedy, if `file` is the pointer that Git LFS leaves in place of a file that it has not fetched.
pub fn check_lfs_pointer(file: &[u8]) -> Result<(), &'static str> {
    if file.starts_with(b"version https://git-lfs.github.com/spec/") {
        return Err("this is a Git LFS pointer, not the file itself; install Git LFS and run `git lfs pull`");
    }
    Ok(())
}

/// Decodes a file within the size limit. It is UTF-8, unless it begins with UTF-16's byte-order mark.
pub fn decode_text(file: &[u8]) -> Result<Cow<'_, str>, Problem> {
    if file.len() > limits::FILE_BYTES {
        return Err(too_large(""));
    }
    check_lfs_pointer(file).map_err(fault)?;
    let text = match file {
        [0xff, 0xfe, rest @ ..] => Cow::Owned(utf16(rest, u16::from_le_bytes)?),
        [0xfe, 0xff, rest @ ..] => Cow::Owned(utf16(rest, u16::from_be_bytes)?),
        _ => str::from_utf8(file).map(|text| text.trim_start_matches('\u{feff}').into()).map_err(|error| Problem {
            line: Some(line_at(file, error.valid_up_to())),
            ..fault("the file is not UTF-8 text; save it as UTF-8")
        })?,
    };
    if text.contains('\0') {
        return Err(fault("the file has zero bytes, as UTF-16 with no byte-order mark does; save it as UTF-8"));
    }
    Ok(text)
}

/// The length is found first, since the text can be half as large again as the file.
fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Problem> {
    let (pairs, rest) = bytes.as_chunks();
    let characters = || char::decode_utf16(pairs.iter().map(|&pair| unit(pair)));
    match characters().try_fold(0, |length, character| Some(length + character.ok()?.len_utf8())) {
        Some(length) if length > limits::FILE_BYTES => Err(too_large(" as UTF-8")),
        Some(length) if rest.is_empty() => {
            let mut text = String::with_capacity(length);
            text.extend(characters().flatten());
            Ok(text)
        }
        _ => Err(fault("the file is marked as UTF-16 text but is damaged; save it as UTF-8")),
    }
}

fn fault(message: impl Into<String>) -> Problem {
    Problem::error(&Path::default(), message)
}

fn too_large(how: &str) -> Problem {
    fault(format!("the file is over the limit of {} MiB{how}", limits::FILE_BYTES >> 20))
}

pub(super) fn line_at(text: &[u8], offset: usize) -> usize {
    1 + count_line_ends(text, 0..offset)
}

pub(super) fn count_line_ends(text: &[u8], span: Range<usize>) -> usize {
    // Old Mac editors end lines with a lone carriage return.
    let ends_line = |&at: &usize| match text.get(at) {
        Some(b'\r') => text.get(at + 1) != Some(&b'\n'),
        byte => byte == Some(&b'\n'),
    };
    span.filter(ends_line).count()
}
