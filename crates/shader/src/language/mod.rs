//! A layer's shader as text. It is put together from fixed pieces and numbers, so nothing from a file reaches it.

mod glsl;
mod godot;
mod graph;
mod hlsl;
mod wgsl;

use crate::layer::RAMPS_SLOT;
use crate::{BLOCKS, CHOICES, DrawShape, Feature, LayerShader, Texels, Texture};

/// The part of a pipeline that a text is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The vertex shader.
    Vertex,
    /// The fragment shader.
    Fragment,
    /// One text for both.
    Both,
}

/// A shading language. A program holds the text of only those that it names.
#[derive(Debug)]
pub struct Language {
    /// What the command line calls it.
    pub name: &'static str,
    /// The files of a complete shader: the stage of each, and the ending of its name.
    pub files: &'static [(Stage, &'static str)],
    sources: Sources,
    /// Declares a constant of this name and value, which is `true`, `false` or a whole number that ends in `u`.
    constant: fn(&str, &str) -> String,
    /// Declares the texture at this place in the layer's list.
    texture: fn(usize, &Texture) -> String,
    /// Defines `sample_SLOT(uv, frame, frames)` for the texture at this place, or as white if there is none.
    sample_image: fn(&str, Option<usize>) -> String,
    /// Defines `sample_NAME(uv)` likewise. It reads the largest mipmap, which any stage can. The flag says whether the
    /// texture holds colour.
    sample_largest: fn(&str, Option<usize>, bool) -> String,
    graph: graph::Syntax,
    /// The bindings and entry points of a complete shader, with [`FUNCTIONS`] where the functions go, and with
    /// `SHADING_ROWS` for that number.
    engine: fn(&LayerShader, Stage) -> String,
}

/// The files of `wgsl/`, or their translations.
#[derive(Debug)]
struct Sources {
    common: &'static str,
    vertex: &'static str,
    quad: &'static str,
    strip: &'static str,
    mesh: &'static str,
    surface: &'static str,
    plain: &'static str,
    sheets: &'static str,
    painted: &'static str,
    nodes: &'static str,
    pixel_nodes: &'static str,
    layered: &'static str,
    fragment: &'static str,
}

const FUNCTIONS: &str = "// FUNCTIONS\n";

impl Language {
    /// GLSL ES 3.00, which WebGL 2 and OpenGL ES 3 take.
    pub const GLSL: &Self = &glsl::GLSL;
    /// WGSL.
    pub const WGSL: &Self = &wgsl::WGSL;
    /// HLSL for shader model 5.
    pub const HLSL: &Self = &hlsl::HLSL;
    /// Godot's shading language, from version 4.4.
    pub const GODOT: &Self = &godot::GODOT;
    /// The same for Godot's 2D canvas. It is for the add-on, and is not among [`Self::ALL`].
    pub const GODOT_CANVAS: &Self = &godot::GODOT_CANVAS;
    /// The same as [`Self::GODOT`], but an opaque layer is drawn with Godot's own opaque things. It is for the add-on,
    /// where an effect draws nothing translucent before that layer.
    pub const GODOT_OPAQUE_FIRST: &Self = &godot::GODOT_OPAQUE_FIRST;
    /// Every language, in the order that the C API numbers them.
    pub const ALL: &[&Self] = &[Self::GLSL, Self::WGSL, Self::HLSL, Self::GODOT];

    /// Which of its [files](Self::files) holds this stage.
    pub fn file_for(&self, stage: Stage) -> (Stage, &'static str) {
        *self.files.iter().find(|file| file.0 == stage).unwrap_or(&self.files[0])
    }
}

