//! Images and ramps as array textures.

use half::f16;
use motefx_shader::{Content, Form, Level, Ramps};
use wgpu::{Device, Queue, TextureFormat, TextureView};

use super::Pixels;
use crate::resources;

/// With every mipmap and a layer for each frame, and with its [`borders`].
pub(crate) fn upload(device: &Device, queue: &Queue, pixels: &Pixels, form: Form) -> (TextureView, [bool; 2]) {
    let limits = device.limits();
    let largest =
        Level::new(pixels.size, &pixels.rgba, form, limits.max_texture_array_layers, limits.max_texture_dimension_2d)
            .expect("pixels are checked when they are made");
    let format = if form.content == Content::Data { TextureFormat::Rgba8Unorm } else { TextureFormat::Rgba8UnormSrgb };
    let [width, height, layers] = largest.size();
    let mut descriptor =
        resources::texture_descriptor("particle texture", [width, height], format, wgpu::TextureUsages::COPY_DST);
    descriptor.size.depth_or_array_layers = layers;
    descriptor.mip_level_count = descriptor.size.max_mips(descriptor.dimension);
    let (texture, borders) = (device.create_texture(&descriptor), borders(&largest));
    for (mip, level) in (0..).zip(std::iter::successors(Some(largest), Level::halved)) {
        resources::write_level(queue, &texture, mip, level.rgba());
    }
    (as_array(&texture), borders)
}

/// Whether more than about 3% of alpha or light shows at the left or right of any frame, and at the top or bottom.
fn borders(level: &Level) -> [bool; 2] {
    let [width, height, _] = level.size().map(|side| side as usize);
    let shows = |&[red, green, blue, alpha]: &[u8; 4]| alpha > 8 || red.max(green).max(blue) > 50;
    let rows = || level.rgba().as_chunks::<4>().0.chunks(width);
    let mut ends = rows().enumerate().filter(|(y, _)| y % height == 0 || y % height == height - 1);
    [rows().any(|row| shows(&row[0]) || shows(&row[width - 1])), ends.any(|(_, row)| row.iter().any(shows))]
}

pub(super) fn ramps(device: &Device, queue: &Queue, ramps: &Ramps) -> TextureView {
    let texels: Vec<_> = ramps.texels().as_flattened().iter().map(|&part| f16::from_f32(part).to_bits()).collect();
    let descriptor =
        resources::texture_descriptor("ramps", ramps.size(), TextureFormat::Rgba16Float, wgpu::TextureUsages::COPY_DST);
    let texture = device.create_texture(&descriptor);
    resources::write_level(queue, &texture, 0, bytemuck::cast_slice(&texels));
    as_array(&texture)
}

fn as_array(texture: &wgpu::Texture) -> TextureView {
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}
