//! Decoding images within the limits.

use std::io::Cursor;

use image::{
    DynamicImage, GrayImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Luma, Rgba, RgbaImage, imageops,
};
use motefx_effect::{Stencil, limits};

/// The endings of the image files that can be used.
pub const IMAGE_EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "tga"];

/// The most pixels in all of an effect's images together: four of the largest size.
pub const TOTAL_PIXELS: u64 = 4 * (limits::IMAGE_SIDE as u64).pow(2);

/// TGA has no signature, so it is whatever is neither of the others.
fn format_of(bytes: &[u8]) -> ImageFormat {
    match bytes {
        [0x89, b'P', ..] => ImageFormat::Png,
        [0xff, 0xd8, ..] => ImageFormat::Jpeg,
        _ => ImageFormat::Tga,
    }
}

/// A decoder with no room for metadata that is compressed to balloon. The pixels do not come out of that room.
fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder, ImageError> {
    let mut room = image::Limits::default();
    room.max_alloc = Some(2 * bytes.len() as u64 + (16 << 20));
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format_of(bytes));
    reader.limits(room);
    reader.into_decoder()
}

fn damaged(format: ImageFormat, cause: &str) -> String {
    match format {
        ImageFormat::Tga => "it is not a whole PNG, JPEG or TGA image; save it again as a PNG".into(),
        _ => format!(
            "the image is damaged ({}); save it again from an image editor",
            cause.trim_end_matches(['.', '\n'])
        ),
    }
}

/// How many pixels the image has, from its header alone.
pub fn count_pixels(bytes: &[u8]) -> Result<u64, String> {
    let format = format_of(bytes);
    let (width, height) = match (format, bytes.get(12..24).and_then(|header| header.strip_prefix(b"IHDR"))) {
        // The decoder would refuse the largest claims without saying what they were.
        (ImageFormat::Png, Some(&[a, b, c, d, e, f, g, h])) => {
            (u32::from_be_bytes([a, b, c, d]), u32::from_be_bytes([e, f, g, h]))
        }
        _ => decoder(bytes).map_err(|error| damaged(format, &error.to_string()))?.dimensions(),
    };
    let pixels = u64::from(width) * u64::from(height);
    let densest_pixels_per_byte = match format {
        ImageFormat::Png => 8300,
        ImageFormat::Jpeg => 520,
        _ => 64,
    };
    if width.max(height) > limits::IMAGE_SIDE {
        Err(format!(
            "the image is {width}x{height}, over the limit of {} pixels a side; scale it down",
            limits::IMAGE_SIDE
        ))
    } else if pixels == 0 || pixels > bytes.len() as u64 * densest_pixels_per_byte {
        Err(damaged(format, &format!("{} bytes cannot hold {width}x{height} pixels", bytes.len())))
    } else if format == ImageFormat::Jpeg && !jpeg_ends(bytes) {
        Err(damaged(format, "it is cut short"))
    } else {
        Ok(pixels)
    }
}

/// Whether an end marker follows a scan. The decoder would fill what is missing with grey.
fn jpeg_ends(bytes: &[u8]) -> bool {
    bytes.windows(2).skip_while(|marker| marker != &[0xff, 0xda]).any(|marker| marker == [0xff, 0xd9])
}

/// The usual ending of a file that holds these bytes, if they are an image that can be used.
pub fn image_extension(bytes: &[u8]) -> &'static str {
    format_of(bytes).extensions_str()[0]
}

/// Decodes a PNG, JPEG or TGA file. One that is over the size limit is refused before any room is made for it.
pub fn decode_image(bytes: &[u8]) -> Result<RgbaImage, String> {
    decode(bytes).map(DynamicImage::into_rgba8)
}

pub(crate) fn decode(bytes: &[u8]) -> Result<DynamicImage, String> {
    count_pixels(bytes)?;
    decoder(bytes).and_then(DynamicImage::from_decoder).map_err(|error| damaged(format_of(bytes), &error.to_string()))
}

/// The image's alpha, averaged down to the size limit of a stencil.
pub(crate) fn stencil_of(image: &RgbaImage) -> Result<Stencil, String> {
    let (width, height) = image.dimensions();
    let mut alpha = GrayImage::from_fn(width, height, |x, y| Luma([image[(x, y)][3]]));
    let longest = width.max(height);
    if longest > limits::STENCIL_SIDE {
        let shrink = |side: u32| ((side * limits::STENCIL_SIDE + longest / 2) / longest).max(1);
        alpha = imageops::thumbnail(&alpha, shrink(width), shrink(height));
    }
    Stencil::new(alpha.width(), alpha.height(), alpha.into_raw()).map_err(|error| error.to_string())
}

/// A PNG that nobody could take for the texture that they meant.
pub(crate) fn chequers() -> Result<Vec<u8>, ImageError> {
    let square =
        |x: u32, y: u32| Rgba(if (x / 8 + y / 8).is_multiple_of(2) { [255, 0, 255, 255] } else { [40, 0, 40, 255] });
    let mut png = Cursor::new(Vec::new());
    RgbaImage::from_fn(32, 32, square).write_to(&mut png, ImageFormat::Png)?;
    Ok(png.into_inner())
}
