//! Thumbnails of textures.

use std::sync::Arc;

use egui::{ColorImage, Context, TextureHandle, TextureOptions};
use motefx_assets::Loader;
use motefx_effect::Asset;
use motefx_effect::param::Kind;

use crate::job::Job;

/// Enough to show one cell of an 8x8 sheet.
const LONGEST_SIDE: u32 = 256;
const MOST_KEPT: usize = 160;
const MOST_AT_ONCE: usize = 2;

/// An image file, which is told from others by its address.
#[derive(Clone)]
enum Source {
    Builtin(&'static [u8]),
    Loaded(Arc<[u8]>),
}

impl Source {
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Builtin(bytes) => bytes,
            Self::Loaded(bytes) => bytes,
        }
    }
}

type Made = Result<TextureHandle, String>;

struct Entry {
    source: Source,
    made: Result<Made, Job<Made>>,
}

#[derive(Default)]
pub struct TextureThumbnails {
    /// The most recently used is last.
    entries: Vec<Entry>,
}

impl TextureThumbnails {
    /// The asset's thumbnail, nothing while it is being made or if it is no image, or why it cannot be read.
    pub fn get(&mut self, ctx: &Context, loader: &mut Loader, asset: &Asset) -> Result<Option<TextureHandle>, String> {
        let builtin =
            motefx_presets::TEXTURES.iter().find(|(name, _)| matches!(asset, Asset::Builtin(own) if own == name));
        let source = match (builtin, asset) {
            (Some((_, bytes)), _) => Source::Builtin(bytes),
            (None, Asset::None | Asset::Stencil(_)) => return Ok(None),
            (None, _) => match loader.load(asset, Kind::Texture).map_err(|error| error.to_string())? {
                Asset::Image(bytes) => Source::Loaded(bytes),
                _ => return Ok(None),
            },
        };
        for entry in &mut self.entries {
            if let Some(made) = entry.made.as_mut().err().and_then(Job::take) {
                entry.made = Ok(made.flatten());
            }
        }
        if let Some(index) = self.entries.iter().position(|entry| std::ptr::eq(entry.source.bytes(), source.bytes())) {
            self.entries[index..].rotate_left(1);
            return self.entries.last().and_then(|entry| entry.made.as_ref().ok()).cloned().transpose();
        }
        // The others are asked for again when one of these finishes and the window repaints.
        if self.entries.iter().filter(|entry| entry.made.is_err()).count() < MOST_AT_ONCE {
            let (context, file) = (ctx.clone(), source.clone());
            self.entries.push(Entry { source, made: Err(Job::start(ctx, move || make(&context, file.bytes()))) });
            self.entries.drain(..self.entries.len().saturating_sub(MOST_KEPT));
        }
        Ok(None)
    }
}

fn make(ctx: &Context, file: &[u8]) -> Made {
    let mut image = image::DynamicImage::from(motefx_assets::decode_image(file)?);
    let longest = image.width().max(image.height());
    if longest > LONGEST_SIDE {
        image = image.thumbnail(LONGEST_SIDE, LONGEST_SIDE);
    }
    let image = image.into_rgba8();
    let pixels = ColorImage::from_rgba_unmultiplied([image.width() as usize, image.height() as usize], &image);
    Ok(ctx.load_texture("texture thumbnail", pixels, TextureOptions::LINEAR))
}
