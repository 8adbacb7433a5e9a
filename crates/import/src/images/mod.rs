//! Finds and decodes the images that effects name or hold.

mod packed;
mod sheet;

use std::collections::HashMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use image::{ImageFormat, RgbaImage};
use motefx_effect::model::Flipbook;
use motefx_effect::{Asset, limits};

pub use packed::{decode_base64, unpack};
pub use sheet::{Fit, MOST_FRAMES};

/// The pixels that one import may decode or make, which bounds its time and memory.
const MOST_PIXELS: u64 = 1 << 26;

/// An image that is known to decode.
pub struct Picture {
    pub pixels: RgbaImage,
    asset: Asset,
}

impl Picture {
    /// Whether its colour has been multiplied by its alpha: it is never above that, though it is lit where it is faint.
    pub fn is_premultiplied(&self) -> bool {
        let levels =
            || self.pixels.pixels().map(|&image::Rgba([red, green, blue, alpha])| (red.max(green).max(blue), alpha));
        let is_faint_and_lit = |(color, alpha): (u8, u8)| (16..192).contains(&alpha) && color > alpha / 4;
        levels().all(|(color, alpha)| color <= alpha.saturating_add(1)) && levels().any(is_faint_and_lit)
    }

    pub fn texture(&self) -> Texture {
        let (width, height) = self.pixels.dimensions();
        Texture { asset: self.asset.clone(), size: [width as f32, height as f32], sheet: None }
    }
}

/// What an emitter draws with.
#[derive(Clone)]
pub struct Texture {
    pub asset: Asset,
    /// The pixels across and down one frame.
    pub size: [f32; 2],
    pub sheet: Option<Flipbook>,
}

impl Texture {
    /// The width that a missing image is taken to have.
    pub const DOT: f32 = 64.0;

    pub fn soft_dot() -> Self {
        Self { asset: Asset::builtin("soft_dot"), size: [Self::DOT; 2], sheet: None }
    }

    /// One white pixel.
    pub fn blank() -> Self {
        Self { asset: Asset::None, size: [1.0; 2], sheet: None }
    }

    pub fn aspect(&self) -> f32 {
        self.size[0] / self.size[1]
    }
}

#[derive(Default)]
pub struct Images {
    opened: HashMap<PathBuf, Result<Rc<Picture>, String>>,
    pixels: u64,
}

impl Images {
    pub fn open(&mut self, path: &Path) -> Result<Rc<Picture>, String> {
        if let Some(known) = self.opened.get(path) {
            return known.clone();
        }
        let picture = motefx_assets::read_file(path).and_then(|file| self.decode(file));
        self.opened.insert(path.to_owned(), picture.clone());
        picture
    }

    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.opened.keys().cloned()
    }

    pub fn decode(&mut self, file: Vec<u8>) -> Result<Rc<Picture>, String> {
        self.spend(motefx_assets::count_pixels(&file)?)?;
        let file = motefx_assets::portable_image(&file.into())?;
        Ok(Rc::new(Picture { pixels: motefx_assets::decode_image(&file)?, asset: Asset::Image(file) }))
    }

    /// Makes an image from the colour at each pixel.
    pub fn paint(&mut self, size: [u32; 2], color: impl Fn(u32, u32) -> [u8; 4]) -> Result<Rc<Picture>, String> {
        self.reserve(size[0], size[1])?;
        encode(RgbaImage::from_fn(size[0], size[1], |x, y| color(x, y).into()))
    }

    /// The part of `whole` that has its top left corner at `corner`. What lies outside it is clear.
    pub fn crop(&mut self, whole: &Picture, corner: [u32; 2], size: [u32; 2]) -> Result<Rc<Picture>, String> {
        self.paint(size, |x, y| pixel(whole, corner[0].saturating_add(x), corner[1].saturating_add(y)))
    }

    /// Undoes the multiplication of colour by alpha.
    pub fn straighten(&mut self, picture: &Picture) -> Result<Rc<Picture>, String> {
        self.paint(picture.pixels.dimensions().into(), |x, y| {
            let [red, green, blue, alpha] = pixel(picture, x, y);
            let straight = |channel| (u32::from(channel) * 255 / u32::from(alpha).max(1)).min(255) as u8;
            [straight(red), straight(green), straight(blue), alpha]
        })
    }

    fn reserve(&mut self, width: u32, height: u32) -> Result<(), String> {
        if width.min(height) == 0 || width.max(height) > limits::IMAGE_SIDE {
            return Err(format!("it is {width}x{height}, and the limit is 1 to {} pixels a side", limits::IMAGE_SIDE));
        }
        self.spend(u64::from(width) * u64::from(height))
    }

    fn spend(&mut self, pixels: u64) -> Result<(), String> {
        let total = self.pixels + pixels;
        if total > MOST_PIXELS {
            return Err(format!("the effect's images together are over the limit of {MOST_PIXELS} pixels"));
        }
        self.pixels = total;
        Ok(())
    }
}

/// Clear outside the picture.
pub fn pixel(picture: &Picture, x: u32, y: u32) -> [u8; 4] {
    picture.pixels.get_pixel_checked(x, y).map_or([0; 4], |pixel| pixel.0)
}

fn encode(pixels: RgbaImage) -> Result<Rc<Picture>, String> {
    let mut file = Cursor::new(Vec::new());
    pixels.write_to(&mut file, ImageFormat::Png).map_err(|error| error.to_string())?;
    Ok(Rc::new(Picture { pixels, asset: Asset::Image(file.into_inner().into()) }))
}

/// Looks for an image around `folder`. Files name places on their authors' computers and get extensions wrong, so the
/// last part of the name is tried too, with each extension.
pub fn find(folder: &Path, written: &str) -> Option<PathBuf> {
    let written = written.trim();
    let name = written.rsplit(['/', '\\']).next().filter(|name| !name.is_empty() && written.len() < 1024)?;
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let renamed = motefx_assets::IMAGE_EXTENSIONS.iter().map(|extension| format!("{stem}.{extension}"));
    let nested = ["images", "textures"].map(|inner| format!("{inner}/{name}"));
    let mut candidates = [written, name].map(str::to_owned).into_iter().chain(renamed).chain(nested);
    candidates.find_map(|candidate| existing(folder, &candidate))
}

/// The file at a relative path. An absolute one is never opened, since it may name another computer.
pub fn existing(folder: &Path, relative: &str) -> Option<PathBuf> {
    let absolute = relative.starts_with(['/', '\\']) || relative.contains(':');
    (!absolute).then(|| motefx_assets::find_file(folder, relative)).filter(|path| path.is_file())
}
