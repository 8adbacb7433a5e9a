//! Every colour type and depth of PNG, put together here from the specification rather than by an encoder.

use std::io::Write;

use flate2::write::ZlibEncoder;
use flate2::{Compression, Crc};
use image::{Rgba, RgbaImage};
use motefx_assets::decode_image;
use motefx_effect::param::Kind;

use crate::support::{Folder, image, peak_bytes};

const GREY: u8 = 0;
const RGB: u8 = 2;
const PALETTE: u8 = 3;
const GREY_ALPHA: u8 = 4;
const RGBA: u8 = 6;

/// Odd sides leave rows that end inside a byte, and reach all seven passes.
const SIZE: [u32; 2] = [11, 9];

/// Where each pass of an interlaced image starts, and its steps across and down.
const ADAM7: [[u32; 4]; 7] =
    [[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]];

pub fn chunk(kind: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let mut crc = Crc::new();
    crc.update(kind);
    crc.update(data);
    [&(data.len() as u32).to_be_bytes(), kind, data, &crc.sum().to_be_bytes()].concat()
}

fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("it deflates")
}

/// `form` is the depth, the colour type and whether it is interlaced.
fn file(size: [u32; 2], form: (u8, u8, bool), extra_chunks: &[u8], rows: &[u8]) -> Vec<u8> {
    let header = [size.map(u32::to_be_bytes).as_flattened(), &[form.0, form.1, 0, 0, form.2.into()]].concat();
    let (header, data, end) = (chunk(b"IHDR", &header), chunk(b"IDAT", &deflated(rows)), chunk(b"IEND", &[]));
    [b"\x89PNG\r\n\x1a\n".as_slice(), &header, extra_chunks, &data, &end].concat()
}

/// Unfiltered rows of each pixel's samples, packed from the highest bit.
fn rows(depth: u8, interlaced: bool, samples: &dyn Fn(u32, u32) -> Vec<u32>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for &[left, top, across, down] in if interlaced { &ADAM7[..] } else { &[[0, 0, 1, 1]] } {
        for y in (top..SIZE[1]).step_by(down as usize) {
            let row = (left..SIZE[0]).step_by(across as usize).flat_map(|x| samples(x, y));
            let bits: Vec<_> =
                row.flat_map(|sample| (0..depth).rev().map(move |bit| (sample >> bit) as u8 & 1)).collect();
            bytes.push(0);
            bytes.extend(bits.chunks(8).map(|bits| bits.iter().zip(0..).map(|(bit, at)| bit << (7 - at)).sum::<u8>()));
        }
    }
    bytes
}

/// Checks a form, plain and interlaced, against the colour that its samples stand for.
#[track_caller]
fn assert_decodes(depth: u8, kind: u8, extra_chunks: &[u8], color: impl Fn(&[u32]) -> [u8; 4]) {
    let channels = [1, 0, 3, 1, 2, 0, 4][usize::from(kind)];
    let samples = |x: u32, y: u32| -> Vec<u32> {
        (0..channels).map(|channel| (x * 7919 + y * 4099 + channel * 21_013) % (1 << depth)).collect()
    };
    let expected = RgbaImage::from_fn(SIZE[0], SIZE[1], |x, y| Rgba(color(&samples(x, y))));
    for interlaced in [false, true] {
        let png = file(SIZE, (depth, kind, interlaced), extra_chunks, &rows(depth, interlaced, &samples));
        let embedded = motefx_assets::portable_image(&png.as_slice().into());
        assert_eq!(embedded.and_then(|png| decode_image(&png)).as_ref(), Ok(&expected));
        assert_eq!(decode_image(&png).as_ref(), Ok(&expected), "type {kind}, {depth} bits, interlaced: {interlaced}");
        for used_as in [Kind::Texture, Kind::Stencil] {
            Folder::new().loader("").load(&image(png.clone()), used_as).expect("it can be used");
        }
    }
}

fn to_byte(sample: u32, depth: u8) -> u8 {
    (f64::from(sample) * 255.0 / f64::from((1_u32 << depth) - 1)).round() as u8
}

#[test]
fn grey_of_every_depth_spans_black_to_white_and_one_level_can_be_clear() {
    for depth in [1, 2, 4, 8, 16] {
        let grey = |level, alpha| [to_byte(level, depth), to_byte(level, depth), to_byte(level, depth), alpha];
        assert_decodes(depth, GREY, &[], |samples| grey(samples[0], 255));
        // The level of the second pixel.
        let clear = 7919 % (1 << depth);
        let key = chunk(b"tRNS", &(clear as u16).to_be_bytes());
        assert_decodes(depth, GREY, &key, |samples| grey(samples[0], if samples[0] == clear { 0 } else { 255 }));
    }
}

#[test]
fn colour_and_alpha_of_both_depths_are_kept_and_one_colour_can_be_clear() {
    for depth in [8, 16] {
        let pick = |samples: &[u32], order: [usize; 4]| {
            order.map(|index| samples.get(index).map_or(255, |&sample| to_byte(sample, depth)))
        };
        assert_decodes(depth, GREY_ALPHA, &[], |samples| pick(samples, [0, 0, 0, 1]));
        assert_decodes(depth, RGB, &[], |samples| pick(samples, [0, 1, 2, 3]));
        assert_decodes(depth, RGBA, &[], |samples| pick(samples, [0, 1, 2, 3]));
        // The colour of the first pixel, the only one with no red.
        let clear = [0, 21_013, 42_026].map(|sample: u32| sample % (1 << depth));
        let key = chunk(b"tRNS", clear.map(|sample| (sample as u16).to_be_bytes()).as_flattened());
        assert_decodes(depth, RGB, &key, |samples| pick(samples, [0, 1, 2, if samples == clear { 0 } else { 3 }]));
    }
}

#[test]
fn a_palette_of_every_depth_is_looked_up_and_entries_past_its_alphas_are_opaque() {
    for depth in [1, 2, 4, 8] {
        let (entries, entry) = (1_u32 << depth, |index: u32, alpha| [index as u8, 255 - index as u8, 77, alpha]);
        let colors: Vec<_> = (0..entries).flat_map(|index| entry(index, 0).into_iter().take(3)).collect();
        let alphas: Vec<_> = (0..entries / 2).map(|index| 10 + index as u8).collect();
        let palette = chunk(b"PLTE", &colors);
        assert_decodes(depth, PALETTE, &palette, |samples| entry(samples[0], 255));
        assert_decodes(depth, PALETTE, &[palette, chunk(b"tRNS", &alphas)].concat(), |samples| {
            entry(samples[0], *alphas.get(samples[0] as usize).unwrap_or(&255))
        });
    }
}

#[test]
fn metadata_that_balloons_is_passed_over_however_large_the_image() {
    let (side, balloon) = (4096, deflated(&vec![0; 100 << 20]));
    let black = vec![0; side as usize * (side as usize / 8 + 1)];
    for (kind, head) in [(b"iCCP", &b"a\0\0"[..]), (b"zTXt", b"a\0\0"), (b"iTXt", b"a\0\x01\0\0\0")] {
        let png = image(file([side; 2], (1, GREY, false), &chunk(kind, &[head, &balloon].concat()), &black));
        let peak = peak_bytes(|| assert!(Folder::new().loader("").load(&png, Kind::Texture).is_ok()));
        assert!(peak < 50 << 20, "{}: {peak} bytes", kind.escape_ascii());
    }
}
