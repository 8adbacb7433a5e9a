//! Images, meshes and files, on a real disk.

mod builtin_meshes;
mod disk;
mod export;
mod images;
mod loader;
mod mesh_files;
mod png_forms;
mod support;
