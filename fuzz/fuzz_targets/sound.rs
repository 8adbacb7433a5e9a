//! WAV and Ogg files.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Ok(sound) = motefx_sound::Sound::decode(file) {
        assert!(sound.frames().as_flattened().iter().all(|sample| sample.is_finite()));
    }
});
