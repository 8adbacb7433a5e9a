//! Godot's textures: image files, and those that a scene generates or holds.

use std::rc::Rc;

use glam::Vec2;
use motefx_effect::Color;

use super::Converter;
use super::values::vector;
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

impl Converter<'_, '_> {
    /// The texture that a setting holds or names, or a stand-in. None if it is not set.
    pub(super) fn texture(&mut self, fields: &Fields, key: &str) -> Result<Option<Texture>> {
        if !fields.has(key) {
            return Ok(None);
        }
        let found = self.picture(fields, key, true)?.map(|(picture, size)| Texture { size, ..picture.texture() });
        Ok(Some(self.job.or_stand_in(found)))
    }

    /// The image, with the size that Godot takes it to have. Only an `outer` texture may be made of another.
    fn picture(&mut self, fields: &Fields, key: &str, outer: bool) -> Result<Found<(Rc<Picture>, [f32; 2])>> {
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

    fn gradient_picture(&mut self, texture: &Fields) -> Result<Found<(Rc<Picture>, [f32; 2])>> {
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
            Color::from_components(gradient.sample(along)).0
        });
        Ok(picture.map(|picture| (picture, size.into())))
    }

    fn raw_image(&mut self, texture: &Fields) -> Result<Option<RawImage>> {
        let Some(image) = self.resource(texture, "image") else { return Ok(None) };
        let Some(data) = image.record("data")? else { return Ok(None) };
        let bytes = match data.get("data") {
            Some(Datum::Numbers(numbers)) => numbers.iter().map(|&number| number as u8).collect(),
            Some(Datum::Text(text)) => images::decode_base64(text).map_err(|cause| data.error("data", cause))?,
            _ => return Ok(None),
        };
        // Many emitters may name one large image.
        self.project.budget.spend(Vec::len(&bytes) / 512)?;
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
            let channels = ["RGFloat", "RGBFloat", "RGBAFloat"].iter().position(|format| *format == image.format)? + 2;
            Some((image.bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(), channels))
        }))
    }
}
