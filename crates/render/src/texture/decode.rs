//! Image files as pixels.

use std::io::Cursor;

use image::{ImageFormat, ImageReader};
use motefx_effect::limits;

/// Rows of 8-bit RGBA, top first.
pub(crate) struct Pixels {
    pub(crate) size: [u32; 2],
    pub(crate) rgba: Vec<u8>,
}

impl Pixels {
    pub(crate) fn new(size: [u32; 2], rgba: Vec<u8>) -> Result<Self, String> {
        check_size(size)?;
        let [width, height] = size;
        let needed = width as usize * height as usize * 4;
        if rgba.len() != needed {
            return Err(format!("{width}x{height} pixels of RGBA need {needed} bytes, not {}", rgba.len()));
        }
        Ok(Self { size, rgba })
    }

    pub(crate) fn decode(file: &[u8]) -> Result<Self, String> {
        if file.len() > limits::FILE_BYTES {
            return Err(format!("it is over the limit of {} MiB; save it smaller", limits::FILE_BYTES >> 20));
        }
        // TGA has no signature.
        let format =
            image::guess_format(file).ok().filter(|found| [ImageFormat::Png, ImageFormat::Jpeg].contains(found));
        // There is room for the pixels, but not for metadata that is compressed to balloon.
        let reader = |pixels: u32| {
            let mut room = image::Limits::default();
            room.max_alloc = Some(8 * u64::from(pixels) + 2 * file.len() as u64 + (16 << 20));
            let mut reader = ImageReader::with_format(Cursor::new(file), format.unwrap_or(ImageFormat::Tga));
            reader.limits(room);
            reader
        };
        let unreadable = |error: image::ImageError| match format {
            Some(_) => format!("it is damaged ({error}); save it again as PNG, JPEG or TGA"),
            None => "it is not a whole PNG, JPEG or TGA file; save it again as one".to_owned(),
        };
        let size = reader(0).into_dimensions().map_err(unreadable)?.into();
        check_size(size)?;
        Self::new(size, reader(size[0] * size[1]).decode().map_err(unreadable)?.into_rgba8().into_raw())
    }

    /// A chequer that nobody could take for the real texture.
    pub(crate) fn stand_in() -> Self {
        const SIDE: u32 = 32;
        let is_light = |index: u32| (index % SIDE / 8 + index / SIDE / 8).is_multiple_of(2);
        let texel = |index| if is_light(index) { [255, 0, 255, 255] } else { [64, 0, 64, 255] };
        Self { size: [SIDE; 2], rgba: (0..SIDE * SIDE).flat_map(texel).collect() }
    }
}

fn check_size([width, height]: [u32; 2]) -> Result<(), String> {
    if width.min(height) == 0 || width.max(height) > limits::IMAGE_SIDE {
        return Err(format!("it is {width}x{height}; make each side from 1 to {} pixels", limits::IMAGE_SIDE));
    }
    Ok(())
}
