//! The colours of pixel art, from GIMP's `.gpl` files, lists of hex codes, and images.

use std::collections::HashSet;
use std::path::Path;

use image::{Rgb, RgbImage};
use motefx_effect::{Asset, decode_text, limits, quoted, suggest};

use crate::images::{decode_image, encode_png};

/// The endings that a dialog offers for a palette.
pub const PALETTE_EXTENSIONS: &[&str] = &["gpl", "hex", "png", "gif", "bmp", "tga"];

/// The palettes that are written `builtin:NAME`, with each colour as `0xrrggbb`.
#[rustfmt::skip]
pub const BUILTIN_PALETTES: &[(&str, &[u32])] = &[
    ("bright_32", &[
        0x140f1f, 0x2e2840, 0x514c66, 0x7f7f94, 0xb4b8c6, 0xffffff,
        0x4a1428, 0x8f1f30, 0xd63a2b, 0xf5752a, 0xffb238, 0xffe469, 0xfff8c4,
        0x4f3226, 0x8a5a38, 0xc4965f,
        0x14402f, 0x23803d, 0x5cc444, 0xb9f065,
        0x172659, 0x2450b0, 0x2f8ceb, 0x55d0f7, 0xbdf6ff, 0x1fa39a,
        0x38186b, 0x6f2fbf, 0xad62f5, 0xe0b3ff, 0xd93b96, 0xff94bd,
    ]),
    ("soft_16", &[
        0x211c2e, 0x4b4463, 0x8d89a3, 0xf7f1e3, 0x73304a, 0xc7545a, 0xed9560, 0xf7d987,
        0x2f5c52, 0x5fa165, 0xb3d982, 0x35477f, 0x5590cc, 0xa1dfe6, 0x8559a8, 0xe0a0cc,
    ]),
    ("fire_8", &[0x1c1018, 0x4a3a44, 0x7a1a26, 0xc7302a, 0xf2701f, 0xffb030, 0xffe46e, 0xfffbe6]),
    ("ice_8", &[0x10142b, 0x22306e, 0x2c58b8, 0x3a8fe6, 0x5ec8f5, 0xa3ecff, 0xd9faff, 0xffffff]),
    ("green_4", &[0x12261a, 0x3a6634, 0x86ad48, 0xdcedaa]),
    ("grey_4", &[0x141414, 0x595959, 0xa6a6a6, 0xffffff]),
];

/// No palette of 256 colours needs more, whatever its names and comments.
const MOST_BYTES: usize = 1 << 20;

/// The sRGB colours of a palette that a [`Loader`](crate::Loader) has embedded. There are none if it is not set.
pub fn palette_colors(palette: &Asset) -> Result<Vec<[u8; 3]>, String> {
    match palette {
        Asset::None => Ok(Vec::new()),
        Asset::Image(bytes) => of_image(bytes),
        named => Err(format!("the palette {named} cannot be read; choose another")),
    }
}

pub(crate) fn builtin(name: &str) -> Result<Asset, String> {
    let names = BUILTIN_PALETTES.iter().map(|(known, _)| *known);
    let missing = || format!("there is no such built-in palette; {}", suggest(name, names));
    let (_, colors) = BUILTIN_PALETTES.iter().find(|(known, _)| *known == name).ok_or_else(missing)?;
    embedded(&colors.iter().map(|&code| channels(code)).collect::<Vec<_>>())
}

pub(crate) fn is_text(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gpl") || ending.eq_ignore_ascii_case("hex"))
}

/// A PNG with a pixel for each colour.
pub(crate) fn embedded(colors: &[[u8; 3]]) -> Result<Asset, String> {
    let strip = RgbImage::from_fn(colors.len() as u32, 1, |x, _| Rgb(colors[x as usize]));
    encode_png(strip.into()).map(|png| Asset::Image(png.into())).map_err(|error| error.to_string())
}

/// The colours of the pixels that are not clear, in the order that they first appear.
pub(crate) fn of_image(file: &[u8]) -> Result<Vec<[u8; 3]>, String> {
    let image = decode_image(file)?;
    distinct(image.pixels().filter(|pixel| pixel[3] > 0).map(|&image::Rgba([r, g, b, _])| Ok([r, g, b])))
}

/// A `.gpl` file is known by its first line, and anything else is read as hex codes.
pub(crate) fn of_text(file: &[u8]) -> Result<Vec<[u8; 3]>, String> {
    if file.len() > MOST_BYTES {
        return Err(format!("the palette is over the limit of {MOST_BYTES} bytes"));
    }
    let text = match decode_text(file) {
        Ok(text) => text,
        // Older programs write colours' names in the system's own encoding, and the names are not used.
        Err(_) if file.starts_with(b"GIMP Palette") => String::from_utf8_lossy(file),
        Err(problem) => return Err(problem.message),
    };
    let text = text.replace("\r\n", "\n");
    let mut lines = text.split(['\n', '\r']).map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty()).peekable();
    let is_gimp = lines.next_if(|(line, _)| *line == "GIMP Palette").is_some();
    // Aseprite adds a column for alpha, and says so.
    let has_alpha = lines.clone().any(|(line, _)| line == "Channels: RGBA");
    distinct(lines.filter_map(|(line, number)| {
        let (color, wanted) = match is_gimp {
            true => (gimp_color(line, has_alpha), "red, green and blue from 0 to 255"),
            false => (hex_color(line), "a colour such as ff8800"),
        };
        color
            .ok_or_else(|| {
                format!(
                    "line {number}: expected {wanted}, found {}",
                    quoted(&line.chars().take(40).collect::<String>())
                )
            })
            .transpose()
    }))
}

/// `Some(None)` is a line that rightly holds no colour.
fn gimp_color(line: &str, has_alpha: bool) -> Option<Option<[u8; 3]>> {
    if ["#", "Name:", "Columns:", "Channels:"].iter().any(|start| line.starts_with(start)) {
        return Some(None);
    }
    let mut numbers = line.split_whitespace().map(|word| word.parse::<u8>().ok());
    let color = [numbers.next()??, numbers.next()??, numbers.next()??];
    Some((!has_alpha || numbers.next()?? > 0).then_some(color))
}

fn hex_color(line: &str) -> Option<Option<[u8; 3]>> {
    if [";", "//", "# "].iter().any(|start| line.starts_with(start)) {
        return Some(None);
    }
    let digits = line.strip_prefix('#').unwrap_or(line);
    let is_code = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    u32::from_str_radix(digits, 16).ok().filter(|_| is_code).map(|code| Some(channels(code)))
}

fn channels(code: u32) -> [u8; 3] {
    let [_, red, green, blue] = code.to_be_bytes();
    [red, green, blue]
}

fn distinct(colors: impl Iterator<Item = Result<[u8; 3], String>>) -> Result<Vec<[u8; 3]>, String> {
    let (mut seen, mut kept, mut last) = (HashSet::new(), Vec::new(), None);
    for color in colors {
        let color = color?;
        // An image of swatches repeats each colour many times over.
        if last.replace(color) != Some(color) && seen.insert(color) {
            kept.push(color);
        }
        if kept.len() > limits::PALETTE_COLORS {
            return Err(format!("the palette is over the limit of {} colours", limits::PALETTE_COLORS));
        }
    }
    if kept.is_empty() { Err("the palette has no colours".into()) } else { Ok(kept) }
}
