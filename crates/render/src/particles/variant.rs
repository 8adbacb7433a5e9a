//! The variants of the particle shader. A plain material pays for nothing that it does not use.

use std::fmt::Write;

use motefx_effect::Value;
use motefx_effect::model::Blend;
use motefx_sim::{DrawShape, StripPoint};

use super::draw::{Draw, STRIP_LOOKAHEAD};
use crate::texture::RAMP_WIDTH;
use crate::{Target, ViewMode, color};

/// Declares an enum whose members the shader knows by the given names.
macro_rules! shared_enum {
    ($(#[$doc:meta])* $name:ident { $($member:ident = $wgsl:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $name { $($member,)+ }

        impl $name {
            pub(crate) const ALL: &[(Self, &str)] = &[$((Self::$member, $wgsl),)+];
        }
    };
}

/// The shapes that the shader knows, and its names for them.
pub(crate) const SHAPES: &[(DrawShape, &str)] = &[
    (DrawShape::Point, "SHAPE_POINT"),
    (DrawShape::SpriteInPixels, "SHAPE_SPRITE_IN_PIXELS"),
    (DrawShape::SpriteInMetres, "SHAPE_SPRITE_IN_METRES"),
    (DrawShape::FacingCamera, "SHAPE_FACING_CAMERA"),
    (DrawShape::AlongVelocity, "SHAPE_ALONG_VELOCITY"),
    (DrawShape::AlongAxis, "SHAPE_ALONG_AXIS"),
    (DrawShape::InPlane, "SHAPE_IN_PLANE"),
    (DrawShape::Line, "SHAPE_LINE"),
    (DrawShape::Strip, "SHAPE_STRIP"),
    (DrawShape::FlatStrip, "SHAPE_FLAT_STRIP"),
    (DrawShape::Mesh, "SHAPE_MESH"),
];

shared_enum! {
    /// What a fragment writes: light, a filter to multiply by, the shifted scene, or one of the view modes.
    Output {
        Light = "OUTPUT_LIGHT",
        Filter = "OUTPUT_FILTER",
        Shift = "OUTPUT_SHIFT",
        Opaque = "OUTPUT_OPAQUE",
        Wire = "OUTPUT_WIRE",
        Count = "OUTPUT_COUNT",
    }
}

shared_enum! {
    /// A part of the shader that can be left out.
    Feature {
        Detailed = "DETAILED",
        Textured = "TEXTURED",
        Flipbook = "FLIPBOOK",
        BlendFrames = "BLEND_FRAMES",
        Masked = "MASKED",
        GradientMapped = "GRADIENT_MAPPED",
        Eroded = "ERODED",
        Soft = "SOFT",
        NearFade = "NEAR_FADE",
        Lit = "LIT",
        Solid = "SOLID",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Variant {
    pub(crate) shape: DrawShape,
    /// Whether each record is one vertex. A point that is wider than a pixel is a quad instead.
    pub(crate) bare_points: bool,
    pub(crate) output: Output,
    /// A bit for each [`Feature`].
    pub(crate) features: u32,
}

impl Variant {
    /// How `draw` is drawn, unless it cannot be.
    pub(super) fn choose(draw: &Draw, target: &Target, mode: ViewMode, pixel_scale: f32) -> Option<Self> {
        let (layer, material) = (draw.layer(), &draw.layer().material);
        let shape = layer.geometry.shape();
        let output = match mode {
            // It has no colour to show, and would hide what has.
            ViewMode::Opaque if layer.distorts => return None,
            ViewMode::Opaque => Output::Opaque,
            ViewMode::Wireframe => Output::Wire,
            ViewMode::Overdraw => Output::Count,
            _ if layer.distorts => target.scene_color.map(|_| Output::Shift)?,
            _ if material.blend == Blend::Multiply => Output::Filter,
            _ => Output::Light,
        };
        let fades = matches!(output, Output::Light | Output::Filter | Output::Shift);
        let has_area = layer.geometry.has_area();
        let painted = has_area && (fades || output == Output::Opaque);
        let textured = painted && layer.texture.is_some();
        let flipbook = material.flipbook.as_ref().filter(|_| textured);
        let wanted = [
            (Feature::Detailed, draw.details.is_some()),
            (Feature::Textured, textured),
            (Feature::Flipbook, flipbook.is_some()),
            (Feature::BlendFrames, flipbook.is_some_and(|flipbook| flipbook.blend_frames)),
            (Feature::Masked, fades && has_area && layer.mask.is_some()),
            (Feature::GradientMapped, painted && material.gradient_map.is_some()),
            (Feature::Eroded, fades && has_area && material.erosion.is_some()),
            (Feature::Soft, fades && target.scene_depth.is_some() && can_act(&material.soft_distance)),
            (Feature::NearFade, fades && can_act(&material.near_fade)),
            (Feature::Lit, fades && can_act(&material.lighting)),
            (Feature::Solid, output != Output::Wire && draw.is_solid()),
        ];
        let features = wanted.into_iter().map(|(feature, on)| u32::from(on) << feature as u32).sum();
        Some(Self { shape, bare_points: shape == DrawShape::Point && pixel_scale == 1.0, output, features })
    }

    pub(crate) fn has(self, feature: Feature) -> bool {
        self.features >> feature as u32 & 1 == 1
    }

    pub(crate) fn entry_point(self) -> &'static str {
        match self.shape {
            _ if self.bare_points => "point_vertex",
            DrawShape::Strip | DrawShape::FlatStrip => "strip_vertex",
            DrawShape::Mesh => "mesh_vertex",
            _ => "quad_vertex",
        }
    }

    pub(crate) fn overrides(self) -> Vec<(&'static str, f64)> {
        let switches = Feature::ALL.iter().map(|&(feature, name)| (name, f64::from(u8::from(self.has(feature)))));
        switches.chain([("SHAPE", f64::from(self.shape as u8)), ("OUTPUT", f64::from(self.output as u8))]).collect()
    }
}

/// Judged as authored, so that a key or a parameter that leaves 0 compiles nothing in the middle of an effect.
pub(crate) fn can_act(value: &Value) -> bool {
    value.as_constant().is_none_or(|constant| constant[0] > 0.0)
}

/// The whole particle shader.
pub(crate) fn source(multisampled_depth: bool) -> String {
    let mut source =
        [color::WGSL, include_str!("bindings.wgsl"), include_str!("vertex.wgsl"), include_str!("fragment.wgsl")]
            .concat();
    let shapes = SHAPES.iter().map(|&(shape, name)| (name, shape as u32));
    let outputs = Output::ALL.iter().map(|&(output, name)| (name, output as u32));
    let strips = [
        ("STRIP_FIRST", StripPoint::FIRST.into()),
        ("STRIP_LAST", StripPoint::LAST.into()),
        ("STRIP_LOOKAHEAD", STRIP_LOOKAHEAD),
    ];
    source += &constants(shapes.chain(outputs).chain(strips));
    source += &format!("const RAMP_WIDTH = {RAMP_WIDTH}.0;");
    if multisampled_depth {
        source = source.replace("scene_depth: texture_2d", "scene_depth: texture_multisampled_2d");
    }
    source
}

/// WGSL that declares each name as an integer.
pub(crate) fn constants<'a>(values: impl IntoIterator<Item = (&'a str, u32)>) -> String {
    values.into_iter().fold(String::new(), |mut text, (name, value)| {
        // Writing to a string cannot fail.
        let _ = writeln!(text, "const {name} = {value}u;");
        text
    })
}
