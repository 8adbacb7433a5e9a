//! Finds, checks and embeds the images, meshes and parts of MoteFX effects, and saves files safely. It also resolves
//! variants, recolours an effect, and regroups one without changing its picture.
//!
//! An effect as saved names its assets. A [`Loader`] turns it into one that holds them, which is what the simulator
//! and the renderer take, and what an export contains.
//!
//! ```
//! use motefx_assets::Loader;
//! use motefx_effect::Effect;
//!
//! let file = br#"{ "version": 1, "emitters": [{ "renderer": { "type": "mesh", "mesh": "builtin:rock" } }] }"#;
//! let embedded = Loader::new(&[], ".").embed(&Effect::parse(file)?.effect)?;
//! assert!(embedded.to_json().contains("\"positions\""));
//! # Ok::<(), motefx_effect::Error>(())
//! ```

mod comments;
mod declared;
mod disk;
mod export;
mod fields;
mod foreign;
pub mod graph;
mod ids;
mod images;
mod loader;
mod mesh;
mod model;
mod outlines;
mod palette;
mod parts;
mod paths;
mod prepare;
mod project;
mod rebase;
mod recolor;
mod restructure;
mod save;
mod shared_material;
mod signature;
mod sources;
mod srgb;
mod variant;
mod watched;

pub use comments::{Comments, Saved};
pub use disk::{protect_inputs, read_file, write_file, write_files};
pub use export::{Export, Packaging, stage_exports, write_exports};
pub use fields::{FIELD_EXTENSIONS, TOTAL_SAMPLES, distance_field};
pub use ids::{add_module, insert_new};
pub use images::{IMAGE_EXTENSIONS, TOTAL_PIXELS, count_pixels, decode_image, image_extension, portable_image};
pub use loader::Loader;
pub use mesh::{BUILTIN_MESHES, Fbx, MESH_EXTENSIONS, MeshData, read_mesh};
pub use model::{Animation, BUILTIN_MODELS, Influence, MODEL_NODES, Model, ModelCache, Moment, Surface, read_model};
pub use palette::{BUILTIN_PALETTES, PALETTE_EXTENSIONS, palette_colors};
pub use paths::{find_file, folder_of};
pub use project::{
    Change, FileKind, MOST_PROJECT_FILES, Move, Project, ProjectFile, Role, make_records_folder, records_folder,
};
pub use recolor::{ColorMapping, Recolored, palette_of, palettes};
pub use restructure::{group, make_part, move_item, ungroup, unpack};
pub use save::{save_effect, save_import};
pub use shared_material::material_file;
pub use signature::{Refusal, Replace, Signature, WriteError, check_replaceable, sign};
pub use variant::{Base, Opened, Variant, VariantFile, is_effect_file, override_step};

use motefx_effect::param::Kind;
use motefx_effect::{Asset, Effect, Path};

/// Calls `visitor` with every image and mesh that the effect names or holds, and its place in the file.
fn each_asset(effect: &mut Effect, mut visitor: impl FnMut(&Path, Kind, &mut Asset)) {
    effect.each_asset(&mut visitor);
}
