//! Which format an image is in, and what to say when it cannot be read.

use image::{ImageError, ImageFormat};

use crate::foreign;

/// The endings of the image files that can be used.
pub const IMAGE_EXTENSIONS: &[&str] = &[
    "png", "jpg", "jpeg", "tga", "webp", "bmp", "dds", "exr", "gif", "tif", "tiff", "hdr", "qoi", "pbm", "pgm", "ppm",
    "psd",
];

/// It goes by the contents. TGA has no signature, so it is whatever is nothing else.
pub(super) fn format_of(bytes: &[u8]) -> Result<ImageFormat, String> {
    match (image::guess_format(bytes), foreign::describe(bytes)) {
        (Ok(format), _) if IMAGE_EXTENSIONS.contains(&format.extensions_str()[0]) => Ok(format),
        (_, Some(what)) => Err(format!("it is {what}, which MoteFX does not read as an image; export it as a PNG")),
        _ => Ok(ImageFormat::Tga),
    }
}

pub(super) fn explain(format: ImageFormat, error: &ImageError) -> String {
    match error {
        ImageError::Unsupported(cause) if format != ImageFormat::Tga => {
            format!("this kind of {} is not read ({cause}); export it as a PNG", name(format))
        }
        _ => damaged(format, &error.to_string()),
    }
}

pub(super) fn damaged(format: ImageFormat, cause: &str) -> String {
    if format == ImageFormat::Tga {
        return "it is not a whole PNG, JPEG, TGA or other image that MoteFX reads; save it again as a PNG".into();
    }
    let cause = cause.trim_end_matches(['.', '\n']);
    format!("the {} image is damaged ({cause}); save it again from an image editor, as a PNG", name(format))
}

fn name(format: ImageFormat) -> String {
    format.extensions_str()[0].to_uppercase()
}
