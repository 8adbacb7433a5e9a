//! Textures and sprites, as their import settings make them.

use std::path::Path;
use std::rc::Rc;

use motefx_effect::model::{Flipbook, Wrap};

use super::context::Context;
use super::files::name_of;
use super::node::Field;
use super::shaders::BUILT_IN;
use super::values::encode_srgb;
use crate::error::Found;
use crate::images::{Picture, Texture};

/// The id of a texture's first sprite. In old projects the others follow in steps of two.
const FIRST_SPRITE: i64 = 21_300_000;

/// Where a shader takes a texture's alpha from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Alpha {
    Own,
    None,
    /// Its brightness, if it has no alpha.
    OwnOrBrightness,
}

/// What a material does to a texture that ours cannot, so that it is done to the pixels.
#[derive(Clone, Copy)]
pub struct Treatment {
    pub alpha: Alpha,
    pub alpha_gain: f32,
    /// Whether it holds colours, and not directions.
    pub is_color: bool,
}

impl Treatment {
    pub const PLAIN: Self = Self { alpha: Alpha::Own, alpha_gain: 1.0, is_color: true };
}

pub struct Sampling {
    pub wrap: Wrap,
    pub is_sharp: bool,
}

impl Context<'_, '_> {
    /// A texture of directions or places, whose numbers stay as they are.
    pub fn texture(&mut self, field: Field) -> Texture {
        self.treated(field, Treatment { is_color: false, ..Treatment::PLAIN }).0
    }

    pub fn treated(&mut self, field: Field, treatment: Treatment) -> (Texture, Sampling) {
        let usual = Sampling { wrap: Wrap::Repeat, is_sharp: false };
        let path = match field.reference().map(|reference| reference.guid.unwrap_or_default()) {
            None => return (Texture::blank(), usual),
            Some(BUILT_IN) => {
                self.job.report.nearly("our soft dot takes the place of Unity's built-in texture");
                return (Texture::soft_dot(), usual);
            }
            Some(guid) => self.files.find(guid, "texture"),
        };
        let found = path.and_then(|path| Ok((self.picture(&path, treatment)?, self.files.meta(&path))));
        let (picture, meta) = match found {
            Ok(found) => found,
            Err(cause) => return (self.job.or_stand_in(Err(cause)), usual),
        };
        let (mut texture, settings) = (picture.texture(), meta.field().get("textureSettings"));
        // An array or a volume is made from a grid of slices, which a shader plays as frames.
        if matches!(meta.field().get("textureShape").whole(1), 4 | 8) {
            let [columns, rows] =
                ["flipbookColumns", "flipbookRows"].map(|key| meta.field().get(key).whole(1).clamp(1, 64) as u32);
            texture.sheet = Some(make!(Flipbook { columns, rows, blend_frames: true }));
        }
        let wrap = match settings.get("wrapU").or(settings.get("wrapMode")).whole(0) {
            1 => Wrap::Clamp,
            2 | 3 => Wrap::Mirror,
            _ => Wrap::Repeat,
        };
        (texture, Sampling { wrap, is_sharp: settings.get("filterMode").whole(1) == 0 })
    }

    fn picture(&mut self, path: &Path, treatment: Treatment) -> Found<Rc<Picture>> {
        let key = (path.to_owned(), treatment.alpha, treatment.alpha_gain.to_bits(), treatment.is_color);
        if !self.pictures.contains_key(&key) {
            let picture = self.make_picture(path, treatment);
            let picture = picture.map_err(|cause| format!("the image \"{}\" cannot be used: {cause}", name_of(path)));
            self.pictures.insert(key.clone(), picture);
        }
        self.pictures[&key].clone()
    }

