//! The MoteFX effect file: types, parameter descriptors, reading, writing and validation.
//!
//! The format is described in the project's `docs/format.md`.
//!
//! Every parameter is declared once, in [`model`]. Reading, writing, range checks, the JSON Schema, the reference page
//! and the editor's inspector all walk those declarations through [`param`].
//!
//! ```
//! use motefx_effect::Effect;
//!
//! let effect = Effect::parse(br#"{ "version": 1, "emitters": [{ "speed": { "min": 1, "max": 3 } }] }"#)?.effect;
//! assert_eq!(Effect::parse(effect.to_json().as_bytes())?.effect, effect);
//! # Ok::<(), motefx_effect::Error>(())
//! ```

#[macro_use]
mod declare;

mod asset;
mod color;
#[cfg(feature = "docs")]
pub mod docs;
mod edit;
mod file;
mod flatten;
pub mod graph;
mod grid;
mod interpolation;
pub mod limits;
mod links;
pub mod model;
mod number;
pub mod param;
mod problem;
mod sort;
mod track;
mod tree;
mod unused;
mod validate;
mod value;

pub use asset::{Asset, Mesh, Stencil};
pub use color::Color;
pub use file::{
    FORMAT_VERSION, Parsed, check_lfs_pointer, decode_text, indented_json, is_pack_path, parse_json, pretty_json,
};
pub use flatten::{FlatEmitter, Flattened, Level, Marker, Salt, add_seconds};
pub use grid::{Grid, Lattice, Samples};
pub use interpolation::Interpolation;
pub use model::Effect;
pub use number::parse_number;
pub use problem::{Error, Path, Problem, Severity, quoted, suggest};
pub use sort::sort_compactly;
pub use track::{Components, IntoComponents, Key, Piece, Profile, Track};
pub use tree::Node;
pub use unused::UnusedSettings;
pub use value::{Channel, Value};
