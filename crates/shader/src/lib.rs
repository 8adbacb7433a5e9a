//! The materials and shaders of MoteFX effects, for any engine.
//!
//! Vertex expansion and shading are written once, in WGSL, and translated ahead of time. Each layer of a compiled effect
//! has a [`LayerShader`], which gives an engine all that it needs to draw the layer:
//!
//! - shader text in a [`Language`], either complete or as functions to put in the engine's own shaders;
//! - the [`Texture`]s to bind, the [`BaseMesh`] to draw once for each record, and the [`State`] to draw it with.
//!
//! The engine copies the bytes of each batch's [`Shading`] and extra rows to a uniform, and need not know their fields. The project's
//! `docs/shaders.md` has the rest.

#[macro_use]
mod declare;

mod base_mesh;
mod blocks;
mod color;
mod detail;
mod graph;
mod language;
mod layer;
mod material;
mod outline;
mod patch;
mod shape;
mod sheet;
mod surface;
mod texture;
mod variant;

pub use base_mesh::{BaseMesh, BaseVertex};
pub use blocks::{BLOCKS, CODE_BITS, MOST_LIGHTS, MOST_ROWS};
pub use color::{COLOR_WGSL, linear_from_srgb, srgb_from_linear};
pub use declare::{Parameter, Source};
pub use detail::DetailRow;
pub use language::{Language, Stage};
pub use layer::LayerShader;
pub use material::{CHOICES, Feature, Shading};
pub use outline::{MOST_TRIMMED, Outlines, POLYGON};
pub use shape::DrawShape;
pub use sheet::{Content, Form, Level};
pub use surface::{MeshSurface, Surface};
pub use texture::{Ramps, Texels, Texture};
pub use variant::{BlendFactor, Output, State, Variant};

/// Set in a strip point's `ends` where a strip begins.
pub const STRIP_FIRST: u8 = 1;
/// Set in a strip point's `ends` where a strip ends.
pub const STRIP_LAST: u8 = 2;
/// How many points a strip's join looks through for one that is somewhere else.
pub const STRIP_LOOKAHEAD: u32 = 4;
/// Neighbouring pieces of a strip are mitred unless the cosine of their turn is below this. A mitre is then never
/// longer than 1.6 widths.
pub const SHARPEST_JOIN: f32 = -0.2;
