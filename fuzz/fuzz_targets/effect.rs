//! Any file gives an error, or an effect that can be validated, flattened, saved and opened again.

#![no_main]

use motefx_effect::Effect;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(parsed) = Effect::parse(file) else { return };
    parsed.effect.validate();
    parsed.effect.unused_settings();
    parsed.effect.unseen_emitters();
    let text = parsed.effect.to_json();
    let again = Effect::parse(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(again.effect.to_json(), text);
});
