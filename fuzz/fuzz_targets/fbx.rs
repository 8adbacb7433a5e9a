//! FBX files.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| motefx_fuzz::load_mesh("mesh.fbx", file));
