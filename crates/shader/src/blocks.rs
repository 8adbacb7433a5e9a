//! The extra rows of a layered material, which follow those of [`Shading`](crate::Shading), and the codes that say how
//! its layers are read. `wgsl/layered.wgsl` reads both.

use motefx_effect::model::{Combine, DriverTarget, Lookup, Mapping, Material, TextureChannel, TextureLayer, Wrap};
use motefx_effect::{Asset, Value};

use crate::Source::{self, Color, Length, Number, Point, Scroll};
use crate::material::{SHARE, can_act, is_layered, texture};
use crate::texture::Image;
use crate::{Content, Form, Surface};

/// The most rows of four floats that a layer's shading has, with its extra rows.
pub const MOST_ROWS: usize = 128;
/// The most lights of an effect that shine on its lit materials. Each takes two extra rows.
pub const MOST_LIGHTS: u32 = 8;

/// The constants that hold the first row of each block, in order. That of an empty block is 0.
pub const BLOCKS: [&str; 13] = [
    "LIGHTS_ROW",
    "OPTIONS_ROW",
    "CORNER_COLORS_ROW",
    "LAYER1_ROW",
    "LAYER2_ROW",
    "LAYER3_ROW",
    "LAYER4_ROW",
    "DISSOLVE_ROW",
    "FRESNEL_ROW",
    "DISPLACEMENT_ROW",
    "DECAL_ROW",
    "DRIVERS_ROW",
    "GRAPH_ROW",
];

const CHANNEL_BIT: u32 = 0;
const MAPPING_BIT: u32 = 4;
const COMBINE_BIT: u32 = 8;
const AFFECTS_BIT: u32 = 12;
const PRESENT: u32 = 1 << 16;
const MIRRORS: u32 = 1 << 17;
const RANDOM_OFFSET: u32 = 1 << 18;
const BENT: u32 = 1 << 19;
const BEFORE_COLOR: u32 = 1 << 20;

/// The layout of a layer's code, by the names that the shaders know: where each choice begins, and each flag.
pub const CODE_BITS: [(&str, u32); 9] = [
    ("CHANNEL_BIT", CHANNEL_BIT),
    ("MAPPING_BIT", MAPPING_BIT),
    ("COMBINE_BIT", COMBINE_BIT),
    ("AFFECTS_BIT", AFFECTS_BIT),
    ("PRESENT", PRESENT),
    ("MIRRORS", MIRRORS),
    ("RANDOM_OFFSET", RANDOM_OFFSET),
    ("BENT", BENT),
    ("BEFORE_COLOR", BEFORE_COLOR),
];

const ANY: [f32; 2] = [-1e6, 1e6];
const BRIGHTNESS: [f32; 2] = [0.0, 1e3];
/// Fills a float that nothing reads, or that the source before it writes.
const REST: Source<'_> = Source::ZERO;

/// The source of each float of each of [`BLOCKS`].
pub(crate) fn blocks<'a>(surface: &Surface<'a>) -> [Vec<Source<'a>>; BLOCKS.len()] {
    let (material, number) = (surface.material, Source::number);
    let mut all: [Vec<Source<'a>>; BLOCKS.len()] = Default::default();
    if !is_layered(surface) {
        return all;
    }
    let [lights, options, corners, layers @ .., dissolve, fresnel, displacement, decal, drivers, graph] = &mut all;
    *graph = crate::graph::compile(surface).unwrap_or_default().sources;
    lights.resize(8 * light_count(surface) as usize, REST);

    let bumps = material.normal_map.as_ref().map_or(REST, |map| Number(&map.strength, [0.0, 100.0]));
    let (travel, tiling, rate) = match (surface.motion_vectors(), &material.flow) {
        (Some(motion), _) => (number(motion.strength), [0.0; 2], 0.0),
        (None, Some(flow)) => (Number(&flow.strength, [0.0, 10.0]), flow.tiling, flow.rate),
        (None, None) => (REST, [0.0; 2], 0.0),
    };
    let [u, v] = material.offset.map(number);
    options.extend([u, v, Number(&material.additive, SHARE), Number(&material.cutoff, SHARE)]);
    options.extend(color(&material.base_color));
    options.extend([number(material.light_wrap), bumps, travel, REST]);
    options.extend([number(tiling[0]), number(tiling[1]), phase(rate), REST]);
    for driver in &material.drivers {
        drivers.extend([Number(&driver.from, ANY), Number(&driver.to, ANY), REST, REST]);
    }
    if !surface.shape.has_area() {
        return all;
    }

    if let Some(own) = &material.corner_colors {
        corners
            .extend([&own.top_left, &own.top_right, &own.bottom_left, &own.bottom_right].into_iter().flat_map(color));
    }
    for (block, layer) in layers.iter_mut().zip(&material.layers) {
        add_lookup(block, &layer.lookup, Number(&layer.strength, BRIGHTNESS), &layer.color);
    }
    if let Some(own) = &material.dissolve {
        add_lookup(dissolve, &own.lookup, Number(&own.amount, ANY), &own.edge_color);
        dissolve.extend([Number(&own.softness, SHARE), Number(&own.edge_width, SHARE)]);
        dissolve.extend([number(own.edge_softness), Number(&own.edge_intensity, BRIGHTNESS)]);
    }
    if let Some(own) = &material.fresnel {
        fresnel.extend(color(&own.inner).into_iter().chain(color(&own.outer)));
        fresnel.extend([Number(&own.power, [0.0, 100.0]), Number(&own.intensity, BRIGHTNESS)]);
        fresnel.extend([Length(&own.contact_distance), number(own.power_of_inner.into())]);
    }
    if let Some(own) = surface.displacement() {
        displacement.extend([Length(&own.strength), Source::PerLength(own.frequency), phase(own.rate), REST]);
    }
    if let Some(own) = surface.decal() {
        decal.extend([Length(&own.reach), number(libm::cosf(own.max_angle.to_radians())), REST, REST]);
    }
    all
}

fn color(value: &Value) -> [Source<'_>; 4] {
    [Color(value), REST, REST, REST]
}

/// It rises from 0 to 1 this many times a second, and takes two floats.
fn phase<'a>(rate: f32) -> Source<'a> {
    Scroll([-rate, 0.0])
}

/// Four rows, with one number and one colour of the lookup's owner.
fn add_lookup<'a>(block: &mut Vec<Source<'a>>, lookup: &'a Lookup, amount: Source<'a>, tint: &'a Value) {
    let ([across, down], [u, v]) = (lookup.tiling.map(Source::number), lookup.offset.map(Source::number));
    block.extend([across, down, Scroll(lookup.scroll), REST, u, v, Number(&lookup.rotation, ANY), amount]);
    // A place in the world would keep copies of the effect from sharing a batch.
    let center = if lookup.mapping == Mapping::Distance { Point(&lookup.center) } else { REST };
    let radius = if lookup.mapping == Mapping::Distance { Length(&lookup.radius) } else { REST };
    block.extend([center, REST, REST, radius]);
    block.extend(color(tint));
}

