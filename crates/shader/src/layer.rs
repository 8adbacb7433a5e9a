//! All that an engine needs to draw a layer.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use motefx_effect::Asset;
use motefx_effect::model::Filter;

use crate::blocks::blocks;
use crate::graph::{self, Calls};
use crate::texture::{Image, Ramp};
use crate::{BLOCKS, BaseMesh, Feature, Ramps, Shading, Surface, Texels, Texture, Variant, material};

/// The slot of the one texture that holds all of a layer's ramps.
pub(crate) const RAMPS_SLOT: &str = "ramps";

/// The shader, textures and geometry of one layer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LayerShader {
    /// What its text and its state follow from.
    pub variant: Variant,
    /// What to bind, in order.
    pub textures: Vec<Texture>,
    /// What to draw once for each record.
    pub base_mesh: BaseMesh,
    /// How many rows of four floats its uniform has: those of [`Shading`], and then the batch's extra rows.
    pub rows: usize,
    pub(crate) first_rows: [u32; BLOCKS.len()],
    /// They are empty if it has no graph.
    pub(crate) graph: Calls,
}

impl LayerShader {
    /// Works out what `surface` needs, and adds any image that is not yet among the effect's `images`.
    pub fn new(surface: &Surface<'_>, images: &mut Vec<Asset>) -> Self {
        let switches = material::switches(surface).into_iter();
        let mut features: Vec<_> = switches.filter_map(|(feature, on)| on.then_some(feature)).collect();
        let (mut textures, mut ramps) = (Vec::new(), Vec::new());
        let graph = graph::compile(surface).unwrap_or_default();
        let mut bind = |slot, image: Option<Image>| {
            let Some(Image { asset, form, repeats }) = image.filter(|image| *image.asset != Asset::None) else {
                return false;
            };
            let (texels, nearest) =
                (Texels::Image(place_of(asset, images), form), surface.material.filter == Filter::Nearest);
            textures.push(Texture { slot, texels, nearest, repeats });
            true
        };
        if surface.shape.has_area() {
            for (&(feature, slot), image) in Feature::IMAGES.iter().zip(material::images(surface)) {
                features.extend(bind(slot, image).then_some(feature));
            }
            for (&(feature, _), ramp) in Feature::RAMPS.iter().zip(material::ramps(surface)) {
                features.extend(ramp.is_some().then_some(feature));
                ramps.extend(ramp);
            }
        }
        let bound: Vec<_> =
            graph::SLOTS.into_iter().zip(graph.images).map(|(slot, image)| bind(slot, Some(image))).collect();
        ramps.extend(graph.ramps);
        let (mut variant, mut rows) =
            (Variant::new(surface.shape, &features, material::choices(surface)), Shading::ROWS);
        if !graph.calls.fragment.is_empty() {
            variant.graph = BuildHasherDefault::<DefaultHasher>::new().hash_one((&graph.calls, bound));
        }
        let first_rows = blocks(surface).map(|floats| {
            let first = if floats.is_empty() { 0 } else { rows as u32 };
            rows += floats.len() / 4;
            first
        });
        let base_mesh = BaseMesh::new(surface, variant);
        let mut layer = Self { variant, textures, base_mesh, rows, first_rows, graph: graph.calls };
        ramps.into_iter().for_each(|ramp| layer.add_ramp(ramp));
        layer
    }

    /// Adds it to the table, which is the last of the textures.
    pub(crate) fn add_ramp(&mut self, ramp: Ramp) {
        if let Some(Texture { texels: Texels::Ramps(ramps), .. }) = self.textures.last_mut() {
            return ramps.0.push(ramp);
        }
        let texels = Texels::Ramps(Ramps(vec![ramp]));
        self.textures.push(Texture { slot: RAMPS_SLOT, texels, nearest: false, repeats: [false; 2] });
    }

    /// How far a decal's box reaches to each side of its plane, if it is one.
    pub fn decal_reach(&self, extra_rows: &[[f32; 4]]) -> Option<f32> {
        let [.., decal, _, _] = self.first_rows;
        extra_rows.get((decal as usize).checked_sub(Shading::ROWS)?).map(|row| row[0])
    }

    /// What a layered material multiplies colour by at its top left, top right, bottom left and bottom right, for
    /// drawing with no shaders.
    pub fn corner_tints(&self, extra_rows: &[[f32; 4]]) -> Option<[[f32; 4]; 4]> {
        let [_, options, corners, ..] = self.first_rows;
        let row = |first: u32, row: usize| extra_rows.get((first as usize).checked_sub(Shading::ROWS)? + row);
        let base = row(options, 1)?;
        Some(std::array::from_fn(|corner| {
            std::array::from_fn(|channel| base[channel] * row(corners, corner).map_or(1.0, |own| own[channel]))
        }))
    }

    /// The place among the effect's images of the one in this slot, if there is one.
    pub fn image(&self, slot: &str) -> Option<usize> {
        match self.textures.iter().find(|texture| texture.slot == slot)?.texels {
            Texels::Image(index, _) => Some(index),
            Texels::Ramps(_) => None,
        }
    }
}

fn place_of(asset: &Asset, images: &mut Vec<Asset>) -> usize {
    images.iter().position(|known| known == asset).unwrap_or_else(|| {
        images.push(asset.clone());
        images.len() - 1
    })
}
