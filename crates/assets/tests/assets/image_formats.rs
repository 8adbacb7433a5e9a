//! Images read as a viewer shows them, and reach a game as plain PNGs and JPEGs.

use image::{ImageFormat, Rgb, Rgb32FImage, RgbImage, Rgba, Rgba32FImage, RgbaImage};
use motefx_assets::{decode_image, portable_image};
use motefx_effect::Asset;
use motefx_effect::param::Kind;

use crate::png_forms::chunk;
use crate::support::{Folder, assert_fails, damaged_copies, encode, image, png};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// The file as a game gets it.
fn embedded(file: &[u8]) -> Vec<u8> {
    portable_image(&file.into()).expect("it is an image").to_vec()
}

/// Its pixels, as a runtime that reads only PNG finds them.
fn as_png(file: &[u8]) -> Vec<[u8; 4]> {
    let image = image::load_from_memory_with_format(&embedded(file), ImageFormat::Png).expect("it is a PNG");
    image.into_rgba8().pixels().map(|pixel| pixel.0).collect()
}

fn segment(marker: u8, body: &[u8]) -> Vec<u8> {
    [&[0xff, marker], &(body.len() as u16 + 2).to_be_bytes(), body].concat()
}

/// A TIFF directory whose one entry is the orientation.
fn exif(orientation: u8) -> Vec<u8> {
    [b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", &[orientation][..], &[0; 6]].concat()
}

/// It is 32 by 16, and white only in its top left 8 by 8.
fn marked() -> RgbImage {
    RgbImage::from_fn(32, 16, |x, y| Rgb([if x < 8 && y < 8 { 255 } else { 0 }; 3]))
}

#[test]
fn a_png_keeps_only_the_chunks_that_its_pixels_need() {
    let plain = png(7);
    let kinds = [b"tEXt", b"iTXt", b"zTXt", b"tIME", b"iCCP", b"pHYs", b"caBX", b"prVt"];
    let mut extras: Vec<u8> = kinds.iter().flat_map(|kind| chunk(kind, b"by Ana\0")).collect();
    extras.extend(chunk(b"eXIf", &exif(1)));
    let (head, (data, end)) = (&plain[..33], plain[33..].split_at(plain.len() - 45));
    assert_eq!(embedded(&[head, &extras, data, &chunk(b"tEXt", b"a\0b"), end, b"trailer"].concat()), plain);
}

#[test]
fn a_jpeg_keeps_its_compressed_pixels_and_nothing_else() {
    let (plain, thumbnail) = (encode(marked(), ImageFormat::Jpeg), encode(RgbImage::new(8, 8), ImageFormat::Jpeg));
    let tables = &plain[20..];
    let jfif = |rest: &[u8]| segment(0xe0, &[b"JFIF\0\x01\x01\0\0\x01\0\x01", rest].concat());
    let extras = [
        jfif(b"\x01\x01RGB"),
        segment(0xe1, &[b"Exif\0\0", &exif(1)[..], &thumbnail].concat()),
        segment(0xe1, b"http://ns.adobe.com/xap/1.0/\0<by>Ana</by>"),
        segment(0xe2, b"ICC_PROFILE\0\x01\x01Ana's screen"),
        segment(0xed, b"Photoshop 3.0\0"),
        segment(0xfe, b"at home"),
    ];
    let file = [b"\xff\xd8", &extras.concat()[..], tables, &thumbnail].concat();
    assert_eq!(embedded(&file), [b"\xff\xd8", &jfif(b"\0\0")[..], tables].concat());
    assert_eq!(decode_image(&embedded(&file)), decode_image(&plain));
    // The thumbnail's end is not the image's.
    assert_fails(decode_image(&file[..file.len() - thumbnail.len() - 9]), "cut short");
}

#[test]
fn a_jpeg_keeps_the_marker_that_says_how_its_channels_are_coded() {
    let plain = encode(RgbImage::from_pixel(8, 8, Rgb([200, 30, 90])), ImageFormat::Jpeg);
    let file = [&plain[..2], &segment(0xee, b"Adobe\0\x64\0\0\0\0\0by Ana"), &plain[20..]].concat();
    assert_eq!(embedded(&file), [&plain[..2], &segment(0xee, b"Adobe\0\x64\0\0\0\0\0"), &plain[20..]].concat());
}

#[test]
fn every_exif_orientation_is_applied() {
    // Whether the first row and column are shown at the right and at the bottom, by the EXIF standard.
    let corners = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0), (1, 0), (1, 1), (0, 1)];
    let (jpeg, png) = (encode(marked(), ImageFormat::Jpeg), encode(marked(), ImageFormat::Png));
    for (orientation, (right, bottom)) in (1..).zip(corners) {
        let jpeg = [&jpeg[..2], &segment(0xe1, &[b"Exif\0\0", &exif(orientation)[..]].concat()), &jpeg[2..]].concat();
        for file in [jpeg, [&png[..33], &chunk(b"eXIf", &exif(orientation)), &png[33..]].concat()] {
            // This reads no orientation, like the renderer.
            let shown = image::load_from_memory(&embedded(&file)).unwrap().into_luma8();
            let (width, height) = if orientation < 5 { (32, 16) } else { (16, 32) };
            assert_eq!(shown.dimensions(), (width, height));
            assert!(shown[(3 + right * (width - 8), 3 + bottom * (height - 8))][0] > 240, "{orientation}");
        }
    }
}

