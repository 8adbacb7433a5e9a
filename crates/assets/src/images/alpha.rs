//! The one-bit alpha of 16-bit TGA, which the `image` crate leaves out.

use std::borrow::Cow;
use std::io::Cursor;

use image::codecs::tga::TgaDecoder;
use image::{DynamicImage, ImageError};

// Places in a TGA's header.
const ID_LENGTH: usize = 0;
const IMAGE_TYPE: usize = 2;
const MAP_LENGTH: usize = 5;
const MAP_DEPTH: usize = 7;
const DEPTH: usize = 16;
const DESCRIPTOR: usize = 17;
const HEADER_BYTES: usize = 18;

// Its image types, less the bit that means run-length coding, and the descriptor's count of alpha bits.
const TYPE_BITS: u8 = 0b111;
const MAPPED: u8 = 1;
const COLOR: u8 = 2;
const GREY: u8 = 3;
const ALPHA_BITS: u8 = 0b1111;

/// Writers often give a count of alpha bits that the depth cannot hold. Viewers go by the depth, and the decoder does not.
pub(super) fn mend_tga_header(file: &[u8]) -> Cow<'_, [u8]> {
    let Some(header) = file.first_chunk::<HEADER_BYTES>() else { return file.into() };
    let claimed = header[DESCRIPTOR] & ALPHA_BITS;
    let possible = match (header[IMAGE_TYPE] & TYPE_BITS, header[MAP_DEPTH], header[DEPTH]) {
        (MAPPED, 15 | 24, _) | (COLOR, _, 15 | 24) => 0,
        (MAPPED, 16, _) | (COLOR, _, 16) => claimed.min(1),
        (GREY, _, 16) => 8,
        _ => claimed,
    };
    let mut file = Cow::Borrowed(file);
    if possible != claimed {
        file.to_mut()[DESCRIPTOR] = header[DESCRIPTOR] & !ALPHA_BITS | possible;
    }
    file
}

/// Adds the top bit of 16-bit colours as alpha, if the header says that it is alpha and it is set anywhere.
pub(super) fn with_tga_alpha(image: DynamicImage, file: &[u8]) -> Result<DynamicImage, ImageError> {
    if file[DESCRIPTOR] & ALPHA_BITS == 0 {
        return Ok(image);
    }
    // The decoder undoes run-lengths and flips for a second reading, in which that bit is the last channel's top one.
    let mut mask = mend_tga_header(file).into_owned();
    match (file[IMAGE_TYPE] & TYPE_BITS, file[MAP_DEPTH], file[DEPTH]) {
        (COLOR, _, 16) => {
            mask[IMAGE_TYPE] |= GREY;
            mask[DESCRIPTOR] = file[DESCRIPTOR] & !ALPHA_BITS | 8;
        }
        (MAPPED, 16, _) => {
            let entries = mask[HEADER_BYTES + usize::from(file[ID_LENGTH])..].as_chunks_mut::<2>().0;
            let count = u16::from_le_bytes([file[MAP_LENGTH], file[MAP_LENGTH + 1]]);
            entries.iter_mut().take(count.into()).for_each(|entry| *entry = [(entry[1] >> 7) * 0xff; 2]);
        }
        _ => return Ok(image),
    }
    let mask = DynamicImage::from_decoder(TgaDecoder::new(Cursor::new(mask))?)?;
    let pixels = mask.as_bytes().chunks_exact(mask.color().channel_count().into());
    let opaque = pixels.map(|pixel| pixel.last().is_some_and(|channel| channel >> 7 == 1));
    Ok(if opaque.clone().any(|opaque| opaque) { with_alpha(image, opaque) } else { image })
}

fn with_alpha(image: DynamicImage, opaque: impl Iterator<Item = bool>) -> DynamicImage {
    let mut image = image.into_rgba8();
    image.pixels_mut().zip(opaque).for_each(|(pixel, opaque)| pixel[3] = if opaque { u8::MAX } else { 0 });
    image.into()
}
