//! How this renderer draws a layer in each view mode.

use std::fmt::Write;

use motefx_shader::{DrawShape, Feature, Language, LayerShader, Output, Stage};
use motefx_sim::Layer;

use crate::{Target, ViewMode};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Variant {
    pub(crate) shader: motefx_shader::Variant,
    /// Whether each record is one vertex. A point that is wider than a pixel is a quad instead.
    pub(crate) bare_points: bool,
    pub(crate) writes: Writes,
    /// Whether each particle is moved to whole pixels.
    pub(crate) snaps: bool,
}

/// What a pipeline's fragments write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Writes {
    Light,
    Srgb,
    /// sRGB that is held at white.
    SaturatedSrgb,
    /// Their normals, each over the last.
    Normal,
    /// No particles. These two hold the whole of a float target at black or at white, which blending does not.
    Black,
    White,
}

impl Variant {
    /// How `layer` is drawn, unless this mode leaves it out.
    pub(crate) fn choose(layer: &Layer, mode: ViewMode, pixel_scale: f32, target: &Target) -> Option<Self> {
        let mut shader = layer.shader.variant;
        shader.output = match mode {
            ViewMode::Shaded | ViewMode::NoHdr => Output::Shaded,
            // It has no colour to show, and would hide what has.
            ViewMode::Opaque | ViewMode::Normals if layer.distorts => return None,
            ViewMode::Normals => Output::Shaded,
            ViewMode::Opaque => Output::Opaque,
            ViewMode::Wireframe => Output::Wire,
            ViewMode::Overdraw => Output::Count,
        };
        let writes = match (target.blends_srgb, target.saturates) {
            _ if mode == ViewMode::Normals => Writes::Normal,
            (false, _) => Writes::Light,
            (true, false) => Writes::Srgb,
            (true, true) => Writes::SaturatedSrgb,
        };
        if writes == Writes::Normal {
            shader = shader.with(Feature::NeedsNormal);
        }
        let (bare_points, snaps) = (shader.shape == DrawShape::Point && pixel_scale == 1.0, target.snaps);
        Some(Self { shader, bare_points, writes, snaps: snaps && !bare_points && !shader.shape.is_strip() })
    }

    /// What must follow it to bring `target` back into range, if anything must.
    pub(crate) fn clamping(self, target: &Target) -> Option<Self> {
        let adds = [Feature::Additive, Feature::Premultiplied, Feature::PartlyAdditive].map(|one| self.shader.has(one));
        let writes = if self.shader.state().subtracts { Writes::Black } else { Writes::White };
        let is_needed = writes == Writes::Black || target.saturates && adds.contains(&true);
        (is_needed && self.writes != Writes::Normal && target.is_unbounded()).then_some(Self {
            writes,
            bare_points: false,
            ..self
        })
    }

    pub(crate) fn is_clamping(self) -> bool {
        matches!(self.writes, Writes::Black | Writes::White)
    }

    pub(crate) fn fragment_entry_point(self) -> &'static str {
        match self.writes {
            Writes::Light => "fragment_main",
            Writes::Srgb => "srgb_fragment",
            Writes::SaturatedSrgb => "saturated_fragment",
            Writes::Normal => "normal_fragment",
            Writes::Black | Writes::White => "limit_fragment",
        }
    }

    pub(crate) fn entry_point(self) -> &'static str {
        if self.is_clamping() {
            "screen_vertex"
        } else if self.bare_points {
            "point_vertex"
        } else if self.shader.reads_base_vertices() {
            "vertex_main"
        } else {
            "quad_vertex"
        }
    }

    /// The whole shader, for a layer that this variant was chosen for.
    pub(crate) fn source(self, layer: &LayerShader, multisampled_depth: bool) -> String {
        let mut layer = layer.clone();
        layer.variant = self.shader;
        let mut source = layer.complete(Language::WGSL, Stage::Both) + include_str!("engine.wgsl");
        if self.snaps {
            source = source.replacen("fn expand_vertex(", "fn expand_unsnapped(", 1) + include_str!("snap.wgsl");
        }
        if self.writes == Writes::Normal {
            source += include_str!("normals.wgsl");
            source += match self.shader.has(Feature::Layered) {
                true => include_str!("normals_layered.wgsl"),
                false => {
                    "fn normal_at(in: Varyings, fragment: Fragment) -> vec3f { return facing_normal(in, fragment); }"
                }
            };
        }
        if multisampled_depth {
            source.replace("depth_copy: texture_2d", "depth_copy: texture_multisampled_2d")
        } else {
            source
        }
    }
}

/// WGSL that declares each name as an integer.
pub(crate) fn constants<'a>(values: impl IntoIterator<Item = (&'a str, u32)>) -> String {
    values.into_iter().fold(String::new(), |mut text, (name, value)| {
        // Writing to a string cannot fail.
        let _ = writeln!(text, "const {name} = {value}u;");
        text
    })
}
