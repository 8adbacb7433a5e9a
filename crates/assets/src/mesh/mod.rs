//! Meshes from files and from code.

mod builtin;
mod gltf;
mod obj;
mod part;
mod polygon;

use std::path::Path;

use motefx_effect::{Mesh, limits};

pub use builtin::BUILTIN_MESHES;
pub(crate) use builtin::builtin;

/// The endings of the mesh files that can be used.
pub const MESH_EXTENSIONS: &[&str] = &["gltf", "glb", "obj"];

/// Reads a file, so that the caller learns of every one that a mesh depends on.
type ReadFile<'a> = dyn FnMut(&Path) -> Result<Vec<u8>, String> + 'a;

pub(crate) fn load(path: &Path, read: &mut ReadFile<'_>) -> Result<Mesh, String> {
    let bytes = read(path)?;
    if let Some(what) = crate::foreign::describe(&bytes) {
        return Err(format!("it is {what}, which MoteFX does not read as a mesh; export it as .gltf, .glb or .obj"));
    }
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("gltf" | "glb") => gltf::load(&bytes, &crate::folder_of(path), read),
        Some("obj") => obj::load(&bytes),
        _ => Err("a mesh is a .gltf, .glb or .obj file; export it as one of those".into()),
    }
}

fn check_count(triangles_or_vertices: usize) -> Result<(), String> {
    if triangles_or_vertices <= limits::MESH_TRIANGLES {
        return Ok(());
    }
    Err(format!("the mesh is over the limit of {} triangles or vertices; simplify it", limits::MESH_TRIANGLES))
}
