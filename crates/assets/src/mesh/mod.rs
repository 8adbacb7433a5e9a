//! Meshes from files and from code.

mod builtin;
mod fbx;
mod gltf;
mod obj;
mod part;
mod polygon;

use std::path::Path;

use motefx_effect::{Mesh, limits};

use crate::Model;

pub use builtin::BUILTIN_MESHES;
pub(crate) use builtin::builtin;
pub use fbx::Fbx;
pub use part::Part as MeshData;

/// The endings of the mesh files that can be used.
pub const MESH_EXTENSIONS: &[&str] = &["gltf", "glb", "obj", "fbx"];

/// Reads a file, so that the caller learns of every one that a mesh depends on.
type ReadFile<'a> = dyn FnMut(&Path) -> Result<Vec<u8>, String> + 'a;

/// The mesh in the contents of a file whose name has this ending. No other file is opened.
pub fn read_mesh(extension: &str, file: &[u8]) -> Result<Mesh, String> {
    let mut files = [file].into_iter();
    let mut read = |_: &Path| files.next().map(<[u8]>::to_vec).ok_or_else(|| "it needs another file".to_owned());
    load(Path::new(&format!("mesh.{extension}")), &mut read)
}

fn read_mesh_file(path: &Path, read: &mut ReadFile<'_>) -> Result<Vec<u8>, String> {
    let bytes = read(path)?;
    if let Some(what) = crate::foreign::describe(&bytes) {
        return Err(format!(
            "it is {what}, which MoteFX does not read as a mesh; export it as .gltf, .glb, .obj or .fbx"
        ));
    }
    Ok(bytes)
}

pub(crate) fn load(path: &Path, read: &mut ReadFile<'_>) -> Result<Mesh, String> {
    let bytes = read_mesh_file(path, read)?;
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("gltf" | "glb") => gltf::load(&bytes, &crate::folder_of(path), read),
        Some("fbx") => Fbx::parse(&bytes)?.whole(),
        Some("obj") => obj::load(&bytes),
        _ => Err("a mesh is a .gltf, .glb, .obj or .fbx file; export it as one of those".into()),
    }
}

/// As [`load`], with the colours, skins and animations of a glTF file.
pub(crate) fn load_model(path: &Path, read: &mut ReadFile<'_>) -> Result<Model, String> {
    if !["gltf", "glb"].iter().any(|ending| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))) {
        return load(path, read).map(Model::of_mesh);
    }
    gltf::load_model(&read_mesh_file(path, read)?, &crate::folder_of(path), read)
}

fn check_count(triangles_or_vertices: usize) -> Result<(), String> {
    if triangles_or_vertices <= limits::MESH_TRIANGLES {
        return Ok(());
    }
    Err(format!("the mesh is over the limit of {} triangles or vertices; simplify it", limits::MESH_TRIANGLES))
}
