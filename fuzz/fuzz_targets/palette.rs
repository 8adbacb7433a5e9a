//! Palettes in `.gpl` and `.hex` files.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| motefx_fuzz::load_palette(file));
