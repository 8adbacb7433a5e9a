//! Particle Designer's files, for Cocos and for Starling.

#![no_main]

use motefx_import::Format;

libfuzzer_sys::fuzz_target!(|file: &[u8]| motefx_fuzz::import_as(&[Format::Cocos, Format::Starling], file));
