//! Which materials are trimmed, and to what. A game's simulator decodes no images, so their outlines are found here.

mod graph;
mod trace;

use std::collections::HashMap;
use std::sync::Arc;

use motefx_effect::model::{
    Affects, Blend, ColorMode, Combine, DriverTarget, Emitter, Filter, Item, Material, ModuleKind, Renderer, Sizing,
};
use motefx_effect::{Asset, Effect, Profile, Value};
use motefx_shader::{Outlines, linear_from_srgb};
use trace::{Levels, Reading, Shows, Traced};

/// Outlines are not worth their vertices for particles that are never larger than this share of the view's height, or
/// this many pixels.
const TINY_SHARE: f32 = 0.015;
const TINY_PIXELS: f32 = 16.0;
/// How many particles of differing sizes are taken not to lay their faint rims on one pixel.
const SCATTERED: u8 = 64;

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
    let reading = Reading { grid, frames, shows, levels: levels(material) };
    let Some(traced) = trace::remembered(file, checksum, reading) else { return };
    let Traced { size: [width, height], levels, sharing, alphas, lights, shares, holes, ref cuts, ref bevels } =
        *traced;
    let lights = std::array::from_fn(|place| {
        let mapped = material.gradient_map.as_ref().map(|map| mapped_light(&map.gradient, alphas[place]));
        (mapped.unwrap_or(f32::from(lights[place])) * shares[place]).ceil() as u8
    });
    let even_mipmaps = match material.filter {
        Filter::Nearest => 0,
        Filter::Smooth => 1 + (width | height).trailing_zeros() as u8,
    };
    let (size, levels, sharing) = ([width as u16, height as u16], levels as u8, sharing as u8);
    Outlines { size, even_mipmaps, levels, sharing, tolerance: crowd, alphas, lights, holes, cuts, bevels }
        .store(material);
}

/// Whether each fragment is its main texel, recoloured and then only dimmed.
fn follows_texel(material: &Material) -> bool {
    matches!(material.color_mode, ColorMode::Multiply | ColorMode::Hue)
        && material.graph.is_none()
        && material.layers.is_empty()
        && material.dissolve.is_none()
        && material.fresnel.is_none()
        && material.distortion.as_constant().is_some_and(|distance| distance[0] == 0.0)
        && !material.write_depth
}

/// Only a material that cannot brighten a faint texel may leave any out.
fn levels(material: &Material) -> Levels {
    match material.erosion {
        _ if !follows_texel(material) || !material.drivers.is_empty() => Levels::None,
        Some(_) => Levels::Eroded,
        None => Levels::Faint,
    }
}

/// The most light that a gradient map gives a texel of up to this alpha, in 255ths of its alpha.
fn mapped_light(gradient: &Profile, alpha: u8) -> f32 {
    // The map is read at the texel's brightness times its alpha, between two of its 256 samples.
    let tracks = [&gradient.min].into_iter().chain(&gradient.max);
    let samples =
        tracks.flat_map(|track| (0..=alpha.saturating_add(1)).map(|step| track.sample(f32::from(step) / 255.0)));
    let (color, cover) = samples.fold((0.0_f32, 0.0_f32), |(color, cover), [red, green, blue, alpha]| {
        (color.max(red).max(green).max(blue), cover.max(alpha))
    });
    255.0 * linear_from_srgb(color.min(1.0)) * cover.min(1.0)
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
        || material.graph.as_ref().is_some_and(|own| !graph::stays_within_texture(own))
        || material.flow.is_some()
        || material.decal.is_some()
        || material.displacement.is_some()
    {
        return None;
    }
    let keeps_black = follows_texel(material) && material.gradient_map.is_none();
    Some(match material.blend {
        Blend::Premultiplied => Shows::AlphaOrColor,
        Blend::Additive | Blend::Subtract | Blend::Screen if keeps_black => Shows::AlphaAndColor,
        _ => Shows::Alpha,
    })
}
