//! What the simulator knows of a layer, from which its shader follows.

use std::sync::Arc;

use motefx_effect::graph::Input;
use motefx_effect::model::{
    Corners, Decal, Displacement, Driver, DriverInput, DriverTarget, Faces, Facing, Flipbook, Material, MotionVectors,
    Region, TintAcross,
};
use motefx_effect::{Asset, Mesh, Profile, Value};

use crate::blocks::blocks;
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
    /// The pivot of a billboard or a twisting ribbon.
    pub pivot: [f32; 2],
    /// A sprite's least and most pixels, or a billboard's least and most shares of the view's height.
    pub pixels: [f32; 2],
    /// A billboard's width over its height.
    pub aspect: Option<&'a Value>,
    /// The seconds of velocity that lengthen a billboard or a line.
    pub stretch: Option<&'a Value>,
    /// The normal of a flat strip, in the emitter's axes.
    pub normal: Option<&'a Value>,
    /// A strip's tint, if its points have details for reading that at each pixel.
    pub tint: Option<&'a Profile>,
    /// A strip's colours from edge to edge.
    pub across: Option<&'a TintAcross>,
    /// The pieces of a strip from each point to the next.
    pub smoothing: u32,
    /// Whether it is a ribbon whose edges turn with its particles.
    pub twisted: bool,
    /// Which way a billboard or a ring faces.
    pub facing: Option<Facing>,
    /// How a billboard's corners are moved.
    pub corners: Option<&'a Corners>,
    /// The pieces of a ring, or 0 if it is not one.
    pub ring_segments: u32,
    /// Whether its shading reads custom data, the age in seconds, or a strip's random number.
    pub reads_particle: bool,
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
            across: None,
            smoothing: 1,
            twisted: false,
            facing: None,
            corners: None,
            ring_segments: 0,
            reads_particle: false,
            mesh: None,
            lights: 0,
        }
    }

    /// Whether a frame of the texture is read past its edges, along U and V.
    pub fn repeats(&self) -> [bool; 2] {
        let Material { scroll, tiling, offset, wrap, flow, .. } = self.material;
        let mut wraps = self.wraps;
        if let Some(region) = self.region() {
            let leaves = region.leaves_texture();
            wraps = [0, 1].map(|axis| wraps[axis ^ usize::from(region.transpose)] || leaves[axis]);
        }
        [0, 1].map(|axis| {
            let is_driven = self.material.drives([DriverTarget::TextureU, DriverTarget::TextureV][axis]);
            wrap.repeats(wraps[axis] || is_driven || flow.is_some(), [tiling[axis], offset[axis], scroll[axis]])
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

    /// How much further than its geometry its vertices can be, before the emitter's scale. The two add up.
    pub fn margins(&self) -> [Option<&'a Value>; 2] {
        let moves = self.material.graph.as_ref().filter(|graph| graph.result("offset").is_some());
        let by_graph = if let Some(Input::Number(most)) = moves.and_then(|graph| graph.result("max_offset")) {
            Some(most)
        } else {
            None
        };
        [self.decal().map(|own| &own.reach).or(self.displacement().map(|own| &own.strength)), by_graph]
    }

    pub(crate) fn decal(&self) -> Option<&'a Decal> {
        self.material.decal.as_ref().filter(|_| self.shape == DrawShape::InPlane && self.ring_segments == 0)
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
        let has_sides = matches!(self.shape, DrawShape::Mesh | DrawShape::InPlane | DrawShape::FlatStrip)
            || self.facing == Some(Facing::CameraTilted)
            || self.ring_segments > 0;
        match self.material.faces {
            Faces::Automatic if self.mesh.is_some_and(|mesh| mesh.solid) => Faces::Front,
            chosen @ (Faces::Front | Faces::Back) if has_sides && self.decal().is_none() => chosen,
            Faces::Automatic | Faces::Both | Faces::Front | Faces::Back => Faces::Both,
        }
    }

    /// The part of its texture that each particle shows, if that is not all of it.
    pub fn region(&self) -> Option<&'a Region> {
        self.material.region.as_ref().filter(|_| is_textured(self))
    }

    /// Whether a frame can fade into one that is not the next in the sheet. A strip shows whole frames.
    pub(crate) fn blends_out_of_order(&self) -> bool {
        let blends = |book: &Flipbook| book.blend_frames || self.motion_vectors().is_some();
        let is_out_of_order =
            self.material.flipbook.as_ref().is_some_and(|book| blends(book) && !book.plays_in_order());
        is_out_of_order && self.shape.has_area() && !self.shape.is_strip()
    }

    pub(crate) fn is_extended(&self) -> bool {
        let mut inputs = self.material.graph.iter().flat_map(|graph| &graph.nodes).flat_map(|node| node.inputs());
        let is_random = |driver: &Driver| driver.input == DriverInput::Random;
        let draws_randomly = self.material.drivers.iter().any(is_random)
            || self.material.dissolve.as_ref().is_some_and(|dissolve| dissolve.curve.max.is_some())
            || self.material.graph_uses("random")
            || inputs.any(|input| matches!(input, Input::Ramp(ramp) if ramp.max.is_some()));
        self.reads_particle
            || self.material.graph_uses("seconds_lived")
            || self.shape.is_strip() && draws_randomly
            || self.twisted
            || self.ring_segments > 0
            || self.region().is_some()
            || self.blends_out_of_order()
    }

    pub(crate) fn frames(&self) -> u32 {
        self.material.flipbook.as_ref().map_or(1, Flipbook::frame_count)
    }
}
