//! A layer's textures as the bytes to upload. They are made while an effect loads, off the game's threads.

use std::io::Cursor;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use bevy::render::render_resource::{Extent3d, TextureFormat};
use bevy::render::settings::WgpuLimits;
use half::f16;
use image::{ImageFormat, ImageReader, ImageResult, RgbaImage};
use motefx_sim::motefx_effect::{Asset, limits};
use motefx_sim::motefx_shader::{Content, Form, Level, Ramps, Texels};

/// An array texture.
pub(crate) struct Sheet {
    pub(crate) format: TextureFormat,
    pub(crate) size: Extent3d,
    pub(crate) levels: u32,
    /// Each mipmap level in turn, with all of its layers.
    pub(crate) bytes: Vec<u8>,
}

/// Makes sheets, and shares each image among the loaded effects that use it.
pub(crate) struct Sheets {
    most_layers: u32,
    most_side: u32,
    known: Mutex<Vec<(Arc<[u8]>, Form, Weak<Sheet>)>>,
}

impl Sheets {
    pub(crate) fn new(limits: &WgpuLimits) -> Self {
        let (most_layers, most_side) = (limits.max_texture_array_layers, limits.max_texture_dimension_2d);
        Self { most_layers, most_side, known: Mutex::default() }
    }

    /// The error goes on from the texture's name.
    pub(crate) fn get(&self, texels: &Texels, images: &[Asset]) -> Result<Arc<Sheet>, String> {
        match texels {
            Texels::Ramps(ramps) => Ok(Arc::new(table(ramps))),
            Texels::Image(index, form) => match &images[*index] {
                Asset::Image(file) => self.image(file, *form),
                _ => Err("is not in the file; export or pack the effect".into()),
            },
        }
    }

    fn image(&self, file: &Arc<[u8]>, form: Form) -> Result<Arc<Sheet>, String> {
        // The lock is held while decoding, so that effects that load together share too.
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        known.retain(|(_, _, sheet)| sheet.strong_count() > 0);
        if let Some(sheet) = known.iter().filter(|old| old.1 == form && old.0 == *file).find_map(|old| old.2.upgrade())
        {
            return Ok(sheet);
        }
        let pixels = decode(file).map_err(|cause| {
            format!("is not a whole PNG, JPEG or TGA of at most {} pixels a side: {cause}", limits::IMAGE_SIDE)
        })?;
        let largest = Level::new(pixels.dimensions().into(), &pixels, form, self.most_layers, self.most_side);
        let sheet = Arc::new(mipmapped(largest.ok_or("has no pixels")?, form.content));
        known.push((file.clone(), form, Arc::downgrade(&sheet)));
        Ok(sheet)
    }
}

fn decode(file: &[u8]) -> ImageResult<RgbaImage> {
    // TGA has no signature.
    let format = image::guess_format(file).ok().filter(|found| [ImageFormat::Png, ImageFormat::Jpeg].contains(found));
    let mut reader = ImageReader::with_format(Cursor::new(file), format.unwrap_or(ImageFormat::Tga));
    let mut room = image::Limits::default();
    (room.max_image_width, room.max_image_height) = (Some(limits::IMAGE_SIDE), Some(limits::IMAGE_SIDE));
    reader.limits(room);
    Ok(reader.decode()?.into_rgba8())
}

fn mipmapped(largest: Level, content: Content) -> Sheet {
    let format = if content == Content::Data { TextureFormat::Rgba8Unorm } else { TextureFormat::Rgba8UnormSrgb };
    let [width, height, depth_or_array_layers] = largest.size();
    let mut sheet = Sheet { format, size: Extent3d { width, height, depth_or_array_layers }, levels: 0, bytes: vec![] };
    for level in std::iter::successors(Some(largest), Level::halved) {
        sheet.bytes.extend_from_slice(level.rgba());
        sheet.levels += 1;
    }
    sheet
}

fn table(ramps: &Ramps) -> Sheet {
    let [width, height] = ramps.size();
    let bytes = ramps.texels().as_flattened().iter().flat_map(|&part| f16::from_f32(part).to_le_bytes()).collect();
    let size = Extent3d { width, height, depth_or_array_layers: 1 };
    Sheet { format: TextureFormat::Rgba16Float, size, levels: 1, bytes }
}