    fn make_picture(&mut self, path: &Path, treatment: Treatment) -> Found<Rc<Picture>> {
        let picture = self.job.images.decode(self.files.read(path)?)?;
        let meta = self.files.meta(path);
        let (meta, is_opaque) = (meta.field(), picture.pixels.pixels().all(|pixel| pixel[3] == u8::MAX));
        let usage = meta.get("alphaUsage").whole(if meta.get("grayScaleToAlpha").flag(false) { 2 } else { 1 });
        let mipmaps = meta.get("mipmaps");
        let is_srgb = mipmaps.get("sRGBTexture").flag(!mipmaps.get("linearTexture").flag(false));
        let is_light = treatment.is_color && self.is_linear && !is_srgb;
        let drops_alpha = !is_opaque && (usage == 0 || treatment.alpha == Alpha::None);
        let from_grey = usage == 2 && treatment.alpha != Alpha::None;
        let is_mask = treatment.alpha == Alpha::OwnOrBrightness && (is_opaque || drops_alpha) && !from_grey && {
            picture.pixels.get_pixel(0, 0).0[..3].iter().all(|&channel| channel < 16)
        };
        if !(is_light || drops_alpha || from_grey || is_mask || treatment.alpha_gain > 1.0) {
            return Ok(picture);
        }
        let shown: [u8; 256] = std::array::from_fn(|byte| {
            if is_light { (encode_srgb(byte as f32 / 255.0) * 255.0).round() as u8 } else { byte as u8 }
        });
        self.job.images.paint(picture.pixels.dimensions().into(), |x, y| {
            let [red, green, blue, own] = picture.pixels.get_pixel(x, y).0;
            let (colors, brightest) = ([red, green, blue].map(u32::from), u32::from(red.max(green).max(blue)));
            let (colors, alpha) = match (is_mask, from_grey, drops_alpha) {
                (true, ..) => (colors.map(|channel| channel * 255 / brightest.max(1)), brightest),
                (_, true, _) => (colors, colors.iter().sum::<u32>() / 3),
                (.., true) => (colors, 255),
                _ => (colors, own.into()),
            };
            let [red, green, blue] = colors.map(|channel| shown[channel as usize]);
            [red, green, blue, (alpha as f32 * treatment.alpha_gain).round() as u8]
        })
    }

    /// A sprite's pixels, and how many of them make a metre.
    pub fn sprite(&mut self, field: Field) -> Found<(Rc<Picture>, f32)> {
        let reference = field.reference().ok_or("no sprite is named")?;
        let path = self.files.find(reference.guid.unwrap_or_default(), "sprite")?;
        let (whole, meta) = (self.picture(&path, Treatment::PLAIN)?, self.files.meta(&path));
        let (meta, name) = (meta.field(), name_in(meta.field(), reference.id));
        let density = meta.get("spritePixelsToUnits").number(100.0).max(1e-3);
        if meta.get("spriteMode").whole(1) != 2 {
            return Ok((whole, density));
        }
        let sprites = || meta.get("spriteSheet").get("sprites").items();
        let named =
            sprites().find(|it| it.get("internalID").whole(0) == reference.id || Some(it.get("name").text()) == name);
        let numbered = || sprites().nth(usize::try_from(reference.id.checked_sub(FIRST_SPRITE)? / 2).ok()?);
        let sprite = named.or_else(numbered).ok_or_else(|| format!("{} no longer has the sprite", name_of(&path)))?;
        let [x, y, width, height] =
            ["x", "y", "width", "height"].map(|key| sprite.get("rect").get(key).number(0.0) as u32);
        let top = whole.pixels.height().saturating_sub(y.saturating_add(height));
        Ok((self.job.images.crop(&whole, [x, top], [width, height])?, density))
    }
}

/// The name that an asset's import settings give the object with this id.
pub fn name_in(meta: Field<'_>, id: i64) -> Option<&str> {
    let old = meta.get("fileIDToRecycleName").get(&id.to_string());
    let mut table = meta.get("internalIDToNameTable").items();
    let new = table.find(|row| row.get("first").entries().any(|(_, own)| own.whole(0) == id));
    new.map_or(old, |row| row.get("second")).0.map(|name| name.field().text())
}
