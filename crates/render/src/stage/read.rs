//! Brings pictures back from the device.

use std::sync::LazyLock;

use half::f16;

use crate::color::srgb_byte_from_linear;
use crate::read_back::ReadBack;
use crate::{Error, resources};

/// The most that is copied at once, which keeps a large picture within any device's buffers.
const BAND_BYTES: u32 = 32 << 20;

/// Calls `row` with each row of `texture`, from the top, once the work that is submitted has finished.
pub(crate) fn rows(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
    mut row: impl FnMut(&[u8]),
) -> Result<(), Error> {
    let row_bytes = texture.width() * texture.format().block_copy_size(None).unwrap_or(4);
    let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let band = (BAND_BYTES / stride).min(texture.height());
    let buffer = resources::buffer(device, "read-back", u64::from(stride * band), wgpu::BufferUsages::MAP_READ);
    for top in (0..texture.height()).step_by(band as usize) {
        let height = band.min(texture.height() - top);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y: top, z: 0 }, ..texture.as_image_copy() },
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            wgpu::Extent3d { height, ..texture.size() },
        );
        queue.submit([encoder.finish()]);
        ReadBack::start(device, &buffer).finish(|bytes| {
            bytes.chunks(stride as usize).take(height as usize).for_each(|padded| row(&padded[..row_bytes as usize]));
        })?;
    }
    Ok(())
}

/// Room for `per_pixel` items for each pixel of a picture.
pub(super) fn room<T>([width, height]: [u32; 2], per_pixel: usize) -> Result<Vec<T>, Error> {
    let mut items = Vec::new();
    let reserved = items.try_reserve_exact((width as usize).saturating_mul(height as usize * per_pixel));
    reserved.map_err(|_| Error::Gpu(format!("there is no memory to read back a picture of {width}x{height}")))?;
    Ok(items)
}

/// The pixels in a row of `Rgba16Float`.
pub(super) fn floats(row: &[u8]) -> impl Iterator<Item = [f32; 4]> {
    static BY_BITS: LazyLock<Vec<f32>> =
        LazyLock::new(|| (0..=u16::MAX).map(|bits| f16::from_bits(bits).into()).collect());
    let table = BY_BITS.as_slice();
    let float = move |low: u8, high: u8| table[low as usize | (high as usize) << 8];
    let pixel = move |b: &[u8; 8]| [float(b[0], b[1]), float(b[2], b[3]), float(b[4], b[5]), float(b[6], b[7])];
    row.as_chunks().0.iter().map(pixel)
}

/// Premultiplied light as sRGB with straight alpha. Alpha is raised as far as added light needs.
pub(super) fn straight_srgb([red, green, blue, coverage]: [f32; 4]) -> [u8; 4] {
    // Rounding light up keeps every channel within range; the allowance is for the error of 16-bit floats.
    let alpha = (coverage * 255.0).round().max((red.max(green).max(blue) * 255.0 * 0.998 - 0.03).ceil());
    if alpha <= 0.0 {
        return [0; 4];
    }
    // Dividing by the true coverage where it is enough keeps a faint edge the colour that it was given.
    let covers = red.max(green).max(blue) <= coverage * 1.002;
    let divisor = if covers { coverage } else { alpha / 255.0 };
    let [red, green, blue] = [red, green, blue].map(|light| srgb_byte_from_linear(light / divisor));
    [red, green, blue, alpha as u8]
}

/// The same for a picture that was blended in sRGB, and so is multiplied by alpha there.
pub(super) fn straight_from_srgb_blend([red, green, blue, coverage]: [f32; 4]) -> [u8; 4] {
    let [red, green, blue] = [red, green, blue].map(motefx_shader::srgb_from_linear);
    let alpha = coverage.max(red).max(green).max(blue);
    let byte = |share: f32| (share * 255.0 + 0.5) as u8;
    if byte(alpha) == 0 { [0; 4] } else { [red / alpha, green / alpha, blue / alpha, alpha].map(byte) }
}