/// Two pixels side by side, with an id and a footer.
fn tga(kind: u8, palette: &[u8], depth: u8, alpha_bits: u8, data: &[u8]) -> Vec<u8> {
    let map = if palette.is_empty() { [0; 3] } else { [1, 2, 16] };
    let header = [3, map[0], kind, 0, 0, map[1], 0, map[2], 0, 0, 0, 0, 2, 0, 1, 0, depth, alpha_bits];
    [&header, &b"Ana"[..], palette, data, b"\0\0\0\0\0\0\0\0TRUEVISION-XFILE.\0"].concat()
}

#[test]
fn a_16_bit_tga_has_its_colours_and_its_bit_of_alpha() {
    let (flagged, unflagged, clear_blue) = ([0x00, 0xfc, 0x1f, 0x00], [0x00, 0x7c, 0x1f, 0x00], [0, 0, 255, 0]);
    let cases = [
        (tga(2, &[], 16, 0, &flagged), [RED, BLUE]),
        (tga(2, &[], 15, 1, &flagged), [RED, BLUE]),
        (tga(2, &[], 16, 1, &unflagged), [RED, BLUE]),
        (tga(2, &[], 16, 1, &flagged), [RED, clear_blue]),
        (tga(2, &[], 16, 8, &flagged), [RED, clear_blue]),
        (tga(2, &[], 16, 0x11, &flagged), [clear_blue, RED]),
        (tga(10, &[], 16, 1, &[0x80, 0x00, 0xfc, 0x00, 0x1f, 0x00]), [RED, clear_blue]),
        (tga(1, &flagged, 8, 1, &[1, 0]), [clear_blue, RED]),
        (tga(3, &[], 16, 0, &[9, 200, 30, 0]), [[9, 9, 9, 200], [30, 30, 30, 0]]),
        (tga(2, &[], 24, 8, &[0, 0, 255, 255, 0, 0]), [RED, BLUE]),
    ];
    for (index, (file, pixels)) in cases.into_iter().enumerate() {
        assert_eq!(as_png(&file), pixels, "case {index}");
        assert!(!embedded(&file).windows(3).any(|bytes| bytes == b"Ana"));
    }
}

fn dds(code: &[u8; 4], blocks: &[u8]) -> Vec<u8> {
    let mut words = [0_u32; 31];
    (words[0], words[1], words[2], words[3], words[18], words[19]) = (124, 0x1007, 4, 4, 32, 4);
    words[20] = u32::from_le_bytes(*code);
    [b"DDS ", words.map(u32::to_le_bytes).as_flattened(), blocks].concat()
}

/// A document of 4 by 4 pixels.
fn psd([channels, depth, mode]: [u8; 3], layers: &[u8], compression: u8, data: &[u8]) -> Vec<u8> {
    let header = [0, channels, 0, 0, 0, 4, 0, 0, 0, 4, 0, depth, 0, mode];
    [&b"8BPS\0\x01"[..], &[0; 6], &header, &[0; 11], &[layers.len() as u8], layers, &[0, compression], data].concat()
}

#[test]
fn a_psd_is_taken_off_white_only_if_its_alpha_is_transparency() {
    let planes = [[255; 16], [204; 16], [204; 16], [51; 16], [7; 16]].concat();
    assert_eq!(as_png(&psd([5, 8, 3], &[0, 0, 0, 2, 0xff, 0xff], 0, &planes))[0], [255, 0, 0, 51]);
    assert_eq!(as_png(&psd([5, 8, 3], &[0, 0, 0, 2, 0, 1], 0, &planes))[0], [255, 204, 204, 51]);
    assert_eq!(as_png(&psd([2, 8, 1], &[], 0, &planes[32..64]))[0], [204, 204, 204, 51]);
}

#[test]
fn a_dds_may_have_any_size_and_plain_pixels() {
    let mut narrow = dds(b"DXT1", &[0x00, 0xf8, 0x1f, 0x00, 0x44, 0x44, 0x44, 0x44]);
    narrow[16] = 3;
    assert_eq!(as_png(&narrow), [RED, BLUE, RED].repeat(4));
    let mut plain = dds(&[0; 4], &[0x4f, 0x80].repeat(16));
    plain[80..108].copy_from_slice([0x41, 0, 16, 0xf00, 0xf0, 0xf, 0xf000].map(u32::to_le_bytes).as_flattened());
    assert_eq!(as_png(&plain), [[0, 68, 255, 136]; 16]);
    let extended = [&[28_u32, 3, 0, 1, 0].map(u32::to_le_bytes).concat()[..], &[1, 2, 3, 4].repeat(16)].concat();
    assert_eq!(as_png(&dds(b"DX10", &extended)), [[1, 2, 3, 4]; 16]);
    let two_channels = [[9, 9, 0, 0, 0, 0, 0, 0], [70, 70, 0, 0, 0, 0, 0, 0]].concat();
    assert_eq!(as_png(&dds(b"ATI2", &two_channels)), [[9, 70, 0, 255]; 16]);
}

