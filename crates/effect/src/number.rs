//! From text to numbers.

/// The nearest number to a decimal, such as `-1.5e3`, if that is what the text is and it is finite.
pub fn parse_number(text: &str) -> Option<f64> {
    cfg_select! {
        // The page has a parser already, and the standard library's comes with 10 kB of tables.
        web_package => {
            #[expect(unsafe_code, reason = "it is JavaScript's")]
            #[link(wasm_import_module = "motefx")]
            // SAFETY: the package's function takes any arguments, and only reads. It gives NaN for what is no number.
            unsafe extern "C" {
                safe fn host_parse_number(start: *const u8, length: usize) -> f64;
            }
            let number = Some(host_parse_number(text.as_ptr(), text.len()));
        }
        _ => {
            let number = text.parse::<f64>().ok();
        }
    }
    number.filter(|number| number.is_finite())
}
