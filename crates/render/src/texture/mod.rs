//! Textures, cached by their content so that a new program with the same images decodes nothing.

mod decode;
mod upload;

use std::sync::Arc;

pub(crate) use decode::Pixels;
use motefx_effect::Asset;
use motefx_shader::Ramps;
pub(crate) use motefx_shader::{Content, Form};
pub(crate) use upload::upload;

use crate::cache::Cache;

/// A texture, or its stand-in.
pub(crate) struct Sheet {
    pub(crate) view: wgpu::TextureView,
    /// Whether anything shows at the left or right of a frame, and at its top or bottom.
    pub(crate) borders: [bool; 2],
    /// Why it is not drawn as it was authored.
    pub(crate) problem: Option<String>,
}

/// An asset as a key. Shared bytes compare by address first.
#[derive(Clone)]
struct Source(Asset);

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        matches!((&self.0, &other.0), (Asset::Image(a), Asset::Image(b)) if Arc::ptr_eq(a, b)) || self.0 == other.0
    }
}

#[derive(Default)]
pub(crate) struct Textures {
    supplied: Vec<(Asset, Pixels)>,
    // Kept for a while so that trying other flipbook grids decodes nothing.
    decoded: Cache<Source, Result<Pixels, String>>,
    sheets: Cache<(Form, Source), Sheet>,
    ramps: Cache<Ramps, Sheet>,
    /// How many have ever been put on the device.
    pub(crate) uploads: usize,
}

impl Textures {
    pub(crate) fn supply(&mut self, asset: &Asset, pixels: Pixels) {
        self.supplied.retain(|(known, _)| known != asset);
        self.supplied.push((asset.clone(), pixels));
        self.sheets.retain(|(_, source)| source.0 != *asset);
    }

    pub(crate) fn sheet(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        asset: &Asset,
        form: Form,
    ) -> Arc<Sheet> {
        let source = Source(asset.clone());
        // Dragging through flipbook grids would otherwise keep a copy of the image for each.
        self.sheets.release(|known| known.0.content == form.content && known.0 != form && known.1 == source);
        self.sheets.get((form, source), |(_, source)| {
            self.uploads += 1;
            let decoded;
            let pixels = match self.supplied.iter().find(|(known, _)| known == asset) {
                Some((_, pixels)) => Ok(pixels),
                None => {
                    decoded = self.decoded.get(source.clone(), |_| decode(asset));
                    (*decoded).as_ref()
                }
            };
            match pixels {
                Ok(pixels) => {
                    let (view, borders) = upload(device, queue, pixels, form);
                    let stored = view.texture().depth_or_array_layers();
                    let thinned = format!("is drawn with only {stored} of its frames, the most that this device holds");
                    Sheet { view, borders, problem: (stored < form.frames).then_some(thinned) }
                }
                Err(cause) => Sheet {
                    view: upload(device, queue, &Pixels::stand_in(), Form::whole(form.content)).0,
                    borders: [true; 2],
                    problem: Some(format!("is drawn as a chequer: {cause}")),
                },
            }
        })
    }

    pub(crate) fn ramps(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, ramps: &Ramps) -> Arc<Sheet> {
        self.ramps.get(ramps.clone(), |ramps| {
            self.uploads += 1;
            Sheet { view: upload::ramps(device, queue, ramps), borders: [true; 2], problem: None }
        })
    }

    pub(crate) fn end_frame(&mut self) {
        self.decoded.end_frame();
        self.sheets.end_frame();
        self.ramps.end_frame();
    }

    /// Forgets everything that is on the device.
    pub(crate) fn clear(&mut self) {
        self.sheets = Cache::default();
        self.ramps = Cache::default();
    }
}

fn decode(asset: &Asset) -> Result<Pixels, String> {
    match asset {
        Asset::Image(file) => Pixels::decode(file),
        _ => Err("it is not embedded; export the effect, or give its pixels to the renderer".into()),
    }
}
