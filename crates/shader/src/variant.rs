//! Which of the shaders' many forms a layer needs, and the pipeline state that goes with it.

use crate::{CHOICES, DrawShape, Feature};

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
    features: u128,
    pub(crate) choices: [u32; CHOICES.len()],
    /// A hash of the calls that its graph makes, which do not depend on the graph's values.
    pub(crate) graph: u64,
}

/// What a colour or an alpha is multiplied by before the source and the destination are combined.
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
    /// 1 minus the colour that the shader wrote.
    OneMinusSourceColor = 4,
}

/// The pipeline state of a layer. Front faces wind anticlockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct State {
    /// The factors of the source's and the destination's colour.
    pub color_blend: [BlendFactor; 2],
    /// Whether the source's colour is taken from the destination's, and not added to it. A float target must then be
    /// held at 0. Alphas are always added.
    pub subtracts: bool,
    /// The factors of their alpha.
    pub alpha_blend: [BlendFactor; 2],
    /// Whether it is tested against depth.
    pub tests_depth: bool,
    /// Whether it writes depth.
    pub writes_depth: bool,
    /// Whether back faces are left out.
    pub culls_back_faces: bool,
    /// Whether it reads the scene's depth, if it is given that.
    pub reads_scene_depth: bool,
    /// Whether it needs a copy of the scene's colour. Leave it out where there is none.
    pub reads_scene_color: bool,
}

const _: () = assert!(Feature::ALL.len() <= u128::BITS as usize);

impl Variant {
    pub(crate) fn new(shape: DrawShape, features: &[Feature], choices: [u32; CHOICES.len()]) -> Self {
        let features = features.iter().fold(0, |all, &one| all | 1 << one as u32);
        Self { shape, output: Output::Shaded, features, choices, graph: 0 }
    }

    /// Whether it has this feature.
    pub fn has(self, feature: Feature) -> bool {
        self.features >> feature as u32 & 1 == 1
    }

    /// The same with one more feature, which must be one that binds nothing.
    #[doc(hidden)]
    pub fn with(self, feature: Feature) -> Self {
        Self { features: self.features | 1 << feature as u32, ..self }
    }

    /// Whether it has this feature and no other.
    pub fn has_only(self, feature: Feature) -> bool {
        self.features == 1 << feature as u32
    }

    /// Whether the effect's own lights shine on it.
    pub fn has_lights(self) -> bool {
        CHOICES.iter().zip(self.choices).any(|(&name, value)| name == "LIGHTS" && value > 0)
    }

    /// The state to draw it with.
    pub fn state(self) -> State {
        use BlendFactor::{One, OneMinusSourceAlpha, OneMinusSourceColor, SourceColor, Zero};
        let (over, shaded, filled) =
            ([One, OneMinusSourceAlpha], self.output == Output::Shaded, self.output != Output::Wire);
        let distorts = shaded && self.has(Feature::Distorts);
        let blends = [
            (Feature::Multiplies, [Zero, SourceColor]),
            (Feature::Subtracts, [One, One]),
            (Feature::Screens, [One, OneMinusSourceColor]),
        ];
        State {
            color_blend: blends.into_iter().find(|blend| shaded && self.has(blend.0)).map_or(over, |blend| blend.1),
            subtracts: shaded && self.has(Feature::Subtracts),
            tests_depth: !self.has(Feature::IgnoresDepth),
            alpha_blend: if distorts { [Zero, One] } else { over },
            writes_depth: filled && self.has(Feature::Solid),
            culls_back_faces: filled
                && (self.has(Feature::OneSided) || self.has(Feature::Decal) || self.orders_faces()),
            reads_scene_depth: shaded && self.has(Feature::ReadsSceneDepth),
            reads_scene_color: distorts,
        }
    }

    /// Whether it is a two-sided mesh whose blend depends on the order of its faces.
    pub fn orders_faces(self) -> bool {
        use Feature::{Additive, Multiplies, OneSided, Opaque, Screens, Subtracts};
        let any_order = [OneSided, Opaque, Additive, Multiplies, Subtracts, Screens].iter().any(|&one| self.has(one));
        self.shape == DrawShape::Mesh && !any_order
    }
}
