//! Vector fields in `.fga` files.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| motefx_fuzz::load_vector_field(file));
