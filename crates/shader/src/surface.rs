//! What the simulator knows of a layer, from which its shader follows.

use std::sync::Arc;

use motefx_effect::model::{Flipbook, Material};
use motefx_effect::{Mesh, Profile, Value};

use crate::DrawShape;

/// A layer as it was authored. `motefx-sim` makes one for each layer that it compiles.
#[derive(Clone, Copy, Debug)]
pub struct Surface<'a> {
    /// How it is shaded.
    pub material: &'a Material,
    /// What each record becomes.
    pub shape: DrawShape,
    /// Whether each particle has a detail.
    pub has_details: bool,
    /// Whether its distortion can ever be above 0.
    pub distorts: bool,
    /// Whether the flipbook's last frame blends into its first.
    pub flipbook_loops: bool,
    /// Whether its geometry reads a texture past its edges, along U and V.
    pub wraps: [bool; 2],
    /// A billboard's pivot.
    pub pivot: [f32; 2],
    /// A sprite's least and most pixels.
    pub pixels: [f32; 2],
    /// A billboard's width over its height.
    pub aspect: Option<&'a Value>,
    /// The seconds of velocity that lengthen a billboard or a line.
    pub stretch: Option<&'a Value>,
    /// The normal of a flat strip, in the emitter's axes.
    pub normal: Option<&'a Value>,
    /// A strip's tint, if its points have details for reading that at each pixel.
    pub tint: Option<&'a Profile>,
    /// The mesh of a layer of meshes.
    pub mesh: Option<MeshSurface<'a>>,
}

/// The mesh of a [`Surface`].
#[derive(Clone, Copy, Debug)]
pub struct MeshSurface<'a> {
    /// The triangles.
    pub mesh: &'a Arc<Mesh>,
    /// Whether it writes depth and leaves out back faces.
    pub solid: bool,
    /// Whether a particle's size can be negative along an axis.
    pub may_mirror: bool,
}

impl<'a> Surface<'a> {
    /// A layer of this shape that has nothing but its material.
    pub fn new(material: &'a Material, shape: DrawShape) -> Self {
        Self {
            material,
            shape,
            has_details: false,
            distorts: false,
            flipbook_loops: false,
            wraps: [false; 2],
            pivot: [0.0; 2],
            pixels: [0.0; 2],
            aspect: None,
            stretch: None,
            normal: None,
            tint: None,
            mesh: None,
        }
    }

    /// Whether a frame of the texture is read past its edges, along U and V.
    pub fn repeats(&self) -> [bool; 2] {
        let Material { scroll, tiling, .. } = self.material;
        [0, 1].map(|axis| self.wraps[axis] || scroll[axis] != 0.0 || !(0.0..=1.0).contains(&tiling[axis]))
    }

    pub(crate) fn frames(&self) -> u32 {
        self.material.flipbook.as_ref().map_or(1, Flipbook::frame_count)
    }
}
