//! PNG and EXR files of one image.

use std::fs::File;
use std::io::{BufReader, Cursor};
use std::path::Path;

use exr::prelude::{AttributeValue, Image, ReadChannels, ReadLayers, SpecificChannels, Text, Vec2, WritableImage, f16};
use image::RgbaImage;
use motefx_effect::limits;

use crate::linear_image::DeepImage;
use crate::{Depth, Error};

/// A keyword and its text, which a file carries beside its pixels.
pub(super) type Label = (String, String);

/// An image as a file stores it.
#[derive(Clone, Copy)]
pub(super) enum Still<'a> {
    Bytes(&'a RgbaImage),
    Deep(&'a DeepImage, Depth),
}

/// The label that names the program.
pub(super) fn software() -> Label {
    ("Software".into(), "MoteFX".into())
}

fn big_endian(samples: &[u16]) -> Vec<u8> {
    samples.iter().flat_map(|sample| sample.to_be_bytes()).collect()
}

impl Still<'_> {
    /// A checksum of its pixels, as [`read`] gives it.
    pub fn checksum(self) -> u32 {
        match self {
            Self::Bytes(image) => crc32fast::hash(image),
            Self::Deep(image, _) => crc32fast::hash(&big_endian(image)),
        }
    }

    /// The bytes of its file.
    pub fn encode(self, label: Label) -> Result<Vec<u8>, Error> {
        match self {
            Self::Bytes(image) => png(image, image.dimensions(), png::BitDepth::Eight, label),
            Self::Deep(image, Depth::Exr) => exr(image, label),
            Self::Deep(image, Depth::Eight | Depth::Sixteen) => {
                png(&big_endian(image), image.dimensions(), png::BitDepth::Sixteen, label)
            }
        }
    }
}

fn png(
    pixels: &[u8],
    (width, height): (u32, u32),
    depth: png::BitDepth,
    (keyword, text): Label,
) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::Fast);
    let written = encoder.add_text_chunk(keyword, text).and_then(|()| {
        let mut writer = encoder.write_header()?;
        writer.write_image_data(pixels)?;
        writer.finish()
    });
    written.map_err(|error| Error::Failed(format!("cannot encode the PNG: {error}")))?;
    Ok(bytes)
}

fn exr(image: &DeepImage, (keyword, text): Label) -> Result<Vec<u8>, Error> {
    let channels = SpecificChannels::rgba(|Vec2(x, y): Vec2<usize>| {
        let [red, green, blue, alpha] = image[(x as u32, y as u32)].0.map(f16::from_bits);
        (red, green, blue, alpha)
    });
    let size = (image.width() as usize, image.height() as usize);
    // Rows with ZIP compression are what every program reads.
    let mut file = Image::from_encoded_channels(size, exr::prelude::Encoding::SMALL_LOSSLESS, channels);
    let label = AttributeValue::Text(Text::new_or_panic(text));
    file.layer_data.attributes.other.insert(Text::new_or_panic(keyword), label);
    let mut bytes = Cursor::new(Vec::new());
    file.write().to_buffered(&mut bytes).map_err(|error| Error::Failed(format!("cannot encode the EXR: {error}")))?;
    Ok(bytes.into_inner())
}

/// The checksum of a file that could be a frame, and its text under `keyword`, if it has that.
pub(super) fn read(path: &Path, keyword: &str) -> Option<(u32, String)> {
    // Opening a pipe would wait for a writer.
    let file = BufReader::new(path.is_file().then(|| File::open(path))?.ok()?);
    if Depth::named_by(path) == Some(Depth::Exr) {
        return read_exr(path, keyword);
    }
    let mut reader = png::Decoder::new(file).read_info().ok()?;
    let info = reader.info();
    let text = info.uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == keyword)?.text.clone();
    let could_be_frame = info.color_type == png::ColorType::Rgba && info.width.max(info.height) <= limits::IMAGE_SIDE;
    let mut pixels = vec![0; reader.output_buffer_size().filter(|_| could_be_frame)?];
    reader.next_frame(&mut pixels).ok()?;
    Some((crc32fast::hash(&pixels), text))
}

fn read_exr(path: &Path, keyword: &str) -> Option<(u32, String)> {
    let headers = exr::meta::MetaData::read_from_file(path, true).ok()?.headers;
    let [header] = &headers[..] else { return None };
    let Some(AttributeValue::Text(text)) = header.own_attributes.other.get(&Text::new_or_panic(keyword)) else {
        return None;
    };
    if header.layer_size.width().max(header.layer_size.height()) > limits::IMAGE_SIDE as usize {
        return None;
    }
    let pixels = exr::prelude::read().no_deep_data().largest_resolution_level().rgba_channels(
        |size, _| DeepImage::new(size.width() as u32, size.height() as u32),
        |image: &mut DeepImage, Vec2(x, y): Vec2<usize>, (red, green, blue, alpha): (f16, f16, f16, f16)| {
            image[(x as u32, y as u32)].0 = [red, green, blue, alpha].map(f16::to_bits);
        },
    );
    let image = pixels.first_valid_layer().all_attributes().from_file(path).ok()?.layer_data.channel_data.pixels;
    Some((Still::Deep(&image, Depth::Exr).checksum(), text.to_string()))
}
