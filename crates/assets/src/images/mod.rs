//! Decoding images within the limits, and making them fit for a game.

mod alpha;
mod dds;
mod formats;
mod metadata;
mod psd;

use std::io::Cursor;
use std::sync::Arc;

use image::metadata::Orientation;
use image::{
    DynamicImage, GrayImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Luma, Rgba, Rgba32FImage, RgbaImage,
    imageops,
};
use motefx_effect::{Stencil, limits};

use crate::srgb;
pub use formats::IMAGE_EXTENSIONS;
use formats::{damaged, explain, format_of};

/// The most pixels in all of an effect's images together: four of the largest size.
pub const TOTAL_PIXELS: u64 = 4 * (limits::IMAGE_SIDE as u64).pow(2);

/// A decoder with no room for metadata that is compressed to balloon.
fn decoder(bytes: &[u8], format: ImageFormat, pixels: u64) -> Result<impl ImageDecoder, ImageError> {
    // PNG's pixels do not come out of this room, while other decoders keep a copy of theirs in it.
    let for_pixels = if format == ImageFormat::Png { 0 } else { 32 * pixels };
    let mut room = image::Limits::default();
    room.max_alloc = Some(for_pixels + 2 * bytes.len() as u64 + (16 << 20));
    let bytes = if format == ImageFormat::Tga { alpha::mend_tga_header(bytes) } else { bytes.into() };
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(room);
    reader.into_decoder()
}

/// How many pixels an image file has, from its header alone. It fails if the file is no image, or is over the limit.
pub fn count_pixels(bytes: &[u8]) -> Result<u64, String> {
    if bytes.starts_with(psd::SIGNATURE) {
        return within_limit(psd::dimensions(bytes)?);
    } else if bytes.starts_with(dds::SIGNATURE) {
        return within_limit(dds::dimensions(bytes)?);
    }
    let format = format_of(bytes)?;
    let (width, height) = match (format, bytes.get(12..24).and_then(|header| header.strip_prefix(b"IHDR"))) {
        // The decoder would refuse the largest claims without saying what they were.
        (ImageFormat::Png, Some(&[a, b, c, d, e, f, g, h])) => {
            (u32::from_be_bytes([a, b, c, d]), u32::from_be_bytes([e, f, g, h]))
        }
        _ => decoder(bytes, format, TOTAL_PIXELS).map_err(|error| explain(format, &error))?.dimensions(),
    };
    let pixels = within_limit((width, height))?;
    let densest_pixels_per_byte = match format {
        ImageFormat::Png => 8300,
        ImageFormat::Jpeg => 520,
        ImageFormat::Tga | ImageFormat::Qoi | ImageFormat::Pnm => 64,
        _ => TOTAL_PIXELS,
    };
    if pixels > bytes.len() as u64 * densest_pixels_per_byte {
        Err(damaged(format, &format!("{} bytes cannot hold {width}x{height} pixels", bytes.len())))
    } else if format == ImageFormat::Jpeg && metadata::jpeg_parts(bytes).is_none() {
        // The decoder would fill what is missing with grey.
        Err(damaged(format, "it is cut short"))
    } else {
        Ok(pixels)
    }
}

fn within_limit((width, height): (u32, u32)) -> Result<u64, String> {
    let (most, pixels) = (limits::IMAGE_SIDE, u64::from(width) * u64::from(height));
    if width.max(height) > most {
        Err(format!("the image is {width}x{height}, over the limit of {most} pixels a side; scale it down"))
    } else if pixels == 0 {
        Err(format!("the image is damaged (it is {width}x{height}); save it again from an image editor, as a PNG"))
    } else {
        Ok(pixels)
    }
}

/// The usual ending of a file that holds this image.
pub fn image_extension(bytes: &[u8]) -> &'static str {
    if bytes.starts_with(psd::SIGNATURE) {
        return "psd";
    }
    format_of(bytes).map_or("bin", |format| format.extensions_str()[0])
}

/// Decodes an image file as a viewer shows it. One that is over the size limit is refused before room is made for it.
pub fn decode_image(bytes: &[u8]) -> Result<RgbaImage, String> {
    decode(bytes).map(|(image, _)| image.into_rgba8())
}

/// The image as a PNG or JPEG that holds only what its pixels need, which every runtime and browser shows alike.
///
/// A PNG or JPEG keeps its compressed pixels as they are. Any other format, or one that has to be turned, becomes a PNG.
pub fn portable_image(file: &Arc<[u8]>) -> Result<Arc<[u8]>, String> {
    let (image, orientation) = decode(file)?;
    let parts = match (format_of(file)?, orientation) {
        (ImageFormat::Png, Orientation::NoTransforms) => metadata::png_parts(file),
        (ImageFormat::Jpeg, Orientation::NoTransforms) => metadata::jpeg_parts(file),
        _ => None,
    };
    match parts {
        Some(parts) if parts.iter().copied().flatten().eq(file.iter()) => Ok(file.clone()),
        Some(parts) => Ok(parts.concat().into()),
        None => encode_png(image).map(Arc::from).map_err(|error| error.to_string()),
    }
}