/// Files of red and blue pixels in turn.
fn other_formats() -> Vec<Vec<u8>> {
    use ImageFormat::{Bmp, Gif, Qoi, Tiff, WebP};
    let stripes = RgbaImage::from_fn(4, 4, |x, _| Rgba([RED, BLUE][x as usize % 2]));
    let light = Rgb32FImage::from_fn(4, 4, |x, _| Rgb([[1.0, 0.0, 0.0], [0.0, 0.0, 4.0]][x as usize % 2]));
    let mut files = Vec::from([Bmp, Gif, Qoi, Tiff, WebP].map(|format| encode(stripes.clone(), format)));
    files.extend([ImageFormat::Hdr, ImageFormat::OpenExr].map(|format| encode(light.clone(), format)));
    files.push(dds(b"DXT1", &[0x00, 0xf8, 0x1f, 0x00, 0x44, 0x44, 0x44, 0x44]));
    let planes = [[255, 0].repeat(8), vec![0; 16], [0, 255].repeat(8)].concat();
    files.push(psd([3, 8, 3], &[], 0, &planes));
    files.push(psd([3, 16, 3], &[], 0, &planes.iter().flat_map(|&byte| [byte; 2]).collect::<Vec<_>>()));
    let rows = planes.chunks(4).flat_map(|row| if row == [0; 4] { vec![253, 0] } else { [&[3], row].concat() });
    files.push(psd([3, 8, 3], &[], 1, &[vec![0; 24], rows.collect()].concat()));
    files.push([&b"P6 4 4 255\n"[..], &[255, 0, 0, 0, 0, 255].repeat(8)].concat());
    files
}

#[test]
fn other_formats_become_pngs() {
    for file in other_formats() {
        assert_eq!(as_png(&file), [RED, BLUE].repeat(8), "{}", file[..4].escape_ascii());
    }
}

#[test]
fn no_damage_to_them_panics() {
    for file in other_formats() {
        assert!(damaged_copies(&file, 150).filter(|copy| decode_image(copy).is_err()).count() > 0);
    }
}

#[test]
fn linear_light_becomes_srgb_with_straight_alpha() {
    let half_covered = Rgba32FImage::from_pixel(1, 1, Rgba([0.25, 0.5, 0.0, 0.5]));
    assert_eq!(as_png(&encode(half_covered, ImageFormat::OpenExr)), [[188, 255, 0, 128]]);
}

#[test]
fn the_clear_pixels_of_dxt1_are_clear() {
    let pixels = as_png(&dds(b"DXT1", &[0x1f, 0x00, 0x00, 0xf8, 0, 0b1101, 0, 0]));
    assert_eq!(pixels[3..7], [BLUE, RED, [0; 4], BLUE]);
}

#[test]
fn what_is_not_read_is_named_with_the_remedy() {
    let (folder, pointer) = (Folder::new(), b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n");
    let cases: [(&str, Kind, &[u8], &str); 9] = [
        ("a.dds", Kind::Texture, &dds(b"DXT5", &[0; 15]), "cut short"),
        ("a.png", Kind::Texture, b"gimp xcf v011", "GIMP document (XCF), which MoteFX does not read as an image"),
        ("a.png", Kind::Stencil, b"<!DOCTYPE html>", "a web page"),
        ("a.jpg", Kind::Texture, b"\0\0\0\x18ftypheic", "a HEIC image"),
        ("a.dds", Kind::Texture, &dds(b"YUY2", &[0; 32]), "BC1 to BC5, BC7"),
        ("a.png", Kind::Texture, pointer, "git lfs pull"),
        ("a.obj", Kind::Mesh, pointer, "git lfs pull"),
        ("a.glb", Kind::Mesh, pointer, "git lfs pull"),
        ("a.fbx", Kind::Mesh, b"BLENDER-v405", "a Blender file"),
    ];
    for (name, kind, file, words) in cases {
        folder.write(name, file);
        assert_fails(folder.loader("").load(&Asset::File(name.into()), kind), words);
    }
}

#[test]
fn brightness_decides_the_stencil_of_an_image_with_no_transparency() {
    let stencil = |file| match Folder::new().loader("").load(&image(file), Kind::Stencil) {
        Ok(Asset::Stencil(stencil)) => stencil.alpha().to_vec(),
        other => panic!("{other:?}"),
    };
    let lit: Vec<_> = stencil(encode(marked(), ImageFormat::Jpeg)).iter().map(|&share| share > 127).collect();
    assert_eq!(lit, marked().pixels().map(|pixel| pixel[0] == 255).collect::<Vec<_>>());
    let opaque = RgbaImage::from_fn(3, 1, |x, _| Rgba([[0, 0, 0, 255], [90, 90, 90, 255], RED][x as usize]));
    assert_eq!(stencil(encode(opaque, ImageFormat::Png)), [0, 90, 255]);
}
