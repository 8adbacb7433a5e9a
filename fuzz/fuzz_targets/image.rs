//! An image that decodes has the same pixels once its metadata is gone, and there is then no more to take off.

#![no_main]

use motefx_assets::{count_pixels, decode_image, portable_image};

/// Larger images take longer, and run no other code of ours.
const MOST_PIXELS: u64 = 1 << 16;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if count_pixels(file).is_ok_and(|pixels| pixels <= MOST_PIXELS)
        && let Ok(portable) = portable_image(&file.into())
    {
        assert!(decode_image(&portable) == decode_image(file), "the pixels changed");
        assert!(portable_image(&portable).as_ref() == Ok(&portable), "a second pass changed it");
    }
});
