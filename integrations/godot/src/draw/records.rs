//! Bytes that a shader reads, as an RGBA8 texture. That is the one way that all of Godot's renderers have.

use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture};
use godot::prelude::*;

/// The longest side, in texels.
const MOST_SIDE: usize = 16_384;

pub struct RecordTexture {
    texture: Gd<ImageTexture>,
    bytes: PackedByteArray,
    size: [usize; 2],
}

impl Default for RecordTexture {
    fn default() -> Self {
        let mut texture = ImageTexture::new_gd();
        texture.set_image(Image::create_empty(4, 1, false, Format::RGBA8).as_ref());
        Self { texture, bytes: PackedByteArray::new(), size: [0; 2] }
    }
}

impl RecordTexture {
    /// It stays the same object when its size changes.
    pub fn texture(&self) -> &Gd<ImageTexture> {
        &self.texture
    }

    pub fn upload(&mut self, bytes: &[u8]) -> Result<(), String> {
        if bytes.is_empty() {
            return Ok(());
        }
        // Godot can only upload the whole of it, so it keeps close to the size that is needed.
        let resizes = bytes.len() > self.bytes.len() || self.size[1] > 16 && bytes.len() < self.bytes.len() / 3;
        if resizes {
            let texels = bytes.len() / 4;
            if texels > MOST_SIDE * MOST_SIDE {
                return Err(format!("{} MiB of particles are more than a texture holds", bytes.len() >> 20));
            }
            let width = texels.isqrt().next_power_of_two().clamp(256, MOST_SIDE);
            self.size = [width, ((texels + texels / 4) / width + 1).min(MOST_SIDE)];
            self.bytes.resize(4 * self.size[0] * self.size[1]);
        }
        self.bytes.as_mut_slice()[..bytes.len()].copy_from_slice(bytes);
        let image =
            Image::create_from_data(self.size[0] as i32, self.size[1] as i32, false, Format::RGBA8, &self.bytes);
        if resizes {
            self.texture.set_image(image.as_ref())
        } else {
            self.texture.update(image.as_ref())
        }
        Ok(())
    }
}
