//! The flattened picture that a Photoshop document keeps after its layers.

use image::{Rgba, RgbaImage};

pub(super) const SIGNATURE: &[u8] = b"8BPS";

const GREY: usize = 1;
const INDEXED: usize = 2;
const RGB: usize = 3;

const CUT_SHORT: &str = "the PSD image is damaged (it is cut short); save it again from an image editor, as a PNG";

fn take<'a>(rest: &mut &'a [u8], count: usize) -> Result<&'a [u8], String> {
    rest.split_off(..count).ok_or_else(|| CUT_SHORT.into())
}

fn number(rest: &mut &[u8], bytes: usize) -> Result<usize, String> {
    Ok(take(rest, bytes)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
}

fn section<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8], String> {
    let length = number(rest, 4)?;
    take(rest, length)
}

pub(super) fn dimensions(file: &[u8]) -> Result<(u32, u32), String> {
    let mut rest = file.get(14..).unwrap_or_default();
    let (height, width) = (number(&mut rest, 4)?, number(&mut rest, 4)?);
    Ok((width as u32, height as u32))
}

/// The first channel after the colours is alpha, whether it is the layers' transparency or was painted by hand.
pub(super) fn decode(file: &[u8]) -> Result<RgbaImage, String> {
    let ((width, height), mut rest) = (dimensions(file)?, &file[SIGNATURE.len()..]);
    let version = number(&mut rest, 2)?;
    take(&mut rest, 6)?;
    let channels = number(&mut rest, 2)?;
    take(&mut rest, 8)?;
    let (depth, mode) = (number(&mut rest, 2)?, number(&mut rest, 2)?);
    let colors = if mode == RGB { 3 } else { 1 };
    if version != 1 || !matches!((mode, depth), (GREY | RGB, 8 | 16) | (INDEXED, 8)) || channels < colors {
        return Err("a PSD is read only in grey, indexed or RGB colour of 8 or 16 bits; export it as a PNG".into());
    }
    let (palette, _resources, layers) = (section(&mut rest)?, section(&mut rest)?, section(&mut rest)?);
    let (row, used) = (width as usize * depth / 8, channels.min(colors + 1));
    let plane = row * height as usize;
    let planes = match number(&mut rest, 2)? {
        0 => take(&mut rest, plane * used)?.to_vec(),
        1 => unpack(rest.get(2 * channels * height as usize..).unwrap_or_default(), plane * used)?,
        _ => return Err("this kind of PSD is not read (it is compressed with zip); export it as a PNG".into()),
    };
    let over_white = has_transparency(layers);
    Ok(RgbaImage::from_fn(width, height, |x, y| {
        let sample = |channel: usize| planes[channel * plane + y as usize * row + x as usize * depth / 8];
        let alpha = if used > colors { sample(colors) } else { u8::MAX };
        let [red, green, blue] = [0, 1, 2].map(|channel| {
            let color = match mode {
                RGB => sample(channel),
                GREY => sample(0),
                _ => palette.get(channel * 256 + usize::from(sample(0))).copied().unwrap_or_default(),
            };
            if over_white && alpha > 0 { without_white(color, alpha) } else { color }
        });
        Rgba([red, green, blue, alpha])
    }))
}

/// A negative count of layers says so. Documents of 16 bits keep that count in a block of its own.
fn has_transparency(layers: &[u8]) -> bool {
    let count = match layers {
        [0, 0, 0, 0, rest @ ..] => {
            rest.array_windows().position(|tag| tag == b"8BIMLr16").and_then(|at| rest.get(at + 12))
        }
        _ => layers.get(4),
    };
    count.is_some_and(|high| high >> 7 == 1)
}

/// Photoshop flattens transparent layers over white.
fn without_white(color: u8, alpha: u8) -> u8 {
    let (shade, alpha) = (u32::from(u8::MAX - color), u32::from(alpha));
    u8::MAX - ((shade * 255 + alpha / 2) / alpha).min(255) as u8
}

/// PackBits.
fn unpack(mut rest: &[u8], length: usize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    while bytes.len() < length {
        match number(&mut rest, 1)? {
            count @ ..128 => bytes.extend(take(&mut rest, count + 1)?),
            128 => {}
            count => bytes.resize(bytes.len() + 257 - count, take(&mut rest, 1)?[0]),
        }
    }
    Ok(bytes)
}