/// The image the right way up, and what it took to make it so.
fn decode(bytes: &[u8]) -> Result<(DynamicImage, Orientation), String> {
    let (pixels, format) = (count_pixels(bytes)?, format_of(bytes)?);
    if bytes.starts_with(psd::SIGNATURE) {
        return Ok((psd::decode(bytes)?.into(), Orientation::NoTransforms));
    } else if bytes.starts_with(dds::SIGNATURE) {
        return Ok((dds::decode(bytes)?.into(), Orientation::NoTransforms));
    }
    let read = || {
        let mut decoder = decoder(bytes, format, pixels)?;
        let orientation = decoder.orientation()?;
        let mut image = match (DynamicImage::from_decoder(decoder)?, format) {
            (image @ (DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_)), _) => {
                from_linear(image.into_rgba32f(), format == ImageFormat::OpenExr).into()
            }
            (image @ DynamicImage::ImageRgb8(_), ImageFormat::Tga) => alpha::with_tga_alpha(image, bytes)?,
            (image, _) => image,
        };
        image.apply_orientation(orientation);
        Ok((image, orientation))
    };
    read().map_err(|error| explain(format, &error))
}

/// Floating-point formats hold linear light. What is brighter than white is cut off.
fn from_linear(image: Rgba32FImage, premultiplied: bool) -> RgbaImage {
    let byte = |share: f32| (share * 255.0 + 0.5) as u8;
    RgbaImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image[(x, y)].0;
        let coverage = if premultiplied && alpha > 0.0 { alpha.min(1.0) } else { 1.0 };
        let [red, green, blue] = [red, green, blue].map(|light| byte(srgb::encode(light / coverage)));
        Rgba([red, green, blue, byte(alpha)])
    })
}

/// Eight bits a channel, which is what textures are drawn with.
pub(crate) fn encode_png(image: DynamicImage) -> Result<Vec<u8>, ImageError> {
    let image: DynamicImage = match (image.color().has_color(), image.color().has_alpha()) {
        (true, true) => image.into_rgba8().into(),
        (true, false) => image.into_rgb8().into(),
        (false, true) => image.into_luma_alpha8().into(),
        (false, false) => image.into_luma8().into(),
    };
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png)?;
    Ok(png.into_inner())
}

/// The image's alpha or, if it is opaque throughout, its brightest channel, averaged down to the size of a stencil.
pub(crate) fn stencil_of(image: &RgbaImage, keeps_colors: bool) -> Result<Stencil, String> {
    let (width, height) = image.dimensions();
    let opaque = image.pixels().all(|pixel| pixel[3] == u8::MAX);
    let mut coverage = GrayImage::from_fn(width, height, |x, y| {
        let [red, green, blue, alpha] = image[(x, y)].0;
        Luma([if opaque { red.max(green).max(blue) } else { alpha }])
    });
    let longest = width.max(height);
    if longest > limits::STENCIL_SIDE {
        let shrink = |side: u32| ((side * limits::STENCIL_SIDE + longest / 2) / longest).max(1);
        coverage = imageops::thumbnail(&coverage, shrink(width), shrink(height));
    }
    let (width, height) = coverage.dimensions();
    let stencil = Stencil::new(width, height, coverage.into_raw());
    let colored = |stencil: Stencil| stencil.with_colors(average_colors(image, width, height));
    if keeps_colors { stencil.and_then(colored) } else { stencil }.map_err(|error| error.to_string())
}

/// The image's pixels at a size that is no larger. Each counts by its alpha, so that what is clear tints nothing.
fn average_colors(image: &RgbaImage, width: u32, height: u32) -> Vec<[u8; 4]> {
    let mut sums = vec![([0_u64; 4], 0); (width * height) as usize];
    for (x, y, &Rgba([red, green, blue, alpha])) in image.enumerate_pixels() {
        let (sum, count) = &mut sums[(y * height / image.height() * width + x * width / image.width()) as usize];
        let weighted = [red, green, blue, 1].map(|channel| u64::from(channel) * u64::from(alpha));
        (*sum, *count) = (std::array::from_fn(|channel| sum[channel] + weighted[channel]), *count + 1);
    }
    let mean = |sum: u64, weight: u64| ((sum + weight / 2) / weight.max(1)) as u8;
    let color = |([red, green, blue, alpha], count): ([u64; 4], u64)| {
        [mean(red, alpha), mean(green, alpha), mean(blue, alpha), mean(alpha, count)]
    };
    sums.into_iter().map(color).collect()
}

/// A PNG that nobody could take for the texture that they meant.
pub(crate) fn chequers() -> Result<Vec<u8>, ImageError> {
    let square =
        |x: u32, y: u32| Rgba(if (x / 8 + y / 8).is_multiple_of(2) { [255, 0, 255, 255] } else { [40, 0, 40, 255] });
    encode_png(RgbaImage::from_fn(32, 32, square).into())
}
