//! Effekseer's effects, models and materials.

#![no_main]

use motefx_import::Format;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    motefx_fuzz::import_as(&[Format::Effekseer], file);
    motefx_fuzz::import_as_effekseer_parts(file);
});
