//! Colours as files spell them.

use std::fmt;

/// An sRGB colour with straight alpha: red, green, blue, alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// Opaque white, which tints nothing.
    pub const WHITE: Self = Self([255; 4]);

    /// Reads `#rgb`, `#rgba`, `#rrggbb` or `#rrggbbaa` in either case. The `#` may be left out.
    pub fn from_hex(text: &str) -> Option<Self> {
        let text = text.trim();
        let digits = text.strip_prefix('#').unwrap_or(text).as_bytes();
        let width = match digits.len() {
            3 | 4 => 1,
            6 | 8 => 2,
            _ => return None,
        };
        let mut channels = [255; 4];
        for (channel, pair) in channels.iter_mut().zip(digits.chunks(width)) {
            let digit = |index: usize| char::from(pair[index]).to_digit(16);
            *channel = (digit(0)? * 16 + digit(width - 1)?) as u8;
        }
        Some(Self(channels))
    }

    /// The nearest colour to channels that run from 0 to 1.
    pub fn from_components(components: [f32; 4]) -> Self {
        Self(components.map(|channel| (channel * 255.0 + 0.5) as u8))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue, alpha] = self.0;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")?;
        if alpha == 255 { Ok(()) } else { write!(out, "{alpha:02x}") }
    }
}
