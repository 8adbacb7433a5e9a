//! Unity's prefabs and scenes.

#![no_main]

use motefx_import::Format;

libfuzzer_sys::fuzz_target!(|file: &[u8]| motefx_fuzz::import_as(&[Format::Unity], file));
