//! Tracing the outline of each frame of a texture, since a game's simulator decodes no images.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use image::RgbaImage;
use motefx_effect::model::{
    Affects, Blend, ColorMode, Combine, DriverTarget, Emitter, Filter, Item, Material, ModuleKind, Renderer, Sizing,
};
use motefx_effect::{Asset, Effect, Value};
use motefx_shader::Outlines;

use crate::decode_image;

/// The greatest byte that each level of outlines leaves out.
const THRESHOLDS: [u8; 5] = [0, 1, 2, 4, 8];
/// No level leaves out more than this part of a frame's strongest texel.
const FAINT: u16 = 32;
/// Outlines that keep more of their frames than this are not worth their vertices.
const MOST_KEPT: f32 = 0.92;
/// Nor are those of particles that are never larger than this share of the view's height, or this many pixels.
const TINY_SHARE: f32 = 0.015;
const TINY_PIXELS: f32 = 16.0;
/// A device may skip frames of a longer flipbook, and show others than were traced.
const MOST_FRAMES: u32 = 256;
/// How many particles of differing sizes are taken not to lay their faint rims on one pixel.
const SCATTERED: u8 = 64;
/// Past this many, the outlines that are remembered are all forgotten.
const MOST_REMEMBERED: usize = 2048;

/// What makes a texel show.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shows {
    Alpha,
    /// Its colour can glow with no alpha.
    AlphaOrColor,
    /// It only adds light or takes that away, so black is clear too.
    AlphaAndColor,
}

/// How an image is cut and read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Reading {
    grid: [u32; 2],
    frames: u32,
    shows: Shows,
}

struct Traced {
    size: [u32; 2],
    levels: usize,
    sharing: usize,
    cuts: Vec<[u8; 8]>,
    bevels: Vec<[u8; 8]>,
}

/// The cuts and the bevels of one outline.
type Outline = [[u8; 8]; 2];

/// Gives each material of an effect whose assets are embedded its outlines, or with `trims` off takes them away.
pub(crate) fn set_outlines(effect: &mut Effect, trims: bool) {
    each_material(effect, &mut HashMap::new(), trims);
}

/// `checksums` has that of each image, by its address.
fn each_material(effect: &mut Effect, checksums: &mut HashMap<usize, u32>, trims: bool) {
    let camera = effect.camera.clone().unwrap_or_default();
    let view_height = 2.0 * camera.distance * libm::tanf(camera.field_of_view.to_radians() / 2.0);
    effect.for_each_item_mut(|item| match item {
        Item::Emitter(emitter) => {
            emitter.materials_mut().for_each(|material| material.outlines.clear());
            let is_large = match &emitter.renderer {
                Renderer::PointSprite(sprite) if sprite.sizing == Sizing::Pixels => largest_size(emitter) > TINY_PIXELS,
                Renderer::Billboard(quad) if quad.corners.is_some() => false,
                Renderer::Billboard(_) | Renderer::PointSprite(_) => largest_size(emitter) > TINY_SHARE * view_height,
                _ => false,
            };
            let crowd = if sizes_differ(&emitter.size) { SCATTERED } else { 1 };
            if let Some(material) = emitter.renderer.material_mut().filter(|_| trims && is_large) {
                outline(material, crowd, checksums);
            }
        }
        Item::Part(part) => {
            if let Asset::Effect(inner) = &mut part.file {
                each_material(Arc::make_mut(inner), checksums, trims);
            }
        }
        Item::Group(_) => {}
    });
}

fn greatest(value: &Value) -> f32 {
    value.channels().map(|channel| channel.extent().1[0]).fold(0.0, f32::max)
}

/// About the largest that its particles get. A wrong guess changes only what drawing them costs.
fn largest_size(emitter: &Emitter) -> f32 {
    let factors = emitter.active_modules().map(|module| match &module.kind {
        ModuleKind::SizeOverLife(sizer) => {
            let peak = sizer.curve.max.as_ref().unwrap_or(&sizer.curve.min).extent().1[0];
            peak * greatest(&sizer.high).max(greatest(&sizer.low))
                + greatest(&sizer.growth) * greatest(&emitter.lifetime)
        }
        _ => 1.0,
    });
    greatest(&emitter.size) * factors.product::<f32>()
}

