//! Images inside text files: base64, usually around gzip.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use flate2::read::{GzDecoder, ZlibDecoder};

/// The most that an embedded image may inflate to.
const MOST_BYTES: usize = 32 << 20;

/// Line breaks and spaces are skipped.
pub fn decode_base64(text: &str) -> Result<Vec<u8>, String> {
    let mut digits = text.as_bytes().to_vec();
    digits.retain(|byte| !byte.is_ascii_whitespace());
    STANDARD_PAD_INDIFFERENT.decode(digits).map_err(|error| format!("its base64 is damaged ({error})"))
}

/// The image file in `text`.
pub fn unpack(text: &str) -> Result<Vec<u8>, String> {
    if text.len() / 4 * 3 > MOST_BYTES {
        return Err(format!("it is over the limit of {} MiB", MOST_BYTES >> 20));
    }
    let packed = decode_base64(text)?;
    match packed[..] {
        [0x1f, 0x8b, ..] => inflate(GzDecoder::new(&packed[..])),
        [0x78, 0x01 | 0x5e | 0x9c | 0xda, ..] => inflate(ZlibDecoder::new(&packed[..])),
        _ => Ok(packed),
    }
}

fn inflate(stream: impl Read) -> Result<Vec<u8>, String> {
    let mut file = Vec::new();
    let read = stream.take(MOST_BYTES as u64 + 1).read_to_end(&mut file);
    match read.map_err(|error| format!("its compressed data is damaged ({error})"))? {
        0..=MOST_BYTES => Ok(file),
        _ => Err(format!("it inflates to over the limit of {} MiB", MOST_BYTES >> 20)),
    }
}
