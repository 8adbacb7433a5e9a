//! What the draw list asks of each layer in every frame, kept together. A layer's own structs span many cache lines.

use motefx_effect::model::Sort;
use motefx_shader::Feature;

use super::layer::{Geometry, Layer, billboard_reach};
use super::layers::{Form, LayerPlan};

#[derive(Clone, Copy, Debug)]
pub struct LayerSummary {
    pub emitter: usize,
    /// That emitter's.
    pub capacity: usize,
    pub records_per_particle: usize,
    /// How many details each record has, and how many each particle has before it is made into a strip.
    pub details: usize,
    pub particle_details: usize,
    pub extra_rows: usize,
    pub is_strip: bool,
    /// Whether the records of a batch are put in order together. Strips keep to their instances.
    pub sorts: bool,
    pub sort: Sort,
    pub only_adds: bool,
    /// Whether all instances have the same shading, at all times.
    pub has_fixed_shading: bool,
    /// Whether it can be larger than its records say, because it is measured on the screen.
    pub grows_on_screen: bool,
    /// The one axis that its texture scrolls along, if its records' random numbers are free to say how far.
    pub scroll_axis: Option<u8>,
    pub outreach: Outreach,
}

/// How far a vertex can be from its record, in sizes.
#[derive(Clone, Copy, Debug)]
pub enum Outreach {
    /// Across and up, before the scale of each.
    Quad([f32; 2]),
    /// Before the largest of its scales.
    Ball(f32),
    /// The second is a share of the distance across all the points.
    Strip(f32, f32),
    Streak,
}

impl LayerSummary {
    pub fn new(layer: &Layer, plan: &LayerPlan, capacity: usize) -> Self {
        let (variant, strip) = (layer.shader.variant, plan.form.strip());
        Self {
            emitter: layer.emitter,
            capacity,
            records_per_particle: plan.records_per_particle,
            details: plan.details,
            particle_details: plan.particle_details(),
            extra_rows: plan.shading.extra_rows.len(),
            is_strip: strip.is_some(),
            sorts: strip.is_none() && plan.sort != Sort::None,
            sort: plan.sort,
            only_adds: variant.has(Feature::Additive) && !variant.has(Feature::Solid),
            has_fixed_shading: plan.shading.changing.is_empty(),
            grows_on_screen: layer.geometry.grows_on_screen(),
            scroll_axis: free_scroll_axis(layer),
            outreach: match (strip, &layer.geometry, &plan.form) {
                // A whole width leaves room for mitred corners.
                (Some(strip), ..) => Outreach::Strip(1.0 + strip.pivot.abs(), strip.bulge()),
                (_, Geometry::Billboard { pivot, corners, .. }, _) => Outreach::Quad(billboard_reach(pivot, corners)),
                (_, Geometry::Ring { radius, .. }, _) | (.., Form::Solid { radius, .. }) => Outreach::Ball(*radius),
                _ => Outreach::Streak,
            },
        }
    }
}

fn free_scroll_axis(Layer { material, geometry, shader, .. }: &Layer) -> Option<u8> {
    let is_random = material.mask.is_some()
        || material.warp.is_some()
        || shader.variant.has(Feature::Layered)
        || material.gradient_map.as_ref().is_some_and(|map| map.gradient.max.is_some())
        || material.erosion.as_ref().is_some_and(|erosion| erosion.curve.max.is_some());
    match material.scroll.map(|speed| speed != 0.0) {
        [along_u, along_v] if along_u == along_v || is_random || matches!(geometry, Geometry::Strip { .. }) => None,
        [_, along_v] => Some(along_v.into()),
    }
}
