//! Godot's textures: image files, and those that a scene generates or holds.

use std::rc::Rc;

use glam::Vec2;
use motefx_effect::{Color, decode_text};

use super::values::{bytes, vector};
use super::{Converter, parse};
use crate::error::{Found, Result};
use crate::fields::{Datum, Fields};
use crate::images::{self, Picture, Texture};
use crate::report::plain;

/// A gradient is smooth, so more pixels than this along a side add nothing.
const GRADIENT_SIDE: f32 = 128.0;

/// The pixels of an `ImageTexture`.
struct RawImage {
    format: String,
    size: [u32; 2],
    bytes: Vec<u8>,
}

/// An image, with the size that Godot takes it to have.
pub type SizedPicture = Found<(Rc<Picture>, [f32; 2])>;

/// What a particle shows.
pub struct Sprite {
    pub texture: Texture,
    /// Whether it is white wherever it shows.
    pub is_white: bool,
    /// Whether it is enlarged as squares, if the texture itself says.
    pub is_sharp: Option<bool>,
}

impl Converter<'_, '_> {
    /// The texture that a setting holds or names, or a stand-in. It is blank if the setting is not set.
    pub(super) fn sprite(&mut self, fields: &Fields, key: &str, without_alpha: bool) -> Result<Sprite> {
        if !fields.has(key) {
            return Ok(Sprite { texture: Texture::blank(), is_white: true, is_sharp: None });
        }
        let mut found = self.picture(fields, key, true)?;
        if let Ok((picture, _)) = &mut found {
            self.project.budget.spend(picture.pixels.len() >> 14)?;
            if without_alpha && picture.pixels.pixels().any(|pixel| pixel[3] < 255) {
                let opaque = |x, y| {
                    let [red, green, blue, _] = images::pixel(picture, x, y);
                    [red, green, blue, 255]
                };
                match self.job.images.paint(picture.pixels.dimensions().into(), opaque) {
                    Ok(painted) => *picture = painted,
                    Err(cause) => found = Err(cause),
                }
            }
        }
        let is_white = |pixel: &image::Rgba<u8>| pixel[3] < 8 || pixel.0[..3].iter().all(|&channel| channel > 230);
        let is_white = found.as_ref().map_or(true, |(picture, _)| picture.pixels.pixels().all(is_white));
        let texture = self.job.or_stand_in(found.map(|(picture, size)| Texture { size, ..picture.texture() }));
        Ok(Sprite { texture, is_white, is_sharp: self.is_sharp(fields, key) })
    }

    /// Godot 3 keeps an image's filter in a file beside it, and in Godot 4 a `CanvasTexture` may have its own.
    fn is_sharp(&mut self, fields: &Fields, key: &str) -> Option<bool> {
        match fields.get(key)? {
            Datum::Record(texture) => Some(texture.whole("texture_filter", 0).ok().filter(|&it| it != 0)? % 2 == 1),
            Datum::Link(link) if self.settings.godot_3 => {
                let mut path = self.project.locate(link).ok()?.into_os_string();
                path.push(".import");
                let file = motefx_assets::read_file(path.as_ref()).ok()?;
                Some(!parse::settings(&decode_text(&file).ok()?, "params").ok()?.flag("flags/filter", true).ok()?)
            }
            _ => None,
        }
    }

    /// Only an `outer` texture may be made of another.
    fn picture(&mut self, fields: &Fields, key: &str, outer: bool) -> Result<SizedPicture> {
        let sized = |picture: Rc<Picture>| (picture.clone(), picture.texture().size);
        if let Some(Datum::Link(link)) = fields.get(key)
            && !link.written.ends_with("res")
        {
            let unusable = |cause| format!("the image \"{}\" cannot be used: {cause}", plain(&link.written));
            let path = self.project.locate(link).map_err(|cause| format!("the image {cause}"));
            return Ok(path.and_then(|path| self.job.images.open(&path).map_err(unusable)).map(sized));
        }
        let resource = match self.project.resource(fields, key).unwrap_or(Err("it is not set".into())) {
            Ok(resource) => resource,
            Err(cause) => return Ok(Err(format!("{key}: {cause}"))),
        };
        let picture = match &*resource.class {
            "GradientTexture1D" | "GradientTexture2D" => return self.gradient_picture(&resource),
            "NoiseTexture2D" => {
                // Godot cannot decode a texture of one channel from sRGB, so a 3D material takes its greys as light.
                let is_color = fields.class.ends_with("Material3D") && key != "normal_texture";
                let address = (Rc::as_ptr(&resource).addr(), is_color && self.settings.is_linear(false));
                let made =
                    self.noises.get(&address).cloned().map_or_else(|| self.noise_picture(&resource, address.1), Ok)?;
                self.noises.insert(address, made.clone());
                return Ok(made);
            }
            "CanvasTexture" if outer => return self.picture(&resource, "diffuse_texture", false),
            "AtlasTexture" if outer => match (self.picture(&resource, "atlas", false)?, resource.numbers("region")?) {
                (Ok((atlas, _)), Some(&[x, y, width, height])) if width > 0.0 && height > 0.0 => {
                    self.job.images.crop(&atlas, [x as u32, y as u32], [width as u32, height as u32])
                }
                (whole, _) => return Ok(whole),
            },
            "ImageTexture" => {
                self.raw_image(&resource)?.ok_or("it holds no image".into()).and_then(|it| self.paint(&it))
            }
            class => Err(format!("a {} cannot be made outside Godot", plain(class))),
        };
        Ok(picture.map(sized).map_err(|cause| format!("{key}: {cause}")))
    }