/// Particles of one size may lie exactly on each other.
fn sizes_differ(size: &Value) -> bool {
    size.max.is_some() && greatest(size) >= 1.2 * size.min.extent().1[0]
}

fn outline(material: &mut Material, crowd: u8, checksums: &mut HashMap<usize, u32>) {
    let (Asset::Image(file), Some(shows)) = (&material.texture, shows(material)) else { return };
    let (grid, frames) =
        material.flipbook.as_ref().map_or(([1; 2], 1), |book| ([book.columns, book.rows], book.frame_count()));
    let checksum = *checksums.entry(file.as_ptr().addr()).or_insert_with(|| crc32fast::hash(file));
    let Some(traced) = remembered(file, checksum, Reading { grid, frames, shows }) else { return };
    let Traced { size: [width, height], levels, sharing, cuts, bevels } = &*traced;
    let even_mipmaps = match material.filter {
        Filter::Nearest => 0,
        Filter::Smooth => 1 + (width | height).trailing_zeros() as u8,
    };
    let (size, levels, sharing) = ([*width as u16, *height as u16], *levels as u8, *sharing as u8);
    Outlines { size, even_mipmaps, levels, sharing, tolerance: crowd, cuts, bevels }.store(material);
}

/// What makes a texel of its main texture show, unless it can draw where there is none, or moves those too far to follow.
fn shows(material: &Material) -> Option<Shows> {
    let adds_alpha = material.layers.iter().any(|layer| {
        use Combine::*;
        layer.affects != Affects::Color && !matches!(layer.combine, Multiply | Min | Overlay | Emit | Mask | Warp)
    });
    let is_driven =
        [DriverTarget::TextureU, DriverTarget::TextureV, DriverTarget::Warp].map(|one| material.drives(one));
    if adds_alpha
        || is_driven.contains(&true)
        || material.blend == Blend::Opaque
        || material.scroll != [0.0; 2]
        || material.graph.is_some()
        || material.flow.is_some()
        || material.decal.is_some()
        || material.displacement.is_some()
    {
        return None;
    }
    let keeps_black = material.color_mode == ColorMode::Multiply
        && material.layers.is_empty()
        && material.gradient_map.is_none()
        && material.dissolve.is_none()
        && material.fresnel.is_none()
        && material.distortion.as_constant().is_some_and(|distance| distance[0] == 0.0)
        && !material.write_depth;
    Some(match material.blend {
        Blend::Premultiplied => Shows::AlphaOrColor,
        Blend::Additive | Blend::Subtract | Blend::Screen if keeps_black => Shows::AlphaAndColor,
        _ => Shows::Alpha,
    })
}

/// Every loader of a program shares these, since a built-in texture would otherwise be decoded for each effect.
fn remembered(file: &[u8], checksum: u32, reading: Reading) -> Option<Arc<Traced>> {
    type Known = HashMap<(usize, u32, Reading), Option<Arc<Traced>>>;
    static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);
    let (key, known) = ((file.len(), checksum, reading), || KNOWN.lock().unwrap_or_else(PoisonError::into_inner));
    if let Some(traced) = known().get(&key) {
        return traced.clone();
    }
    let traced = trace(file, reading).map(Arc::new);
    let mut known = known();
    if known.len() >= MOST_REMEMBERED {
        known.clear();
    }
    known.insert(key, traced.clone());
    traced
}

