//! PNG files of one image.

use image::RgbaImage;

use crate::Error;

/// The text chunk that names the program.
pub(super) fn software() -> (String, String) {
    ("Software".into(), "MoteFX".into())
}

/// The bytes of a PNG file with one text chunk, which is given as its keyword and its text.
pub(super) fn encode(image: &RgbaImage, (keyword, text): (String, String)) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width(), image.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let written = encoder.add_text_chunk(keyword, text).and_then(|()| {
        let mut writer = encoder.write_header()?;
        writer.write_image_data(image)?;
        writer.finish()
    });
    written.map_err(|error| Error::Failed(format!("cannot encode the PNG: {error}")))?;
    Ok(bytes)
}
