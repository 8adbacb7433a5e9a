//! How many samples a picture has in each pixel. More than one costs time, so only edges that show get them.

use motefx_sim::{Geometry, Layer};

use crate::{Scene, ViewMode};

/// Every device has this count.
const SMOOTH: u32 = 4;
/// The samples of a larger picture would take over 800 MB.
const MOST_PIXELS: u64 = 4096 * 4096;

/// What an effect asks of its picture's edges. Where several meet, the greatest holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Edges {
    /// Its textures fade out before its geometry ends.
    #[default]
    Hidden,
    Shown,
    PixelArt,
}

impl Edges {
    /// `borders` says whether the main texture shows at its left and right, and at its top and bottom.
    pub(crate) fn of(layer: &Layer, borders: [bool; 2]) -> Self {
        let material = &layer.material;
        let ends_early = |axis: usize| layer.repeats[axis] || material.tiling[axis].abs() < 1.0;
        let shows = |axis: usize| borders[axis] || ends_early(axis);
        let is_quad = !layer.shader.variant.reads_base_vertices();
        if layer.shader.textures.iter().any(|texture| texture.nearest) {
            Self::PixelArt
        } else if !layer.geometry.has_area()
            || layer.distorts
            || layer.shader.variant.has(motefx_shader::Feature::Decal)
        {
            Self::Hidden
        } else if !is_quad || shows(1) || shows(0) && !matches!(layer.geometry, Geometry::Strip { .. }) {
            Self::Shown
        } else {
            Self::Hidden
        }
    }

    pub(super) fn samples(self, scene: &Scene, [width, height]: [u32; 2]) -> u32 {
        let is_wanted = scene.display.smooth_edges && matches!(scene.mode, ViewMode::Shaded | ViewMode::NoHdr);
        if self == Self::Shown && is_wanted && u64::from(width) * u64::from(height) <= MOST_PIXELS { SMOOTH } else { 1 }
    }
}
