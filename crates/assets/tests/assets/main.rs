//! Images, meshes and files, on a real disk.

mod builtin_meshes;
mod comments;
mod disk;
mod export;
mod fbx;
mod fields;
mod image_formats;
mod images;
mod loader;
mod mesh_files;
mod models;
mod palettes;
mod parts;
mod png_forms;
mod project;
mod recolor;
mod replacing;
mod support;
mod variants;
#[cfg(windows)]
mod windows;
