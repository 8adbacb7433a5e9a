//! The parts of a PNG or a JPEG that its pixels need. Joined, they are the same image with no metadata.
//!
//! Colour profiles and gamma go too: no runtime reads them, and a browser that did would show other colours.

const PNG_END: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";
/// The colour type of a PNG whose pixels are places in its palette. In any other, a palette is only a suggestion.
const PNG_INDEXED: u8 = 3;

/// A JFIF header with no thumbnail and no resolution. It tells decoders that the channels are YCbCr.
const PLAIN_JFIF: &[u8] = b"\xff\xe0\0\x10JFIF\0\x01\x01\0\0\x01\0\x01\0\0";
/// The header of a frame of Motion JPEG. It tells decoders to use the standard Huffman tables.
const PLAIN_AVI1: &[u8] = b"\xff\xe0\0\x10AVI1\0\0\0\0\0\0\0\0\0\0";
/// Adobe's header up to its last byte, which says how the channels are coded.
const PLAIN_ADOBE: &[u8] = b"\xff\xee\0\x0eAdobe\0\x64\0\0\0\0";

/// There are none if its chunks are not whole.
pub(super) fn png_parts(file: &[u8]) -> Option<Vec<&[u8]>> {
    let (signature, mut rest) = file.split_at_checked(8)?;
    let (mut parts, mut in_data) = (vec![signature], false);
    loop {
        let kind = rest.get(4..8);
        if in_data && kind != Some(b"IDAT") {
            parts.push(PNG_END);
            return Some(parts);
        }
        let length = u32::from_be_bytes(*rest.first_chunk()?) as usize;
        let (chunk, after) = rest.split_at_checked(length.checked_add(12)?)?;
        in_data = kind? == b"IDAT";
        if in_data || matches!(kind?, b"IHDR" | b"tRNS") || (kind? == b"PLTE" && file.get(25) == Some(&PNG_INDEXED)) {
            parts.push(chunk);
        }
        rest = after;
    }
}

/// There are none if it has no end marker after a scan.
pub(super) fn jpeg_parts(file: &[u8]) -> Option<Vec<&[u8]>> {
    let (start, mut rest) = file.split_at_checked(2)?;
    let (mut parts, mut has_scan) = (vec![start], false);
    loop {
        rest = &rest[next_marker(rest)?..];
        let marker = rest[1];
        if marker == 0xd9 {
            parts.push(&rest[..2]);
            return has_scan.then_some(parts);
        }
        let mut length = 2 + usize::from(u16::from_be_bytes(*rest[2..].first_chunk()?));
        if marker == 0xda {
            length += next_marker(rest.get(length..)?)?;
            has_scan = true;
        }
        let (segment, after) = rest.split_at_checked(length)?;
        match (marker, segment.get(4..)?) {
            // Frame headers, tables, scans and restart intervals.
            (0xc0..=0xcf | 0xda..=0xdf, _) => parts.push(segment),
            (0xe0, body) if body.starts_with(b"JFIF\0") => parts.push(PLAIN_JFIF),
            (0xe0, body) if body.starts_with(b"AVI1") => parts.push(PLAIN_AVI1),
            (0xee, body) if body.starts_with(b"Adobe") => parts.extend([PLAIN_ADOBE, body.get(11..12)?]),
            _ => {}
        }
        rest = after;
    }
}

/// Within a scan, `ff 00` is data and restart markers are part of it. Any marker may be padded with more `ff`.
fn next_marker(bytes: &[u8]) -> Option<usize> {
    bytes.array_windows().position(|&[first, second]| first == 0xff && !matches!(second, 0 | 1 | 0xd0..=0xd8 | 0xff))
}