pub(crate) fn light_count(surface: &Surface<'_>) -> u32 {
    if can_act(&surface.material.lighting) && !surface.distorts { surface.lights.min(MOST_LIGHTS) } else { 0 }
}

pub(crate) fn lookup_code(lookup: &Lookup) -> u32 {
    let flag = |on: bool, flag: u32| if on { flag } else { 0 };
    (lookup.channel as u32) << CHANNEL_BIT
        | (lookup.mapping as u32) << MAPPING_BIT
        | PRESENT
        | flag(lookup.wrap == Wrap::Mirror, MIRRORS)
        | flag(lookup.random_offset, RANDOM_OFFSET)
        | flag(lookup.warped, BENT)
}

fn layer<'a>(surface: &Surface<'a>, index: usize) -> Option<&'a TextureLayer> {
    surface.material.layers.get(index).filter(|_| surface.shape.has_area())
}

pub(crate) fn layer_code(surface: &Surface<'_>, index: usize) -> u32 {
    layer(surface, index).map_or(0, |layer| {
        let tinted = if layer.tinted { BEFORE_COLOR } else { 0 };
        lookup_code(&layer.lookup)
            | (layer.combine as u32) << COMBINE_BIT
            | (layer.affects as u32) << AFFECTS_BIT
            | tinted
    })
}

pub(crate) fn layer_image<'a>(surface: &Surface<'a>, index: usize) -> Option<Image<'a>> {
    let layer = layer(surface, index)?;
    let is_color = layer.lookup.channel == TextureChannel::Rgba && layer.combine != Combine::Warp && !surface.distorts;
    let is_driven = layer_targets(surface.material, index) >> 4 != 0;
    let is_moved = surface.material.layers[..index].iter().any(|earlier| earlier.combine == Combine::Warp);
    Some(lookup_image(
        surface,
        &layer.lookup,
        if is_color { Content::Straight } else { Content::Data },
        is_driven || is_moved,
    ))
}

pub(crate) fn lookup_image<'a>(
    surface: &Surface<'a>,
    lookup: &'a Lookup,
    content: Content,
    is_moved: bool,
) -> Image<'a> {
    if lookup.mapping == Mapping::Texture {
        return laid_out_alike(surface, &lookup.texture, content);
    }
    Image { asset: &lookup.texture, form: Form::whole(content), repeats: lookup.repeats(surface.wraps, is_moved) }
}

/// An image that has the main texture's frames, and is read where that is.
pub(crate) fn laid_out_alike<'a>(surface: &Surface<'a>, asset: &'a Asset, content: Content) -> Image<'a> {
    let main = texture(surface);
    let form = if *main.asset == Asset::None { Form::whole(content) } else { Form { content, ..main.form } };
    Image { asset, form, ..main }
}

/// Four bits for each of eight targets from `first` on: the number of the last driver that changes it, or 0.
pub(crate) fn targets(material: &Material, first: u32, layer: Option<u32>) -> u32 {
    let mut slots = 0;
    for (driver, number) in material.drivers.iter().zip(1..) {
        let place = (driver.target as u32).wrapping_sub(first);
        if place < 8 && layer.is_none_or(|layer| layer == driver.layer) {
            slots = slots & !(15 << (4 * place)) | number << (4 * place);
        }
    }
    slots
}

pub(crate) fn layer_targets(material: &Material, index: usize) -> u32 {
    targets(material, DriverTarget::LayerStrength as u32, Some(index as u32 + 1))
}

/// Four bits for each driver: what it reads.
pub(crate) fn driver_inputs(material: &Material) -> u32 {
    material.drivers.iter().rev().fold(0, |inputs, driver| inputs << 4 | driver.input as u32)
}
