//! Which of the shaders' many forms a layer needs, and the pipeline state that goes with it.

use crate::{DrawShape, Feature};

/// What a fragment writes. All but the first are for an editor's view modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Output {
    /// The material as authored.
    Shaded,
    /// Its colour with alpha off, and an outline.
    Opaque,
    /// One colour, for drawing edges.
    Wire,
    /// One more in red, for counting overdraw.
    Count,
}

/// What a shader and its state depend on. Layers with equal variants can share a pipeline, where samplers are not a
/// part of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    /// What each record becomes.
    pub shape: DrawShape,
    /// What each fragment writes.
    pub output: Output,
    features: u64,
}

/// What a colour or an alpha is multiplied by before the source and the destination are added.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlendFactor {
    /// 0.
    Zero = 0,
    /// 1.
    One = 1,
    /// The colour that the shader wrote.
    SourceColor = 2,
    /// 1 minus the alpha that the shader wrote.
    OneMinusSourceAlpha = 3,
}

/// The pipeline state of a layer. Depth is always tested, and front faces wind anticlockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct State {
    /// The factors of the source's and the destination's colour.
    pub color_blend: [BlendFactor; 2],
    /// The factors of their alpha.
    pub alpha_blend: [BlendFactor; 2],
    /// Whether it writes depth.
    pub writes_depth: bool,
    /// Whether back faces are left out.
    pub culls_back_faces: bool,
    /// Whether it fades by the scene's depth, if it is given that.
    pub reads_scene_depth: bool,
    /// Whether it needs a copy of the scene's colour. Leave it out where there is none.
    pub reads_scene_color: bool,
}

const _: () = assert!(Feature::ALL.len() <= u64::BITS as usize);

impl Variant {
    pub(crate) fn new(shape: DrawShape, features: impl IntoIterator<Item = Feature>) -> Self {
        Self { shape, output: Output::Shaded, features: features.into_iter().fold(0, |all, one| all | 1 << one as u32) }
    }

    /// Whether it has this feature.
    pub fn has(self, feature: Feature) -> bool {
        self.features >> feature as u32 & 1 == 1
    }

    /// Whether it has this feature and no other.
    pub fn has_only(self, feature: Feature) -> bool {
        self.features == 1 << feature as u32
    }

    /// The state to draw it with.
    pub fn state(self) -> State {
        use BlendFactor::{One, OneMinusSourceAlpha, SourceColor, Zero};
        let (over, shaded, filled) =
            ([One, OneMinusSourceAlpha], self.output == Output::Shaded, self.output != Output::Wire);
        let distorts = shaded && self.has(Feature::Distorts);
        State {
            color_blend: if shaded && self.has(Feature::Multiplies) { [Zero, SourceColor] } else { over },
            alpha_blend: if distorts { [Zero, One] } else { over },
            writes_depth: filled && self.has(Feature::Solid),
            culls_back_faces: filled && (self.has(Feature::Solid) || self.orders_faces()),
            reads_scene_depth: shaded && self.has(Feature::Soft),
            reads_scene_color: distorts,
        }
    }

    /// Whether it is a two-sided mesh whose blend depends on the order of its faces.
    pub fn orders_faces(self) -> bool {
        let any_order = [Feature::Solid, Feature::Additive, Feature::Multiplies].iter().any(|&one| self.has(one));
        self.shape == DrawShape::Mesh && !any_order
    }
}
