//! What does not change about the way that an emitter is drawn.

use std::sync::Arc;

use motefx_effect::Mesh;
use motefx_effect::model::{Facing, Material, Sizing};
use motefx_shader::{DrawShape, LayerShader};

/// An emitter's particles, or their trails.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layer {
    /// The emitter's place in the effect's list.
    pub emitter: usize,
    /// What each record becomes.
    pub geometry: Geometry,
    /// The shading as authored. Take what can be keyed from the batch's [`Shading`](crate::Shading) instead.
    pub material: Material,
    /// The texture's place in [`Program::textures`](crate::Program::textures). Without one it is white.
    pub texture: Option<usize>,
    /// The mask's place there.
    pub mask: Option<usize>,
    /// Whether it shifts what is behind it, and draws no colour.
    pub distorts: bool,
    /// Whether the flipbook's last frame blends into its first, rather than holding.
    pub flipbook_loops: bool,
    /// Whether a frame of the texture is read past its edges along U and V. Otherwise it is clamped, so that they do
    /// not bleed.
    pub repeats: [bool; 2],
    /// Its shader, and the textures, geometry and state to draw it with.
    pub shader: LayerShader,
}

impl Layer {
    /// Whether it asks to be drawn at half resolution, and can be.
    pub fn is_half_resolution(&self) -> bool {
        let Self { material, geometry, .. } = self;
        material.half_resolution
            && material.can_be_laid_over()
            && geometry.has_area()
            && !(self.distorts || geometry.is_solid())
    }
}

/// What the records of a batch become.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Geometry {
    /// One pixel for each particle.
    Point,
    /// A square on the screen, turned by the particle's rotation.
    #[non_exhaustive]
    Sprite {
        /// Whether the size is in pixels or in metres.
        sizing: Sizing,
        /// The least and the most pixels, for a size in metres.
        pixels: [f32; 2],
    },
    /// A quad in the world, turned within its plane by the particle's rotation.
    #[non_exhaustive]
    Billboard {
        /// Which way it faces.
        facing: Facing,
        /// The place on it that sits on the particle, in widths to the right and heights up from its middle.
        pivot: [f32; 2],
        /// Where its bottom left, bottom right, top left and top right corners are, likewise.
        corners: [[f32; 2]; 4],
        /// The least and the most of the view's height that its longer side covers, if that is limited.
        screen_sizes: Option<[f32; 2]>,
    },
    /// A band through three circles, which faces as a billboard does. Its form is in each particle's details.
    #[non_exhaustive]
    Ring {
        /// Which way it faces.
        facing: Facing,
        /// The straight pieces that it is made of.
        segments: u32,
        /// The furthest that it reaches from its particle, in sizes.
        radius: f32,
    },
    /// A line one pixel wide, from the particle back along its velocity, where its alpha reaches 0.
    Line,
    /// A band through strip points.
    #[non_exhaustive]
    Strip {
        /// Whether it turns to the camera, or lies across the batch's normal.
        face_camera: bool,
    },
    /// A mesh for each particle.
    #[non_exhaustive]
    Mesh {
        /// The triangles.
        mesh: Arc<Mesh>,
        /// Whether it writes depth and leaves out back faces.
        solid: bool,
    },
}

impl Geometry {
    /// Which way its vertices are placed, for a renderer to choose a shader by.
    pub fn shape(&self) -> DrawShape {
        match self {
            Self::Sprite { sizing: Sizing::Pixels, .. } => DrawShape::SpriteInPixels,
            Self::Sprite { .. } => DrawShape::SpriteInMetres,
            Self::Billboard { facing, .. } | Self::Ring { facing, .. } => match facing {
                Facing::Velocity => DrawShape::AlongVelocity,
                Facing::Axis | Facing::OwnAxis => DrawShape::AlongAxis,
                Facing::Plane => DrawShape::InPlane,
                Facing::Camera | Facing::CameraPosition | Facing::CameraTilted => DrawShape::FacingCamera,
            },
            Self::Line => DrawShape::Line,
            Self::Strip { face_camera: true, .. } => DrawShape::Strip,
            Self::Strip { .. } => DrawShape::FlatStrip,
            Self::Mesh { .. } => DrawShape::Mesh,
            Self::Point => DrawShape::Point,
        }
    }

    /// Whether it can be larger than its size in the world, because it is measured on the screen.
    pub(crate) fn grows_on_screen(&self) -> bool {
        matches!(self, Self::Sprite { .. })
            || matches!(self, Self::Billboard { screen_sizes: Some([least, _]), .. } if *least > 0.0)
    }

    /// Whether it writes depth and leaves out back faces.
    pub fn is_solid(&self) -> bool {
        matches!(self, Self::Mesh { solid: true, .. })
    }

    /// Whether it is wider than a pixel, so that textures and what acts on them apply.
    pub fn has_area(&self) -> bool {
        self.shape().has_area()
    }
}

/// How far a billboard reaches from its pivot, in widths and in heights.
pub fn billboard_reach(pivot: &[f32; 2], corners: &[[f32; 2]; 4]) -> [f32; 2] {
    [0, 1].map(|axis| corners.iter().map(|corner| (corner[axis] - pivot[axis]).abs()).fold(0.0, f32::max))
}