fn trace(file: &[u8], Reading { grid: [columns, rows], frames, shows }: Reading) -> Option<Traced> {
    let sharing = Some(frames)
        .filter(|&frames| frames <= MOST_FRAMES)
        .map(|frames| (frames as usize).div_ceil(Outlines::MOST))?;
    let levels = (Outlines::MOST / (frames as usize).div_ceil(sharing)).min(THRESHOLDS.len());
    let image = decode_image(file).ok()?;
    let size = [image.width().checked_div(columns)?, image.height().checked_div(rows)?];
    if size.contains(&0) {
        return None;
    }
    // Plain triangles cut a sheet that does not divide evenly up to a texel away from where the shaders do.
    let is_even = size[0] * columns == image.width() && size[1] * rows == image.height();
    let mut outlines = vec![[[u8::MAX; 8]; 2]; (frames as usize).div_ceil(sharing) * levels];
    for frame in 0..frames {
        let corner = [frame % columns * image.width() / columns, frame / columns * image.height() / rows];
        let strengths = strengths(&image, corner, size, shows);
        let faint = ((u16::from(strengths.iter().copied().max().unwrap_or(0)) + 1) / FAINT) as u8;
        for (shared, threshold) in outlines[frame as usize / sharing * levels..][..levels].iter_mut().zip(THRESHOLDS) {
            let own = enclose(&strengths, size, faint.min(threshold), if is_even { 0.5 } else { 1.5 });
            shared.as_flattened_mut().iter_mut().zip(own.as_flattened()).for_each(|(cut, own)| *cut = *own.min(cut));
        }
    }
    let (cuts, bevels): (Vec<_>, Vec<_>) = outlines.into_iter().map(|[cuts, bevels]| (cuts, bevels)).unzip();
    let kept = cuts.iter().skip(levels - 1).step_by(levels).map(area).sum::<f32>() / (cuts.len() / levels) as f32;
    (kept <= MOST_KEPT).then_some(Traced { size, levels, sharing, cuts, bevels })
}

/// How much each texel of a frame shows, row by row.
fn strengths(image: &RgbaImage, [left, top]: [u32; 2], [width, height]: [u32; 2], shows: Shows) -> Vec<u8> {
    let (texels, mut strengths) = (image.as_raw().as_chunks::<4>().0, Vec::with_capacity((width * height) as usize));
    for y in top..top + height {
        let row = texels[(y * image.width() + left) as usize..][..width as usize].iter();
        strengths.extend(row.map(|&[red, green, blue, alpha]| match shows {
            Shows::Alpha => alpha,
            Shows::AlphaOrColor => alpha.max(red).max(green).max(blue),
            Shows::AlphaAndColor => alpha.min(red.max(green).max(blue)),
        }));
    }
    strengths
}

/// The tightest outline that is `margin` texels clear of all that are stronger than `threshold`. Filtering reaches half
/// a texel.
fn enclose(strengths: &[u8], [width, height]: [u32; 2], threshold: u8, margin: f64) -> Outline {
    let mut least = [[f64::INFINITY; 4]; 4];
    for (y, row) in strengths.chunks(width as usize).enumerate() {
        let is_shown = |strength: &u8| *strength > threshold;
        let Some(before) = row.iter().position(is_shown) else { continue };
        let after = row.iter().rev().position(is_shown).unwrap_or(0);
        let [left, right] = [before, after].map(|clear| (clear as f64 - margin) / f64::from(width));
        let [top, bottom] = [y, height as usize - 1 - y].map(|clear| (clear as f64 - margin) / f64::from(height));
        let corners = |across: f64, down: f64| {
            [(left, top), (right, top), (left, bottom), (right, bottom)].map(|(x, y)| across * x + down * y)
        };
        let own = [[left, top, right, bottom], corners(1.0, 1.0), corners(1.0, 2.0), corners(2.0, 1.0)];
        least.as_flattened_mut().iter_mut().zip(own.as_flattened()).for_each(|(least, own)| *least = least.min(*own));
    }
    [(0, 255.0), (8, 170.0)]
        .map(|(first, unit)| std::array::from_fn(|index| (least.as_flattened()[first + index] * unit) as u8))
}

/// About the share of its frame that an outline with these cuts keeps.
fn area(outline: &[u8; 8]) -> f32 {
    let [left, top, right, bottom, corners @ ..] = outline.map(|cut| f32::from(cut) / 255.0);
    let insets = [left + top, right + top, left + bottom, right + bottom];
    let cut: f32 = corners.iter().zip(insets).map(|(cut, inset)| (cut - inset).max(0.0).powi(2) / 2.0).sum();
    ((1.0 - left - right).max(0.0) * (1.0 - top - bottom).max(0.0) - cut).max(0.0)
}
