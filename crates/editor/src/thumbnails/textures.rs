//! Thumbnails of textures.

use std::path::PathBuf;

use egui::{ColorImage, Context, TextureHandle, TextureOptions};
use motefx_assets::Loader;
use motefx_effect::Asset;
use motefx_effect::param::Kind;

use crate::job::Job;
use crate::stamp::Stamp;

/// Enough to show one cell of an 8x8 sheet.
const LONGEST_SIDE: u32 = 256;
const MOST_KEPT: usize = 160;
const MOST_AT_ONCE: usize = 2;

/// What tells one image from another without reading it.
#[derive(PartialEq)]
enum Key {
    File(PathBuf, Stamp),
    Other(Asset),
}

/// Nothing is made of an asset that is no image.
type Made = Result<Option<TextureHandle>, String>;

struct Entry {
    key: Key,
    made: Result<Made, Job<Made>>,
}

#[derive(Default)]
pub struct TextureThumbnails {
    /// The most recently used is last.
    entries: Vec<Entry>,
}

impl TextureThumbnails {
    /// The asset's thumbnail, nothing while it is being made or if it is no image, or why it cannot be read.
    pub fn get(&mut self, ctx: &Context, loader: &Loader, asset: &Asset) -> Made {
        let key = if let Asset::File(written) = asset {
            let path = motefx_assets::find_file(loader.folder(), written);
            let stamp = Stamp::of(&path);
            Key::File(path, stamp)
        } else if matches!(asset, Asset::None | Asset::Stencil(_)) {
            return Ok(None);
        } else {
            Key::Other(asset.clone())
        };
        for entry in &mut self.entries {
            if let Some(made) = entry.made.as_mut().err().and_then(Job::take) {
                entry.made = Ok(made.flatten());
            }
        }
        if let Some(index) = self.entries.iter().position(|entry| entry.key == key) {
            self.entries[index..].rotate_left(1);
            return self.entries.last().and_then(|entry| entry.made.as_ref().ok()).cloned().unwrap_or(Ok(None));
        }
        // The others are asked for again when one of these finishes and the window repaints.
        if self.entries.iter().filter(|entry| entry.made.is_err()).count() < MOST_AT_ONCE {
            let (context, loader, asset) = (ctx.clone(), loader.clone(), asset.clone());
            self.entries.push(Entry { key, made: Err(Job::start(ctx, move || make(&context, loader, &asset))) });
            self.entries.drain(..self.entries.len().saturating_sub(MOST_KEPT));
        }
        Ok(None)
    }
}

fn make(ctx: &Context, mut loader: Loader, asset: &Asset) -> Made {
    log::debug!("making the thumbnail of a texture");
    loader.refresh();
    let Asset::Image(file) = loader.load(asset, Kind::Texture).map_err(|error| error.to_string())? else {
        return Ok(None);
    };
    let mut image = image::DynamicImage::from(motefx_assets::decode_image(&file)?);
    if image.width().max(image.height()) > LONGEST_SIDE {
        image = image.thumbnail(LONGEST_SIDE, LONGEST_SIDE);
    }
    let image = image.into_rgba8();
    let pixels = ColorImage::from_rgba_unmultiplied([image.width() as usize, image.height() as usize], &image);
    Ok(Some(ctx.load_texture("texture thumbnail", pixels, TextureOptions::LINEAR)))
}
