//! The first and largest picture of a DirectDraw Surface.

use image::{Rgba, RgbaImage};

pub(super) const SIGNATURE: &[u8] = b"DDS ";

const CUT_SHORT: &str = "the DDS image is damaged (it is cut short); save it again from an image editor, as a PNG";

// Flags of the pixel format.
const HAS_ALPHA: u32 = 0x3;
const HAS_CODE: u32 = 0x4;
const IS_GREY: u32 = 0x2_0000;

enum Coding {
    /// Blocks of 4 by 4 pixels, by the number of their BC format.
    Blocks(u8),
    /// The bytes of a pixel, and the bits of its red, green, blue and alpha.
    Masks(usize, [u32; 4]),
}

fn word(file: &[u8], at: usize) -> Result<u32, String> {
    let bytes = file.get(at..).and_then(<[u8]>::first_chunk);
    bytes.map(|&bytes| u32::from_le_bytes(bytes)).ok_or_else(|| CUT_SHORT.into())
}

pub(super) fn dimensions(file: &[u8]) -> Result<(u32, u32), String> {
    Ok((word(file, 16)?, word(file, 12)?))
}

/// How the pixels are stored, and where they begin.
fn coding(file: &[u8]) -> Result<(Coding, usize), String> {
    let unknown =
        || "a DDS is read only as BC1 to BC5, BC7 or plain pixels of up to 32 bits; export it as a PNG".into();
    let (flags, bits) = (word(file, 80)?, word(file, 88)?);
    if flags & HAS_CODE == 0 {
        let (red, alpha) = (word(file, 92)?, if flags & HAS_ALPHA == 0 { 0 } else { word(file, 104)? });
        let [green, blue] = if flags & IS_GREY == 0 { [word(file, 96)?, word(file, 100)?] } else { [red; 2] };
        let masks = (Coding::Masks(bits as usize / 8, [red, green, blue, alpha]), 128);
        return if matches!(bits, 8 | 16 | 24 | 32) { Ok(masks) } else { Err(unknown()) };
    }
    let code = word(file, 84)?.to_le_bytes();
    let is_extended = &code == b"DX10";
    let coding = match (&code, if is_extended { word(file, 128)? } else { 0 }) {
        (b"DXT1", _) | (_, 70..=72) => Coding::Blocks(1),
        (b"DXT2" | b"DXT3", _) | (_, 73..=75) => Coding::Blocks(2),
        (b"DXT4" | b"DXT5", _) | (_, 76..=78) => Coding::Blocks(3),
        (b"ATI1" | b"BC4U", _) | (_, 79 | 80) => Coding::Blocks(4),
        (b"ATI2" | b"BC5U", _) | (_, 82 | 83) => Coding::Blocks(5),
        (_, 97..=99) => Coding::Blocks(7),
        (_, 27..=29) => Coding::Masks(4, [0xff, 0xff00, 0xff_0000, 0xff00_0000]),
        (_, 87 | 90 | 91) => Coding::Masks(4, [0xff_0000, 0xff00, 0xff, 0xff00_0000]),
        (_, 88 | 92 | 93) => Coding::Masks(4, [0xff_0000, 0xff00, 0xff, 0]),
        (_, 60 | 61) => Coding::Masks(1, [0xff, 0xff, 0xff, 0]),
        (_, 65) => Coding::Masks(1, [0, 0, 0, 0xff]),
        _ => return Err(unknown()),
    };
    Ok((coding, if is_extended { 148 } else { 128 }))
}

pub(super) fn decode(file: &[u8]) -> Result<RgbaImage, String> {
    let ((width, height), (coding, start)) = (dimensions(file)?, coding(file)?);
    let data = |count: u32, bytes: usize| {
        file.get(start..start + count as usize * bytes).map(|data| data.chunks_exact(bytes)).ok_or(CUT_SHORT)
    };
    match coding {
        Coding::Masks(bytes, masks) => {
            let pixels = data(width * height, bytes)?.flat_map(|pixel| masked(pixel, masks));
            RgbaImage::from_vec(width, height, pixels.collect()).ok_or_else(|| CUT_SHORT.into())
        }
        Coding::Blocks(format) => {
            let columns = width.div_ceil(4);
            let blocks = data(columns * height.div_ceil(4), if matches!(format, 1 | 4) { 8 } else { 16 })?;
            let blocks: Vec<_> = blocks.map(|block| unpacked(format, block)).collect();
            let pixel = |x: u32, y: u32| blocks[(y / 4 * columns + x / 4) as usize][(y % 4 * 4 + x % 4) as usize];
            Ok(RgbaImage::from_fn(width, height, |x, y| Rgba(pixel(x, y))))
        }
    }
}

/// A picture of alpha alone is white.
fn masked(pixel: &[u8], masks: [u32; 4]) -> [u8; 4] {
    let bits = pixel.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    std::array::from_fn(|channel| match u64::from(masks[channel]) {
        0 if channel == 3 || masks[..3] == [0; 3] => u8::MAX,
        0 => 0,
        mask => (((bits & mask) * 255 + mask / 2) / mask) as u8,
    })
}

fn unpacked(format: u8, block: &[u8]) -> [[u8; 4]; 16] {
    let mut pixels = [[0; 4]; 16];
    let bytes = pixels.as_flattened_mut();
    match format {
        1 => bcdec_rs::bc1(block, bytes, 16),
        2 => bcdec_rs::bc2(block, bytes, 16),
        3 => bcdec_rs::bc3(block, bytes, 16),
        4 => {
            bcdec_rs::bc4(block, bytes, 4, false);
            return std::array::from_fn(|at| [bytes[at], bytes[at], bytes[at], u8::MAX]);
        }
        5 => {
            bcdec_rs::bc5(block, bytes, 8, false);
            return std::array::from_fn(|at| [bytes[2 * at], bytes[2 * at + 1], 0, u8::MAX]);
        }
        _ => bcdec_rs::bc7(block, bytes, 16),
    }
    pixels
}
