//! A layer's images and ramps as texture arrays.

use godot::classes::image::Format;
use godot::classes::{Image, RenderingServer, Texture2DArray};
use godot::global::Error;
use godot::prelude::*;
use motefx_sim::motefx_effect::Asset;
use motefx_sim::motefx_effect::limits::IMAGE_SIDE;
use motefx_sim::motefx_shader::{Form, Level, Ramps};

pub fn from_ramps(ramps: &Ramps) -> Result<Gd<Texture2DArray>, String> {
    let [width, height] = ramps.size().map(|side| side as i32);
    let bytes = PackedByteArray::from(bytemuck::cast_slice::<_, u8>(&ramps.texels()));
    let mut image = Image::create_from_data(width, height, false, Format::RGBAF, &bytes);
    if let Some(image) = &mut image {
        image.convert(Format::RGBAH);
    }
    array(image)
}

pub fn from_image(asset: &Asset, form: Form) -> Result<Gd<Texture2DArray>, String> {
    let image = decode(asset)?;
    let size = [image.get_width(), image.get_height()].map(|side| side as u32);
    if size[0].max(size[1]) > IMAGE_SIDE {
        return Err(format!("it is {}x{}; make each side at most {IMAGE_SIDE} pixels", size[0], size[1]));
    }
    // OpenGL ES promises no more than the smaller number.
    let most_layers = if RenderingServer::singleton().get_rendering_device().is_some() { 2048 } else { 256 };
    let largest = Level::new(size, image.get_data().as_slice(), form, most_layers, IMAGE_SIDE).ok_or("it is empty")?;
    let [width, height, layers] = largest.size();
    let levels: Vec<_> = std::iter::successors(Some(largest), Level::halved).collect();
    let layer = |layer: usize| {
        let mut bytes = Vec::new();
        for level in &levels {
            let length = level.rgba().len() / layers as usize;
            bytes.extend_from_slice(&level.rgba()[layer * length..][..length]);
        }
        Image::create_from_data(width as i32, height as i32, true, Format::RGBA8, &PackedByteArray::from(bytes))
    };
    array((0..layers as usize).filter_map(layer))
}

fn decode(asset: &Asset) -> Result<Gd<Image>, String> {
    let Asset::Image(file) = asset else { return Err("it is not in the file; export the effect".into()) };
    let (mut image, bytes) = (Image::new_gd(), PackedByteArray::from(&file[..]));
    let result = match file[..] {
        [0x89, b'P', ..] => image.load_png_from_buffer(&bytes),
        [0xff, 0xd8, ..] => image.load_jpg_from_buffer(&bytes),
        _ => image.load_tga_from_buffer(&bytes),
    };
    if result != Error::OK {
        return Err("it is not a whole PNG, JPEG or TGA file; save it again as one".into());
    }
    image.convert(Format::RGBA8);
    Ok(image)
}

fn array(layers: impl IntoIterator<Item = Gd<Image>>) -> Result<Gd<Texture2DArray>, String> {
    let mut array = Texture2DArray::new_gd();
    let result = array.create_from_images(&layers.into_iter().collect());
    if result == Error::OK { Ok(array) } else { Err(format!("Godot cannot make a texture of it ({result:?})")) }
}
