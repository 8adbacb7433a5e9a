//! What the simulator knows of a layer, from which its shader follows.

use std::sync::Arc;

use motefx_effect::model::{Decal, Displacement, DriverTarget, Faces, Flipbook, Material, MotionVectors, Wrap};
use motefx_effect::{Asset, Mesh, Profile, Value};

use crate::blocks::{blocks, leaves_unit};
use crate::material::is_textured;
use crate::{DrawShape, Source};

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
    /// The most lights that its effect has at once.
    pub lights: u32,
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
            lights: 0,
        }
    }

    /// Whether a frame of the texture is read past its edges, along U and V.
    pub fn repeats(&self) -> [bool; 2] {
        let Material { scroll, tiling, offset, wrap, flow, .. } = self.material;
        [0, 1].map(|axis| match wrap {
            Wrap::Repeat => true,
            Wrap::Clamp | Wrap::Mirror => false,
            Wrap::Automatic => {
                let is_driven = self.material.drives([DriverTarget::TextureU, DriverTarget::TextureV][axis]);
                self.wraps[axis] || is_driven || flow.is_some() || leaves_unit(tiling[axis], offset[axis], scroll[axis])
            }
        })
    }

    /// Where each float of its extra rows comes from. The rows of its lights come first, and are left at 0.
    pub fn extra_sources(&self) -> Vec<Source<'a>> {
        blocks(self).concat()
    }

    /// How many of its effect's lights shine on it.
    pub fn light_count(&self) -> u32 {
        crate::blocks::light_count(self)
    }

    /// How much further than its geometry its vertices can be, before the emitter's scale.
    pub fn margin(&self) -> Option<&'a Value> {
        self.decal().map(|own| &own.reach).or(self.displacement().map(|own| &own.strength))
    }

    pub(crate) fn decal(&self) -> Option<&'a Decal> {
        self.material.decal.as_ref().filter(|_| self.shape == DrawShape::InPlane)
    }

    pub(crate) fn displacement(&self) -> Option<&'a Displacement> {
        self.material.displacement.as_ref().filter(|_| self.shape.has_area() && self.decal().is_none())
    }

    pub(crate) fn motion_vectors(&self) -> Option<&'a MotionVectors> {
        let has_frames = is_textured(self) && self.material.flipbook.is_some();
        self.material.motion_vectors.as_ref().filter(|motion| has_frames && motion.texture != Asset::None)
    }

    /// Never automatic. What turns to the camera has no other side.
    pub(crate) fn faces(&self) -> Faces {
        let has_sides = matches!(self.shape, DrawShape::Mesh | DrawShape::InPlane | DrawShape::FlatStrip);
        match self.material.faces {
            Faces::Automatic if self.mesh.is_some_and(|mesh| mesh.solid) => Faces::Front,
            chosen @ (Faces::Front | Faces::Back) if has_sides && self.decal().is_none() => chosen,
            Faces::Automatic | Faces::Both | Faces::Front | Faces::Back => Faces::Both,
        }
    }

    pub(crate) fn frames(&self) -> u32 {
        self.material.flipbook.as_ref().map_or(1, Flipbook::frame_count)
    }
}