impl LayerShader {
    /// The constants, textures, types and functions of a stage, for an engine to put between its own bindings and its
    /// own entry point.
    pub fn functions(&self, language: &Language, stage: Stage) -> String {
        let (variant, sources) = (self.variant, &language.sources);
        let mut text = String::new();
        for &(feature, name) in Feature::ALL {
            text += &(language.constant)(name, if variant.has(feature) { "true" } else { "false" });
        }
        let mut whole = |name, value: u32| text += &(language.constant)(name, &format!("{value}u"));
        whole("SHAPE", variant.shape as u32);
        whole("OUTPUT", variant.output as u32);
        let mut rows = 0;
        for &(feature, name) in Feature::RAMPS {
            whole(name, rows);
            rows += 2 * u32::from(variant.has(feature));
        }
        let has_graph = !self.graph.fragment.is_empty();
        if has_graph {
            whole("GRAPH_RAMPS_ROW", rows);
        }
        let ramps = self.textures.last().map(|texture| &texture.texels);
        whole("RAMP_ROWS", if let Some(Texels::Ramps(ramps)) = ramps { ramps.size()[1] } else { 1 });
        for (name, value) in CHOICES.iter().zip(variant.choices).chain(BLOCKS.iter().zip(self.first_rows)) {
            whole(name, value);
        }

        for (index, texture) in self.textures.iter().enumerate() {
            text += &(language.texture)(index, texture);
        }
        let place = |slot| self.textures.iter().position(|texture| texture.slot == slot);
        text += &(language.sample_largest)(RAMPS_SLOT, place(RAMPS_SLOT), false);
        text += sources.common;
        if has_graph && (stage != Stage::Vertex || !self.graph.vertex.is_empty()) {
            text += sources.nodes;
        }
        if stage != Stage::Fragment {
            text += &self.graph_vertex(language);
            text += sources.vertex;
            text += match variant.shape {
                DrawShape::Mesh => sources.mesh,
                DrawShape::Strip | DrawShape::FlatStrip => sources.strip,
                DrawShape::Point
                | DrawShape::SpriteInPixels
                | DrawShape::SpriteInMetres
                | DrawShape::FacingCamera
                | DrawShape::AlongVelocity
                | DrawShape::AlongAxis
                | DrawShape::InPlane
                | DrawShape::Line => sources.quad,
            };
        }
        if stage != Stage::Vertex {
            for &(_, slot) in Feature::IMAGES {
                text += &(language.sample_image)(slot, place(slot));
            }
            text += sources.surface;
            if variant.has(Feature::Layered) {
                text += sources.sheets;
                text += &if has_graph { self.graph_fragment(language) } else { sources.painted.into() };
                text += sources.layered;
            } else {
                text += sources.plain;
            }
            text += sources.fragment;
        }
        text
    }

    /// A whole shader that compiles as it is, for one of the language's [files](Language::files).
    pub fn complete(&self, language: &Language, stage: Stage) -> String {
        if cfg!(web_package) {
            // That package fills in the engine's text itself.
            return String::new();
        }
        let engine = (language.engine)(self, stage).replace("SHADING_ROWS", &self.rows.to_string());
        engine.replace(FUNCTIONS, &self.functions(language, stage))
    }
}

/// One translation. The web package has it in a script, which only pages that need it download.
macro_rules! source {
    ($name:literal, $ending:literal) => {
        if cfg!(web_package) {
            concat!("#include <", $name, ">\n")
        } else {
            include_str!(concat!("../generated/", $name, ".", $ending))
        }
    };
}
use source;

/// The translations that end in this.
macro_rules! generated {
    ($ending:literal) => {
        super::Sources {
            common: super::source!("common", $ending),
            vertex: super::source!("vertex", $ending),
            quad: super::source!("quad", $ending),
            strip: super::source!("strip", $ending),
            mesh: super::source!("mesh", $ending),
            surface: super::source!("surface", $ending),
            plain: super::source!("plain", $ending),
            sheets: super::source!("sheets", $ending),
            painted: super::source!("painted", $ending),
            nodes: super::source!("nodes", $ending),
            pixel_nodes: super::source!("pixel_nodes", $ending),
            layered: super::source!("layered", $ending),
            fragment: super::source!("fragment", $ending),
        }
    };
}
use generated;
