//! Unity's packages.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| motefx_fuzz::import_named("effects.unitypackage", file));