    fn gradient_picture(&mut self, texture: &Fields) -> Result<SizedPicture> {
        let Some(gradient) = self.gradient(texture, "gradient")? else {
            return Ok(Err("a gradient texture has no gradient".into()));
        };
        let (width, height) = if texture.class.ends_with("1D") { (256.0, 1.0) } else { (64.0, 64.0) };
        let size = Vec2::new(texture.number("width", width)?, texture.number("height", height)?).max(Vec2::ONE);
        let from = vector(texture, "fill_from", glam::Vec3::ZERO)?.truncate();
        let reach = vector(texture, "fill_to", glam::Vec3::X)?.truncate() - from;
        let (fill, repeat) = (texture.whole("fill", 0)?, texture.whole("repeat", 0)?);
        let pixels = size.min(Vec2::splat(GRADIENT_SIDE)).floor();
        let picture = self.job.images.paint(pixels.as_uvec2().into(), |x, y| {
            let offset = Vec2::new(x as f32, y as f32) / (pixels - 1.0).max(Vec2::ONE) - from;
            let along = match fill {
                _ if reach == Vec2::ZERO => 0.0,
                1 => offset.length() / reach.length(),
                2 => offset.abs().max_element() / reach.abs().max_element(),
                3 => reach.angle_to(offset).rem_euclid(std::f32::consts::TAU) / std::f32::consts::TAU,
                _ => offset.dot(reach) / reach.length_squared(),
            };
            let along = match repeat {
                1 => along.rem_euclid(1.0),
                2 => 1.0 - (along.rem_euclid(2.0) - 1.0).abs(),
                _ => along,
            };
            Color::from_components(gradient.at(along).into()).0
        });
        Ok(picture.map(|picture| (picture, size.into())))
    }

    fn raw_image(&mut self, texture: &Fields) -> Result<Option<RawImage>> {
        let Some(image) = self.resource(texture, "image") else { return Ok(None) };
        let Some(data) = image.record("data")? else { return Ok(None) };
        let bytes = bytes(data, "data")?;
        // Many emitters may name one large image.
        self.project.budget.spend(bytes.len() / 512)?;
        let size = [data.number("width", 0.0)? as u32, data.number("height", 0.0)? as u32];
        Ok(Some(RawImage { format: plain(data.text("format")?), size, bytes }))
    }

    fn paint(&mut self, RawImage { format, size, bytes }: &RawImage) -> Found<Rc<Picture>> {
        let channels = match format.as_str() {
            "Lum8" => 1,
            "LumAlpha8" => 2,
            "RGB8" => 3,
            "RGBA8" => 4,
            _ => return Err(format!("pixels in the format \"{format}\" cannot be read")),
        };
        if ((bytes.len() / channels) as u64) < u64::from(size[0]) * u64::from(size[1]) {
            return Err("the image has fewer pixels than its size says".into());
        }
        self.job.images.paint(*size, |x, y| match bytes[(y * size[0] + x) as usize * channels..][..channels] {
            [grey] => [grey, grey, grey, 255],
            [grey, alpha] => [grey, grey, grey, alpha],
            [red, green, blue] => [red, green, blue, 255],
            [red, green, blue, alpha] => [red, green, blue, alpha],
            _ => [0; 4],
        })
    }

    /// The numbers in a texture of points, and how many make one point.
    pub(super) fn float_pixels(&mut self, fields: &Fields, key: &str) -> Result<Option<(Vec<f32>, usize)>> {
        let Some(texture) = self.resource(fields, key) else { return Ok(None) };
        Ok(self.raw_image(&texture)?.and_then(|image| {
            if image.format == "RGBA8" {
                return Some((image.bytes.iter().map(|&byte| f32::from(byte) / 255.0).collect(), 4));
            }
            let channels = ["RGFloat", "RGBFloat", "RGBAFloat"].iter().position(|format| *format == image.format)? + 2;
            Some((image.bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(), channels))
        }))
    }
}
